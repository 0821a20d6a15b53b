"""Clips baked for export, a little at a time."""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.creature.model import NodePose
from creature_teacher.creature.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.formats.export.options import ExportOptions
from creature_teacher.formats.flaws import quoted
from creature_teacher.motion.baking import Bake, Table
from creature_teacher.motion.clips import Clip, Project
from creature_teacher.motion.evaluate import Plan, planning
from creature_teacher.motion.key_slices import key_slices
from creature_teacher.motion.nodes import with_travel
from creature_teacher.motion.slices import Slices

MAX_NODE_KEYS = 10_000_000  # frames times nodes in one clip; each takes 80 bytes, several times over


@dataclass(frozen=True, eq=False)
class Take:
    plan: Plan
    table: Table  # under its exported name
    poses: NodePose  # the table's, carried by its travel if root motion was asked for

    @property
    def travels(self) -> bool:
        return self.poses is not self.table.poses


def baked(rig: Rig, project: Project, clip: Clip, name: str, options: ExportOptions) -> Slices[Take]:
    if clip.duration_s * options.fps * len(rig.skeleton.names) > MAX_NODE_KEYS:
        raise InputError(f"the clip {quoted(clip.name)} is too long to export; shorten it or lower the frame rate")
    bake = Bake((yield from planning(rig, project, clip).slices()), options.fps)
    while bake.advance(0.0):
        yield
    table = replace(bake.table(), name=name)
    yield
    if not options.root_motion or not table.travel.any():
        return Take(bake.plan, table, table.poses)
    translation = np.empty_like(table.poses.translation)
    for keys in key_slices(rig, table.frames + 1):
        translation[keys] = with_travel(rig, table.poses[keys], table.travel[keys]).translation
        yield
    return Take(bake.plan, table, replace(table.poses, translation=translation))
