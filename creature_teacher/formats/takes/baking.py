"""Clips baked for export."""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import quoted
from creature_teacher.formats.takes.options import ExportOptions
from creature_teacher.model.skeleton import NodePose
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


def baked(document: Document, clip: Clip, name: str, options: ExportOptions) -> Take:
    rig = document.rig
    if clip.duration_s * options.fps * len(rig.skeleton.names) > MAX_NODE_KEYS:
        most_s = MAX_NODE_KEYS / (options.fps * len(rig.skeleton.names))
        raise InputError(
            f"the clip {quoted(clip.name)} is too long to export: at {options.fps} frames a second this creature's "
            f"limit is {most_s:.0f} s. Shorten it or lower the frame rate"
        )
    plan = document.plan(clip)
    table = replace(bake(plan, options.fps), name=name)
    travels = options.root_motion or (options.keyed_travel and plan.travel.keyed)
    if not travels or not (table.travel.any() or table.heading_rad.any()):
        return Take(plan, table, table.poses)
    translation, rotation = np.empty_like(table.poses.translation), np.empty_like(table.poses.rotation)
    for keys in runs(table.frames + 1, poses_at_once(rig)):
        carried = with_travel(rig, table.poses[keys], table.travel[keys], table.heading_rad[keys])
        translation[keys], rotation[keys] = carried.translation, carried.rotation
    return Take(plan, table, replace(table.poses, translation=translation, rotation=rotation))
