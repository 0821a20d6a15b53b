"""What an export for an engine changes in the glTF, and what it must not."""

from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.export import ExportOptions, export_document, export_warnings
from creature_teacher.formats.takes.engines import names_for_engines
from creature_teacher.maths import quat, transforms
from creature_teacher.model.clips import sample_clip
from tests.support.animated import animated_fox
from tests.support.engine_cases import turning_walk
from tests.support.exports import Export
from tests.support.gltf_builder import (
    ARMATURE,
    ELBOW,
    NORMALS,
    POSITIONS,
    QUARTER_ABOUT_X,
    SHOULDER,
    SKIN,
    TRIANGLES,
    Arm,
    picture,
    posed,
)
from tests.support.taught import arm_rig, taught

TIMES_S = np.arange(0, 20, 5) / 30


def turned_and_scaled(arm):
    arm.nodes[ARMATURE] |= {"rotation": QUARTER_ABOUT_X, "scale": [0.01] * 3, "translation": [0.1, 0.2, 0.3]}


def stretched(arm):
    arm.nodes[ARMATURE] |= {"rotation": QUARTER_ABOUT_X, "scale": [1, 2, 3]}


def mirrored(arm):
    arm.nodes[ARMATURE] |= {"scale": [-1, 1, 1]}


def with_a_moving_armature(arm):
    arm.clip([[0, 0, 0], [0, 1, 0], [0, 0, 0]], ARMATURE, "translation", (0, 0.5, 1), name="Hop")


def with_two_roots(arm):
    arm.skin["joints"].append(arm.child(ARMATURE, name="Root", translation=[1, 0, 0]))
    del arm.skin["inverseBindMatrices"]


def of_rigid_parts(arm):
    del arm.gltf_json["skins"], arm.attributes["JOINTS_0"], arm.attributes["WEIGHTS_0"]
    arm.nodes[SKIN] = {"name": "Empty"}
    arm.nodes[SHOULDER]["mesh"] = arm.nodes[ELBOW]["mesh"] = 0


def lineages(gltf_json):
    parents = {child: index for index, node in enumerate(gltf_json["nodes"]) for child in node.get("children", ())}

    def top(node):
        return top(parents[node]) if node in parents else node

    return {top(joint) for skin in gltf_json["skins"] for joint in skin["joints"]}


@pytest.mark.parametrize(
    "change", [turned_and_scaled, stretched, mirrored, with_a_moving_armature, with_two_roots, of_rigid_parts]
)
def test_one_still_root_stands_on_the_floor_and_the_skin_moves_as_before(tmp_path, change):
    change(arm := Arm())
    rig = arm_rig(arm)
    document = taught(rig)
    plain, export = Export(document, tmp_path).reopened().model, Export(document, tmp_path, engine="unreal")
    (root,), model = lineages(export.gltf_json), export.reopened().model
    assert all(root in skin["joints"] for skin in export.gltf_json["skins"])
    sizes = transforms.overall_scale(model.skeleton.model_from_rest_node[list(model.skeleton.joints)])
    assert np.allclose(sizes, 1)
    on_the_floor = np.eye(4) + np.outer([0, rig.floor_y, 0, 0], [0, 0, 0, 1])
    for clip, name in enumerate(export.names):
        assert np.allclose(export.played(name, TIMES_S)[:, root], on_the_floor, atol=1e-6)
        for time_s in (None, *TIMES_S):
            assert np.allclose(posed(model, time_s, clip), posed(plain, time_s, clip), atol=1e-4 * rig.size)


def test_the_root_alone_carries_travel_and_heading_and_is_not_added_twice(tmp_path):
    document = turning_walk(Document.for_rig(animated_fox()))
    options = {"root_motion": True, "clips": ("Clip",)}
    plain = Export(document, tmp_path, **options).played("Clip-loop", TIMES_S)
    export = Export(document, tmp_path, engine="godot", **options)
    (root,), joints = lineages(export.gltf_json), sorted(document.rig.skeleton.joints)
    played, model = export.played("Clip-loop", TIMES_S), export.reopened().model
    assert np.allclose(played[:, joints], plain[:, joints], atol=1e-5)
    first, last = (sample_clip(model.skeleton, model.clips[0], np.array([time_s]))[0] for time_s in (0.0, 99.0))
    assert np.allclose(last.rotation[root], quat.about_y(0.6), atol=1e-5) and last.translation[root, 2] > 0.1
    assert np.allclose(np.delete(last.translation - first.translation, root, 0), 0, atol=1e-6)
    assert np.allclose(played[:, root, 1], [0, 1, 0, document.rig.floor_y], atol=1e-6)
    assert export.animations[0]["extras"]["creature_teacher"]["root_motion_nodes"] == [{"node": root, "name": "Root"}]

    on_the_spot = Export(document, tmp_path, engine="godot", clips=("Clip",))
    assert not np.ptp(on_the_spot.played("Clip-loop", TIMES_S)[:, root], axis=0).any()
    again = Export(Document.for_rig(on_the_spot.reopened()), tmp_path, engine="godot", root_motion=True)
    assert len(again.gltf_json["nodes"]) == len(export.gltf_json["nodes"])


