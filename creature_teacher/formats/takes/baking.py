"""Clips baked for export."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher import progress
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import quoted
from creature_teacher.formats.takes.choosing import Taught
from creature_teacher.formats.takes.options import ExportOptions
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.skeleton import NodePose, Skeleton
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.evaluation.baking import Table, bake
from creature_teacher.motion.evaluation.nodes import with_travel
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.evaluation.sampling import poses_at_once, runs

MAX_NODE_KEYS = 20_000_000  # frames times nodes in one clip; each takes 80 bytes


@dataclass(frozen=True, eq=False)
class Take:
    plan: Plan
    table: Table  # under its exported name
    poses: NodePose  # the table's, carried by its travel if root motion was asked for

    @property
    def travels(self) -> bool:
        return self.poses is not self.table.poses

    @property
    def root_path(self) -> tuple[Floats, Floats]:
        """The table's travel and heading, or zeros if it stays on the spot."""
        return self.table.travel * self.travels + 0.0, self.table.heading_rad * self.travels + 0.0


def require_room_for(name: str, duration_s: float, fps: int, skeleton: Skeleton) -> None:
    most_s = MAX_NODE_KEYS / (fps * len(skeleton.names))
    if duration_s > most_s:
        raise InputError(
            f"the clip {quoted(name)} is too long to export: at {fps} frames a second this creature's "
            f"limit is {most_s:.0f} s. Shorten it or lower the frame rate"
        )


def all_baked(document: Document, entries: Sequence[Taught], options: ExportOptions) -> list[Take]:
    takes = []
    for number, entry in enumerate(entries):
        with progress.part(number / len(entries), (number + 1) / len(entries)):
            takes.append(baked(document, entry.clip, entry.name, options))
    return takes


def baked(document: Document, clip: Clip, name: str, options: ExportOptions) -> Take:
    rig = document.rig
    require_room_for(clip.name, clip.duration_s, options.fps, rig.skeleton)
    plan = document.plan(clip)
    table = replace(bake(plan, options.fps), name=name)
    keeps_its_own = options.keyed_travel or (options.engine is not None and clip.untouched)
    travels = options.root_motion or (keeps_its_own and plan.travel.keyed)
    if not travels or not (table.travel.any() or table.heading_rad.any()):
        return Take(plan, table, table.poses)
    translation, rotation = np.empty_like(table.poses.translation), np.empty_like(table.poses.rotation)
    for keys in runs(table.frames + 1, poses_at_once(rig)):
        carried = with_travel(rig, table.poses[keys], table.travel[keys], table.heading_rad[keys])
        translation[keys], rotation[keys] = carried.translation, carried.rotation
    return Take(plan, table, replace(table.poses, translation=translation, rotation=rotation))
