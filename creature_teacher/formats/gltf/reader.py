"""A Model out of a self-contained GLB."""

from dataclasses import replace
from typing import Any

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import (
    MAX_MAGNITUDE,
    MAX_MESHES,
    MAX_TRIANGLES,
    MAX_VERTICES,
    require_at_most,
)
from creature_teacher.formats.gltf.accessors import Accessors
from creature_teacher.formats.gltf.clips import read_clips
from creature_teacher.formats.gltf.container import unpack_glb
from creature_teacher.formats.gltf.expressions import read_expressions
from creature_teacher.formats.gltf.geometry import Geometry, read_geometry
from creature_teacher.formats.gltf.humanoid import ANIMATION_EXTENSION, human_bones
from creature_teacher.formats.gltf.materials import Materials
from creature_teacher.formats.gltf.nodes import read_skeleton
from creature_teacher.formats.gltf.schema import DRACO, MESHOPT, POINTER, checked_gltf
from creature_teacher.formats.gltf.skins import Bindings
from creature_teacher.maths.arrays import Vec3
from creature_teacher.model.meshes import Material, Mesh
from creature_teacher.model.model import Model
from creature_teacher.model.skeleton import Skeleton

OUR_EXTRAS = "creature_teacher"

_UNDERSTOOD_EXTENSIONS = (
    *(DRACO, *MESHOPT, POINTER, "KHR_mesh_quantization", "KHR_node_visibility"),
    *("KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_", "KHR_lights_", "VRM"),
)
_FORWARD: dict[str, Vec3] = {"VRMC_vrm": (0.0, 0.0, 1.0), "VRM": (0.0, 0.0, -1.0)}
_SIZE_SAMPLE = 64


def read_glb(data: bytes) -> Model:
    """Every number in the result is finite and every index is in range."""
    original, binary = unpack_glb(data)
    flaws = Flaws()
    gltf_json = checked_gltf(original, flaws)
    for extension in gltf_json.get("extensionsRequired", ()):
        if not extension.startswith(_UNDERSTOOD_EXTENSIONS):
            flaws.note("it relies on an extension that is kept but not shown, so it may look wrong here", extension)
    accessors = Accessors(gltf_json, binary)
    bindings = Bindings(gltf_json, accessors, flaws)
    ours = [our_extras(animation) for animation in original.get("animations") or ()]
    with np.errstate(all="ignore"):  # a damaged file may hold any bit pattern; each reader looks at what came of it
        skeleton, shown = read_skeleton(gltf_json, flaws)
        skeleton = _with_groups_as_joints(original, skeleton, shown)
        meshes = _read_meshes(gltf_json, shown, accessors, bindings, flaws)
        clips = read_clips(gltf_json, ours, skeleton, accessors, flaws)
    facing = _fitted_facing(original) if skeleton.joints else None
    model = Model(
        skeleton,
        meshes,
        *bindings.arrays(),
        clips=clips,
        expressions=read_expressions(original, skeleton),
        source_glb=data,
        forward_hint=next((way for name, way in _FORWARD.items() if name in gltf_json.get("extensions", {})), facing),
        warnings=_conversion_warnings(original) + flaws.warnings(),
        fitted=facing is not None,
        human_bones=human_bones(original),
    )
    _require_usable_size(model)
    return model


def read_without_meshes(data: bytes) -> tuple[Model, bool]:
    """Its nodes and clips alone, as an animation pack holds them, and whether it does show a mesh."""
    original, binary = unpack_glb(data)
    flaws = Flaws()
    gltf_json = checked_gltf(original, flaws)
    if not gltf_json["nodes"]:
        raise InputError("it has no skeleton")
    with np.errstate(all="ignore"):
        skeleton, shown = read_skeleton(gltf_json, flaws, needs_mesh=False)
        ours = [our_extras(animation) for animation in original.get("animations") or ()]
        clips = read_clips(gltf_json, ours, skeleton, Accessors(gltf_json, binary), flaws)
    forward = _FORWARD["VRMC_vrm"] if ANIMATION_EXTENSION in gltf_json.get("extensions", {}) else None
    bare = Model(skeleton, (), np.zeros(0, int), np.zeros((0, 4, 4)), clips, forward_hint=forward)
    return replace(bare, human_bones=human_bones(original)), bool(shown)


def _with_groups_as_joints(gltf_json: Json, skeleton: Skeleton, shown: list[int]) -> Skeleton:
    """In Blockbench a group is a bone, and the cubes in it are its pieces, whatever origins they have."""
    if skeleton.joints or not str(gltf_json["asset"].get("generator")).startswith("Blockbench"):
        return skeleton
    groups = {int(skeleton.parents[node]) for node in shown} - {-1, *shown}
    # A group at the origin that wraps the others is only a folder.
    groups -= {
        node for node in skeleton.parents[list(groups)].tolist() if not skeleton.model_from_rest_node[node, :3, 3].any()
    }
    return replace(skeleton, joints=frozenset(groups)) if len(groups) > 1 else skeleton


