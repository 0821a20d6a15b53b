"""Bakes a clip into the table that playback, test drive and export all read."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.creature.model import NodePose
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.evaluate import Footfall, Plan

DEFAULT_FPS = 30
_FRAMES_A_SLICE = 8


@dataclass(frozen=True, eq=False)
class Table:
    """N frames and N + 1 keys, evenly spaced. A looping table's last pose is its first."""

    name: str
    loops: bool
    fps: int
    poses: NodePose  # (N + 1, ...), in place; neighbouring quaternions have a non-negative dot product
    travel: Floats  # (N + 1, 3) model space, from zero
    footfalls: tuple[Footfall, ...]

    @property
    def frames(self) -> int:
        return len(self.travel) - 1

    @property
    def duration_s(self) -> float:
        return self.frames / self.fps

    def pose_at(self, share: float) -> NodePose:
        """At a share of its duration, from 0 to 1."""
        frame, between = _frame_at(share, self.frames)
        return blend(self.poses[frame], self.poses[frame + 1], between)


def blend(a: NodePose, b: NodePose, share: float) -> NodePose:
    return NodePose(
        a.translation + (b.translation - a.translation) * share,
        quat.nlerp(a.rotation, b.rotation, share),
        a.scale + (b.scale - a.scale) * share,
        a.morph + (b.morph - a.morph) * share,
    )


def _frame_at(share: float, frames: int) -> tuple[int, float]:
    frame = min(max(int(share * frames), 0), frames - 1)
    return frame, share * frames - frame


class Bake:
    """A table being filled in fixed slices, so that the order in which they are done cannot change it."""

    def __init__(self, plan: Plan, fps: int = DEFAULT_FPS) -> None:
        self.plan, self.fps = plan, fps
        self.frames = max(2, round(plan.clip.duration_s * fps))
        self._times_s = np.arange(self.frames + 1) * (plan.clip.duration_s / self.frames)
        self._key_count = self.frames if plan.clip.loops else self.frames + 1
        self._slices: list[NodePose | None] = [None] * -(-self._key_count // _FRAMES_A_SLICE)

    @property
    def done(self) -> bool:
        return None not in self._slices

    def advance(self, share: float) -> None:
        """Fills the next missing slice that the playhead, at this share of the clip, will come to."""
        first = _frame_at(share, self.frames)[0] // _FRAMES_A_SLICE
        for index in (*range(first, len(self._slices)), *range(first)):
            if self._slices[index] is None:
                self._slice(index)
                return

    def pose_at(self, share: float) -> NodePose:
        """As the finished table gives it, baking what is missing."""
        frame, between = _frame_at(share, self.frames)
        return blend(self._key(frame), self._key((frame + 1) % self._key_count), between)

    def table(self) -> Table:
        clip = self.plan.clip
        slices = [self._slice(index) for index in range(len(self._slices))]
        if clip.loops:
            slices.append(slices[0][:1])
        poses = NodePose(
            np.concatenate([poses.translation for poses in slices]),
            quat.continuous(np.concatenate([poses.rotation for poses in slices])),
            np.concatenate([poses.scale for poses in slices]),
            np.concatenate([poses.morph for poses in slices]),
        )
        stretch = self.frames / self.fps / clip.duration_s
        falls = tuple(Footfall(f.foot, f.down_s * stretch, f.up_s * stretch) for f in self.plan.footfalls())
        return Table(clip.name, clip.loops, self.fps, poses, self.plan.travel_at(self._times_s), falls)

    def _key(self, frame: int) -> NodePose:
        return self._slice(frame // _FRAMES_A_SLICE)[frame % _FRAMES_A_SLICE]

    def _slice(self, index: int) -> NodePose:
        poses = self._slices[index]
        if poses is None:
            start = index * _FRAMES_A_SLICE
            times_s = self._times_s[start : min(start + _FRAMES_A_SLICE, self._key_count)]
            poses = self._slices[index] = self.plan.nodes_at(times_s)
        return poses


def bake(plan: Plan, fps: int = DEFAULT_FPS) -> Table:
    return Bake(plan, fps).table()
