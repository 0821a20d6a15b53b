import numpy as np
import pytest
import trimesh

from creature_teacher.formats.files.bundled import bundled
from creature_teacher.formats.gltf.container import pack_glb, unpack_glb
from creature_teacher.formats.models.reading import open_rig, read_model
from creature_teacher.rigging.bareness import is_bare, rest_positions
from creature_teacher.shell.cli import main
from tests.support import clay
from tests.support.judges import validator_errors
from tests.support.performer import Performer


def test_a_bare_gltf_keeps_its_nodes_and_place_and_each_instance_gets_its_own_weights(tmp_path, capsys):
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.Trimesh(*clay.sculpt("worm")), "Worm", transform=np.diag([-2.0, 2, 2, 1]))
    scene.add_geometry(trimesh.creation.icosphere(1, 0.03), "Near", "Wart")
    scene.graph.update("Near", matrix=trimesh.transformations.translation_matrix((0, 0.35, 1.5)))
    scene.graph.update("Far", geometry="Wart", matrix=trimesh.transformations.translation_matrix((0, 0.3, -1.9)))
    scene.add_geometry(trimesh.creation.box((1, 0.04, 4)), "Plinth")
    source, out = tmp_path / "worm.glb", tmp_path / "rigged.glb"
    source.write_bytes(scene.export(file_type="glb"))
    assert main(["rig", str(source), "-o", str(out), "--forward=-z"]) == 0
    assert "no legs, a tail, faces -Z" in capsys.readouterr().err

    before, after = read_model(source), read_model(out)
    assert (
        is_bare(before)
        and not is_bare(after)
        and after.skeleton.names[: len(before.skeleton.names)] == before.skeleton.names
    )
    assert np.allclose(np.vstack(rest_positions(after)), np.vstack(rest_positions(before)), atol=1e-5)
    holders = {after.skeleton.names[mesh.node]: after.binding_nodes[mesh.bindings[0, 0]] for mesh in after.meshes}
    assert [after.skeleton.names[holders[wart]][:4] for wart in ("Far", "Near")] == ["Head", "Tail"]
    assert [after.skeleton.names[mesh.node] for mesh in after.meshes if not mesh.skinned] == ["Plinth"]
    assert not validator_errors(out)[0]


@pytest.mark.parametrize("rise", [0.0, 0.5])
def test_a_lone_mesh_with_a_take_is_rigged_and_can_be_turned(rise, tmp_path):
    gltf_json, binary = unpack_glb(trimesh.Scene(trimesh.Trimesh(*clay.sculpt("worm"))).export(file_type="glb"))
    keys = np.array([0, 1, 0, 0, 0, 0, rise, 0], np.float32).tobytes()
    floats, first = {"bufferView": len(gltf_json["bufferViews"]), "componentType": 5126}, len(gltf_json["accessors"])
    gltf_json["bufferViews"].append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(keys)})
    gltf_json["buffers"][0]["byteLength"] = len(binary) + len(keys)
    gltf_json["accessors"] += [
        {**floats, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
        {**floats, "count": 2, "type": "VEC3", "byteOffset": 8},
    ]
    holder = next(index for index, node in enumerate(gltf_json["nodes"]) if "mesh" in node)
    channel = {"sampler": 0, "target": {"node": holder, "path": "translation"}}
    sampler = {"input": first, "output": first + 1}
    gltf_json["animations"] = [{"name": "Take 001", "channels": [channel], "samplers": [sampler]}]
    (source := tmp_path / "worm.glb").write_bytes(pack_glb(gltf_json, bytes(binary) + keys))

    rig = open_rig(source)
    assert rig.model.fitted and any("will not move" in warning for warning in rig.model.warnings) == bool(rise)
    turned = Performer(rig).act("fit_skeleton", forward="-z").rig
    assert turned.anatomy.forward == pytest.approx((0, 0, -1)) and turned.model.clips[0].name == "Take 001"


def test_keeping_the_skeleton_mends_spoilt_weights(tmp_path):
    gltf_json, binary = unpack_glb(bundled("rigs", "fish.glb").read_bytes())
    for mesh in gltf_json["meshes"]:
        for primitive in mesh["primitives"]:
            if "JOINTS_0" in primitive["attributes"]:
                del gltf_json["accessors"][primitive["attributes"]["JOINTS_0"]]["bufferView"]
    source, out = tmp_path / "spoilt.glb", tmp_path / "mended.glb"
    source.write_bytes(pack_glb(gltf_json, binary))
    assert main(["rig", str(source), "--keep-skeleton", "-o", str(out)]) == 0
    artist, mended = open_rig("fish"), open_rig(out)
    assert unpack_glb(out.read_bytes())[0]["nodes"] == gltf_json["nodes"]
    assert (mended.skin.parts[:, :2] == artist.skin.parts[:, :1]).any(1).mean() > 0.7


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["fox"], "--keep-skeleton"),
        (["fox", "--keep-skeleton", "--up=z"], "do not go with"),
        (["skull", "--up=z", "--forward=-z"], "different"),
    ],
)
def test_what_makes_no_sense_is_refused(words, cause, tmp_path, capsys):
    assert main(["rig", *words, "-o", str(tmp_path / "out.glb")]) == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "out.glb").exists()


def test_a_creature_of_separate_limbs_is_not_bare():
    assert not is_bare(read_model("skull"))