def _read_meshes(
    gltf_json: Json, shown: list[int], accessors: Accessors, bindings: Bindings, flaws: Flaws
) -> tuple[Mesh, ...]:
    sources = [gltf_json["meshes"][gltf_json["nodes"][node]["mesh"]] for node in shown]
    require_at_most(sum(len(source.get("primitives", ())) for source in sources), MAX_MESHES, "meshes")
    materials = Materials(gltf_json, accessors, flaws)
    decoded: dict[int, Geometry | None] = {}
    meshes: list[Mesh] = []
    vertex_count = triangle_count = 0
    for index, source in zip(shown, sources, strict=True):
        node = gltf_json["nodes"][index]
        name = node.get("name") or source.get("name") or f"node {index}"
        skin = node["skin"] if "skin" in node and gltf_json["skins"][node["skin"]]["joints"] else None
        for number, primitive in enumerate(source.get("primitives", ())):
            surface = materials.surface(primitive.get("material"))
            if id(primitive) not in decoded:
                decoded[id(primitive)] = read_geometry(primitive, name, surface, accessors, flaws)
            if geometry := decoded[id(primitive)]:
                vertex_count += len(geometry.positions)
                triangle_count += len(geometry.triangles)
                require_at_most(vertex_count, MAX_VERTICES, "vertices or more")
                require_at_most(triangle_count, MAX_TRIANGLES, "triangles or more")
                meshes.append(_mesh(index, number, name, skin, geometry, surface.material, bindings))
    if not meshes:
        raise InputError("its meshes have no triangles to show")
    return tuple(meshes)


def _mesh(
    node: int, primitive: int, name: str, skin: int | None, geometry: Geometry, material: Material, bindings: Bindings
) -> Mesh:
    if skin is None or geometry.joints is None or geometry.weights is None:
        skinned, influences = False, bindings.rigid(node, len(geometry.positions))
    else:
        skinned, influences = True, bindings.skinned(skin, geometry.joints, geometry.weights, name)
    return Mesh(
        *(node, skinned, geometry.positions, geometry.normals, geometry.triangles),
        bindings=influences[0],
        weights=influences[1],
        material=material,
        uvs=geometry.uvs,
        map_uvs=geometry.map_uvs,
        tangents=geometry.tangents,
        colours=geometry.colours,
        morph_positions=geometry.morph_positions,
        morph_normals=None if geometry.morph_positions is None else geometry.morph_normals,
        skin=bindings.skin(skin) if skinned and skin is not None else None,
        primitive=primitive,
        source_vertices=geometry.source_vertices,
    )


def _require_usable_size(model: Model) -> None:
    """Every tolerance is a share of the creature's size, so that must be neither nothing nor out of range."""
    matrices = model.skin_matrices(model.skeleton.model_from_rest_node)
    stretch = np.abs(matrices).max((1, 2))
    morph = 1 + np.abs(model.skeleton.rest.morph).sum()
    low, high = np.full(3, np.inf), np.full(3, -np.inf)
    for mesh in model.meshes:
        reach = 1.0 + max(mesh.positions.max(), -mesh.positions.min())
        if mesh.morph_positions is not None:
            reach += morph * max(mesh.morph_positions.max(), -mesh.morph_positions.min())
        if stretch[mesh.bindings].max() * reach > 1e3 * MAX_MAGNITUDE:
            raise InputError("it is damaged: its vertices lie beyond any usable size")
        if not (high - low).max() > 1 / MAX_MAGNITUDE:
            points = model.skinned_positions(_sample(mesh), matrices)
            low, high = np.minimum(low, points.min(0)), np.maximum(high, points.max(0))
    if not (high - low).max() > 1 / MAX_MAGNITUDE:
        raise InputError("it has no size: all of its vertices lie at one point, as when a node is scaled to zero")


def _sample(mesh: Mesh) -> Mesh:
    step = slice(None, None, 1 + len(mesh.positions) // _SIZE_SAMPLE)
    return replace(
        mesh,
        positions=mesh.positions[step],
        bindings=mesh.bindings[step],
        weights=mesh.weights[step],
        morph_positions=None,
    )


def our_extras(item: Json) -> Any:
    extras = item.get("extras")
    return extras.get(OUR_EXTRAS) if isinstance(extras, dict) else None


def _fitted_facing(gltf_json: Json) -> Vec3 | None:
    """The way that a skeleton which we fitted was made to face."""
    match our_extras(gltf_json["asset"]):
        case {"fitted_facing": [float(x), _, float(z)]} if 0.99 < np.hypot(x, z) < 1.01:
            return (x, 0.0, z)
    return None


def _conversion_warnings(gltf_json: Json) -> tuple[str, ...]:
    """What was wrong with the FBX or OBJ file that this document was made from."""
    ours = our_extras(gltf_json["asset"])
    notes = ours.get("warnings") if isinstance(ours, dict) else None
    return (
        tuple(note for note in notes if isinstance(note, str) and note.isprintable()) if isinstance(notes, list) else ()
    )
