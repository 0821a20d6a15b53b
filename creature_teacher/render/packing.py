"""Lays a model's meshes end to end, in the arrays that the shaders read."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.model.meshes import Mesh, Texture
from creature_teacher.model.model import Model

# A blended material's texels write depth from this alpha up. Many files mark a whole opaque body as blended.
_SOLID_ALPHA = 0.95
_BRIGHTEST_GLOW = 100.0

BOUND_LAYOUT = ("3f 3f 4i", "bound_position", "bound_normal", "spans")
_BOUND = np.dtype([("position", "f4", 3), ("normal", "f4", 3), ("spans", "i4", 4)])
SURFACE_LAYOUT = ("2f 4f2 4f2 4f2", "vertex_uv", "vertex_colour", "vertex_finish", "vertex_glow")
_SURFACE = np.dtype([("uv", "f4", 2), ("colour", "f2", 4), ("finish", "f2", 4), ("glow", "f2", 4)])


@dataclass(frozen=True)
class Look:
    """What meshes must share to be drawn in one call. The rest of a material rides on the vertices."""

    colour_map: Texture | None
    glow_map: Texture | None
    blended: bool
    double_sided: bool


@dataclass(frozen=True)
class Batch:
    look: Look
    first_index: int
    index_count: int


def bound_vertices(model: Model) -> tuple[np.ndarray, Floats, Floats]:
    """The vertices, and the influences (I, 2) and morph deltas (D, 8) that their spans point into."""
    influence_counts, influences = zip(*map(_influences, model.meshes), strict=True)
    delta_counts, deltas = zip(*(_morph_deltas(model, mesh) for mesh in model.meshes), strict=True)
    vertices = np.empty(sum(len(mesh.positions) for mesh in model.meshes), _BOUND)
    vertices["position"] = np.concatenate([mesh.positions for mesh in model.meshes])
    vertices["normal"] = np.concatenate([mesh.normals for mesh in model.meshes])
    vertices["spans"] = np.hstack([_spans(np.concatenate(counts)) for counts in (influence_counts, delta_counts)])
    return vertices, np.concatenate(influences), np.concatenate(deltas)


def surface_vertices(model: Model) -> np.ndarray:
    return np.concatenate([_surface(mesh) for mesh in model.meshes])


def batched_triangles(model: Model, hidden: frozenset[int] = frozenset()) -> tuple[Ints, list[Batch]]:
    """The triangles of the meshes on `hidden` nodes shrink to points, so the batches are the same."""
    groups: dict[Look, list[Ints]] = {}
    first_vertex = 0
    for mesh in model.meshes:
        material = mesh.material
        maps = (None, None) if mesh.uvs is None else (material.texture, material.emissive_texture)
        look = Look(*maps, material.alpha_mode == "BLEND", material.double_sided)
        groups.setdefault(look, []).append(mesh.triangles.ravel() * (mesh.node not in hidden) + first_vertex)
        first_vertex += len(mesh.positions)
    batches, first_index = [], 0
    for look, indices in groups.items():
        batches.append(Batch(look, first_index, sum(map(len, indices))))
        first_index += batches[-1].index_count
    return np.concatenate([indices for group in groups.values() for indices in group]).astype(np.uint32), batches


def _spans(counts: Ints) -> Ints:
    stops = np.cumsum(counts)
    return np.column_stack([stops - counts, stops])


def _influences(mesh: Mesh) -> tuple[Ints, Floats]:
    used = mesh.weights != 0
    return used.sum(1), np.column_stack([mesh.bindings[used].astype(np.float32), mesh.weights[used]])


def _morph_deltas(model: Model, mesh: Mesh) -> tuple[Ints, Floats]:
    """Only those that move something: a face's dozens of targets each leave most of the mesh alone."""
    if mesh.morph_positions is None:
        return np.zeros(len(mesh.positions), int), np.zeros((0, 8), np.float32)
    moves = mesh.morph_positions.any(-1)
    if mesh.morph_normals is not None:
        moves = moves | mesh.morph_normals.any(-1)
    vertices, targets = np.nonzero(moves.T)
    deltas = np.zeros((len(vertices), 8), np.float32)
    deltas[:, :3] = mesh.morph_positions[targets, vertices]
    deltas[:, 3] = model.skeleton.morph_spans[mesh.node][0] + targets
    if mesh.morph_normals is not None:
        deltas[:, 4:7] = mesh.morph_normals[targets, vertices]
    return moves.sum(0), deltas


def _surface(mesh: Mesh) -> np.ndarray:
    material = mesh.material
    solid_from = {"OPAQUE": -1.0, "MASK": material.alpha_cutoff, "BLEND": _SOLID_ALPHA}[material.alpha_mode]
    vertices = np.zeros(len(mesh.positions), _SURFACE)
    if mesh.uvs is not None:
        vertices["uv"] = mesh.uvs
    vertices["colour"] = material.colour if mesh.colours is None else np.clip(mesh.colours, 0, 1) * material.colour
    vertices["finish"] = (material.metallic, material.roughness, solid_from, material.double_sided)
    if material.emissive_texture is None or mesh.uvs is not None:
        vertices["glow"][:, :3] = np.minimum(material.emissive, _BRIGHTEST_GLOW)
    vertices["glow"][:, 3] = material.unlit
    return vertices
