"""Bakes a clip into the table that the test drive and exports read. Playback shows the same keys."""

from dataclasses import dataclass

import numpy as np

from creature_teacher import progress
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.clips import rest_poses
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.timing import TimedMarker, marker_times
from creature_teacher.motion.evaluation.plan import Footfall, Plan
from creature_teacher.motion.evaluation.sampling import poses_at_once, runs

DEFAULT_FPS = 30


@dataclass(frozen=True, eq=False)
class Table:
    """N frames and N + 1 keys, evenly spaced. A looping table's last pose is its first."""

    name: str
    loops: bool
    fps: int
    poses: NodePose  # (N + 1, ...), in place; neighbouring quaternions have a non-negative dot product
    travel: Floats  # (N + 1, 3) model space, from zero
    heading_rad: Floats  # (N + 1,) from zero: its turn to the left about the model's origin, before it is moved
    footfalls: tuple[Footfall, ...]
    markers: tuple[TimedMarker, ...] = ()

    @property
    def frames(self) -> int:
        return len(self.travel) - 1

    @property
    def duration_s(self) -> float:
        return self.frames / self.fps

    def pose_at(self, share: float) -> NodePose:
        """At a share of its duration, from 0 to 1."""
        frame, between = frame_at(share, self.frames)
        return blend(self.poses[frame], self.poses[frame + 1], between)


def blend(a: NodePose, b: NodePose, share: float) -> NodePose:
    return NodePose(
        a.translation + (b.translation - a.translation) * share,
        quat.nlerp(a.rotation, b.rotation, share),
        a.scale + (b.scale - a.scale) * share,
        a.morph + (b.morph - a.morph) * share,
    )


def frame_at(share: float, frames: int) -> tuple[int, float]:
    frame = min(max(int(share * frames), 0), frames - 1)
    return frame, share * frames - frame


def frames_in(clip: Clip, fps: int = DEFAULT_FPS) -> int:
    return max(2, round(clip.duration_s * fps))


def key_times_s(clip: Clip, frames: int, keys: slice) -> Floats:
    """Of a run of the keys of a table with that many frames."""
    numbers = np.arange(*keys.indices(frames + 1))
    return (numbers % frames if clip.loops else numbers) * (clip.duration_s / frames)


def bake(plan: Plan, fps: int = DEFAULT_FPS) -> Table:
    clip, frames = plan.clip, frames_in(plan.clip, fps)
    poses = rest_poses(plan.rig.skeleton, frames + 1)
    for keys in progress.over(runs(frames + 1, poses_at_once(plan.rig))):
        poses[keys] = plan.nodes_at(key_times_s(clip, frames, keys))
        if clip.loops and keys.stop > frames:
            poses[frames] = poses[0]
        joined = slice(max(keys.start - 1, 0), keys.stop)
        poses.rotation[joined] = quat.continuous(poses.rotation[joined])
    stretch = frames / fps / clip.duration_s
    falls = tuple(Footfall(f.foot, f.down_s * stretch, f.up_s * stretch) for f in plan.footfalls())
    markers = tuple(TimedMarker(name, at_s * stretch) for name, at_s in marker_times(clip))
    times_s = np.linspace(0, clip.duration_s, frames + 1)
    return Table(clip.name, clip.loops, fps, poses, plan.travel_at(times_s), plan.heading_at(times_s), falls, markers)