def test_the_skeleton_is_the_same_whichever_clips_are_exported(tmp_path):
    with_a_moving_armature(arm := Arm())
    document = taught(arm_rig(arm), parts=[ELBOW])
    every, one = (Export(document, tmp_path, engine="unreal", clips=clips) for clips in (None, ("Clip",)))
    assert every.gltf_json["nodes"] == one.gltf_json["nodes"]


def test_the_files_own_clips_start_at_zero_last_whole_frames_and_say_if_they_loop(tmp_path):
    document = Document.for_rig(animated_fox())
    export = Export(document, tmp_path, engine="unreal", root_motion=True, fps=24, clips=("Walk", "Bite"))
    walk, bite = export.reopened().model.clips
    assert (walk.name, bite.name) == ("Walk-loop", "Bite")
    for track in (*walk.tracks, *bite.tracks):
        assert np.allclose(track.times_s * 24, np.arange(len(track.times_s)), atol=1e-4)
    (root,) = lineages(export.gltf_json)
    assert export.played("Walk-loop", [walk.duration_s])[0, root, 2, 3] > 0.1


def test_names_are_those_that_an_engine_leaves_alone():
    given = [("Walk-loop", True), ("Walk", True), ("Rig|Run", True), ("Rig|Hit", False), ("Hit", False)]
    given += [('a.b/"c"\n', False), ("Fall-loop 2", False), ("", False)]
    names = ["Walk-loop", "Walk 2-loop", "Run-loop", "Rig|Hit", "Hit", "a_b__c_", "Fall loop 2", "Clip"]
    assert names_for_engines(given) == names


def with_draco(arm):
    import DracoPy

    data = DracoPy.encode(POSITIONS, TRIANGLES, preserve_order=True)
    (number,) = (attribute["unique_id"] for attribute in DracoPy.decode(data).attributes)
    arm.primitive["extensions"] = {
        "KHR_draco_mesh_compression": {"bufferView": arm.add_view(data), "attributes": {"POSITION": number}}
    }
    for index in (arm.attributes["POSITION"], arm.primitive["indices"]):
        del arm.gltf_json["accessors"][index]["bufferView"]
    return "KHR_draco_mesh_compression"


def quantised(arm):
    arm.set("NORMAL", np.rint(NORMALS * 32767).astype(np.int16), normalized=True)
    return "KHR_mesh_quantization"


def with_webp(arm):
    arm.textured(picture("WEBP"))
    arm.gltf_json["images"][0]["mimeType"] = "image/webp"
    arm.gltf_json["textures"][0] = {"extensions": {"EXT_texture_webp": {"source": 0}}}
    return "EXT_texture_webp"


@pytest.mark.parametrize("pack", [with_draco, quantised, with_webp])
def test_what_an_engine_would_refuse_is_undone_for_it_and_otherwise_told(tmp_path, pack):
    extension = pack(arm := Arm())
    arm.gltf_json |= {"extensionsUsed": [extension], "extensionsRequired": [extension]}
    document = taught(arm_rig(arm))
    export = Export(document, tmp_path, engine="godot")
    assert extension.encode() not in export.data and b"WEBP" not in export.data
    (mesh,), (source,) = export.reopened().model.meshes, document.rig.model.meshes
    assert np.allclose(mesh.positions, source.positions) and np.allclose(mesh.normals, source.normals, atol=1e-6)
    assert bool(mesh.material.texture) == (pack is with_webp)
    for engine, told in (("godot", False), (None, pack is not with_webp)):
        warnings = export_warnings(document, export.path, ExportOptions(engine=engine))
        assert any("Godot refuses" in warning for warning in warnings) == told


def test_an_extension_that_cannot_be_undone_is_named_and_no_longer_required(tmp_path):
    arm = Arm()
    arm.gltf_json |= {"extensionsUsed": ["KHR_texture_basisu"], "extensionsRequired": ["KHR_texture_basisu"]}
    document, options = taught(arm_rig(arm)), ExportOptions(engine="unity")
    export = Export(document, tmp_path, engine="unity")
    assert "extensionsRequired" not in export.gltf_json
    assert any("KHR_texture_basisu" in warning for warning in export_warnings(document, export.path, options))


def test_a_format_that_the_engine_or_the_creature_cannot_use_is_refused(tmp_path):
    document, options = taught(arm_rig()), ExportOptions(engine="godot")
    with pytest.raises(InputError, match=r"a\.fbx.*for Godot must end in \.glb or \.gltf"):
        export_document(document, tmp_path / "a.fbx", options)
    with pytest.raises(InputError, match=r"a\.vrma.*only a VRM avatar"):
        export_document(document, tmp_path / "a.vrma")
    with pytest.raises(InputError, match="godot, unity, unreal"):
        replace(options, engine="quake")
    assert not any(tmp_path.iterdir())
