"""Moving a joint, splitting and removing a bone, and adding a chain. Each gives a new model."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import Floats, Ints, smoothstep
from creature_teacher.model.meshes import Mesh
from creature_teacher.model.model import Model
from creature_teacher.rigging.bareness import rest_positions
from creature_teacher.rigging.binding import welded
from creature_teacher.rigging.editing.naming import free_joint_name, split_name
from creature_teacher.rigging.editing.nodes import with_joint_added, with_joint_moved, without_joint
from creature_teacher.rigging.editing.transfers import WeightTransfer, as_skins, transferred
from creature_teacher.rigging.solid import Solid, solid_of
from creature_teacher.rigging.weights import VOXELS, Sources, heat_weights
from creature_teacher.rigging.welding import Welded

_SOLVED_POINTS = 10_000  # an edit must not keep the person waiting
_FULL_MOVE = 0.04  # of the size: a joint that is moved so far can take all of a vertex
_BLEND = 0.3  # of a bone's length: how far its weight takes to fade, either side of a new joint


@dataclass(frozen=True, eq=False)
class NewChain:
    carrier: int
    names: tuple[str, ...]
    points: Floats  # (bones + 1, 3)
    opposed: Floats | None = None  # (2, 3) a line through flesh that it must leave alone, as a jaw leaves the snout


@dataclass(frozen=True, eq=False)
class RestShape:
    """A rig's surface and volume at rest."""

    rig: Rig

    @cached_property
    def positions(self) -> list[Floats]:
        return rest_positions(self.rig.model)

    @cached_property
    def _welded(self) -> tuple[Welded, list[slice]]:
        """Scenery is folded into a point of the creature, so that it neither widens the grid nor takes heat."""
        model, scenery = self.rig.model, self.rig.layout.scenery
        positions = [
            np.broadcast_to(self.rig.skin.positions[0], points.shape) if mesh.node in scenery else points
            for mesh, points in zip(model.meshes, self.positions, strict=True)
        ]
        return welded(model.meshes, positions)

    @cached_property
    def solid(self) -> Solid:
        surface = self._welded[0]
        return solid_of(surface.points, surface.triangles, VOXELS // 2)

    def heat(self, heads: Floats, tails: Floats) -> list[tuple[Ints, Floats]]:
        """For each mesh, its vertices' bones and weights."""
        surface, spans = self._welded
        bones, weights = heat_weights(surface, Sources(heads, tails), self.solid, _SOLVED_POINTS)
        return [(bones[surface.of_vertex[span]], weights[surface.of_vertex[span]]) for span in spans]


def with_joints_moved(rig: Rig, offsets: Mapping[int, Floats]) -> Model:
    """The weights change by as much as heat weights would, so an artist's own stay wherever the move is not felt."""
    tree, parts = rig.parts, list(rig.parts.nodes)
    model = as_skins(rig.model, [mesh for mesh in rig.model.meshes if mesh.node in offsets])
    heads, tails = tree.anchors.copy(), tree.tips.copy()
    for part, offset in offsets.items():
        model = with_joint_moved(model, part, offset)
        heads[part] += offset
        carrier = tree.carriers[part]
        if carrier >= 0 and np.linalg.norm(tree.tips[carrier] - tree.anchors[part]) < 1e-3 * rig.size:
            tails[carrier] += offset
    if not any(mesh.skinned for mesh in rig.model.meshes):
        return model
    body = RestShape(rig)
    before, after = body.heat(tree.anchors[parts], tree.tips[parts]), body.heat(heads[parts], tails[parts])
    number = np.zeros(len(tree.anchors), np.intp)
    number[parts] = np.arange(len(parts))
    near = sorted(
        {*offsets, *(each for part in offsets for each in (tree.carriers[part], *tree.children[part]))} - {-1}
    )
    # Where two bones tie for the skin, the least move tips heat weights right over. A nudge must not.
    most = min(max(float(np.linalg.norm(offset)) for offset in offsets.values()) / (_FULL_MOVE * rig.size), 0.999)
    given, shares = [], []
    for mesh, old, new in zip(model.meshes, before, after, strict=True):
        holders = number[rig.binding_parts[mesh.bindings]]
        held_before, held_after = _weight_of(old, holders), _weight_of(new, holders)
        given.append(np.clip((held_before - held_after) / np.maximum(held_before, 0.05), 0, most))
        shares.append(np.maximum(_weight_of(new, number[near][None]) - _weight_of(old, number[near][None]), 0))
    return transferred(model, WeightTransfer(given, tuple(map(int, near)), shares))


def _weight_of(heat: tuple[Ints, Floats], bones: Ints) -> Floats:
    """(V, n) the weight that each vertex gives to each of those bones, (V, n) or (1, n)."""
    return np.asarray(((heat[0][:, None] == bones[..., None]) * heat[1][:, None]).sum(-1))


def with_bones_split(rig: Rig, parts: Collection[int]) -> Model:
    """Each gets a joint at its middle, which takes the far half of its skin and all that hangs from that."""
    model, tree = as_skins(rig.model, _only_meshes_of(rig, parts)), rig.parts
    positions, worlds = rest_positions(model), model.skeleton.model_from_rest_node
    for part in parts:
        anchor, bar = tree.anchors[part], tree.tips[part] - tree.anchors[part]
        along = bar / (bar @ bar)
        children = np.flatnonzero(rig.skeleton.parents == part).tolist()
        beyond = [child for child in children if (worlds[child, :3, 3] - anchor) @ along > 0.5]
        name = free_joint_name(model.skeleton.names, split_name(tree.names[part]))
        model = with_joint_added(model, name, part, anchor + bar / 2, beyond)
        own = np.flatnonzero(rig.binding_parts == part)
        given = [
            np.isin(mesh.bindings, own) * smoothstep(((points - anchor) @ along - 0.5) / (2 * _BLEND) + 0.5)[:, None]
            for mesh, points in zip(model.meshes, positions, strict=True)
        ]
        model = transferred(model, _all_to(len(model.skeleton.names) - 1, given))
    return model


def without_bones(rig: Rig, parts: Collection[int], keyed: Collection[int]) -> Model:
    """Their skin goes to what carries them. The main body must not be among them."""
    model, owners = rig.model, rig.binding_parts
    model = as_skins(model, [mesh for mesh in model.meshes if owners[mesh.bindings[0, 0]] in parts])
    for part in parts:
        heir = next(above for above in rig.parts.lineage(part) if above not in parts)
        own = np.flatnonzero(owners == part)
        given = [np.isin(mesh.bindings, own).astype(float) for mesh in model.meshes]
        model = transferred(model, _all_to(heir, given))
    for node in sorted({*parts, *rig.model.binding_nodes[np.isin(owners, list(parts))].tolist()}):
        model = without_joint(model, node, keyed)
    return model


def with_chains(body: RestShape, chains: Collection[NewChain]) -> Model:
    """The new bones get what heat gives them, and the bones that held that skin share the rest as before."""
    rig = body.rig
    model, parts = as_skins(rig.model, _only_meshes_of(rig, [chain.carrier for chain in chains])), list(rig.parts.nodes)
    for chain in chains:
        parent = chain.carrier
        for name, place in zip(chain.names, chain.points, strict=False):
            model = with_joint_added(model, free_joint_name(model.skeleton.names, name), parent, place)
            parent = len(model.skeleton.names) - 1
    lines = [*(chain.points for chain in chains), *(chain.opposed for chain in chains if chain.opposed is not None)]
    heads = np.vstack([*(line[:-1] for line in lines), rig.parts.anchors[parts]])
    tails = np.vstack([*(line[1:] for line in lines), rig.parts.tips[parts]])
    new = range(len(rig.skeleton.names), len(model.skeleton.names))
    shares = [_weight_of(heat, np.arange(len(new))[None]) for heat in body.heat(heads, tails)]
    shares = [each * _ahead_of_roots(points, chains) for each, points in zip(shares, body.positions, strict=True)]
    given = [np.minimum(each.sum(1, keepdims=True), 1.0) for each in shares]
    return transferred(model, WeightTransfer(given, tuple(new), shares))


def _ahead_of_roots(points: Floats, chains: Collection[NewChain]) -> Floats:
    """(V, new bones) falls to zero behind each chain's first joint: a jaw must not take the throat."""
    columns = []
    for chain in chains:
        bone = chain.points[1] - chain.points[0]
        ahead = smoothstep((points - chain.points[0]) @ bone / (bone @ bone) / (2 * _BLEND) + 0.5)
        columns += [ahead, *[np.ones(len(points))] * (len(chain.names) - 1)]
    return np.column_stack(columns)


def _only_meshes_of(rig: Rig, parts: Collection[int]) -> list[Mesh]:
    """The rigid meshes of those parts that hold no skin. Beside a skin, a rigid mesh is a helmet or a sword."""
    meshes = rig.model.meshes
    holders = {part for mesh in meshes if mesh.skinned for part in np.unique(rig.binding_parts[mesh.bindings]).tolist()}
    return [mesh for mesh in meshes if rig.binding_parts[mesh.bindings[0, 0]] in set(parts) - holders]


def _all_to(node: int, given: list[Floats]) -> WeightTransfer:
    return WeightTransfer(given, (node,), [np.ones((len(each), 1)) for each in given])
