"""Runs inside Blender, and imports nothing of ours: `-- MODEL.glb MODEL.fbx FPS` converts, with one take a clip."""

import sys
from pathlib import Path
from typing import Any

import bpy
import numpy


def convert(given: Path, made: Path, fps: int) -> None:
    vars(numpy).setdefault("bool", bool)  # Debian 12 pairs an importer that uses this name with a numpy that lacks it.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = fps
    known = bpy.ops.import_scene.gltf.get_rna_type().properties.keys()
    bpy.ops.import_scene.gltf(
        filepath=str(given), **{"disable_bone_shape": True} if "disable_bone_shape" in known else {}
    )
    _unpack_images(made.parent)

    from io_scene_fbx import export_fbx_bin

    # The exporter can make a take of each action of each object, but a clip may move many objects and shape keys.
    export_fbx_bin.fbx_animations = _takes
    draft = made.with_name("draft.fbx")
    bpy.ops.export_scene.fbx(
        filepath=str(draft),
        object_types={"ARMATURE", "EMPTY", "MESH"},
        apply_scale_options="FBX_SCALE_ALL",  # or Unity shows a scale of 100
        add_leaf_bones=False,
        use_mesh_modifiers=False,  # applying them would drop shape keys
        mesh_smooth_type="FACE",
        bake_anim_simplify_factor=0.0,
        path_mode="COPY",
        embed_textures=True,
    )
    draft.replace(made)


def _unpack_images(folder: Path) -> None:
    """FBX embeds a texture under its file's name, and engines read only PNG and JPEG from it."""
    for number, image in enumerate(bpy.data.images):
        if image.packed_file is None:
            continue
        data = bytes(image.packed_file.data)
        suffix = "jpg" if data.startswith(b"\xff\xd8") else "png"
        path = folder / f"{bpy.path.clean_name(image.name)}_{number}.{suffix}"
        if data.startswith((b"\xff\xd8", b"\x89PNG")):
            path.write_bytes(data)
        elif image.size[0]:
            image.file_format = "PNG"
            image.save(filepath=str(path))
        image.unpack(method="REMOVE")
        image.filepath = str(path)


def _takes(scene_data: Any) -> tuple[list[Any], set[Any], float, float]:
    """Stands in for the exporter's `fbx_animations`. The glTF importer leaves each clip on muted tracks of its name."""
    from io_scene_fbx.export_fbx_bin import fbx_animations_do

    clips: dict[str, list[tuple[Any, Any]]] = {}
    for owner in (*bpy.data.objects, *bpy.data.shape_keys):
        for track in owner.animation_data.nla_tracks if owner.animation_data else ():
            clips.setdefault(track.name, []).append((owner.animation_data, track.strips[0]))
    rest = _rest_values()
    takes = []
    for name, pieces in clips.items():
        for player, strip in pieces:
            player.action = strip.action
            if hasattr(strip, "action_slot"):  # from Blender 4.4
                player.action_slot = strip.action_slot
        last_frame = max(1, round(max(strip.action.frame_range[1] for _, strip in pieces)))
        label = bpy.data.texts.new(name)  # The take gets its name and its identity from some data-block.
        takes.append(fbx_animations_do(scene_data, label, 0, last_frame, True, force_keep=True))
        for player, _ in pieces:
            player.action = None
        for holder, field, value in rest:
            setattr(holder, field, value)
        scene_data.scene.frame_set(0)
    takes = [take for take in takes if take]
    animated = {(element, field) for take in takes for element, (_, fields) in take[1].items() for field in fields}
    return takes, animated, 0, max((take[5] for take in takes), default=1)


def _rest_values() -> list[tuple[Any, str, Any]]:
    bones = [bone for thing in bpy.data.objects if thing.pose for bone in thing.pose.bones]
    return [
        (holder, field, getattr(holder, field).copy())
        for holder in (*bpy.data.objects, *bones)
        for field in ("location", "rotation_quaternion", "scale")
    ] + [(block, "value", block.value) for keys in bpy.data.shape_keys for block in keys.key_blocks]


if __name__ == "__main__":
    glb, fbx, rate = sys.argv[-3:]
    try:
        convert(Path(glb), Path(fbx), int(rate))
    except (RuntimeError, TypeError, AttributeError, ImportError) as error:
        # Blender puts a whole traceback into an operator's error; the cause is its last line.
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
        print("\ncreature-teacher:", "".join(lines[-1:]).split("Error: ")[-1], flush=True)
        sys.exit(1)
