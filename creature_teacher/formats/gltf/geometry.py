"""One primitive's triangles and vertex attributes, decoded and mended."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import Flaws, quoted
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import MAX_MAGNITUDE, MAX_TRIANGLES, MAX_VERTICES, require_at_most
from creature_teacher.formats.gltf.accessors import Accessors
from creature_teacher.formats.gltf.compression import decode_draco
from creature_teacher.formats.gltf.materials import MappedMaterial, Mapping
from creature_teacher.formats.gltf.schema import DRACO
from creature_teacher.maths.arrays import UP, Floats, Ints, cross, length
from creature_teacher.model.meshes import MapName

_TRIANGLES, _STRIP = 4, 5
# glTF asks for flat shading where normals are missing. That gives each triangle vertices of its own, which is not
# worth six times the memory once facets are too small to see.
_MAX_FLAT_TRIANGLES = 20_000


@dataclass(frozen=True, eq=False)
class Geometry:
    """The arrays of a Mesh that do not depend on the node that shows it."""

    positions: Floats
    normals: Floats
    triangles: Ints
    uvs: Floats | None
    map_uvs: dict[MapName, Floats]
    tangents: Floats | None
    colours: Floats | None
    morph_positions: Floats | None
    morph_normals: Floats | None
    joints: Floats | None  # (V, 4 * sets), as in the file
    weights: Floats | None
    source_vertices: Ints | None


class _Attributes:
    """Reads a primitive's attributes at the vertices in `kept`."""

    def __init__(self, primitive: Json, name: str, accessors: Accessors, flaws: Flaws) -> None:
        self.name, self.accessors, self.flaws = name, accessors, flaws
        self.named: dict[str, int] = primitive["attributes"]
        self.kept: Ints | slice = slice(None)
        self.count = accessors.count(self.named["POSITION"])
        require_at_most(self.count, MAX_VERTICES, "vertices")
        self.draco_triangles: Ints | None = None
        self._decoded: dict[int, NDArray[Any]] = {}
        if draco := primitive.get("extensions", {}).get(DRACO):
            self.draco_triangles, by_id = decode_draco(bytes(accessors.view(draco["bufferView"])))
            for attribute, number in draco["attributes"].items():
                if attribute in self.named and number in by_id and by_id[number].ndim == 2:
                    self._decoded[self.named[attribute]] = by_id[number]
            if self.named["POSITION"] not in self._decoded:
                raise InputError(f"it is damaged: the Draco data of mesh {quoted(name)} holds no positions")
            self.count = len(self._decoded[self.named["POSITION"]])
            require_at_most(self.count, MAX_VERTICES, "vertices")

    def raw(self, index: int | None, *widths: int) -> Floats | None:
        if index is None:
            return None
        stored = self._decoded.get(index)
        if stored is None and self.accessors.count(index) >= self.count:
            stored = self.accessors.stored(index)
        if stored is None or len(stored) < self.count or stored.shape[1] not in widths:
            self.flaws.note("some vertex data does not fit its mesh and is ignored", self.name)
            return None
        return self.accessors.floats(index, stored[: self.count][self.kept])

    def finite(self, index: int | None, *widths: int) -> Floats | None:
        values = self.raw(index, *widths)
        if values is not None:
            values[~(np.abs(values) <= MAX_MAGNITUDE)] = 0
        return values


def read_geometry(
    primitive: Json, name: str, surface: MappedMaterial, accessors: Accessors, flaws: Flaws
) -> Geometry | None:
    """None if there is no triangle to show."""
    if "POSITION" not in primitive["attributes"]:
        return None
    if primitive.get("mode", _TRIANGLES) < _TRIANGLES:
        flaws.note("points and lines are not shown, but stay in the export", name)
        return None
    attributes = _Attributes(primitive, name, accessors, flaws)
    named = attributes.named
    triangles = _compact(_sound_triangles(primitive, attributes), attributes)
    positions = attributes.finite(named["POSITION"], 3)
    if positions is None or not len(triangles):
        return None
    joints, weights = _influences(attributes)
    uvs, map_uvs = _uvs(attributes, surface)
    targets = primitive.get("targets", [])
    return Geometry(
        positions=positions,
        normals=_unit_normals(attributes.finite(named.get("NORMAL"), 3), positions, triangles),
        triangles=triangles,
        uvs=uvs,
        map_uvs=map_uvs,
        tangents=_tangents(attributes, surface),
        colours=_colours(attributes),
        morph_positions=_displacements(targets, "POSITION", attributes, len(positions)),
        morph_normals=_displacements(targets, "NORMAL", attributes, len(positions)),
        joints=joints,
        weights=weights,
        source_vertices=None if isinstance(attributes.kept, slice) else attributes.kept,
    )


def _sound_triangles(primitive: Json, attributes: _Attributes) -> Ints:
    triangles = attributes.draco_triangles
    if triangles is None:
        triangles = _triangles(primitive, attributes)
    if triangles.max(initial=0) >= attributes.count:
        attributes.flaws.note("some triangles use vertices that do not exist, and are left out", attributes.name)
        triangles = triangles[(triangles < attributes.count).all(1)]
    used = np.zeros(attributes.count, bool)
    used[triangles] = True
    attributes.kept = slice(None) if used.all() else np.flatnonzero(used)
    positions = attributes.raw(attributes.named["POSITION"], 3)
    if positions is None:
        raise InputError(f"it is damaged: the positions of mesh {quoted(attributes.name)} are not points in 3D")
    if not np.abs(positions).max(initial=0) <= MAX_MAGNITUDE:
        attributes.flaws.note("some vertices have no usable position, and are left out", attributes.name)
        used[attributes.kept] = (np.abs(positions) <= MAX_MAGNITUDE).all(1)
        triangles = triangles[used[triangles].all(1)]
    return triangles


