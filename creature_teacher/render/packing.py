"""Lays a model's meshes end to end, in the arrays that the shaders read."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.model.meshes import MAP_NAMES, MapName, Mesh, Texture
from creature_teacher.model.model import Model

# A blended material's texels write depth from this alpha up. Many files mark a whole opaque body as blended.
_SOLID_ALPHA = 0.95
_BRIGHTEST_GLOW = 100.0

BOUND_LAYOUT = ("3f 3f 4f2 4i", "bound_position", "bound_normal", "bound_tangent", "spans")
_BOUND = np.dtype([("position", "f4", 3), ("normal", "f4", 3), ("tangent", "f2", 4), ("spans", "i4", 4)])
SURFACE_LAYOUT = ("2f 4f2 4f2 4f2", "vertex_uv", "vertex_colour", "vertex_finish", "vertex_glow")
_SURFACE = np.dtype([("uv", "f4", 2), ("colour", "f2", 4), ("finish", "f2", 4), ("glow", "f2", 4)])
DETAIL_LAYOUT = ("4f 4f 3f", "vertex_uvs_a", "vertex_uvs_b", "vertex_strengths")
_DETAIL = np.dtype([("uvs", "f4", (4, 2)), ("strengths", "f4", 3)])


@dataclass(frozen=True)
class Look:
    """What meshes must share to be drawn in one call. The rest of a material rides on the vertices."""

    maps: tuple[Texture | None, ...]  # in the order of MAP_NAMES
    alpha_mode: str
    double_sided: bool

    @staticmethod
    def of(mesh: Mesh) -> "Look":
        maps = tuple(None if mesh.uvs_of(name) is None else mesh.material.map(name) for name in MAP_NAMES)
        return Look(maps, mesh.material.alpha_mode, mesh.material.double_sided)

    @property
    def is_detailed(self) -> bool:
        """Whether it has any map but that of colour."""
        return any(self.maps[1:])


@dataclass(frozen=True)
class Batch:
    look: Look
    first_index: int
    meshes: tuple[Mesh, ...]

    @property
    def index_count(self) -> int:
        return sum(mesh.triangles.size for mesh in self.meshes)

    def by_mesh(self) -> list["Batch"]:
        firsts = accumulate((mesh.triangles.size for mesh in self.meshes), initial=self.first_index)
        return [Batch(self.look, first, (mesh,)) for mesh, first in zip(self.meshes, firsts, strict=False)]


def bound_vertices(model: Model) -> tuple[np.ndarray, Floats, Floats]:
    """The vertices, and the influences (I, 2) and morph deltas (D, 8) that their spans point into."""
    influence_counts, influences = zip(*map(_influences, model.meshes), strict=True)
    delta_counts, deltas = zip(*(_morph_deltas(model, mesh) for mesh in model.meshes), strict=True)
    vertices = np.empty(sum(len(mesh.positions) for mesh in model.meshes), _BOUND)
    vertices["position"] = np.concatenate([mesh.positions for mesh in model.meshes])
    vertices["normal"] = np.concatenate([mesh.normals for mesh in model.meshes])
    vertices["tangent"] = np.concatenate([_tangents(mesh) for mesh in model.meshes])
    vertices["spans"] = np.hstack([_spans(np.concatenate(counts)) for counts in (influence_counts, delta_counts)])
    return vertices, np.concatenate(influences), np.concatenate(deltas)


def surface_vertices(model: Model) -> np.ndarray:
    return np.concatenate([_surface(mesh) for mesh in model.meshes])


def detail_vertices(model: Model) -> np.ndarray:
    """For the maps after that of colour."""
    return np.concatenate([_detail(mesh) for mesh in model.meshes])


def batched_triangles(model: Model, hidden: frozenset[int] = frozenset()) -> tuple[Ints, list[Batch]]:
    """The triangles of the meshes on `hidden` nodes shrink to points, so the batches are the same."""
    groups: dict[Look, list[tuple[Mesh, Ints]]] = {}
    first_vertex = 0
    for mesh in model.meshes:
        corners = mesh.triangles.ravel() * (mesh.node not in hidden) + first_vertex
        groups.setdefault(Look.of(mesh), []).append((mesh, corners))
        first_vertex += len(mesh.positions)
    batches, first_index = [], 0
    for look, group in groups.items():
        batches.append(Batch(look, first_index, tuple(mesh for mesh, _ in group)))
        first_index += batches[-1].index_count
    return np.concatenate([corners for group in groups.values() for _, corners in group]).astype(np.uint32), batches


def _tangents(mesh: Mesh) -> Floats:
    return np.zeros((len(mesh.positions), 4), np.float16) if mesh.tangents is None else mesh.tangents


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
    vertices["uv"] = _uvs(mesh, "colour")
    vertices["colour"] = material.colour if mesh.colours is None else np.clip(mesh.colours, 0, 1) * material.colour
    finish = (
        material.plain_finish if mesh.uvs_of("metal_roughness") is None else (material.metallic, material.roughness)
    )
    vertices["finish"] = (*finish, solid_from, material.double_sided)
    if material.emissive_texture is None or mesh.uvs_of("emission") is not None:
        vertices["glow"][:, :3] = np.minimum(material.emissive, _BRIGHTEST_GLOW)
    vertices["glow"][:, 3] = material.unlit
    return vertices


def _detail(mesh: Mesh) -> np.ndarray:
    material, vertices = mesh.material, np.zeros(len(mesh.positions), _DETAIL)
    for index, name in enumerate(MAP_NAMES[1:]):
        vertices["uvs"][:, index] = _uvs(mesh, name)
    _, _, bumps, metal, _ = Look.of(mesh).maps
    vertices["strengths"] = (material.normal_scale if bumps else 0.0, material.occlusion_strength, metal is not None)
    return vertices


def _uvs(mesh: Mesh, name: MapName) -> Floats | float:
    texture, uvs = mesh.material.map(name), mesh.uvs_of(name)
    # A mirrored texture is uploaded beside its reflection.
    return 0.0 if texture is None or uvs is None else uvs / np.add(texture.mirrored, 1, dtype=np.float32)
