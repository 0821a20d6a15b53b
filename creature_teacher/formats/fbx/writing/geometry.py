"""The meshes that one node shows, as one FBX geometry with its blend shapes."""

from typing import Any

import numpy as np

from creature_teacher.formats.fbx.writing.objects import Objects, animatable, doubles, integers
from creature_teacher.formats.fbx.writing.records import Record
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats, unit
from creature_teacher.maths.colour import srgb_from_linear
from creature_teacher.model.meshes import Mesh

_Layer = tuple[str, str, str, dict[str, Any]]  # its name, what it is mapped to, how it is referred to, and its arrays


def add_geometry(out: Objects, name: str, meshes: list[Mesh], slots: list[int], placed: Floats) -> Record:
    """`slots` numbers each mesh's material among the model's. `placed` (4, 4) moves the vertices."""
    starts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
    triangles = np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)])
    polygons = triangles ^ [0, 0, -1]  # a polygon's last corner is stored inverted
    positions = transforms.apply(placed, np.concatenate([mesh.positions for mesh in meshes]))
    geometry = out.add("Geometry", name, "Mesh", GeometryVersion=124)
    geometry.fields(Vertices=doubles(positions), PolygonVertexIndex=integers(polygons))
    listing = Record("Layer", (0,)).fields(Version=100)
    for kind, (label, mapping, reference, arrays) in _layers(meshes, slots, integers(triangles), placed).items():
        element = geometry.add(f"LayerElement{kind}", 0).fields(Version=102 if kind == "Smoothing" else 101, Name=label)
        element.fields(MappingInformationType=mapping, ReferenceInformationType=reference, **arrays)
        listing.add("LayerElement").fields(Type=element.name, TypedIndex=0)
    geometry.children.append(listing)
    return geometry


def _layers(meshes: list[Mesh], slots: list[int], corners: Any, placed: Floats) -> dict[str, _Layer]:
    normals = _turned(np.concatenate([mesh.normals for mesh in meshes]), placed)
    materials = integers(np.repeat(slots, [len(mesh.triangles) for mesh in meshes]))
    layers: dict[str, _Layer] = {
        "Normal": ("", "ByPolygonVertex", "Direct", {"Normals": doubles(normals.astype(np.float32)[corners])}),
        # Hard edges are in the normals, but Unreal warns of a mesh with no smoothing groups.
        "Smoothing": ("", "ByPolygon", "Direct", {"Smoothing": np.ones_like(materials)}),
        "Material": ("", "ByPolygon", "IndexToDirect", {"Materials": materials}),
    }
    if any(mesh.uvs is not None for mesh in meshes):
        layers["UV"] = ("UVMap", "ByPolygonVertex", "IndexToDirect", _uv_arrays(meshes))
    if any(mesh.colours is not None for mesh in meshes):
        colours = _joined(meshes, [mesh.colours for mesh in meshes], [1.0] * 4)
        colours[:, :3] = srgb_from_linear(colours[:, :3])
        arrays = {"Colors": doubles(colours), "ColorIndex": corners}
        layers["Color"] = ("Colour", "ByPolygonVertex", "IndexToDirect", arrays)
    return layers


def _uv_arrays(meshes: list[Mesh]) -> dict[str, Any]:
    """A painted mesh has coordinates for each corner. FBX counts v upward."""
    listed: list[Floats] = []
    corners, start = [], 0
    for mesh in meshes:
        uvs = np.zeros((len(mesh.positions), 2)) if mesh.uvs is None else mesh.uvs
        listed.append(uvs.reshape(-1, 2))
        corners.append(start + (mesh.triangles.ravel() if uvs.ndim == 2 else np.arange(mesh.triangles.size)))
        start += len(listed[-1])
    return {"UV": doubles(np.concatenate(listed) * [1, -1] + [0, 1]), "UVIndex": integers(np.concatenate(corners))}


def add_blend_shapes(
    out: Objects, geometry: Record, meshes: list[Mesh], names: list[str], weights: Floats, placed: Floats
) -> list[Record]:
    """Returns the channel of each morph target."""
    deformer = out.add("Deformer", "Morphs", "BlendShape", Version=100)
    out.connect(deformer, geometry)
    normals = np.concatenate([mesh.normals for mesh in meshes])
    channels = []
    for target, (name, percent) in enumerate(zip(names, (100 * weights).tolist(), strict=True)):
        shifts = _joined(meshes, [_of_target(mesh.morph_positions, target) for mesh in meshes], [0.0] * 3)
        turns = _joined(meshes, [_of_target(mesh.morph_normals, target) for mesh in meshes], [0.0] * 3)
        changed = np.flatnonzero(np.hstack([shifts, turns]).any(1))
        moved = changed if len(changed) else np.array([0])  # Readers drop an empty shape.
        shape = out.add("Geometry", name, "Shape", Version=100, Indexes=integers(moved))
        shape.fields(
            Vertices=doubles(shifts[moved] @ placed[:3, :3].T),
            Normals=doubles(_turned((normals + turns)[moved], placed) - _turned(normals[moved], placed)),
        )
        channel = out.add("Deformer", name, "BlendShapeChannel", [animatable("DeformPercent", "Number", percent)])
        channel.fields(Version=100, DeformPercent=percent, FullWeights=doubles(100))
        out.connect(channel, deformer)
        out.connect(shape, channel)
        channels.append(channel)
    return channels


def _of_target(displacements: Floats | None, target: int) -> Floats | None:
    return None if displacements is None or target >= len(displacements) else displacements[target]


def _joined(meshes: list[Mesh], values: list[Floats | None], absent: list[float]) -> Floats:
    pairs = zip(meshes, values, strict=True)
    return np.concatenate([np.tile(absent, (len(mesh.positions), 1)) if own is None else own for mesh, own in pairs])


def _turned(normals: Floats, placed: Floats) -> Floats:
    return unit(normals @ transforms.invert(placed)[:3, :3])