def _triangles(primitive: Json, attributes: _Attributes) -> Ints:
    accessors, mode = attributes.accessors, primitive.get("mode", _TRIANGLES)
    count = accessors.count(primitive["indices"]) if "indices" in primitive else attributes.count
    triangle_count = count // 3 if mode == _TRIANGLES else max(count - 2, 0)
    require_at_most(triangle_count, MAX_TRIANGLES, "triangles")
    accessors.spend(12 * triangle_count + attributes.count)
    if "indices" in primitive:
        corners = accessors.stored(primitive["indices"])[:, 0].astype(np.uint32)
    else:
        corners = np.arange(count, dtype=np.uint32)
    if mode == _TRIANGLES or count < 3:
        return corners[: 3 * triangle_count].reshape(-1, 3)
    if mode != _STRIP:
        return np.column_stack([corners[1:-1], corners[2:], np.full(triangle_count, corners[0])])
    triangles = np.column_stack([corners[:-2], corners[1:-1], corners[2:]])
    triangles[1::2] = triangles[1::2, [0, 2, 1]]
    return triangles


def _compact(triangles: Ints, attributes: _Attributes) -> Ints:
    """Chooses the vertices to read, and renumbers the triangles. Primitives often share one long vertex list."""
    if "NORMAL" not in attributes.named and len(triangles) <= _MAX_FLAT_TRIANGLES:
        attributes.kept = triangles.ravel()
        return np.arange(triangles.size, dtype=np.uint32).reshape(-1, 3)
    used = np.zeros(attributes.count, bool)
    used[triangles] = True
    if used.all():
        attributes.kept = slice(None)
        return triangles
    attributes.kept = np.flatnonzero(used)
    return (np.cumsum(used, dtype=np.uint32) - np.uint32(1))[triangles]


def _unit_normals(given: Floats | None, positions: Floats, triangles: Ints) -> Floats:
    normals = np.zeros_like(positions) if given is None else given
    absent = length(normals)[:, 0] < 1e-6
    if absent.any():
        first, second, third = (positions[corner].astype(float) for corner in triangles.T)
        areas = cross(second - first, third - first)
        by_axis = [np.bincount(triangles.ravel(), axis.repeat(3), len(positions)) for axis in areas.T]
        sums = np.array(by_axis, float).T
        size = length(sums)
        normals[absent] = np.where(size > 0, sums / np.where(size > 0, size, 1), UP)[absent]
    return normals / length(normals)


def _uvs(attributes: _Attributes, surface: MappedMaterial) -> tuple[Floats | None, dict[MapName, Floats]]:
    """Those of the first map, and those of the maps that lie otherwise."""
    named, first = attributes.named, next(iter(surface.mappings.values()), Mapping())
    placed = {}
    for mapping in {first, *surface.mappings.values()}:
        uvs = attributes.finite(named.get(f"TEXCOORD_{mapping.uv_set}", named.get("TEXCOORD_0")), 2)
        if uvs is not None:
            placed[mapping] = mapping.applied(uvs)
    others = {name: placed[each] for name, each in surface.mappings.items() if each != first and each in placed}
    return placed.get(first), others


def _tangents(attributes: _Attributes, surface: MappedMaterial) -> Floats | None:
    """glTF has them ignored where there are no normals. One with no length is as good as none."""
    named = attributes.named
    given = attributes.finite(named.get("TANGENT"), 4) if "normal" in surface.mappings and "NORMAL" in named else None
    if given is None:
        return None
    size = length(given[:, :3])
    return np.hstack([given[:, :3] / np.where(size > 0, size, 1), np.sign(given[:, 3:] * size)])


def _colours(attributes: _Attributes) -> Floats | None:
    given = attributes.finite(attributes.named.get("COLOR_0"), 3, 4)
    if given is None:
        return None
    colours = np.ones((len(given), 4), np.float32)
    colours[:, : given.shape[1]] = np.clip(given, 0, 1)
    return colours


def _displacements(targets: list[Json], attribute: str, attributes: _Attributes, vertex_count: int) -> Floats | None:
    if not any(attribute in target for target in targets):
        return None
    attributes.accessors.spend(12 * len(targets) * vertex_count)
    displacements = np.zeros((len(targets), vertex_count, 3), np.float32)
    for number, target in enumerate(targets):
        if (values := attributes.finite(target.get(attribute), 3)) is not None:
            displacements[number] = values
    return displacements


def _influences(attributes: _Attributes) -> tuple[Floats | None, Floats | None]:
    joints: list[Floats] = []
    weights: list[Floats] = []
    while f"JOINTS_{len(joints)}" in attributes.named:
        numbers = attributes.finite(attributes.named[f"JOINTS_{len(joints)}"], 1, 2, 3, 4)
        shares = attributes.finite(attributes.named.get(f"WEIGHTS_{len(joints)}"), 1, 2, 3, 4)
        if numbers is None or shares is None or numbers.shape != shares.shape:
            break
        joints.append(numbers)
        weights.append(shares)
    return (np.hstack(joints), np.hstack(weights)) if joints else (None, None)
