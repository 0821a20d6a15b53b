"""Stands a creature on its feet. Legs that already stand well are left exactly as they are."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.detect.saved_pose import standing_pose
from creature_teacher.anatomy.posing import PartPose, part_pose_of, posed_from_rest
from creature_teacher.anatomy.reposing import reposed_anatomy
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import UP, Bools, Floats, Ints, dot, length, unit
from creature_teacher.motion.ik.chains import Aim
from creature_teacher.motion.ik.legs import Legs
from creature_teacher.motion.ik.standing import Standing
from creature_teacher.motion.stance.figure import PosedBody

# Lengths are shares of a leg's.
_RAISED = 0.1  # a sole this far above the floor is in the air; a lower one stands where its maker put it
_STRIDING = 0.1  # twins' feet that are this far from mirroring each other are in mid-stride
_FLAT_HEIGHT, _FLAT_STRAIGHT = 0.3, 0.93  # a leg this low and this straight was laid out for rigging
_SPRAWL_HEIGHT, _SPRAWL_REACH = 0.3, 0.68  # where its hip and its foot go: high knees, and room to step either way
_TUCKED = 0.15  # an insect's feet that are no farther out than this from its hips could not balance it
_BOWED_HEIGHT, _BOWED_REACH, _RISEN_HEIGHT = 0.6, 0.5, 0.85  # of a foreleg, in a bow and out of it
_BELLY_CLEARANCE = 0.1
_LOCKED, _SOFT = 0.994, 0.987  # a biped's hip to ankle, as a share of the straightened leg
_EASY_REACH = 0.95  # a foot that is put down need not reach farther
_HEAD_STEADY = 0.7  # how much of the pitch a head takes back, to keep looking ahead
_STEEPEST_PITCH_RAD = np.radians(60)


def on_its_feet(figure: PosedBody) -> PosedBody:
    if (found := standing_pose(figure.rig)) is not None:
        soles = np.array([leg.sole for leg in reposed_anatomy(figure.rig.anatomy, found.posed).legs])
        figure = PosedBody(figure.rig, part_pose_of(figure.rig.parts, found.posed))
        figure = figure.shifted(UP * (figure.rig.anatomy.ground_y - soles[:, 1].min()))
    for step in (_levelled, _out_of_bow, _feet_placed):
        standing = Standing.of(figure.rig, figure.pose)
        if standing.legs is not None:
            pose = step(PosedBody.at_rest(standing.rig), standing.legs)
            figure = figure if pose is None else PosedBody(figure.rig, standing.to_rest(pose))
    return figure


def _twins(legs: Legs) -> Ints:
    anatomy = legs.anatomy
    return np.array([legs.index_of.get(anatomy.opposite(leg.parts[0]), k) for k, leg in enumerate(anatomy.legs)])


def _levelled(figure: PosedBody, legs: Legs) -> PartPose | None:
    """Brings down the front of a body that rears or hovers with whole rows of feet in the air."""
    heights = np.minimum(legs.soles[:, 1], legs.soles[_twins(legs), 1]) - legs.anatomy.ground_y
    ahead = legs.hips @ figure.forward
    if legs.biped or (heights < _RAISED * legs.lengths).all() or np.ptp(ahead) < _RAISED * legs.lengths.max():
        return None
    # Only as far as both the hips and the feet ask for: raised forelegs on a level body are just put down.
    slopes = np.arctan([np.polyfit(ahead, rise, 1)[0] for rise in (heights, legs.hips[:, 1])])
    pitch_rad = np.clip(np.median([*slopes, 0]), -_STEEPEST_PITCH_RAD, _STEEPEST_PITCH_RAD)
    root = figure.rig.parts.root
    pitched = figure.bent([root], figure.leftward * pitch_rad)
    pitched = pitched.bent([leg.parts[0] for leg in legs.anatomy.legs], -figure.leftward * pitch_rad)
    if legs.anatomy.head is not None:
        pitched = pitched.bent([legs.anatomy.head], -figure.leftward * pitch_rad * _HEAD_STEADY)
    soles = legs.soles_in(pitched.posed[None])[0]
    return pitched.shifted(UP * (legs.anatomy.ground_y - soles[:, 1].min())).pose


def _out_of_bow(figure: PosedBody, legs: Legs) -> PartPose | None:
    """Raises the chest of a beast that stretches or bows, with its rump up and its forelegs out along the floor."""
    fore = legs.rows == 0
    spans = length(legs.soles - legs.ankles)[:, 0] + legs.chains.full_lengths
    heights, ahead = legs.hips[:, 1] - legs.anatomy.ground_y, (legs.soles - legs.hips) @ figure.forward
    is_low, is_out = heights < _BOWED_HEIGHT * spans, ahead > _BOWED_REACH * spans
    if legs.rows.max() != 1 or is_low[~fore].any() or not (is_low & is_out)[fore].all():
        return None
    rump = legs.hips[~fore].mean(0)
    trunk = unit(chest := legs.hips[fore].mean(0) - rump)
    lift = min(_RISEN_HEIGHT * spans[fore].mean(), 1.1 * heights[~fore].mean()) - heights[fore].mean()
    pitch_rad = np.arcsin(trunk[1]) - np.arcsin(np.clip(trunk[1] + lift / length(chest)[0], -1, 1))
    pitched = figure.bent([figure.rig.parts.root], figure.leftward * pitch_rad)
    steady = [leg.parts[0] for leg in legs.anatomy.legs if leg.row] + [tail[0] for tail in legs.anatomy.tails]
    steady += [] if legs.anatomy.head is None else [legs.anatomy.head]
    pitched = pitched.bent(steady, -figure.leftward * pitch_rad)
    tops = [leg.parts[0] for leg in legs.anatomy.legs]
    pitched = pitched.shifted(rump - pitched.anchors[tops][~fore].mean(0))
    back = fore * ((pitched.anchors[tops] - legs.ankles) @ figure.forward)
    pose, aim = pitched.pose[None], Aim((legs.ankles + back[:, None] * figure.forward)[None], eased=False)
    legs.solve(pose, posed_from_rest(legs.tree, pose), aim, quat.identities(1, len(tops)), np.ones(len(tops), bool))
    return pose[0]


@dataclass(frozen=True, eq=False)
class _Placing:
    ankles: Floats  # (G, 3)
    turns: Floats  # (G, 4) of the feet
    rise: float  # of the body


def _feet_placed(figure: PosedBody, legs: Legs) -> PartPose | None:
    spans = length(legs.soles - legs.ankles)[:, 0] + legs.chains.full_lengths
    heights = legs.hips[:, 1] - legs.soles[:, 1]
    is_flat = (heights < _FLAT_HEIGHT * spans) & (legs.lengths > _FLAT_STRAIGHT * spans) & ~legs.kneeless
    outwards = legs.sides[:, None] * figure.leftward
    is_tucked = dot(legs.soles - legs.hips, outwards)[:, 0] < _TUCKED * spans
    if is_flat.mean() > 0.5:
        placing = _sprawled(figure, legs, spans, legs.soles - legs.hips)
    elif len(spans) > 4 and is_tucked.all():  # an insect in flight
        fan = np.interp(legs.rows, [0, legs.rows.max()], [1, -1])[:, None] * figure.forward
        placing = _sprawled(figure, legs, spans, outwards + fan)
    else:
        placing = _squared(figure, legs)
    ankles = placing.ankles
    moved = length(ankles - legs.ankles)[:, 0] > 1e-9 * spans
    rise = min(placing.rise, _highest_rise(legs, ankles, moved))
    rise = max(rise, min(legs.anatomy.ground_y - _belly_y(figure), 0))
    active: Bools = moved | (abs(rise) > 1e-9 * spans)
    if not active.any():
        return None
    pose = figure.shifted(UP * rise).pose[None]
    aim = Aim(ankles[None], eased=False)
    legs.solve(pose, posed_from_rest(legs.tree, pose), aim, placing.turns[None], active)
    return pose[0]


def _belly_y(figure: PosedBody) -> float:
    """The lowest point of the body, without the limbs that later steps lift."""
    tree, anatomy = figure.rig.parts, figure.rig.anatomy
    limbs = [*(leg.parts for leg in anatomy.legs), *anatomy.tails, *anatomy.wings, *anatomy.arms]
    body = tree.members - {part for limb in limbs for part in tree.carried_by(limb[0])}
    hips_y = min(figure.anchors[leg.parts[0], 1] for leg in anatomy.legs)
    return float(figure.points(figure.vertices(body))[:, 1].min(initial=hips_y))


def _sprawled(figure: PosedBody, legs: Legs, spans: Floats, directions: Floats) -> _Placing:
    """With the feet set out these ways from the hips, and the body slung between high knees."""
    ground_y = legs.anatomy.ground_y
    soles = legs.hips + unit(directions * (1, 0, 1)) * _SPRAWL_REACH * spans[:, None]
    soles[:, 1] = ground_y
    span, belly_y = spans.min(), _belly_y(figure)
    rise = max(_SPRAWL_HEIGHT * span - legs.hips[:, 1].mean(), _BELLY_CLEARANCE * span - belly_y) + ground_y
    return _Placing(soles + legs.ankles - legs.soles, quat.identities(len(soles)), float(rise))


def _squared(figure: PosedBody, legs: Legs) -> _Placing:
    """Twins meet halfway, and a foot in the air comes down as its twin stands."""
    twins, ground_y, leftward = _twins(legs), legs.anatomy.ground_y, figure.leftward

    def mirrored(vectors: Floats) -> Floats:
        return (vectors - 2 * dot(vectors, leftward) * leftward)[twins]

    level = (legs.ankles - legs.hips) * (1, 0, 1)
    strides = (mirrored(level) - level) * (twins != np.arange(len(twins)))[:, None]
    is_striding = length(strides) > _STRIDING * legs.lengths[:, None]
    ankles = legs.ankles + strides / 2 * is_striding
    if legs.biped:  # it balances over its feet
        ankles -= dot(ankles - legs.hips, figure.forward) * figure.forward * is_striding
    raised = legs.soles[:, 1] - ground_y > _RAISED * legs.lengths
    ankles[raised, 1] += ground_y - legs.soles[raised, 1]
    follows = raised & ~raised[twins] & legs.has_foot & legs.has_foot[twins]
    bars = legs.tree.tips[legs.chains.point_parts[:, -1]] - legs.ankles
    ankles[follows, 1] = legs.ankles[twins[follows], 1]
    return _Placing(ankles, np.where(follows[:, None], quat.between(bars, mirrored(bars)), quat.IDENTITY), 0.0)


def _highest_rise(legs: Legs, ankles: Floats, moved: Bools) -> float:
    """How far up the body may go for every foot to reach its place with a soft knee; negative if it must come down."""
    full, now = legs.chains.full_lengths, length(legs.ankles - legs.hips)[:, 0]
    reaches = np.where(moved, np.clip(now, _EASY_REACH * full, _SOFT * full), now)
    reaches = np.where(legs.biped & (now > _LOCKED * full), _SOFT * full, reaches)
    reaches = np.where(legs.kneeless, now, reaches)
    ways = legs.hips - ankles
    rises = np.sqrt(np.maximum(reaches**2 - ways[:, 0] ** 2 - ways[:, 2] ** 2, 0)) - ways[:, 1]
    return float(rises[moved | (reaches != now)].min(initial=np.inf))
