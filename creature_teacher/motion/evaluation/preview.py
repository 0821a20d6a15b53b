"""A clip as it plays under a gesture. What the hand cannot change is read from tables, at the frames of the bake."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import Clip, Layer
from creature_teacher.motion.clips.effects import Replacement, Turn
from creature_teacher.motion.clips.timing import beats_at, times_at
from creature_teacher.motion.evaluation.baking import frames_in
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.evaluation.sampling import Sampling
from creature_teacher.motion.ik.reaching import TipPath
from creature_teacher.motion.layers.morph import Morphing

_FEW_TURNS = 3


@dataclass(frozen=True, eq=False)
class Preview:
    merged: Plan  # one turn stands for all of the clip's
    solved: Plan | None = None  # every stage before the springs is done
    bearing: frozenset[int] = frozenset()  # the parts that inverse kinematics moves or starts from

    def with_live(self, layers: Sequence[Layer]) -> Plan:
        if self.solved is not None:
            plan = self.solved.with_live(layers)
            live = plan.effects[len(self.solved.effects) :]
            if all(isinstance(effect, Turn) and self.bearing.isdisjoint(effect.parts.tolist()) for effect in live):
                return plan
        return self.merged.with_live(layers)


def with_turns_merged(plan: Plan) -> Sampling[Plan] | None:
    turns = plan.of_kind(Turn)
    if len(turns) <= _FEW_TURNS:
        return None
    parts = np.unique(np.concatenate([turn.parts for turn in turns]))

    def turned_at(times_s: Floats) -> Floats:
        pose, beats = PartPose.at_rest(len(times_s), len(plan.rig.skeleton.parents)), beats_at(plan.clip, times_s)
        for turn in turns:
            turn.apply(pose, beats)
        return pose.rows()[:, parts]

    def merged(keys: Floats) -> Plan:
        def deltas_at(beats: Floats) -> Floats:
            pose = _between(plan.clip, keys, beats)
            return np.concatenate([quat.to_rotvec(pose.rotation), pose.shift, np.log(pose.scale)], axis=-1)

        others = (effect for effect in plan.effects if not isinstance(effect, Turn))
        return replace(plan, effects=(*others, Turn(parts, deltas_at)))

    return Sampling(_key_times_s(plan.clip), turned_at, merged)


def with_reach_solved(merged: Plan) -> Sampling[Preview] | None:
    tips = [path.parts[-1] for path in merged.of_kind(TipPath)]
    if not tips and (merged.footing is None or merged.footing.idle):
        return None
    tree, parts, unsprung = merged.rig.parts, np.array(merged.rig.parts.nodes), merged.without_springs()
    tips += [part for leg in merged.anatomy.legs for part in leg.parts]

    def preview(keys: Floats) -> Preview:
        posed = Replacement(parts, partial(_between, merged.clip, keys))
        solved = replace(merged, effects=(posed, *merged.of_kind(Morphing)), footing=None)
        return Preview(merged, solved, frozenset(part for tip in tips for part in tree.lineage(tip)))

    return unsprung.sampling(_key_times_s(merged.clip), lambda pose: pose.rows()[:, parts], preview)


def _key_times_s(clip: Clip) -> Floats:
    return np.linspace(0, clip.duration_s, frames_in(clip) + 1)


def _between(clip: Clip, keys: Floats, beats: Floats) -> PartPose:
    place = np.minimum(times_at(clip, beats) / clip.duration_s, 1) * (len(keys) - 1)
    before = np.minimum(place.astype(int), len(keys) - 2)
    a, b, share = PartPose.of_rows(keys[before]), PartPose.of_rows(keys[before + 1]), (place - before)[:, None, None]
    rotation = quat.nlerp(a.rotation, b.rotation, share)
    return PartPose(rotation, a.shift + (b.shift - a.shift) * share, a.scale + (b.scale - a.scale) * share)
