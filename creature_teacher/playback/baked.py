"""All that is worked out from one plan in order to show it, a step at a time."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.clips import sample_clip
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.clips.clip import Layer
from creature_teacher.motion.evaluation.baking import blend, frame_at, frames_in, key_times_s
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.evaluation.preview import Preview, with_reach_solved, with_turns_merged
from creature_teacher.motion.evaluation.sampling import Sampling
from creature_teacher.playback.jobs import Job, Steps, in_stages, in_steps, poses_a_step
from creature_teacher.playback.poses import BetweenKeys, Keys, PosedParts, ShownPose

_AHEAD_FRAMES = 5  # of the table: enough of the headset's frames to bake the next stretch in
_MOST_NODE_FRAMES = 150_000  # about 60 MB; a longer clip is baked just ahead of the playhead, round after round
_PATH_POINTS = 48


class BakedClip:
    """Its table is filled in fixed stretches, so the order in which they are done cannot change it.

    Each frame is keyed at its middle too: matrices mixed across a whole frame would shrink a fast limb visibly.
    """

    def __init__(self, plan: Plan) -> None:
        rig, clip = plan.rig, plan.clip
        self.plan = plan
        self.mean_pose: Job[Floats] = Job(in_steps, rig, plan.mean_pose())
        self.tip_paths: Job[Floats] = Job(in_steps, rig, _tip_paths(plan))
        self.preview: Job[Preview] = Job(_previewed, plan)
        # An untouched clip plays from its own samplers, unless it walks off: the floor shows travel here.
        self._own_clip = clip.played_base if clip.untouched and not plan.travel.keyed else None
        self._frames = frames_in(clip)
        self._stretch_frames = poses_a_step(rig) - 1  # Each holds the keys at both its ends, and so plays by itself.
        self._count = -(-self._frames // self._stretch_frames)
        self._most_kept = max(_MOST_NODE_FRAMES // (len(rig.skeleton.parents) * self._stretch_frames), 8)
        self._stretches: dict[int, Job[Keys]] = {}
        self._unfilled = range(self._count if self._count <= self._most_kept else 0)

    def pose_at(self, share: float) -> ShownPose:
        if (own := self._own_clip) is not None:
            rig = self.plan.rig
            return BetweenKeys(Keys.of(rig, sample_clip(rig.skeleton, own, np.array([share * own.duration_s]))))
        frame, between = frame_at(share, self._frames)
        index, frame = divmod(frame, self._stretch_frames)
        return BetweenKeys(self._stretch(index).finish(), 2 * frame, between)

    def pose_under(self, live: Sequence[Layer], time_s: float) -> ShownPose:
        """With the layers of a gesture on top."""
        under = self.preview.finish() if self.preview.done else self.plan
        plan = under.with_live(live)
        if plan.moves_only_parts:
            return PosedParts(plan, time_s)
        return BetweenKeys(Keys.of(plan.rig, plan.nodes_at(np.array([time_s]))))

    def travel_at(self, share: float) -> tuple[float, float, float]:
        """x and z over the ground, and the heading in radians."""
        frame, between = frame_at(share, self._frames)
        (x0, z0, rad0), (x1, z1, rad1) = self._course[frame : frame + 2].tolist()
        return x0 + (x1 - x0) * between, z0 + (z1 - z0) * between, rad0 + (rad1 - rad0) * between

    @cached_property
    def _course(self) -> Floats:
        times_s = np.linspace(0, self.plan.clip.duration_s, self._frames + 1)
        return np.column_stack([self.plan.travel_at(times_s)[:, ::2], self.plan.heading_at(times_s)])

    def keep_ahead(self, share: float, frames: int = _AHEAD_FRAMES) -> bool:
        """Does a step of a stretch that the playhead is about to need; false if it needs none."""
        frame = frame_at(share, self._frames)[0]
        return self._bake_one((frame + ahead) % self._frames // self._stretch_frames for ahead in range(frames + 1))

    def complete(self) -> bool:
        """Does a step of the rest, beginning with what the hands will need; false once all is done."""
        return self.mean_pose.advance() or self._fill() or self.preview.advance()

    def _fill(self) -> bool:
        while self._unfilled and not self._bake_one(self._unfilled[:1]):
            self._unfilled = self._unfilled[1:]
        return bool(self._unfilled)

    def _bake_one(self, indices: Iterable[int]) -> bool:
        return self._own_clip is None and any(self._stretch(index).advance() for index in indices)

    def _stretch(self, index: int) -> Job[Keys]:
        if index not in self._stretches:
            if len(self._stretches) >= self._most_kept:
                del self._stretches[next(iter(self._stretches))]
            plan, first = self.plan, index * self._stretch_frames
            times_s = key_times_s(plan.clip, self._frames, slice(first, first + self._stretch_frames + 1))
            stages = (*plan.stages, plan.nodes_of, partial(_with_middles, plan.rig))
            self._stretches[index] = Job(in_stages, stages, times_s)
        return self._stretches[index]


def _with_middles(rig: Rig, whole: NodePose) -> Keys:
    halves = np.arange(2 * len(whole.morph) - 1)
    return Keys.of(rig, blend(whole[halves // 2], whole[(halves + 1) // 2], 0.5))


def _tip_paths(plan: Plan) -> Sampling[Floats]:
    """(points, N, 3): each part's tip through the whole clip."""
    tree = plan.rig.parts
    return plan.sampling(
        np.linspace(0, plan.clip.duration_s, _PATH_POINTS + 1),
        lambda pose: transforms.apply(posed_from_rest(tree, pose), tree.tips),
        lambda paths: paths,
    )


def _previewed(plan: Plan) -> Steps[Preview]:
    if merging := with_turns_merged(plan):
        plan = yield from in_steps(plan.rig, merging)
    solving = with_reach_solved(plan)
    return (yield from in_steps(plan.rig, solving)) if solving else Preview(plan)
