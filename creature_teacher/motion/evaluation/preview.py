"""A clip as it plays under a gesture. What the hand cannot change is read from tables, at the frames of the bake."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.motion.clips.effects import Replacement, Turn
from creature_teacher.motion.clips.layer import Layer
from creature_teacher.motion.clips.timing import beats_at, times_at
from creature_teacher.motion.evaluation.baking import DEFAULT_FPS
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.ik.reaching import TipPath
from creature_teacher.motion.slices import Slices

_FEW_TURNS = 3


@dataclass(frozen=True, eq=False)
class Backdrop:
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


def making_backdrop(plan: Plan) -> Slices[Backdrop]:
    merged = yield from _merged(plan)
    tips = [path.parts[-1] for path in plan.of_kind(TipPath)]
    if not tips and (plan.footing is None or plan.footing.idle):
        return Backdrop(merged)
    tree, parts = plan.rig.parts, np.array(plan.rig.parts.nodes)
    tips += [part for leg in plan.anatomy.legs for part in leg.parts]
    pose_at = yield from _tabled(plan, parts, merged.without_springs().posing_parts)
    solved = replace(plan, effects=(Replacement(parts, pose_at),), footing=None)
    return Backdrop(merged, solved, frozenset(part for tip in tips for part in tree.lineage(tip)))


def _merged(plan: Plan) -> Slices[Plan]:
    turns = plan.of_kind(Turn)
    if len(turns) <= _FEW_TURNS:
        return plan

    def turning(times_s: Floats) -> Slices[PartPose]:
        pose, beats = PartPose.at_rest(len(times_s), len(plan.rig.skeleton.parents)), beats_at(plan.clip, times_s)
        for turn in turns:
            turn.apply(pose, beats)
            yield
        return pose

    parts = np.unique(np.concatenate([turn.parts for turn in turns]))
    pose_at = yield from _tabled(plan, parts, turning)

    def deltas_at(beats: Floats) -> Floats:
        pose = pose_at(beats)
        return np.concatenate([quat.to_rotvec(pose.rotation), pose.shift, np.log(pose.scale)], axis=-1)

    others = (effect for effect in plan.effects if not isinstance(effect, Turn))
    return replace(plan, effects=(*others, Turn(parts, deltas_at)))


def _tabled(
    plan: Plan, parts: Ints, posing: Callable[[Floats], Slices[PartPose]]
) -> Slices[Callable[[Floats], PartPose]]:
    """From beats within the clip to the rows of these parts."""
    clip, runs = plan.clip, []
    frames = max(2, round(clip.duration_s * DEFAULT_FPS))
    for times_s in plan.in_slices(np.linspace(0, clip.duration_s, frames + 1)):
        pose = yield from posing(times_s)
        runs.append(PartPose(pose.rotation[:, parts], pose.shift[:, parts], pose.scale[:, parts]))
        yield
    keys = PartPose.joined(runs)

    def pose_at(beats: Floats) -> PartPose:
        place = np.minimum(times_at(clip, beats) / clip.duration_s, 1) * frames
        before = np.minimum(place.astype(int), frames - 1)
        a, b, share = keys[before], keys[before + 1], (place - before)[:, None, None]
        rotation = quat.nlerp(a.rotation, b.rotation, share)
        return PartPose(rotation, a.shift + (b.shift - a.shift) * share, a.scale + (b.scale - a.scale) * share)

    return pose_at
