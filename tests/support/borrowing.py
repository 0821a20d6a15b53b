"""Sources and creatures to borrow between, and measurements of what comes of it."""

import numpy as np

from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.document.borrowing import as_sampled, clips_named, with_borrowed
from creature_teacher.document.document import Document
from creature_teacher.formats.gltf.container import Appender, unpack_glb
from creature_teacher.formats.sources.reading import source_from
from creature_teacher.maths.arrays import unit
from creature_teacher.motion.retarget.keys import frame_times
from creature_teacher.motion.retarget.matching import match_bodies
from creature_teacher.motion.retarget.placed import Placed
from tests.support.captures import bvh_text
from tests.support.sketches import Sketch


def capture(**conventions):
    return source_from("Walk.bvh", bvh_text(**conventions).encode()).document


def edited(glb, change):
    """The GLB after `change` has been at its JSON."""
    gltf = Appender(*unpack_glb(glb))
    change(gltf.gltf_json)
    return gltf.glb()


def without_mesh(gltf_json):
    for kind in ("meshes", "skins", "materials"):
        gltf_json.pop(kind, None)
    for node in gltf_json["nodes"]:
        node.pop("mesh", None)
        node.pop("skin", None)


def walker(arm=(1, 0, 0), legs=1.0, yaw=0.0, scale=1.0):
    """An unnamed person of boxes, with another number of spine bones than the capture has."""
    sketch, hip = Sketch(), 0.9 * legs
    spine = sketch.chain("", -1, [(0, hip + rise, 0) for rise in (0, 0.13, 0.26, 0.4, 0.55)], 0.11)
    sketch.bone("", spine[-1], (0, hip + 0.57, 0), (0, hip + 0.85, 0), 0.1)
    way = unit(np.array(arm, float))
    sketch.both_sides("", spine[-1], [(0.18, hip + 0.48, 0) + way * far for far in (0, 0.3, 0.56, 0.72)], 0.035)
    leg = [(0.1, hip, 0), (0.1, hip / 2 + 0.02, 0.01), (0.1, 0.04, 0), (0.1, 0.04, 0.2)]
    sketch.both_sides("", spine[0], leg)
    return build_rig(sketch.model(scale, yaw))


def borrowed(source, rig, name=None, pairs=()):
    """A new document for the rig, with the borrowed clip current."""
    match = match_bodies(source.rig, rig).corrected(pairs)
    return with_borrowed(Document.for_rig(rig), source, match, clips_named(source, name and [name]))


class Played:
    """A clip, frame by frame, with its travel."""

    def __init__(self, document, name=None):
        clip = clips_named(document, [name])[0] if name else document.clip
        self.rig, self.sampled = document.rig, as_sampled(document, clip)
        self.placed = Placed.of_clip(self.rig, self.sampled, frame_times(self.sampled.duration_s))

    def anchors(self, parts=None):
        parts = list(parts or self.rig.parts.nodes)
        return self.placed.points(parts, self.rig.parts.anchors[parts])

    def soles(self):
        """(T, G, 3) with the floor at zero."""
        legs = self.rig.anatomy.legs
        soles = self.placed.points([leg.parts[-1] for leg in legs], np.array([leg.sole for leg in legs]))
        return soles - (0, self.rig.anatomy.ground_y, 0)

    def ahead(self):
        """(T, G): each sole before its hip."""
        return (self.soles() - self.anchors([leg.parts[0] for leg in self.rig.anatomy.legs])) @ self.rig.anatomy.forward

    def pointing(self, upper, lower):
        """(T, 3) from one joint to another: leftward, up and forward."""
        anatomy, joints = self.rig.anatomy, self.anchors([upper, lower])
        return unit(joints[:, 1] - joints[:, 0]) @ np.array([anatomy.leftward, (0, 1, 0), anatomy.forward]).T
