"""Clothes that are skinned to their own copy of the body's skeleton."""

import copy

import numpy as np
import pytest

from creature_teacher.formats.project.archive import decode_project, encode_project
from creature_teacher.maths import transforms
from tests.support.animated import Animated, X, sway
from tests.support.exports import Export
from tests.support.walkers import Walker


def dressed(rename=str, shift=(0, 0, 0)):
    """The fox in a second skin, and each joint's copy."""
    fox = Animated("fox").turning("Idle", sway(10), Neck=0.5 * X)
    skin = fox.gltf_json["skins"][0]
    copies = {joint: len(fox.nodes) + row for row, joint in enumerate(skin["joints"])}
    for joint in copies:
        node = copy.deepcopy(fox.nodes[joint])
        children = {"children": [copies[child] for child in node["children"]]} if "children" in node else {}
        fox.add("nodes", node | {"name": rename(node["name"])} | children)
    coat_skin = fox.add("skins", {"joints": list(copies.values()), "inverseBindMatrices": skin["inverseBindMatrices"]})
    coat = fox.add("nodes", {"name": "Coat", "mesh": 0, "skin": coat_skin})
    outfit = fox.add("nodes", {"name": "Outfit", "translation": list(shift), "children": [copies[fox.rig.parts.root]]})
    fox.gltf_json["scenes"][0]["nodes"] += [coat, outfit]
    return fox, copies


@pytest.mark.parametrize("rename", [str, "{}.001".format, "Coat:{}".format], ids=["same", "numbered", "prefixed"])
def test_a_coat_stays_on_through_a_walk(tmp_path, rename):
    fox, copies = dressed(rename)
    rig = fox.opened()
    assert rig.parts.nodes == fox.rig.parts.nodes and len(rig.anatomy.legs) == 4
    document = decode_project(encode_project(Walker(rig).step().act("gait").state.document), "a.creature")
    export = Export(document, tmp_path, root_motion=True)
    played = export.played(export.names[-1], np.linspace(0, 1, 9))
    assert np.abs(played[:, list(copies)] - played[:, list(copies.values())]).max() < 1e-4
    assert np.ptp(played[:, rig.anatomy.legs[0].parts[-1], 2, 3]) > 0.1


def test_a_joint_of_the_coats_own_is_a_part_on_the_body():
    fox, copies = dressed()
    tip, carrier = (fox.rig.parts.names.index(name) for name in ("TailTip", "Tail3"))
    fox.nodes[copies[tip]]["name"] = "Tassel"
    rig = fox.opened()
    assert rig.parts.members == {*fox.rig.parts.nodes, copies[tip]} and rig.parts.carriers[copies[tip]] == carrier


def test_a_second_creature_is_not_a_coat():
    assert len(dressed(shift=(1, 0, 0))[0].opened().parts.nodes) == 50
    fox, copies = dressed()
    (idle,), hips = fox.gltf_json["animations"], fox.rig.parts.root
    away = transforms.apply(fox.rig.skeleton.model_from_rest_node[hips], np.outer(np.ones(11), X))
    idle["channels"].append({"sampler": len(idle["samplers"]), "target": {"node": copies[hips], "path": "translation"}})
    idle["samplers"].append({"input": idle["samplers"][0]["input"], "output": fox.add_accessor(away)})
    assert len(fox.opened().parts.nodes) == 50
