"""Projects with motion in them, made without a hand."""

from dataclasses import replace

import numpy as np

from creature_teacher.document.document import Document
from creature_teacher.formats.models.reading import rig_from_glb
from creature_teacher.maths.arrays import perpendicular, vec3
from creature_teacher.motion.clips.curve import CHANNELS, OFFSET, ROLL, Curve
from creature_teacher.motion.layers.performed import Grip, Swing
from tests.support.gltf_builder import Arm


def arm_rig(arm=None):
    return rig_from_glb((arm or Arm()).glb(), "arm.glb")


def swing(rig, part, layer_id, size=0.5, **fields):
    """The part's tip circles with some roll; the root is carried."""
    bar = rig.parts.tips[part] - rig.parts.anchors[part]
    across = perpendicular(bar)
    turn = np.linspace(0, 2 * np.pi, 32, endpoint=False)[:, None]
    samples = np.zeros((len(turn), CHANNELS))
    samples[:, OFFSET] = size * (np.sin(turn) * across * np.linalg.norm(bar) + np.cos(turn) * np.cross(bar, across) / 2)
    samples[:, ROLL] = size * np.sin(turn)
    grip = Grip((part,), vec3(bar), (0.0, 0.0, 0.0, 1.0), free=part == rig.parts.root)
    return Swing(
        id=layer_id, name=rig.parts.names[part], grips=(grip,), curve=Curve(samples), performed_s=1.0, **fields
    )


def taught(rig, document=None, parts=None, **clip_fields):
    """With swings added to the current clip: on the parts given, or on a few from root to leaf."""
    document = document or Document.for_rig(rig)
    nodes = rig.parts.nodes
    parts = parts or sorted({*nodes[:: max(1, len(nodes) // 5)], nodes[-1]})
    layers = tuple(swing(rig, part, document.next_id + number) for number, part in enumerate(parts))
    if isinstance(base := clip_fields.get("base"), int):
        clip_fields["base"] = rig.model.clips[base]
    return document.with_clip(replace(document.clip, layers=document.clip.layers + layers, **clip_fields))
