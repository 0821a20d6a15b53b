"""Sets a BVH take on its feet. The format does not say which way is up, where the floor is, or how the body stands."""

from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.names import named_role
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import UP, Floats, Ints, length, unit
from creature_teacher.model.clips import SampledClip, sample_clip
from creature_teacher.model.hierarchy import total_below
from creature_teacher.model.skeleton import NodePose, Skeleton

_SAMPLES = 60
_AXES = np.array([(0, 1, 0), (0, 0, 1), (0, 0, -1), (1, 0, 0), (-1, 0, 0), (0, -1, 0)], float)
_USUAL = np.array([0.7, 0.4, 0.0, 0.0, 0.0, 0.0])  # a head start for each of those
_NEAR_FLOOR = 0.06  # of the body's size
_ON_ONE_SIDE = 0.25  # of its extent along an axis
_MOST_SWAY_RAD = 0.25
_FIRST_FRAMES = 12
_LEAP = 8.0  # times the largest step between any other two of the first frames
_FARTHEST_FROM_REST_RAD = 0.7  # the mean turn of the bones, in the frame that is nearest the rest pose
_NEARLY_ALL = 0.8
_NEARLY_UPRIGHT = 0.8  # a cosine


def stood_up(skeleton: Skeleton, clip: SampledClip) -> tuple[Skeleton, SampledClip]:
    """With +Y up, and a rest pose that stands on the floor of the take."""
    clip = _without_calibration(clip)
    poses = sample_clip(skeleton, clip, np.linspace(0, clip.duration_s, _SAMPLES))
    upright = quat.between(_up_axis(skeleton, skeleton.model_from_node(poses)[..., :3, 3]), UP)
    clip = _turned(skeleton, clip, upright)
    poses = sample_clip(skeleton, clip, np.linspace(0, clip.duration_s, _SAMPLES))
    frames = skeleton.model_from_node(poses)
    rest = _rest_pose(skeleton, poses, frames)
    floor = np.quantile(frames[..., 1, 3].min(1), 0.25)
    translation = rest.translation.copy()
    translation[skeleton.parents < 0, 1] += floor - skeleton.model_from_node(rest)[:, 1, 3].min()
    skeleton = replace(skeleton, rest=replace(rest, translation=translation))
    return skeleton, _from_the_origin(skeleton, clip, frames)


def _from_the_origin(skeleton: Skeleton, clip: SampledClip, frames: Floats) -> SampledClip:
    """It starts where the rest pose stands, and faces as that does. `frames` are (T, N, 4, 4)."""
    trunk = _trunk(skeleton)
    at_rest = skeleton.model_from_rest_node[trunk]
    _, y, _, w = transforms.decompose(frames[:, trunk] @ transforms.invert(at_rest))[1].T
    back = quat.about_y(-_first_heading_rad(np.unwrap(2 * np.arctan2(y, w))))
    return _turned(skeleton, clip, back, (at_rest[:3, 3] - quat.rotate(back, frames[0, trunk, :3, 3])) * (1, 0, 1))


def _first_heading_rad(yaws_rad: Floats) -> float:
    """Hips that only sway about one of the file's axes face along it, wherever in their sway they start."""
    axis_rad = round(yaws_rad[0] / (np.pi / 2)) * np.pi / 2
    sways = yaws_rad.min() < axis_rad < yaws_rad.max() and np.abs(yaws_rad - axis_rad).max() < _MOST_SWAY_RAD
    return float(axis_rad if sways else yaws_rad[0])


def _bone_lengths(skeleton: Skeleton) -> Floats:
    return length(skeleton.rest.translation)[:, 0] * (skeleton.parents >= 0)


def _trunk(skeleton: Skeleton) -> int:
    """The last joint that carries nearly all the bones: the hips, whether or not a root on the floor carries them."""
    reaches = total_below(skeleton.parents, _bone_lengths(skeleton))
    return int(np.flatnonzero(reaches >= _NEARLY_ALL * reaches.max())[-1])


def _without_calibration(clip: SampledClip) -> SampledClip:
    """Converters put a T pose before the first frame. The second takes its place, so the take keeps its length."""
    turns = np.array([track.values[:_FIRST_FRAMES] for track in clip.tracks if track.path == "rotation"])
    steps = length(np.diff(turns, axis=1)).sum((0, 2))
    if len(steps) < 3 or steps[0] < max(_LEAP * steps[1:].max(), 0.5):
        return clip
    tracks = (replace(track, values=np.concatenate([track.values[1:2], track.values[1:]])) for track in clip.tracks)
    return replace(clip, tracks=tuple(tracks))


