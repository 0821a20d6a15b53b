"""One-shots made by scripted hands, and a head with morph targets."""

from functools import cache

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.formats.gltf.container import Appender, unpack_glb
from creature_teacher.formats.models.reading import rig_from_glb
from creature_teacher.maths import transforms
from tests.support.performer import RATE_HZ, Performer, rig_named


def out_and_back(offset, seconds):
    return np.sin(np.linspace(0, np.pi, round(seconds * RATE_HZ)))[:, None] ** 2 * np.asarray(offset)


def tips_at(plan, times_s):
    """(T, N, 3)"""
    tree = plan.rig.parts
    return transforms.apply(posed_from_rest(tree, plan.parts_at(np.atleast_1d(times_s).astype(float))), tree.tips)


def continuing(document):
    return Performer(document.rig, document=document)


@cache
def _attack():
    person = Performer("fox").act("new_clip", name="Attack", loops=False)
    person.act("select_all").perform(out_and_back((0, 0, 0.15), 1.2)).act("rename_layer", name="Lunge")
    person.act("scrub", time_s=0.8).act("play", on=True).select("Head").perform(out_and_back((0, -0.1, 0), 0.7))
    return person.act("rename_layer", name="Bite").state.document


def attack():
    """A lunge, and a bite that comes too late."""
    return continuing(_attack())


@cache
def faced_fox(names=("eyeBlinkLeft", "eyeBlinkRight", "jawOpen")):
    """Its morph targets move the skin round the tips of the left ear, the right ear and the tail."""
    rig = rig_named("fox")
    gltf, tree = Appender(*unpack_glb(rig.model.source_glb)), rig.parts
    places = [tree.tips[tree.names.index(name)] for name in ("Ear.L", "Ear.R", "TailTip")]
    nodes = sorted({mesh.node for mesh in rig.model.meshes})
    meshes = [gltf.gltf_json["meshes"][gltf.gltf_json["nodes"][node]["mesh"]] for node in nodes]
    for primitive, mesh in zip([each for own in meshes for each in own["primitives"]], rig.model.meshes, strict=True):
        near = [np.linalg.norm(mesh.positions - place, axis=1, keepdims=True) < 0.1 * rig.size for place in places]
        primitive["targets"] = [{"POSITION": gltf.add_accessor(each * [0, 0.05, 0], bounds=True)} for each in near]
    for mesh in meshes:
        mesh["extras"] = {"targetNames": list(names)}
    return rig_from_glb(gltf.glb(), "faced.glb")
