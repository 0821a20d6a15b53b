"""Judges the pose that a file was saved in, and finds a better one in its bind pose or its clips.

A creature saved lying down or at the wrong size is of no use as it is, so it rests in the better pose from the start.
One saved in mid-movement can be taught as it is, so it keeps its pose until it is given its natural stance.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.detect.survey import find_anatomy
from creature_teacher.anatomy.measures import Measures
from creature_teacher.anatomy.names import named_still
from creature_teacher.anatomy.reposing import reposed_parts, reposed_skin
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import TINY, UP, Floats, dot, length, unit
from creature_teacher.model.bind_pose import bind_poses
from creature_teacher.model.clips import sample_clip
from creature_teacher.model.skeleton import NodePose

_BIND_POSE = "its bind pose"
_MOST_CLIPS = 5  # that are looked at
_WRONG_SIZE = 4.0  # times: no clip keeps a creature this much bigger or smaller on purpose
_LIKE_SIZE = 1.5
_TIPPED_RAD = np.radians(55)  # a gallop or a crouch tips the body less
_UNEVEN = 0.15  # of a leg's length: how far feet may be from level, or from mirroring each other
_SAME_POSE = 0.02  # of the creature's size


@dataclass(frozen=True, eq=False)
class StandingPose:
    source: str  # for people
    posed: Floats  # (N, 4, 4) from the rest pose
    anatomy: Anatomy  # as found in it


@dataclass(frozen=True, eq=False)
class BetterRestPose:
    source: str  # for people
    nodes: NodePose
    fault: Literal["lying down", "at the wrong size"]  # what seems wrong with the saved pose
    is_played: bool  # the clips bear it out

    def holds(self, saved: Rig, replaced: Rig) -> bool:
        """A hero whose clips all swim is not lying down, and nor is a fish whose bind pose stands on its tail."""
        if self.fault == "at the wrong size":
            return True
        stands = saved.anatomy.legs and _unevenness(saved.measures, saved.anatomy) < _UNEVEN
        if not self.is_played and (stands or standing_pose(saved)):  # many a bind pose has Z up
            return False
        if stands_better(replaced.measures, replaced.anatomy, saved):
            return True
        # Lying on its back or its face, a biped may seem to stand square on four limbs.
        return self.is_played and 0 < len(replaced.anatomy.legs) < len(saved.anatomy.legs) and self.source == _BIND_POSE


@dataclass(frozen=True, eq=False)
class _Pose:
    source: str
    nodes: NodePose
    posed: Floats  # (N, 4, 4) from the rest pose
    turn: Floats  # of the main body

    @staticmethod
    def of(rig: Rig, source: str, nodes: NodePose) -> "_Pose":
        posed = rig.skeleton.model_from_node(nodes) @ transforms.invert(rig.skeleton.model_from_rest_node)
        heaviest = int(rig.skin.areas.argmax())
        trunk = rig.anatomy.spine[len(rig.anatomy.spine) // 2] if rig.anatomy.spine else heaviest
        return _Pose(source, nodes, posed, transforms.decompose(posed[trunk])[1])

    def scale(self, rig: Rig) -> float:
        return float(np.median(np.cbrt(np.abs(transforms.determinant(self.posed[list(rig.parts.nodes)]))))) + TINY

    @property
    def up(self) -> Floats:
        """The direction in the body at rest that this pose has upwards."""
        return quat.rotate(quat.inverse(self.turn), UP)


def _bind_poses(rig: Rig) -> list[_Pose]:
    return [_Pose.of(rig, _BIND_POSE, nodes) for nodes in bind_poses(rig.model)]


def _clip_poses(rig: Rig, share: float) -> list[_Pose]:
    """The stillest clips first, by their names."""
    clips = sorted(
        (clip for clip in rig.model.clips if clip.tracks), key=lambda clip: (not named_still(clip.name), len(clip.name))
    )
    return [
        _Pose.of(
            rig, f"its clip {clip.name[:60]!r}", sample_clip(rig.skeleton, clip, np.array([share * clip.duration_s]))[0]
        )
        for clip in clips[:_MOST_CLIPS]
    ]


def replacement_poses(rig: Rig) -> Iterator[BetterRestPose]:
    """Poses that it might rest in instead, best first."""
    fault: Literal["lying down", "at the wrong size"]
    playing = _clip_poses(rig, 0.5)
    scales = np.array([pose.scale(rig) for pose in playing])
    if playing and (scales.min() > _WRONG_SIZE or scales.max() < 1 / _WRONG_SIZE):
        fault, scale = "at the wrong size", float(np.median(scales))
        if scale < 1e-6:  # the clips only hide it
            return
    elif sum(pose.up[1] > np.cos(_TIPPED_RAD) for pose in playing) <= len(playing) / 2:
        fault, scale = "lying down", 1.0
    else:
        return
    for pose in _bind_poses(rig) + _clip_poses(rig, 0.0):
        as_played = sum(pose.up @ other.up > np.cos(_TIPPED_RAD) for other in playing) >= len(playing) / 2
        differs = fault != "lying down" or pose.up[1] < np.cos(_TIPPED_RAD)
        if as_played and differs and 1 / _LIKE_SIZE < pose.scale(rig) / scale < _LIKE_SIZE:
            yield BetterRestPose(pose.source, pose.nodes, fault, is_played=bool(playing))


def standing_pose(rig: Rig) -> StandingPose | None:
    """A pose in which it stands square, if it was saved in mid-movement and the file holds one."""
    is_uneven = _unevenness(rig.measures, rig.anatomy) > _UNEVEN
    anchors = rig.parts.anchors[list(rig.parts.nodes)]
    for pose in _bind_poses(rig) + (_clip_poses(rig, 0.0) if is_uneven else []):
        posed = np.where((rig.parts.owners < 0)[:, None, None], np.eye(4), pose.posed[rig.parts.owners])
        moves = transforms.apply(posed[list(rig.parts.nodes)], anchors) - anchors
        is_new = np.ptp(moves, axis=0).max() > _SAME_POSE * rig.size
        faces_alike = length(quat.to_rotvec(pose.turn))[0] < _TIPPED_RAD
        if is_new and faces_alike and 1 / _LIKE_SIZE < pose.scale(rig) < _LIKE_SIZE:
            measures = Measures(reposed_parts(rig.parts, posed), reposed_skin(rig.skin, posed))
            anatomy = find_anatomy(measures, rig.model.forward_hint)
            # A clip may show it on all fours or on two legs of four, where the bind pose is its maker's word.
            is_whole = pose.source == _BIND_POSE or len(anatomy.legs) == len(rig.anatomy.legs)
            if is_whole and stands_better(measures, anatomy, rig):
                return StandingPose(pose.source, posed, anatomy)
    return None


def stands_better(measures: Measures, anatomy: Anatomy, rig: Rig) -> bool:
    """Whether it stands square, where the rig at rest does not or has fewer legs to stand on."""
    if not anatomy.legs or _unevenness(measures, anatomy) > _UNEVEN:
        return False
    return len(anatomy.legs) > len(rig.anatomy.legs) or _unevenness(rig.measures, rig.anatomy) > _UNEVEN


def _unevenness(measures: Measures, anatomy: Anatomy) -> float:
    """The worst foot's height over the lowest, or its distance from mirroring its twin, in leg lengths."""
    if not anatomy.legs:
        return 0.0
    hips = [leg.parts[0] for leg in anatomy.legs]
    twins = [hips.index(twin) if (twin := anatomy.opposite(hip)) in hips else k for k, hip in enumerate(hips)]
    soles, leftward = np.array([leg.sole for leg in anatomy.legs]), unit(np.array(anatomy.leftward))
    runs = soles - measures.tree.anchors[hips]
    misses = length(runs - (runs - 2 * dot(runs, leftward) * leftward)[twins])[:, 0] * (twins != np.arange(len(hips)))
    return float((np.maximum(misses / 2, soles[:, 1] - soles[:, 1].min()) / (measures.reaches[hips] + TINY)).max())
