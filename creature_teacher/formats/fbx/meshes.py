"""An FBX mesh, as one node shows it, as a glTF mesh and skin."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.formats.fbx.binding import Held, integers, matrix, reals, usable
from creature_teacher.formats.fbx.deformers import Skin, blend_channels, blend_offsets, read_skin
from creature_teacher.formats.fbx.materials import Converted, FbxMaterials
from creature_teacher.formats.fbx.polygons import triangulate
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import require_file_size
from creature_teacher.formats.gltf.container import INDEX_DATA, VERTEX_DATA, Appender
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import UP, Floats, Ints, length
from creature_teacher.maths.colour import linear_from_srgb


@dataclass(frozen=True, eq=False)
class _Source:
    """FBX keeps positions and deformers by control point, and everything else by polygon corner."""

    points: Floats
    point_of_corner: Ints
    normals: Floats
    uv_sets: dict[str, Floats]
    colours: Floats | None
    offsets: list[Floats]
    skin: Skin | None


def add_mesh(node: Held, out: Appender, materials: FbxMaterials, flaws: Flaws) -> Json:
    """Returns the fields that the glTF node gains, which are none if the mesh has no triangles."""
    mesh = node.mesh
    points, point_of_corner = reals(mesh.vertices, 3), integers(mesh.vertex_indices)
    triangles, owners = triangulate(points[point_of_corner], integers(mesh.faces, 2))
    if not len(triangles):
        return {}
    skin = read_skin(mesh, points, node.name, flaws)
    # glTF has no transform between a node and its mesh, and ignores the node of a skinned one.
    placed_from_geometry = matrix(node.geometry_to_world if skin else node.geometry_to_node)
    if transforms.determinant(placed_from_geometry) < 0:
        triangles = triangles[:, ::-1]
    channels = blend_channels(mesh)
    require_file_size(len(out.binary) + 12 * len(channels) * len(points))
    source = _read_source(mesh, points, point_of_corner, placed_from_geometry, skin)
    slots = integers(mesh.face_material)[owners] if len(mesh.face_material) else np.zeros(len(owners), int)
    by_slot = dict(enumerate(node.materials))
    primitives = [
        _primitive(source, triangles[slots == slot], materials.convert(by_slot.get(slot)), out)
        for slot in np.unique(slots).tolist()
    ]
    result: Json = {"name": mesh.name or node.name, "primitives": primitives}
    if channels:
        result["weights"] = usable([channel.weight for channel in channels]).tolist()
        result["extras"] = {"targetNames": [channel.name for channel in channels]}
    fields = {"mesh": out.add("meshes", result)}
    if skin:
        binds = skin.bone_from_geometry @ transforms.invert(placed_from_geometry)
        accessor = out.add_accessor(usable(binds).transpose(0, 2, 1))
        fields["skin"] = out.add("skins", {"joints": skin.nodes, "inverseBindMatrices": accessor})
    return fields


def _read_source(
    mesh: Held, points: Floats, point_of_corner: Ints, placed_from_geometry: Floats, skin: Skin | None
) -> _Source:
    linear = placed_from_geometry[:3, :3]
    normals = _by_corner(mesh.vertex_normal, 3) @ transforms.invert(placed_from_geometry)[:3, :3]
    size = length(normals)
    colours = None
    if mesh.vertex_color.exists:
        srgb = np.clip(_by_corner(mesh.vertex_color, 4)[:, :3], 0, 1)
        colours = linear_from_srgb(srgb) if srgb.any() else None
    return _Source(
        points=usable(transforms.apply(placed_from_geometry, points)),
        point_of_corner=point_of_corner,
        normals=np.where(size > 1e-20, normals / size, UP),
        uv_sets={uvs.name: _by_corner(uvs.vertex_uv, 2) for uvs in mesh.uv_sets if uvs.vertex_uv.exists},
        colours=colours,
        offsets=[usable(blend_offsets(channel, len(points)) @ linear.T) for channel in blend_channels(mesh)],
        skin=skin,
    )


def _by_corner(attribute: Held, width: int) -> Floats:
    values = np.vstack([reals(attribute.values, width), np.zeros(width)])
    return values[np.minimum(integers(attribute.indices), len(values) - 1)]


def _primitive(source: _Source, triangles: Ints, material: Converted, out: Appender) -> Json:
    corners = triangles.ravel()
    by_corner = _corner_attributes(source, corners, material)
    columns = [
        source.point_of_corner[corners, None].astype(np.uint32),
        *(v.view(np.uint32) for v in by_corner.values()),
    ]
    rows = np.ascontiguousarray(np.hstack(columns))
    _, first, indices = np.unique(rows.view(f"V{rows.shape[1] * 4}").ravel(), return_index=True, return_inverse=True)
    points = source.point_of_corner[corners[first]]
    arrays = {"POSITION": source.points[points]} | {name: values[first] for name, values in by_corner.items()}
    attributes = {
        name: out.add_accessor(values, bounds=name == "POSITION", target=VERTEX_DATA) for name, values in arrays.items()
    }
    if skin := source.skin:
        for start in range(0, skin.joints.shape[1], 4):
            for name, table in (("JOINTS", skin.joints), ("WEIGHTS", skin.weights)):
                attributes[f"{name}_{start // 4}"] = out.add_accessor(
                    table[points, start : start + 4], target=VERTEX_DATA
                )
    primitive: Json = {
        "attributes": attributes,
        "indices": out.add_accessor(indices.astype("<u2" if len(first) < 0xFFFF else "<u4"), target=INDEX_DATA),
        "material": material.index,
    }
    if source.offsets:
        primitive["targets"] = [
            {"POSITION": out.add_accessor(offsets[points], bounds=True, target=VERTEX_DATA)}
            for offsets in source.offsets
        ]
    return primitive


def _corner_attributes(source: _Source, corners: Ints, material: Converted) -> dict[str, Floats]:
    attributes = {"NORMAL": source.normals[corners]}
    names = sorted(source.uv_sets, key=lambda name: name != material.uv_set)
    uv_sets = [source.uv_sets[name][corners] for name in names] or [np.zeros((len(corners), 2))] * material.needs_uvs
    for number, uvs in enumerate(uv_sets):
        if number == 0:
            uvs = usable(uvs @ material.texture_from_uv[:2, :2].T + material.texture_from_uv[:2, 3])
        attributes[f"TEXCOORD_{number}"] = uvs * (1, -1) + (0, 1)  # glTF counts rows from the top
    # Beside a texture, vertex colours are usually a shader's masks, which glTF would multiply into the picture.
    if source.colours is not None and not material.coloured_by_texture:
        attributes["COLOR_0"] = source.colours[corners]
    return {name: values.astype(np.float32) for name, values in attributes.items()}
