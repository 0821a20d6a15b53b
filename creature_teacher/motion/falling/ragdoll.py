"""A creature in one pose as jointed rigid links, for a physics solver. Model space."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.limbs import past_collar_bone
from creature_teacher.anatomy.outer_skin import outermost
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import UP, Floats, Ints, cross, unit
from creature_teacher.motion.ik.legs import legs_of

# Joints closer together than this share of the size move as one. A dense skeleton is thinned further, down to about
# this many links: more would cost time and show no difference.
_LEAST_SPACING, _ENOUGH_LINKS = 0.025, 48
_THINNEST = 0.008  # of the size: a link's least radius
_FEELER_SLENDERNESS = 4.0  # its length over its radius
_CLEARLY_BENT_RAD, _FOLDED_ELBOW_RAD, _FOLDED_KNEE_RAD = 0.12, 2.3, 2.2


@dataclass(frozen=True)
class Joint:
    """How a link may leave the pose it starts in."""

    range_rad: tuple[float, float]  # about its axis; a ball joint uses only the second, as a cone
    tone: float  # how firmly it is sprung once it is limp: about 1 lets it hang, and 5 holds it out against its weight
    axis: Floats | None = None  # of a hinge


@dataclass(frozen=True, eq=False)
class Link:
    part: int
    parent: int  # the index of the link that carries it, or -1
    anchor: Floats
    joint: Joint
    skin: Floats  # (n, 3) its outermost vertices, which meet the floor; none if it has no skin
    ends: Floats  # (2, 3) of the capsule that gives it its mass and meets the other links
    radius: float


@dataclass(frozen=True, eq=False)
class Ragdoll:
    links: tuple[Link, ...]  # each after its parent
    link_of: Ints  # (N,) the link that each node moves with

    @staticmethod
    def of(rig: Rig, posed: Floats, jointed: frozenset[int] = frozenset()) -> "Ragdoll":
        """In the pose that these matrices (N, 4, 4) give. Each part in `jointed` is sure to begin a link."""
        tree, joints = rig.parts, _joints(rig, posed)
        parts = _thinned(rig, joints, jointed)
        link_of = np.zeros(len(tree.carriers), int)
        for part in tree.nodes[1:]:
            link_of[part] = parts.index(part) if part in parts else link_of[tree.carriers[part]]
        link_of = link_of[np.where(tree.owners < 0, tree.root, tree.owners)]
        owners = rig.skin.parts[:, 0]
        vertices = transforms.apply(posed[owners], rig.skin.positions)
        links = []
        for index, part in enumerate(parts):
            anchor, own = transforms.apply(posed[part], tree.anchors[part]), link_of[owners] == index
            ends, radius = _capsule(vertices[own], rig.skin.vertex_areas[own], anchor, _THINNEST * rig.size)
            skin = vertices[own][outermost(vertices[own])] if own.any() else np.zeros((0, 3))
            parent = int(link_of[tree.carriers[part]]) if index else -1
            links.append(Link(part, parent, anchor, joints.get(part, _LOOSE), skin, ends, radius))
        return Ragdoll(tuple(links), link_of)


def _ball(cone_rad: float, tone: float) -> Joint:
    return Joint((0.0, cone_rad), tone)


_LOOSE = _ball(0.5, 4.0)


def _joints(rig: Rig, posed: Floats) -> dict[int, Joint]:
    """For every part that may bend. Girdles, toes, fingers, feathers, the face and held props do not."""
    tree, anatomy = rig.parts, rig.anatomy
    limbs = [leg.parts for leg in anatomy.legs]
    limbs += [past_collar_bone(tree, anatomy, limb) for limb in (*anatomy.arms, *anatomy.wings)]
    tops = [limb[0] for limb in limbs] + ([] if anatomy.head in (None, tree.root) else [anatomy.head])
    rigid = {part for top in tops for part in (*tree.carried_by(top), *tree.lineage(top))} | {anatomy.jaw}
    joints = {part: _LOOSE for part in tree.nodes[1:] if part not in rigid}
    neck = (*anatomy.neck, *([] if anatomy.head is None else [anatomy.head]))
    for chain, whole_rad, most_rad, tone in [
        (anatomy.spine[1:], 0.8, 0.4, 3.0),
        (neck, 1.7, 0.6, 1.0),
        *((tail, 5.0, 0.7, 1.2) for tail in anatomy.tails),
        *((past_collar_bone(tree, anatomy, wing), 3.0, 0.9, 1.6) for wing in anatomy.wings),
    ]:
        joints |= {part: _ball(min(max(whole_rad / len(chain), 0.3), most_rad), tone) for part in chain}
    joints |= {part: _ball(1.3, 2.0) for part in _feelers(rig)}
    for arm in anatomy.arms:
        joints |= _arm_joints(rig, posed, past_collar_bone(tree, anatomy, arm))
    return joints | _leg_joints(rig, posed)


def _feelers(rig: Rig) -> list[int]:
    """What is long and thin on the head would otherwise prop the whole body up."""
    tree, head = rig.parts, rig.anatomy.head
    on_head = [] if head is None else tree.carried_by(head)[1:]
    return [
        part
        for part in on_head
        if rig.measures.reaches[part] > _FEELER_SLENDERNESS * tree.radii[part] and part != rig.anatomy.jaw
    ]


def _arm_joints(rig: Rig, posed: Floats, arm: tuple[int, ...]) -> dict[int, Joint]:
    joints = {arm[0]: _ball(1.7, 0.7)} | {part: _ball(0.7, 1.5) for part in arm[1:3]}
    if len(arm) > 2:
        upper, lower = unit(np.diff(transforms.apply(posed[list(arm[:3])], rig.parts.anchors[list(arm[:3])]), axis=0))
        bent_rad = float(np.arccos(np.clip(upper @ lower, -1, 1)))
        if bent_rad > _CLEARLY_BENT_RAD:
            joints[arm[1]] = Joint((-bent_rad, max(_FOLDED_ELBOW_RAD - bent_rad, 0.0)), 0.8, unit(cross(upper, lower)))
    return joints


def _leg_joints(rig: Rig, posed: Floats) -> dict[int, Joint]:
    """A knee is a hinge in its leg's plane, from straight to folded."""
    legs, joints = legs_of(rig), {}
    if legs is None:
        return {}
    chains = legs.chains
    for leg, points in enumerate(chains.joints(posed[None])[0]):
        bones, spans = chains.bones[leg, chains.real[leg]].tolist(), unit(np.diff(points, axis=0))
        axis = unit(posed[bones[0], :3, :3] @ chains.normals[leg])
        joints[bones[0]] = _ball(1.3, 1.3)
        for index, bone in enumerate(bones[1:]):
            above, below = spans[index], spans[index + 1]
            bent_rad = float(np.arctan2(cross(above, below) @ axis, above @ below))
            folded_rad = float(np.clip(chains.folds_rad[leg, index], -_FOLDED_KNEE_RAD, _FOLDED_KNEE_RAD))
            least, most = sorted((-bent_rad, folded_rad - bent_rad))
            joints[bone] = Joint((min(least, -0.01), max(most, 0.01)), 1.3, axis)
        if legs.has_foot[leg]:
            joints[int(chains.point_parts[leg, -1])] = _ball(0.6, 3.0)
    return joints


