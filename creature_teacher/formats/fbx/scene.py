"""An FBX scene as a self-contained GLB, in metres with +Y up. A node's index is its number in ufbx."""

import codecs
import math
from pathlib import Path
from typing import Any

import numpy as np
import ufbx

from creature_teacher.formats.fbx.binding import Held, load_scene, usable
from creature_teacher.formats.fbx.clips import add_clips
from creature_teacher.formats.fbx.materials import FbxMaterials
from creature_teacher.formats.fbx.meshes import add_mesh
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import (
    MAX_NODES,
    MAX_TRIANGLES,
    MAX_VERTICES,
    require_at_most,
    require_file_size,
)
from creature_teacher.formats.files.side_files import SideFiles
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.gltf.reader import OUR_EXTRAS
from creature_teacher.maths import quat

_OPTIONS: dict[str, Any] = {
    "target_axes": ufbx.axes_right_handed_y_up,
    "target_unit_meters": 1.0,
    "handedness_conversion_axis": ufbx.MirrorAxis.X,
    # A rigid part must turn about its pivot, and a glTF node turns about its origin.
    "pivot_handling": ufbx.PivotHandling.ADJUST_TO_ROTATION_PIVOT,
    "inherit_mode_handling": ufbx.InheritModeHandling.COMPENSATE,
    "generate_missing_normals": True,
    "use_blender_pbr_material": True,
    "skip_skin_vertices": True,
    "skip_mesh_parts": True,
}


def convert_scene(path: Path) -> bytes:
    scene = _load(path.read_bytes().removeprefix(codecs.BOM_UTF8))
    nodes = list(scene.nodes)
    require_at_most(len(nodes), MAX_NODES, "nodes")
    flaws = Flaws()
    mesh_nodes = _shown([node for node in nodes if node.mesh], flaws)
    require_at_most(sum(node.mesh.num_vertices for node in mesh_nodes), MAX_VERTICES, "vertices")
    require_at_most(sum(node.mesh.num_triangles for node in mesh_nodes), MAX_TRIANGLES, "triangles")
    gltf_json: Json = {
        "asset": {"version": "2.0", "generator": "Creature Teacher, from FBX"},
        "scene": 0,
        "scenes": [{"nodes": [scene.root_node.typed_id]}],
        "nodes": [_node(node) for node in nodes],
    }
    out = Appender(gltf_json)
    materials = FbxMaterials(out, SideFiles(path), flaws)
    for node in mesh_nodes:
        gltf_json["nodes"][node.typed_id] |= add_mesh(node, out, materials, flaws)
        require_file_size(len(out.binary))
    add_clips(scene, [node for node in mesh_nodes if "mesh" in gltf_json["nodes"][node.typed_id]], out, flaws)
    if warnings := flaws.warnings():
        gltf_json["asset"]["extras"] = {OUR_EXTRAS: {"warnings": warnings}}
    return out.glb()


def _load(data: bytes) -> Held:
    """Converts units in whichever way leaves the top nodes unscaled, which is what engines like best.

    Maya writes centimetres throughout. Blender writes metres under a top node scaled by 100.
    """
    outline = load_scene(data, ignore_all_content=True)
    metres = outline.settings.unit_meters
    tops = [node for node in outline.root_node.children if node.mesh or len(node.children)]
    prescaled = any(math.isclose(node.local_transform.scale.x * metres, 1, rel_tol=1e-3) for node in tops)
    conversion = ufbx.SpaceConversion.ADJUST_TRANSFORMS if prescaled else ufbx.SpaceConversion.MODIFY_GEOMETRY
    return load_scene(data, space_conversion=conversion, **_OPTIONS)


def _shown(mesh_nodes: list[Held], flaws: Flaws) -> list[Held]:
    shown = [node for node in mesh_nodes if node.visible and not _is_coarser_copy(node)] or mesh_nodes
    numbers = {node.typed_id for node in shown}
    for node in mesh_nodes:
        if node.typed_id not in numbers:
            flaws.note("hidden meshes and lower levels of detail are left out", node.name)
    return shown


def _is_coarser_copy(node: Held) -> bool:
    while parent := node.parent:
        if parent.attrib_type == ufbx.ElementType.LOD_GROUP and next(iter(parent.children)).typed_id != node.typed_id:
            return True
        node = parent
    return False


def _node(node: Held) -> Json:
    translation, rotation, scale = (usable(part) for part in node.local_transform)
    size = np.linalg.norm(rotation)
    result: Json = {
        "name": _name(node),
        "translation": translation.tolist(),
        "rotation": (rotation / size if size > 1e-9 else quat.IDENTITY).tolist(),
        "scale": scale.tolist(),
    }
    if children := [child.typed_id for child in node.children]:
        result["children"] = children
    return result


def _name(node: Held) -> str:
    """ufbx adds a root, and a child for each bone whose scale its own children must not inherit."""
    if node.is_scale_helper:
        return f"{node.parent.name}_scale"
    return "RootNode" if node.is_root else node.name
