"""Bakes a clip into the table that playback, test drive and export all read."""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.packed_poses import packed, unpacked
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.evaluation.plan import Footfall, Plan
from creature_teacher.motion.slices import Job, Slices

DEFAULT_FPS = 30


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
    """A table being filled in fixed stretches of frames, so that the order in which they are done cannot change it."""

    def __init__(self, plan: Plan, fps: int = DEFAULT_FPS) -> None:
        self.plan, self.fps = plan, fps
        self.frames = max(2, round(plan.clip.duration_s * fps))
        self._stretch_frames = plan.poses_a_slice - 1  # Each holds the keys at both its ends, and so plays by itself.
        self._stretches: list[Floats | None] = [None] * -(-self.frames // self._stretch_frames)  # of packed poses
        self._missing = len(self._stretches)
        self._under_way: dict[int, Job[Floats]] = {}

    @property
    def done(self) -> bool:
        return not self._missing

    def advance(self, share: float, frames_ahead: int | None = None) -> bool:
        """Works on the first missing stretch from the playhead, at this share of the clip; false if there is none."""
        if self.done:
            return False
        frame, count = _frame_at(share, self.frames)[0], len(self._stretches)
        first = frame // self._stretch_frames
        last = first - 1 if frames_ahead is None else (frame + frames_ahead) % self.frames // self._stretch_frames
        for index in ((first + step) % count for step in range((last - first) % count + 1)):
            if self._stretches[index] is None:
                self._advance(index)
                return True
        return False

    def packed_at(self, share: float) -> Floats:
        """The pose as the finished table gives it, baking what is missing."""
        frame, between = _frame_at(share, self.frames)
        index, key = divmod(frame, self._stretch_frames)
        return np.dot((1 - between, between), self._stretch(index)[key : key + 2])

    def table(self) -> Table:
        clip = self.plan.clip
        stretches = [self._stretch(index) for index in range(len(self._stretches))]
        last = stretches[0][:1] if clip.loops else stretches[-1][-1:]
        poses = unpacked(np.vstack([*(keys[:-1] for keys in stretches), last]), len(self.plan.rig.skeleton.parents))
        stretch = self.frames / self.fps / clip.duration_s
        falls = tuple(Footfall(f.foot, f.down_s * stretch, f.up_s * stretch) for f in self.plan.footfalls())
        travel = self.plan.travel_at(np.arange(self.frames + 1) * (clip.duration_s / self.frames))
        return Table(clip.name, clip.loops, self.fps, _continuous(poses), travel, falls)

    def _stretch(self, index: int) -> Floats:
        while (keys := self._stretches[index]) is None:
            self._advance(index)
        return keys

    def _advance(self, index: int) -> None:
        if index not in self._under_way:
            clip, first = self.plan.clip, index * self._stretch_frames
            frames = np.arange(first, min(first + self._stretch_frames, self.frames) + 1)
            times_s = (frames % self.frames if clip.loops else frames) * (clip.duration_s / self.frames)
            self._under_way[index] = Job(_keys, self.plan, times_s)
        self._under_way[index].advance()
        if self._under_way[index].done:
            self._stretches[index] = self._under_way.pop(index).finish()
            self._missing -= 1


def _keys(plan: Plan, times_s: Floats) -> Slices[Floats]:
    return packed(_continuous((yield from plan.posing_nodes(times_s))))


def _continuous(poses: NodePose) -> NodePose:
    return replace(poses, rotation=quat.continuous(poses.rotation))


def bake(plan: Plan, fps: int = DEFAULT_FPS) -> Table:
    return Bake(plan, fps).table()
