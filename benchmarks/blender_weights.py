"""Run by a Python that has bpy: reads a mesh and bones from one .npz, and writes automatic weights to another."""

import sys

import bpy
import numpy as np

given = np.load(sys.argv[1])
bpy.ops.wm.read_factory_settings(use_empty=True)
mesh = bpy.data.meshes.new("Body")
mesh.from_pydata(given["points"].tolist(), [], given["triangles"].tolist())
body, armature = bpy.data.objects.new("Body", mesh), bpy.data.objects.new("Bones", bpy.data.armatures.new("Bones"))
for thing in (body, armature):
    bpy.context.collection.objects.link(thing)
    thing.select_set(True)
bpy.context.view_layer.objects.active = armature
bpy.ops.object.mode_set(mode="EDIT")
for number, (head, tail) in enumerate(zip(given["heads"], given["tails"], strict=True)):
    bone = armature.data.edit_bones.new(str(number))
    bone.head, bone.tail = head, np.add(tail, 1e-4)  # Blender drops a bone that has no length.
bpy.ops.object.mode_set(mode="OBJECT")
bpy.ops.object.parent_set(type="ARMATURE_AUTO")
weights = np.zeros((len(mesh.vertices), len(given["heads"])))
for vertex in mesh.vertices:
    for group in vertex.groups:
        weights[vertex.index, int(body.vertex_groups[group.group].name)] = group.weight
np.savez(sys.argv[2], weights=weights)
