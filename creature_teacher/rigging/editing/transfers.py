"""Passes skin weight from some parts to some joints. Every vertex that gives none keeps its weights exactly."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import TINY, Floats, Ints
from creature_teacher.model.meshes import Mesh
from creature_teacher.model.model import Model
from creature_teacher.rigging.weights import KEPT_WEIGHTS, heaviest

_LEAST_PASSED = 0.01


@dataclass(frozen=True, eq=False)
class WeightTransfer:
    given: Sequence[Floats]  # for each mesh, (V, K): the share of each of its weights that a vertex gives up
    takers: tuple[int, ...]  # nodes
    shares: Sequence[Floats]  # for each mesh, (V, takers): in what proportions they take it


def as_skins(model: Model, meshes: Collection[Mesh]) -> Model:
    """With those rigid meshes skinned to their own nodes, which changes nothing until a joint or a weight does."""
    nodes = {mesh.node for mesh in meshes if mesh.skin is None}
    nodes -= {mesh.node for mesh in model.meshes if mesh.skin is not None}
    changed = tuple(
        replace(mesh, skinned=True, skin=mesh.bindings[0, :1]) if mesh.node in nodes else mesh for mesh in model.meshes
    )
    return replace(model, meshes=changed, skeleton=replace(model.skeleton, joints=model.skeleton.joints | nodes))


def transferred(model: Model, transfer: WeightTransfer) -> Model:
    """Rigid meshes take no part."""
    for index, (given, shares) in enumerate(zip(transfer.given, transfer.shares, strict=True)):
        mesh = model.meshes[index]
        passed = (given * mesh.weights).sum(1) * (shares.sum(1) > 0)
        rows = np.flatnonzero((passed > _LEAST_PASSED) | ((given >= 1) & (mesh.weights > 0)).any(1))
        if mesh.skin is None or not len(rows):
            continue
        taken = passed[rows, None] * shares[rows] / np.maximum(shares[rows].sum(1, keepdims=True), TINY)
        used = np.flatnonzero(taken.any(0))
        giver = int(mesh.bindings[rows].flat[(given * mesh.weights)[rows].argmax()])
        model, takers = _bound(model, mesh.skin, [transfer.takers[column] for column in used], giver)
        bindings = np.hstack([mesh.bindings[rows], np.tile(takers, (len(rows), 1))])
        weights = np.hstack([((1 - given) * mesh.weights)[rows], taken[:, used]])
        mesh = _with_rows(model.meshes[index], rows, bindings, weights)
        model = replace(model, meshes=(*model.meshes[:index], mesh, *model.meshes[index + 1 :]))
    return replace(model, edited=True)


def _bound(model: Model, skin: Ints, nodes: list[int], like: int) -> tuple[Model, Ints]:
    """Each node's binding in that skin. One that is added holds its skin at rest just as the binding `like` does."""
    known = dict(zip(model.binding_nodes[skin].tolist(), skin.tolist(), strict=True))
    if new := [node for node in nodes if node not in known]:
        added = len(model.binding_nodes) + np.arange(len(new), dtype=np.int32)
        known |= dict(zip(new, added.tolist(), strict=True))
        worlds, longer = model.skeleton.model_from_rest_node, np.append(skin, added)
        matrices = transforms.invert(worlds[new]) @ model.skin_matrices(worlds)[like]
        model = replace(
            model,
            skeleton=replace(model.skeleton, joints=model.skeleton.joints | set(new)),
            meshes=tuple(
                replace(mesh, skin=longer) if mesh.skin is not None and np.array_equal(mesh.skin, skin) else mesh
                for mesh in model.meshes
            ),
            binding_nodes=np.append(model.binding_nodes, new),
            node_from_bound=np.concatenate([model.node_from_bound, matrices]),
        )
    return model, np.array([known[node] for node in nodes], np.int32)


def _with_rows(mesh: Mesh, rows: Ints, bindings: Ints, weights: Floats) -> Mesh:
    """A binding may come more than once in a row of `bindings`."""
    listed, columns = np.unique(bindings, return_inverse=True)
    summed = np.zeros((len(rows), len(listed)), np.float32)
    np.add.at(summed, (np.arange(len(rows))[:, None], columns.reshape(bindings.shape)), weights)
    kept, kept_weights = heaviest(summed)
    wider = ((0, 0), (0, max(KEPT_WEIGHTS - mesh.weights.shape[1], 0)))
    all_bindings, all_weights = np.pad(mesh.bindings, wider, "edge"), np.pad(mesh.weights, wider)
    all_bindings[rows], all_weights[rows] = listed[kept[:, :1]], 0
    all_bindings[rows, :KEPT_WEIGHTS], all_weights[rows, :KEPT_WEIGHTS] = listed[kept], kept_weights
    # A slot with no weight must not name a joint that is then removed.
    return replace(mesh, bindings=np.where(all_weights > 0, all_bindings, all_bindings[:, :1]), weights=all_weights)