def _up_axis(skeleton: Skeleton, places: Floats) -> Floats:
    """From joints (T, N, 3): the way in which the body keeps to a floor, with its feet below it."""
    size = max(float(np.median(length(np.ptp(places, axis=1)))), 1e-12)
    heights = places @ _AXES.T / size
    lows = heights.min(1)
    steady = (np.abs(lows - np.median(lows, axis=0)) < _NEAR_FLOOR).mean(0)
    # A slim body's flank is near zero too, but there the body lies on both sides of it.
    at_zero = (np.abs(lows) < np.minimum(_NEAR_FLOOR, _ON_ONE_SIDE * np.ptp(heights, axis=1))).mean(0)
    scores = _USUAL + steady + at_zero
    # A root that lies on the floor is lower than the feet, and no part of the body.
    body = np.setdiff1d(np.arange(len(skeleton.names)), skeleton.lineage(_trunk(skeleton))[1:])
    legs = np.array([named_role(skeleton.names[node]) == "leg" for node in body])
    if legs.any() and not legs.all():
        scores += 1.5 * _AXES @ unit((places[:, body[~legs]].mean(1) - places[:, body[legs]].mean(1)).mean(0))
        scores += 1.5 * legs[heights[:, body].argmin(1)].mean(0)
    return _AXES[scores.argmax()]


def _turned(skeleton: Skeleton, clip: SampledClip, turn: Floats, shift: Floats | float = 0.0) -> SampledClip:
    tracks = list(clip.tracks)
    for index, track in enumerate(tracks):
        if skeleton.parents[track.node] < 0:
            values = (
                quat.mul(turn, track.values) if track.path == "rotation" else quat.rotate(turn, track.values) + shift
            )
            tracks[index] = replace(track, values=values)
    return replace(clip, tracks=tuple(tracks))


def _rest_pose(skeleton: Skeleton, poses: NodePose, frames: Floats) -> NodePose:
    """The pose with every angle at zero, unless that is a heap of bones, as it is where joints have axes of their
    own. Then it is the frame in which the body is most upright and spread."""
    roots, places = skeleton.parents < 0, frames[..., :3, 3]
    weights = total_below(skeleton.parents, _bone_lengths(skeleton)) - _bone_lengths(skeleton)
    weights[skeleton.lineage(_trunk(skeleton))] = 0
    bends = length(quat.to_rotvec(poses.rotation))[..., 0] @ weights / max(weights.sum(), 1e-12)
    rotation = skeleton.rest.rotation.copy()
    if bends.min() < _FARTHEST_FROM_REST_RAD:
        ups = frames[:, _trunk(skeleton), 1, :3]
        if ups[:, 1].max() < _NEARLY_UPRIGHT:
            rotation[roots] = quat.between(_AXES[(_AXES @ ups.mean(0)).argmax()], UP)
        return replace(skeleton.rest, rotation=rotation)
    spreads = length(places - places.mean(1, keepdims=True)).mean((1, 2))
    pose = poses[int(np.argmax(spreads / spreads.max() - _lopsidedness(skeleton, places)))]
    return _squared_up(skeleton, pose)


def _twins(skeleton: Skeleton) -> Ints:
    """(P, 2) joints that are alike in length and in all that hangs from them, as left and right ones are."""
    steps = _bone_lengths(skeleton)
    reaches, counts = total_below(skeleton.parents, steps), total_below(skeleton.parents, np.ones(len(steps)))
    twin_of = {-1: -1}
    for node, parent in enumerate(skeleton.parents.tolist()):
        others = np.flatnonzero((skeleton.parents == twin_of.get(parent, parent)) & (counts == counts[node]))
        others = others[(others != node) & (np.abs(reaches[others] - reaches[node]) <= 0.1 * reaches[node])]
        if len(others):
            twin_of[node] = int(others[np.abs(reaches[others] - reaches[node]).argmin()])
    return np.array([pair for pair in twin_of.items() if pair[0] < pair[1]], int).reshape(-1, 2)


def _across(skeleton: Skeleton, places: Floats) -> tuple[Floats, Floats]:
    """From each twin to the other (T, P, 3), and the level line (T, 3) along which hips and shoulders lie."""
    twins = _twins(skeleton)
    gaps = places[:, twins[:, 0]] - places[:, twins[:, 1]]
    above = places[:, skeleton.parents[twins]]
    forks = length(above[:, :, 0] - above[:, :, 1]) < 0.1 * length(gaps)  # Knees and hands may be anywhere.
    level = unit(gaps * (1, 0, 1)) * forks
    return gaps, np.linalg.eigh(level.swapaxes(1, 2) @ level + np.diag([1e-9, 0, 0]))[1][..., -1]


def _lopsidedness(skeleton: Skeleton, places: Floats) -> Floats:
    gaps, sideways = _across(skeleton, places)
    askew = length(np.cross(gaps, sideways[:, None])).sum((1, 2))
    return askew / np.maximum(length(gaps).sum((1, 2)), 1e-12)


def _squared_up(skeleton: Skeleton, pose: NodePose) -> NodePose:
    """Over the origin, with its shoulders along X."""
    roots = skeleton.parents < 0
    x, _, z = _across(skeleton, transforms.apply(skeleton.model_from_node(pose), np.zeros(3))[None])[1][0]
    rotation, translation = pose.rotation.copy(), pose.translation.copy()
    rotation[roots] = quat.mul(quat.about_y(np.arctan2(z, x)), rotation[roots])
    translation[roots] -= translation[roots][0]
    return replace(pose, translation=translation, rotation=rotation)
