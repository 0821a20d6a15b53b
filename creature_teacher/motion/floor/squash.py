"""Squash and stretch. A part's own scale is the same along every axis, so this is put on the file's nodes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats, unit
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.clips.effects import Effect

_KEEPING_VOLUME = np.array([-0.5, 1.0, -0.5])  # powers of the height, along each axis of the model


@dataclass(frozen=True, eq=False)
class Squash(Effect):
    """Stage 7: the whole body, about the middle of its underside."""

    log_height_at: Callable[[Floats], Floats]  # beats (T,) -> (T,)

    def applied(self, rig: Rig, nodes: NodePose, beats: Floats) -> NodePose:
        skeleton, root, logs = rig.skeleton, rig.parts.root, self.log_height_at(beats)[:, None]
        model_from_node, at_rest = skeleton.model_from_node(nodes), skeleton.model_from_rest_node
        body = model_from_node[:, root] @ transforms.invert(at_rest[root])
        base = np.array([rig.middle[0], rig.bounds[0, 1], rig.middle[2]])
        translation, scale = nodes.translation.copy(), nodes.scale.copy()
        for top in (part for part in rig.parts.nodes if rig.parts.members.isdisjoint(skeleton.lineage(part)[1:])):
            place = transforms.apply(transforms.invert(body), model_from_node[:, top, :3, 3])
            place = transforms.apply(body, base + (place - base) * np.exp(logs * _KEEPING_VOLUME))
            parent = skeleton.parents[top]
            above = transforms.IDENTITY if parent < 0 else model_from_node[:, parent]
            translation[:, top] = transforms.apply(transforms.invert(above), place)
            scale[:, top] *= np.exp(logs * (unit(at_rest[top, :3, :3].T) ** 2 @ _KEEPING_VOLUME))
        return replace(nodes, translation=translation, scale=scale)
