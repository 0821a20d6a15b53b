"""Writes the sample of the current project version: `python -m tests.samples.write_project`.

A released version's sample stands for people's saved work, so it is never written again.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.models.reading import rig_from_glb
from creature_teacher.formats.project.archive import VERSION, save_project
from creature_teacher.formats.sources.reading import source_from
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.kinds import layer_kinds
from creature_teacher.motion.layers.generated import Cruising, Squashing
from tests.support.animated import fox_file
from tests.support.performer import Performer, ellipse, stroke
from tests.support.sketches import Sketch


def box_dog():
    """Rigid boxes, facing +Z, with one clip of its own."""
    sketch = Sketch(skinned=False)
    body = sketch.bone("Body", -1, (0, 0.6, -0.4), (0, 0.6, 0.45), 0.13)
    head = sketch.bone("Head", body, (0, 0.65, 0.45), (0, 0.85, 0.75), 0.09)
    sketch.chain("Tail", body, [(0, 0.6, -0.4), (0, 0.6, -0.6), (0, 0.6, -0.8), (0, 0.6, -1.0)], 0.02)
    for row, z, knee in (("Fore", 0.35, -0.06), ("Hind", -0.35, 0.08)):
        for side, x in (("Left", 0.12), ("Right", -0.12)):
            sketch.chain(side + row, body, [(x, 0.55, z), (x, 0.3, z + knee), (x, 0.04, z), (x, 0.04, z + 0.12)])
    model = sketch.model()
    gltf = Appender({"asset": {"version": "2.0"}, "scenes": [{"nodes": [body]}]})
    triangles = gltf.add_accessor(model.meshes[0].triangles.ravel())
    for mesh, name, place in zip(model.meshes, sketch.names, model.skeleton.rest.translation, strict=True):
        box = {"attributes": {"POSITION": gltf.add_accessor(mesh.positions, bounds=True)}, "indices": triangles}
        if mesh.node == head:
            box["targets"] = [{"POSITION": gltf.add_accessor(mesh.positions / 4, bounds=True)}]
        node = {"name": name, "translation": place.tolist(), "mesh": gltf.add("meshes", {"primitives": [box]})}
        children = [child for child, parent in enumerate(sketch.parents) if parent == mesh.node]
        gltf.add("nodes", node | ({"children": children} if children else {}))
    times = gltf.add_accessor(np.array([0, 0.5, 1]), bounds=True)
    nods = gltf.add_accessor(np.array([[0, 0, 0, 1], [0.28, 0, 0, 0.96], [0, 0, 0, 1]]))
    channel = {"sampler": 0, "target": {"node": head, "path": "rotation"}}
    gltf.add("animations", {"name": "Nod", "samplers": [{"input": times, "output": nods}], "channels": [channel]})
    return rig_from_glb(gltf.glb(), "dog.glb")


def teach(person):
    """Something of every kind of layer. The tests know the first two clips by heart."""
    person.act("rename_clip", name="Wag")
    person.select("Tail0").perform(ellipse((0.115, 0, 0), (0, 0.01, 0), 0.8))
    person.act("switch_clip", clip=0)
    person.select("Head").perform(stroke((0, 0.05, 0)))
    person.act("new_clip", name="Paw", loops=False)
    person.select("LeftFore0").perform(stroke((0, 0.1, 0.2)))
    person.act("add_marker", name="Hit", at_s=0.2).act("mirror").act("new_clip", name="Walk").act("reach", on=True)
    person.select("LeftFore0", "LeftFore1", "LeftFore2").perform(ellipse((0, 0, 0.12), (0, 0.04, 0), 1.0))
    person.act("gait", pattern="walk").act("wave", on=True)
    person.select("Tail0", "Tail1", "Tail2").perform(ellipse((0.1, 0, 0), (0, 0.01, 0), 1.0))
    person.act("follow_through").act("new_clip", name="Fetch").act("base", source=0).select("Head")
    person.act("reduce_base_to_keys").act("hold_ball").select("Tail0").act("splice", name="Wag").act("reduce_to_keys")
    person.act("warp", start=0.2, end=0.5, speed=2).act("scrub", time_s=0).act("store_pose")
    person.act("scrub", time_s=0.4).act("store_pose").act("join_poses").act("store_pose")
    person.act("natural_stance", on=True)
    person.act("new_clip", name="Snarl", loops=False).act("select_morph", name="Head 1").perform(stroke((0, 0.2, 0)))
    person.act("trim_layer", start_s=0.1).act("go_back").act("trim_clip", start_s=0.05).act("scrub", time_s=0.2)
    person.select("Head").perform(stroke((0.05, 0, 0))).act("hide_mesh", node=person.part("Tail2"))
    person.act("export_own_as", source=0, name="Yes")
    person.act("add_move", move="Attack").act("add_move", move="Death").act("move_style", lively=0.5)
    person.act("new_clip", name="Circle").act("gait", pattern="trot").act("turn_gait", angle=0.5)
    person.act("new_clip", name="Skip").select("LeftFore0", "LeftFore1", "LeftFore2").act("splice", name="Walk")
    person.state = replace(person.state, open_source=lambda path: source_from(path, fox_file()))
    person.act("borrow", path="fox.glb", clips=["Bite"])
    return with_hop(person.state.document)


def with_hop(document):
    """What only a body with no limbs is given."""
    first, heights = document.next_id, np.array([[-0.3], [0.2], [-0.3]])
    squash = Squashing(id=first + 1, name="Squash", samples=heights, handles=(document.rig.parts.root,))
    return document.with_clip(
        Clip(id=first, name="Hop", layers=(squash, Cruising(id=first + 2, name="Travel", distance=1)))
    )


if __name__ == "__main__":
    rig = box_dog()
    document = teach(Performer(rig))
    document = replace(document, rig=document.rig.with_anatomy(rig.anatomy))
    save_project(Path(__file__).with_name(f"version-{VERSION}.creature"), document)
    missing = layer_kinds().keys() - {layer.kind for clip in document.clips for layer in clip.layers}
    print("Kinds of layer that it lacks:", ", ".join(sorted(missing)) or "none")
