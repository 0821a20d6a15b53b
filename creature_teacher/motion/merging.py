"""A plan whose turns cost the same however many there are, for showing a gesture on top of them."""

from dataclasses import replace

import numpy as np

from creature_teacher.creature.posing import PartPose
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.baking import DEFAULT_FPS
from creature_teacher.motion.curve import sample_evenly
from creature_teacher.motion.effects import Turn
from creature_teacher.motion.evaluate import Plan
from creature_teacher.motion.slices import Slices
from creature_teacher.motion.timing import beats_at, times_at

_FEW_TURNS = 3
_KEYS_A_SLICE = 64


def merging_turns(plan: Plan) -> Slices[Plan]:
    """One turn stands for them all. It is exact at the frames of the baked table, and interpolated between them."""
    clip, turns = plan.clip, plan.of_kind(Turn)
    if len(turns) <= _FEW_TURNS:
        return plan
    parts = np.unique(np.concatenate([turn.parts for turn in turns]))
    beats = beats_at(clip, np.linspace(0, clip.duration_s, max(2, round(clip.duration_s * DEFAULT_FPS)) + 1))
    keys = np.empty((len(beats), len(parts), 8))  # rotation, shift and the logarithm of scale
    for start in range(0, len(beats) - 1, _KEYS_A_SLICE):
        stretch = slice(start, start + _KEYS_A_SLICE + 1)
        pose = PartPose.at_rest(len(beats[stretch]), len(plan.rig.skeleton.parents))
        for turn in turns:
            turn.apply(pose, beats[stretch])
            yield
        rotation = pose.rotation[:, parts]
        if start:
            rotation[0] = keys[start, :, :4]  # The signs go on from the stretch before.
        keys[stretch] = np.dstack([quat.continuous(rotation), pose.shift[:, parts], np.log(pose.scale[:, parts])])

    def moves_at(beats: Floats) -> Floats:
        rows = sample_evenly(keys, times_at(clip, beats) / clip.duration_s, closed=False)
        return np.dstack([quat.to_rotvec(rows[..., :4]), rows[..., 4:]])

    others = (effect for effect in plan.effects if not isinstance(effect, Turn))
    return replace(plan, effects=(*others, Turn(parts, moves_at)))
