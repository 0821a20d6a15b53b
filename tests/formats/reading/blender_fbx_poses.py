"""Runs inside Blender: imports FBX files, and prints where their bones and vertices are at given times of a take.

The one argument is JSON: a list of {"file", "take", "times_s"}, the times counted as in the file.
"""

import json
import sys
from pathlib import Path

import bpy


def y_up(point):
    return [point.x, point.z, -point.y]


def import_fbx(file):
    """The add-on shares no code with our reader, but takes only binary files. The newer importer uses ufbx."""
    binary = Path(file).read_bytes().startswith(b"Kaydara")
    (bpy.ops.import_scene.fbx if binary else bpy.ops.wm.fbx_import)(filepath=file, anim_offset=0)


def play(take):
    """The add-on makes an action for each object and take, and the newer importer a slot."""
    for item in bpy.data.objects:
        player = item.animation_data_create()
        player.action = None
        for action in bpy.data.actions:
            own = f"{action.name}|".startswith(f"{item.name}|{take}|")
            for slot in action.slots:
                if own or (action.name, slot.name_display) == (take, item.name):
                    player.action = action
                    player.action_slot = slot


def pose_at(time_s):
    scene = bpy.context.scene
    frame = time_s * scene.render.fps / scene.render.fps_base
    scene.frame_set(int(frame), subframe=frame % 1)
    graph = bpy.context.evaluated_depsgraph_get()
    joints, vertices = {}, []
    for item in (item.evaluated_get(graph) for item in scene.objects):
        if item.type == "ARMATURE":
            joints |= {bone.name: y_up(item.matrix_world @ bone.head) for bone in item.pose.bones}
        elif item.type == "MESH":
            vertices += [y_up(item.matrix_world @ vertex.co) for vertex in item.to_mesh().vertices]
    return {"joints": joints, "vertices": vertices}


results = []
for job in json.loads(sys.argv[1]):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    import_fbx(job["file"])
    play(job["take"])
    results.append([pose_at(time_s) for time_s in job["times_s"]])
print("\nPOSES", json.dumps(results), flush=True)
