"""Small creatures made of boxes, built in memory."""

from itertools import pairwise, product

import numpy as np

from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import cross, perpendicular, unit
from creature_teacher.model.meshes import Mesh
from creature_teacher.model.model import Model
from creature_teacher.model.skeleton import NodePose, Skeleton

_CORNERS = np.array(list(product((0, 1), (-1, 1), (-1, 1))), float)
_QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
_TRIANGLES = _QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3).astype(np.uint32)


class Sketch:
    """Positions are in model space. With `skinned` off there are no joints, and each box is a rigid mesh."""

    def __init__(self, skinned=True):
        self.skinned = skinned
        self.names, self.parents, self.origins, self.boxes = [], [], [], {}

    def node(self, name, parent, origin):
        self.names.append(name)
        self.parents.append(parent)
        self.origins.append(np.array(origin, float))
        return len(self.names) - 1

    def bone(self, name, parent, start, end, radius=0.04, origin=None):
        """A node with a box from `start` to `end`; `radius` may be a pair, for a flat one."""
        node = self.node(name, parent, start if origin is None else origin)
        run = np.subtract(end, start, dtype=float)
        across = perpendicular(run)
        wide, thin = np.broadcast_to(radius, 2)
        self.boxes[node] = start + _CORNERS @ np.array([run, across * wide, cross(unit(run), across) * thin])
        return node

    def chain(self, name, parent, points, radius=0.04):
        nodes = []
        for number, (start, end) in enumerate(pairwise(points)):
            nodes.append(
                self.bone(f"{name}{number}" if name else "", nodes[-1] if nodes else parent, start, end, radius)
            )
        return nodes

    def both_sides(self, name, parent, points, radius=0.04):
        """The chain, and its mirror image in X."""
        return [self.chain(name, parent, np.multiply(points, [side, 1, 1]), radius) for side in (1, -1)]

    def model(self, scale=1.0, yaw=0.0):
        count, parents = len(self.names), np.array(self.parents)
        turn = quat.about_y(yaw)
        origins = quat.rotate(turn, np.array(self.origins)) * scale
        translations = origins - np.where(parents[:, None] < 0, 0, origins[parents])
        rest = NodePose(translations, quat.identities(count), np.ones((count, 3)), np.zeros(0))
        meshes = []
        for node, corners in self.boxes.items():
            positions = (quat.rotate(turn, corners) * scale - origins[node]).astype(np.float32)
            bindings, weights = np.full((8, 1), node, np.int32), np.ones((8, 1), np.float32)
            meshes.append(Mesh(node, self.skinned, positions, unit(positions), _TRIANGLES, bindings, weights))
        skeleton = Skeleton(tuple(self.names), parents, rest, frozenset(range(count) if self.skinned else ()))
        return Model(skeleton, tuple(meshes), np.arange(count), np.tile(np.eye(4), (count, 1, 1)))

    def rig(self, **placement):
        return build_rig(self.model(**placement))


def dog():
    """Unnamed and facing +Z, with pelvis bones and a tail that drags. Also gives its limbs' nodes."""
    sketch = Sketch()
    hips, back, chest = sketch.chain("", -1, [(0, 0.6, -0.4), (0, 0.6, -0.1), (0, 0.6, 0.2), (0, 0.6, 0.45)], 0.13)
    neck = sketch.bone("", chest, (0, 0.6, 0.45), (0, 0.8, 0.6), 0.06)
    head = sketch.bone("", neck, (0, 0.8, 0.6), (0, 0.8, 0.85), 0.1)
    sketch.both_sides("", head, [(0.07, 0.9, 0.63), (0.09, 1.0, 0.63)], 0.02)
    tail = sketch.chain("", hips, [(0, 0.6, -0.4), (0, 0.4, -0.6), (0, 0.15, -0.75), (0, 0.0, -0.95)], 0.02)
    hind = [(0, 0.6, -0.35), (0.12, 0.55, -0.35), (0.12, 0.3, -0.27), (0.12, 0.04, -0.38), (0.12, 0.04, -0.26)]
    fore = [(0.12, 0.55, 0.35), (0.12, 0.3, 0.29), (0.12, 0.04, 0.35), (0.12, 0.04, 0.47)]
    hind_legs, forelegs = sketch.both_sides("", hips, hind), sketch.both_sides("", chest, fore)
    return sketch, {
        "spine": [hips, back, chest],
        "neck": [neck, head],
        "tail": tail,
        "hind": hind_legs,
        "fore": forelegs,
    }


def person(hand=(0.8, 1.4, 0.0)):
    """Unnamed, facing +Z, with straight legs. Also gives its limbs' nodes."""
    sketch = Sketch()
    hips, chest, _ = sketch.chain("", -1, [(0, 0.9, 0), (0, 1.15, 0), (0, 1.45, 0), (0, 1.75, 0)], 0.12)
    shoulder = np.array([0.2, 1.4, 0])
    arms = sketch.both_sides("", chest, [shoulder, (shoulder + hand) / 2, hand])
    legs = sketch.both_sides("", hips, [(0.1, 0.9, 0), (0.1, 0.5, 0), (0.1, 0.04, 0), (0.1, 0.04, 0.2)])
    return sketch, {"hips": hips, "arms": arms, "legs": legs}


def bird():
    """Unnamed and facing +Z, as modelled in flight: wings spread, beak open. Also gives its limbs' nodes."""
    sketch = Sketch()
    hips, chest = sketch.chain("", -1, [(0, 0.5, -0.3), (0, 0.5, 0), (0, 0.5, 0.3)], 0.12)
    neck = sketch.bone("", chest, (0, 0.52, 0.3), (0, 0.55, 0.45), 0.04)
    head = sketch.bone("", neck, (0, 0.55, 0.45), (0, 0.55, 0.75), 0.05)
    jaw = sketch.bone("", head, (0, 0.485, 0.5), (0, 0.37, 0.7), 0.012)
    tail = sketch.chain("", hips, [(0, 0.5, -0.3), (0, 0.5, -0.45), (0, 0.5, -0.6)], (0.1, 0.01))
    spars = [(0.12, 0.6, 0.2), (0.35, 0.6, 0.2), (0.6, 0.6, 0.2), (1.1, 0.6, 0.2)]
    wings = sketch.both_sides("", chest, spars, (0.09, 0.008))
    sketch.both_sides(
        "", hips, [(0.07, 0.42, -0.05), (0.07, 0.22, -0.12), (0.07, 0.02, -0.05), (0.07, 0.02, 0.08)], 0.02
    )
    return sketch, {"head": head, "jaw": jaw, "tail": tail, "wings": wings}


def flat_spider():
    """Unnamed and facing +Z, lying on its belly with eight straight legs."""
    sketch = Sketch()
    body = sketch.bone("", -1, (0, 0.1, -0.25), (0, 0.1, 0.25), 0.1)
    for z in (0.18, 0.06, -0.06, -0.18):
        run = unit(np.array([1, 0, 4 * z]))
        sketch.both_sides("", body, [(0.1, 0.1, z) + run * far for far in (0, 0.25, 0.55, 0.8)], 0.015)
    return sketch
