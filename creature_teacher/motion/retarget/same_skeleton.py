"""Two files with one skeleton, whatever its names, joint axes, size and facing. Motion carries over exactly."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats, Ints, length
from creature_teacher.model.clips import SampledClip, Track, rest_poses, sample_clip
from creature_teacher.model.hierarchy import nearest_above, total_below
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.retarget.facing import facing_turn
from creature_teacher.motion.retarget.keys import FRAME_RATE_HZ, frame_times, in_runs, tracks_of
from creature_teacher.motion.retarget.known_bones import plain_names

_SAME_PLACE = 0.005  # of the skeleton's size
_SAME_BONE = 0.02  # of its length
_MOST_BONES = 0.9
_FEWEST_BONES = 0.6  # of the parts: a few bones of any two skeletons may well be alike
_SAME_TIME_S = 1e-3
_DENSEST_KEYS_HZ = 3 * FRAME_RATE_HZ


@dataclass(frozen=True, eq=False)
class SameSkeleton:
    source: Rig
    target: Rig
    source_nodes: Ints
    target_nodes: Ints
    target_from_source: Floats  # (4, 4) between the model spaces
    axes: Floats  # (P, 4, 4) from each target node's space to its source node's

    @staticmethod
    def by_name(source: Rig, target: Rig, nodes: dict[int, int]) -> "SameSkeleton | None":
        """`nodes` has the source's node for each of the target's. The two may be saved in different poses."""
        theirs, ours = np.array(list(nodes.values())), np.array(list(nodes))
        places = _places(source, theirs), _places(target, ours)
        for placement in _placements(*places, facing_turn(source, target)):
            if (length(transforms.apply(placement, places[0]) - places[1]) < _SAME_PLACE * _size(places[1])).all():
                return _at_rest_alike(source, target, theirs, ours, placement)
        return _with_bones_alike(source, target, theirs, ours)

    @staticmethod
    def by_shape(source: Rig, target: Rig) -> "SameSkeleton | None":
        for pick in (lambda rig: rig.skeleton.joints | rig.parts.members, lambda rig: rig.parts.members):
            theirs, ours = np.array(sorted(pick(source))), np.array(sorted(pick(target)))
            if len(theirs) == len(ours) > 2:
                for placement in _placements(
                    _places(source, theirs), _places(target, ours), facing_turn(source, target)
                ):
                    if (order := _in_same_places(source, target, theirs, ours, placement)) is not None:
                        return _at_rest_alike(source, target, theirs[order], ours, placement)
        return None

    def carry(self, clip: SampledClip) -> tuple[Track, ...]:
        times_s = _key_times(clip)
        tracks = tracks_of(self.target, times_s, [self._poses(clip, times_s[run]) for run in in_runs(len(times_s))])
        return tracks + self._morph_tracks(clip)

    def _poses(self, clip: SampledClip, times_s: Floats) -> NodePose:
        skeleton, nodes = self.target.skeleton, self.target_nodes
        given = self.source.skeleton.model_from_node(sample_clip(self.source.skeleton, clip, times_s))
        wanted = self.target_from_source @ given[:, self.source_nodes] @ self.axes
        # A node with no partner rides on the nearest above it that has one.
        rest, rows = skeleton.model_from_rest_node, np.full(len(skeleton.parents) + 1, len(nodes))
        rows[nodes] = np.arange(len(nodes))
        above = nearest_above(skeleton.parents, rows[:-1] < len(nodes))[nodes]
        rest = np.concatenate([rest, transforms.IDENTITY[None]])
        frames = np.concatenate([wanted, np.broadcast_to(transforms.IDENTITY, wanted[:, :1].shape)], axis=1)
        parents = frames[:, rows[above]] @ (transforms.invert(rest[above]) @ rest[skeleton.parents[nodes]])
        pose = rest_poses(skeleton, len(times_s))
        local = transforms.decompose(transforms.invert(parents) @ wanted, pose.scale[:, nodes])
        pose.translation[:, nodes], pose.rotation[:, nodes], pose.scale[:, nodes] = local
        return pose

    def _morph_tracks(self, clip: SampledClip) -> tuple[Track, ...]:
        """On meshes of the same name and number of shapes."""
        source, target = self.source.skeleton, self.target.skeleton
        ours = plain_names(target, target.morph_spans)
        keyed = {track.node for track in clip.tracks if track.path == "weights"}
        nodes = {node: ours[name] for name, node in plain_names(source, keyed).items() if name in ours}
        return tuple(
            Track(nodes[track.node], track.path, track.interpolation, track.times_s, track.values)
            for track in clip.tracks
            if track.path == "weights" and track.node in nodes
            if track.values.shape[-1] == np.ptp(target.morph_spans[nodes[track.node]])
        )


def _places(rig: Rig, nodes: Ints) -> Floats:
    return rig.skeleton.model_from_rest_node[nodes, :3, 3]


def _size(places: Floats) -> float:
    return max(2 * float(np.sqrt(places.var(0).sum())), 1e-12)


def _placements(theirs: Floats, ours: Floats, likeliest_rad: float) -> list[Floats]:
    """Ways to lay the one set of points on the other, upright. The facing that was found may be wrong."""
    scale = np.array([_size(ours) / _size(theirs)])
    turns = quat.about_y(likeliest_rad + np.pi / 2 * np.array([0, 2, 1, 3]))
    return list(transforms.compose(ours.mean(0) - scale * quat.rotate(turns, theirs.mean(0)), turns, scale))


def _in_same_places(source: Rig, target: Rig, theirs: Ints, ours: Ints, placement: Floats) -> Ints | None:
    """The order of their nodes that puts each on one of ours. Joints in one place are told apart by what they carry."""
    marks = []
    for rig, nodes, moved in ((source, theirs, placement), (target, ours, transforms.IDENTITY)):
        places = transforms.apply(moved, rig.skeleton.model_from_rest_node[:, :3, 3])
        counted = np.isin(np.arange(len(places)), nodes)
        totals = np.column_stack([total_below(rig.skeleton.parents, counted * each) for each in (*places.T, 1.0)])[
            nodes
        ]
        marks.append(
            np.column_stack([places[nodes], totals[:, :3] / totals[:, 3:], totals[:, 3] * _size(places[nodes])])
        )
    limit, free, order = _SAME_PLACE * _size(marks[1][:, :3]), np.ones(len(theirs), bool), []
    for mark in marks[1]:
        near = np.flatnonzero(free & (length(marks[0] - mark)[:, 0] < 2 * limit))
        if not len(near):
            return None
        order.append(near[length(marks[0][near] - mark).argmin()])
        free[order[-1]] = False
    return np.array(order)


def _at_rest_alike(source: Rig, target: Rig, theirs: Ints, ours: Ints, placement: Floats) -> SameSkeleton:
    rests = source.skeleton.model_from_rest_node[theirs], target.skeleton.model_from_rest_node[ours]
    return SameSkeleton(source, target, theirs, ours, placement, transforms.invert(placement @ rests[0]) @ rests[1])


def _with_bones_alike(source: Rig, target: Rig, theirs: Ints, ours: Ints) -> SameSkeleton | None:
    """If each joint sits in the same place on its parent, in that one's own axes."""
    partners = np.full(len(target.skeleton.parents) + 1, -2)
    partners[ours] = theirs
    inner = partners[target.skeleton.parents[ours]] == source.skeleton.parents[theirs]
    inner &= np.isin(ours, target.parts.nodes) & (ours != target.parts.root)
    frames = source.skeleton.model_from_rest_node, target.skeleton.model_from_rest_node
    scales = [length(frame[:, :3, 0]) for frame in frames]
    given = (source.skeleton.rest.translation * scales[0][source.skeleton.parents])[theirs[inner]]
    wanted = (target.skeleton.rest.translation * scales[1][target.skeleton.parents])[ours[inner]]
    if not given.any() or not wanted.any() or inner.sum() < _FEWEST_BONES * len(target.parts.nodes):
        return None
    scale = float(np.median((length(wanted) / np.maximum(length(given), 1e-12))[length(wanted) > 0]))
    alike = length(scale * given - wanted)[:, 0] <= _SAME_BONE * np.maximum(length(wanted)[:, 0], length(wanted).mean())
    in_legs = np.isin(ours[inner], [part for leg in target.anatomy.legs for part in leg.parts[1:]])
    if alike.mean() < _MOST_BONES or not alike[in_legs].all():
        return None
    still = quat.identities(len(ours))
    placement = transforms.compose(np.zeros(3), quat.about_y(facing_turn(source, target)), np.array([scale]))
    axes = transforms.compose(np.zeros(3), still, scales[1][ours] / np.maximum(scale * scales[0][theirs], 1e-30))
    return SameSkeleton(source, target, theirs, ours, placement, axes)


def _key_times(clip: SampledClip) -> Floats:
    """The clip's own, so that nothing is lost between them, and every frame, for keys that are not joined straight."""
    steps = [
        track.times_s - 2 * _SAME_TIME_S
        for track in clip.tracks
        if track.interpolation == "STEP" and np.ptp(track.values, axis=0).any()
    ]
    own = {id(track.times_s): track.times_s for track in clip.tracks}
    times_s = np.sort(np.concatenate([frame_times(clip.duration_s), *own.values(), *steps]).clip(0, clip.duration_s))
    times_s = times_s[np.diff(times_s, append=np.inf) > _SAME_TIME_S]
    if len(times_s) > _DENSEST_KEYS_HZ * clip.duration_s + 2:
        return frame_times(clip.duration_s, 2 * FRAME_RATE_HZ)
    return times_s
