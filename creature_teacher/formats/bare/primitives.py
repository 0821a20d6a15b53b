"""The faces that share a material, as a glTF primitive."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.formats.bare.materials import BareMaterials
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import MAX_MAGNITUDE, MAX_TRIANGLES, require_at_most
from creature_teacher.formats.gltf.container import INDEX_DATA, VERTEX_DATA, Appender
from creature_teacher.maths.arrays import UP, Floats, Ints, cross, length, unit

_SMOOTH = np.cos(np.radians(12))  # how far a face usually leans from its corners' normals on a sculpt or a scan


@dataclass(frozen=True, eq=False)
class Piece:
    """As parsed: any of it may be of the wrong shape or out of range."""

    points: Floats
    faces: Any  # rows of corners, which need not be of one length
    normals: Any
    uvs: Any
    colours: Any
    face_colours: Any
    material: str | None

    def with_shared_corners(self) -> "Piece":
        """STL repeats a point for every triangle that meets there."""
        rows = np.ascontiguousarray(self.points + 0.0).view("V24").ravel()
        _, first, of_corner = np.unique(rows, return_index=True, return_inverse=True)
        return replace(self, points=self.points[first], faces=of_corner[self.faces])


def add_primitive(out: Appender, piece: Piece, materials: BareMaterials) -> Json:
    points = piece.points
    if points.ndim != 2 or points.shape[1] != 3 or not (np.abs(points) <= MAX_MAGNITUDE).all():
        raise InputError("it is damaged: some of its vertices are not points in 3D")
    triangles, face_of = _triangles(piece.faces)
    if triangles.min() < 0 or triangles.max() >= len(points):
        raise InputError("it is damaged: some of its faces use vertices that it does not have")
    normals = _rows(piece.normals, len(points), 3)
    if normals is None or length(normals).min() < 1e-6:
        normals = _smooth_normals(points, triangles)
    uvs = _rows(piece.uvs, len(points), 2)
    attributes = {
        "POSITION": points,
        "NORMAL": None if normals is None else unit(normals),
        "TEXCOORD_0": None if uvs is None else uvs * [1, -1] + [0, 1],
        "COLOR_0": _linear(_rows(piece.colours, len(points), 3)),
    }
    by_face = _linear(_rows(piece.face_colours, len(piece.faces), 3))
    if by_face is not None and attributes["COLOR_0"] is None:
        attributes = {name: None if rows is None else rows[triangles.ravel()] for name, rows in attributes.items()}
        attributes["COLOR_0"], triangles = by_face[face_of].repeat(3, 0), np.arange(triangles.size)
    return {
        "attributes": {
            name: out.add_accessor(rows, bounds=name == "POSITION", target=VERTEX_DATA)
            for name, rows in attributes.items()
            if rows is not None
        },
        "indices": out.add_accessor(triangles.ravel().astype(np.uint32), target=INDEX_DATA),
        "material": materials.index(piece.material, uvs is not None, attributes["COLOR_0"] is not None),
    }


def _triangles(faces: Any) -> tuple[Ints, Ints]:
    """Each polygon as a fan, and the polygon that each triangle came from."""
    regular = isinstance(faces, np.ndarray) and faces.ndim == 2
    counts = np.full(len(faces), faces.shape[1]) if regular else np.array([np.size(face) for face in faces])
    corners = (faces.ravel() if regular else np.hstack(list(faces))).astype(np.int64)
    fans = np.maximum(counts - 2, 0)
    require_at_most(int(fans.sum()), MAX_TRIANGLES, "triangles")
    if not fans.any():
        raise InputError("it is damaged: its faces have fewer than three corners")
    face_of = np.arange(len(counts)).repeat(fans)
    first, blade = (np.cumsum(counts) - counts)[face_of], np.arange(fans.sum()) - (np.cumsum(fans) - fans)[face_of]
    return corners[np.column_stack([first, first + blade + 1, first + blade + 2])], face_of


def _rows(values: Any, count: int, width: int) -> Floats | None:
    if values is None or np.ndim(values) != 2 or len(values) != count or np.shape(values)[1] < width:
        return None
    rows = np.asarray(values, float)[:, :width]
    return np.where(np.abs(rows) <= MAX_MAGNITUDE, rows, 0.0)


def _linear(colours: Floats | None) -> Floats | None:
    """From sRGB, which files give up to 1 or up to 255."""
    if colours is None:
        return None
    colours = np.clip(colours / (255 if colours.max() > 1.5 else 1), 0, 1)
    return np.where(colours < 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)


def _smooth_normals(points: Floats, triangles: Ints) -> Floats | None:
    """None for a mesh of a few large facets, which glTF then shades flat."""
    a, b, c = points[triangles.T]
    areas = cross(b - a, c - a)
    sums = np.array([np.bincount(triangles.ravel(), axis.repeat(3), len(points)) for axis in areas.T], float).T
    normals = np.where(length(sums) > 1e-20, unit(sums), UP)
    return normals if np.median(np.vecdot(unit(areas), normals[triangles[:, 0]])) > _SMOOTH else None
