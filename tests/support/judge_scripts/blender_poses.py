"""Reads a JSON list of {path, clip, times, fps} on standard input, and writes to the file named by the argument
where Blender puts each bone and object and some vertices, turned back to +Y up."""

import json
import sys
from pathlib import Path

import bpy
import numpy as np

MOST_POINTS = 1000
Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


def owners():
    return [owner for owner in (*bpy.data.objects, *bpy.data.shape_keys) if owner.animation_data]


def play(owner, action):
    owner.animation_data.action = action
    if action and not owner.animation_data.action_slot:
        owner.animation_data.action_slot = action.slots[0]


def open_gltf(path, clip):
    bpy.ops.import_scene.gltf(filepath=path, disable_bone_shape=True)
    for owner in owners():
        track = owner.animation_data.nla_tracks.get(clip or "")
        owner.animation_data.action = track.strips[0].action if track else None
        if track:
            owner.animation_data.action_slot = track.strips[0].action_slot
    return sorted({track.name for owner in owners() for track in owner.animation_data.nla_tracks})


def open_fbx(path, clip):
    """The importer names an action `object|take`, and sometimes `object|take|layer`."""
    bpy.ops.import_scene.fbx(filepath=path, anim_offset=0)
    for owner in owners():
        wanted = f"{owner.name}|{clip}|"
        play(owner, next((a for a in bpy.data.actions if f"{a.name}|".startswith(wanted)), None))
    # It also welds a bone to its parent's tail if they meet, and then ignores the bone's location keys.
    for armature in [thing for thing in bpy.data.objects if thing.pose]:
        bpy.context.view_layer.objects.active = armature
        bpy.ops.object.mode_set(mode="EDIT")
        for bone in armature.data.edit_bones:
            bone.use_connect = False
        bpy.ops.object.mode_set(mode="OBJECT")
    return sorted({action.name.partition("|")[2] for action in bpy.data.actions})


def open_bvh(path, _):
    bpy.ops.import_anim.bvh(filepath=path)
    return [action.name for action in bpy.data.actions]


def joints():
    places = {thing.name: thing.matrix_world.translation for thing in bpy.data.objects}
    for thing in bpy.data.objects:
        places |= {bone.name: thing.matrix_world @ bone.head for bone in (thing.pose.bones if thing.pose else ())}
    return {name: (Y_UP @ place).tolist() for name, place in places.items()}


def vertices():
    clouds = []
    for thing in bpy.context.evaluated_depsgraph_get().objects:
        if thing.type == "MESH" and not thing.hide_render:
            points = np.empty((len(thing.data.vertices), 3), np.float32)
            thing.data.vertices.foreach_get("co", points.ravel())
            matrix = Y_UP @ np.array(thing.matrix_world)[:3]
            clouds.append(points @ matrix[:, :3].T + matrix[:, 3])
    return np.concatenate(clouds or [np.zeros((0, 3))])


def some(points):
    """The outermost, and others spread through the list."""
    outermost = [*points.argmin(0), *points.argmax(0)] if len(points) else []
    return points[[*outermost, *range(0, len(points), 1 + len(points) // MOST_POINTS)]].tolist()


def posed(path, clip, times, fps):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = fps
    clips = {".fbx": open_fbx, ".bvh": open_bvh}.get(Path(path).suffix.lower(), open_gltf)(path, clip)
    answer = {"joints": {}, "points": [], "clips": clips, "images": sum(i.size[0] > 0 for i in bpy.data.images)}
    first_frame = 1 if path.lower().endswith(".bvh") else 0
    for time in times:
        frame = first_frame + round(time * scene.render.fps / scene.render.fps_base, 4)
        scene.frame_set(int(frame), subframe=frame % 1)
        for name, place in joints().items():
            answer["joints"].setdefault(name, []).append(place)
        answer["points"].append(some(vertices()))
    return answer


Path(sys.argv[1]).write_text(json.dumps([posed(**question) for question in json.load(sys.stdin)]))