def _thinned(rig: Rig, joints: dict[int, Joint], jointed: frozenset[int]) -> list[int]:
    """The parts that begin links, the main body first."""
    tree, measures = rig.parts, rig.measures
    needed = jointed | {part for leg in rig.anatomy.legs for part in leg.parts if part in joints}
    spacing = _LEAST_SPACING * rig.size
    while True:
        parts, since = [tree.root], {tree.root: spacing}
        for part in tree.nodes[1:]:
            since[part] = since[int(tree.carriers[part])] + measures.steps[part]
            matters = measures.reaches[part] >= spacing and measures.branch_areas[part] > 0
            starts_limb = int(tree.carriers[part]) not in joints or len(tree.children[int(tree.carriers[part])]) > 1
            if part in needed or (part in joints and matters and (since[part] >= spacing or starts_limb)):
                parts.append(part)
                since[part] = 0.0
        if len(parts) <= max(_ENOUGH_LINKS, len(needed) + 1):
            return parts
        spacing *= 1.25


def _capsule(vertices: Floats, areas: Floats, anchor: Floats, thinnest: float) -> tuple[Floats, float]:
    """Along the skin's longest axis, and a little inside it, so that limbs can lie against the body."""
    if not len(vertices):
        return np.array([anchor, anchor + UP * thinnest]), thinnest
    centre = np.average(vertices, axis=0, weights=areas)
    offsets = vertices - centre
    variances, axes = np.linalg.eigh((offsets * areas[:, None]).T @ offsets / areas.sum())
    thin, wide, long = np.sqrt(variances.clip(0))
    radius = max(1.2 * float(np.sqrt(thin * min(wide, 2 * thin))), thinnest)
    half = axes[:, 2] * max(1.6 * long - radius, 0.1 * thinnest)
    return np.array([centre - half, centre + half]), radius
