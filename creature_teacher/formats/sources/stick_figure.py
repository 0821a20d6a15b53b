"""A mesh of sticks for a skeleton that came without one, so that its anatomy is found and shown as any creature's."""

from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.names import named_helper
from creature_teacher.errors import InputError
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import UP, Bools, Floats, Ints, cross, length, perpendicular, unit
from creature_teacher.model.clips import SampledClip
from creature_teacher.model.hierarchy import top_down, total_below
from creature_teacher.model.meshes import Material, Mesh
from creature_teacher.model.model import Model
from creature_teacher.model.skeleton import Skeleton

_THICKNESS = 0.018  # of the skeleton's size: a long stick's radius
_STOUTEST = 0.25  # of its own length: a short one's
_SHORTEST = 1e-3  # of the skeleton's size: joints nearer than this are in one place
_STUB = 15  # times that: the stick of a bone that has no length
_END_LENGTH = 0.6  # of the bone before it: the last bone of a limb, whose end the file does not give
_ON_FLOOR = 0.1  # of the skeleton's height
_MATERIAL = Material(colour=(0.62, 0.5, 0.34, 1.0), roughness=0.8)
# A box along Z, as shares of its radius and length.
_CORNERS = np.array([(x, y, z) for z in (0, 1) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))], float)
_SIDES = [face for a, b in zip(range(4), (1, 2, 3, 0), strict=True) for face in ((a, b, b + 4), (a, b + 4, a + 4))]
_FACES = np.array([*_SIDES, (0, 2, 1), (0, 3, 2), (4, 5, 6), (4, 6, 7)])


def stick_figure(skeleton: Skeleton, clips: tuple[SampledClip, ...]) -> Model:
    """The skeleton's `joints` are its bones. If it lists none, they are the nodes that the clips move."""
    places = skeleton.model_from_rest_node[:, :3, 3]
    bones = body_bones(skeleton, clips)
    size = float(np.linalg.norm(np.ptp(places[bones], axis=0))) if bones.any() else 0.0
    sticks = _sticks(skeleton, bones, _SHORTEST * size) if size > 0 else []
    if not sticks:
        raise InputError("it has no skeleton: no two of its joints stand apart")
    nodes = np.array([node for node, _ in sticks])
    mesh = _mesh(nodes, places[nodes], np.array([end for _, end in sticks]), size)
    skeleton = replace(skeleton, joints=frozenset(nodes.tolist()))
    return Model(skeleton, (mesh,), np.arange(len(places)), transforms.invert(skeleton.model_from_rest_node), clips)


def body_bones(skeleton: Skeleton, clips: tuple[SampledClip, ...]) -> Bools:
    """(N,) without an animator's controls, and without what lies between the floor and the body."""
    parents, places = skeleton.parents, skeleton.model_from_rest_node[:, :3, 3]
    listed = skeleton.joints or {track.node for clip in clips for track in clip.tracks if track.path != "weights"}
    bones = np.isin(np.arange(len(parents)), list(listed))
    if not skeleton.joints:  # A joint that no clip moves is still a bone, if it hangs from one and is no end.
        for node in top_down(parents):
            bones[node] |= parents[node] >= 0 and bones[parents[node]] and node in parents
    bones &= total_below(parents, bones & ~np.array([named_helper(name) for name in skeleton.names])) > 0
    counts = total_below(parents, bones)
    is_forked = np.bincount(parents[bones & (parents >= 0)], minlength=1).max() > 2  # A snake's first bone is no root.
    for node in top_down(parents) if is_forked else ():
        if bones[node] and (parents[node] < 0 or not bones[parents[node]]):
            bones[node] = not _is_root(node, np.flatnonzero(bones & (parents == node)), counts, places[:, 1], bones)
    return bones


def _is_root(node: int, children: Ints, counts: Floats, heights: Floats, bones: Bools) -> bool:
    """Whether one child bears the body, and the others are either few bones or, like this one, far below it."""
    if not len(children) or counts[children].max() < counts.max() / 2:
        return False
    body, height = children[counts[children].argmax()], np.ptp(heights[bones])
    on_floor = heights[node] - heights[bones].min() < _ON_FLOOR * height < (heights[body] - heights[node]) / 2
    return bool(on_floor or (counts[children] > 1).sum() == 1)


def _sticks(skeleton: Skeleton, bones: Bools, shortest: float) -> list[tuple[int, Floats]]:
    """Each stick's bone and far end. A bone has one to each joint or end site that hangs from it."""
    parents, places = skeleton.parents, skeleton.model_from_rest_node[:, :3, 3]
    sticks = []
    for node in np.flatnonzero(bones).tolist():
        children = np.flatnonzero(parents == node)
        children = children[bones[children]] if bones[children].any() else children
        ends = [end for end in places[children] if np.linalg.norm(end - places[node]) > shortest]
        if not ends and not bones[children].any() and parents[node] >= 0:
            ends = _guessed_end(skeleton, node, shortest)
        elif not ends:  # Its children start where it does. It still turns them, so it needs something to show for it.
            onward = places[node] - places[parents[node]] if parents[node] >= 0 else UP
            ends = [places[node] + _STUB * shortest * (unit(onward) if onward.any() else UP)]
        sticks += [(node, end) for end in ends]
    return sticks


def _guessed_end(skeleton: Skeleton, node: int, shortest: float) -> list[Floats]:
    """Most programs lay all bones along one of their own axes, so a last bone lies as it does on its parent."""
    parent, frames = skeleton.parents[node], skeleton.model_from_rest_node
    step = frames[node, :3, 3] - frames[parent, :3, 3]
    span = float(np.linalg.norm(step))
    if span <= shortest or skeleton.names[node].lower().endswith(("end", "tip", "nub", "leaf")):
        return []
    way = unit(frames[node, :3, :3] @ skeleton.rest.translation[node])
    end = frames[node, :3, 3] + _END_LENGTH * span * way
    end[1] = max(end[1], frames[:, 1, 3].min())  # not through the floor
    return [end] if np.linalg.norm(end - frames[node, :3, 3]) > shortest else []


def _mesh(nodes: Ints, starts: Floats, ends: Floats, size: float) -> Mesh:
    along = ends - starts
    radii = np.minimum(_THICKNESS * size, _STOUTEST * length(along))
    # The same way across for a left stick and a right one, so that they mirror each other.
    level = cross(unit(along), np.array([0.0, 0.0, 1.0]))
    across = np.where(length(level) > 0.3, unit(level), unit(cross(unit(along), np.array([0.0, 1.0, 0.0]))))
    across = np.where(length(across) > 0.5, across, perpendicular(along))
    axes = np.stack([across * radii, cross(unit(along), across) * radii, along], axis=1)
    corners = (starts[:, None] + _CORNERS @ axes)[:, _FACES].reshape(-1, 3, 3)
    normals = unit(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    count = 3 * len(corners)
    return Mesh(
        node=int(nodes[0]),
        skinned=True,
        positions=corners.reshape(-1, 3).astype(np.float32),
        normals=np.repeat(normals, 3, axis=0).astype(np.float32),
        triangles=np.arange(count, dtype=np.uint32).reshape(-1, 3),
        bindings=np.repeat(nodes, _FACES.size).astype(np.int32)[:, None],
        weights=np.ones((count, 1), np.float32),
        material=_MATERIAL,
    )
