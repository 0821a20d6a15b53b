"""What an exported glTF keeps of its source, and what it adds."""

import copy
import json
from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.export import ExportOptions, export_document
from creature_teacher.formats.gltf.container import pack_glb, unpack_glb
from creature_teacher.formats.models.reading import open_rig, rig_from_glb
from creature_teacher.formats.opening import open_file
from creature_teacher.motion.clips.clip import Clip
from tests.support.exports import Export, as_taught
from tests.support.gltf_builder import ARMATURE, ELBOW, POSITIONS, SHOULDER, SKIN, Arm, picture, posed, translation
from tests.support.needs import PROJECT
from tests.support.taught import arm_rig, swing, taught

TIMES_S = np.array([0, 7, 19, 30]) / 30


def busy_arm():
    arm = Arm().textured(picture())
    arm.primitive["targets"] = [{"POSITION": arm.add_accessor(POSITIONS * 0.5, bounds=True)}]
    arm.bend(name="Bend")
    arm.clip([[1, 1, 1], [2, 2, 2]], SHOULDER, "scale", name="Grow")
    arm.clip([0, 1], SKIN, "weights", name="Swell")
    arm.nodes[ELBOW]["extras"] = {"note": "é🦊", "list": [1, None, {}]}
    arm.gltf_json |= {"extensionsUsed": ["ACME_secret"], "extras": [], "unheard_of": 1.5}
    arm.gltf_json["extensions"] = {"ACME_secret": {"accessor": arm.accessor(np.arange(5.0))}}
    return arm


def with_clips(rig, *names, **fields):
    document = Document.for_rig(rig)
    for name in names:
        layer = swing(rig, ELBOW, document.next_id + 1)
        document = document.with_clip(Clip(id=document.next_id, name=name, layers=(layer,), **fields))
    return document


def test_everything_of_the_source_stays_at_its_index(tmp_path):
    rig = arm_rig(busy_arm())
    source, binary = unpack_glb(rig.model.source_glb)
    export = Export(taught(rig), tmp_path)
    for key, value in source.items():
        if key in ("accessors", "bufferViews", "animations"):
            assert export.gltf_json[key][: len(value)] == value
        elif key != "buffers":
            assert export.gltf_json[key] == value
    assert export.binary.startswith(binary)
    assert export.names == ["Bend", "Grow", "Swell", "Clip-loop"]
    assert export.data == pack_glb(export.gltf_json, export.binary)


def test_the_export_plays_as_it_was_taught(tmp_path):
    rig = arm_rig()
    document = taught(rig)
    played = Export(document, tmp_path).played("Clip-loop", TIMES_S)
    assert np.allclose(played, as_taught(document, TIMES_S), atol=1e-5)
    assert np.ptp(played, axis=0).max() > 0.3


@pytest.mark.parametrize(("fps", "cycle_s", "frames"), [(30, 0.93, 28), (24, 1.0, 24), (60, 0.504, 30), (1, 0.2, 2)])
def test_keys_lie_on_whole_frames_and_close_the_loop(tmp_path, fps, cycle_s, frames):
    rig = arm_rig()
    (clip,) = Export(taught(rig, cycle_s=cycle_s), tmp_path, fps=fps).reopened().model.clips
    assert clip.taught
    for track in clip.tracks:
        assert track.interpolation == "LINEAR" and np.allclose(track.times_s, np.arange(frames + 1) / fps)
        assert np.array_equal(track.values[0], track.values[-1])
        assert track.path != "rotation" or ((track.values[1:] * track.values[:-1]).sum(1) >= 0).all()


def test_taught_clips_key_what_any_kept_clip_keys(tmp_path):
    rig = arm_rig(busy_arm())
    document = taught(rig, with_clips(rig, "Wave"), parts=[SHOULDER])
    export = Export(document, tmp_path)
    assert export.channels("Wave-loop") == export.channels("Clip-loop")
    assert export.channels("Wave-loop") >= {(SHOULDER, "scale"), (SKIN, "weights"), (SHOULDER, "translation")}
    assert Export(document, tmp_path, clips=("Wave",)).channels("Wave-loop") == {
        (ELBOW, "rotation"),
        (SHOULDER, "rotation"),
    }


def test_only_an_animated_node_loses_its_matrix(tmp_path):
    arm = Arm()
    del arm.nodes[ELBOW]["translation"]
    arm.nodes[ELBOW]["matrix"] = translation(0, 1, 0).T.ravel().tolist()
    arm.nodes[ARMATURE]["matrix"] = np.diag([-2.0, 2, 2, 1]).ravel().tolist()
    rig = arm_rig(arm)
    export = Export(taught(rig, parts=[ELBOW]), tmp_path)
    assert export.gltf_json["nodes"][ARMATURE] == arm.nodes[ARMATURE]
    assert "matrix" not in export.gltf_json["nodes"][ELBOW]
    assert np.allclose(posed(export.reopened().model), posed(rig.model))


def test_with_nothing_taught_the_model_comes_out_as_it_went_in(tmp_path):
    rig = arm_rig(busy_arm())
    assert Export(Document.for_rig(rig), tmp_path).data == rig.model.source_glb


def test_a_stance_alone_is_exported_as_a_clip(tmp_path):
    rig = arm_rig()
    document = Document.for_rig(rig)
    layer = swing(rig, ELBOW, document.next_id)
    pose = replace(layer, curve=replace(layer.curve, samples=layer.curve.samples[8:9]))
    document = document.with_clip(replace(document.stance, layers=(pose,)))
    assert np.allclose(Export(document, tmp_path).played("Clip-loop", [0]), as_taught(document, [0]), atol=1e-5)


def test_an_edited_clip_of_the_file_is_exported_beside_the_original(tmp_path):
    rig = arm_rig(busy_arm())
    document = taught(rig, replace(Document.for_rig(rig), current=1))
    assert Export(document, tmp_path).names == ["Bend", "Grow", "Swell", "Bend 2"]
    assert Export(document, tmp_path, clips=("Bend 2",)).names == ["Bend 2"]


def test_names_stay_unique_once_godot_strips_them(tmp_path):
    arm = Arm()
    arm.bend(name="walk_cycle")
    rig = arm_rig(arm)
    document = with_clips(rig, "Walk", "Walk 2", "Run-loop", "run_LOOP", "-loop", "a/b", "a:b")
    assert Export(document, tmp_path).names[1:] == [
        f"{name}-loop" for name in ("Walk 3", "Walk 2", "Run", "run 2", "Clip", "a/b", "a:b 2")
    ]
    assert Export(with_clips(rig, "Jump-loop", loops=False), tmp_path).names[1:] == ["Jump"]


def test_exporting_a_reopened_export_piles_nothing_up(tmp_path):
    rig = arm_rig(busy_arm())
    exports = [Export(with_clips(rig, "Wave", "Nod"), tmp_path)]
    for clip_id in (4, 5, 4):
        rig = exports[-1].reopened()
        document = taught(rig, replace(Document.for_rig(rig), current=clip_id), parts=[ELBOW])
        exports.append(Export(document, tmp_path))
        assert exports[-1].names == exports[0].names
        assert np.allclose(exports[-1].played(document.clip.name, TIMES_S), as_taught(document, TIMES_S), atol=1e-5)
        other = "Nod-loop" if clip_id == 4 else "Wave-loop"
        assert np.array_equal(exports[-1].played(other, TIMES_S), exports[-2].played(other, TIMES_S))
    assert len({(len(e.binary), len(e.gltf_json["accessors"]), len(e.gltf_json["bufferViews"])) for e in exports}) == 1


def test_a_clip_left_out_takes_its_bytes_and_moves_no_other_index(tmp_path):
    arm = busy_arm()
    rig = arm_rig(arm)
    export = Export(Document.for_rig(rig), tmp_path, clips=("Grow",))
    assert export.names == ["Grow"] and len(export.binary) < len(arm.binary)
    secret = export.gltf_json["accessors"][export.gltf_json["extensions"]["ACME_secret"]["accessor"]]
    start = export.gltf_json["bufferViews"][secret["bufferView"]]["byteOffset"]
    assert np.frombuffer(export.binary, "<f4", 5, start).tolist() == [0, 1, 2, 3, 4]
    model = export.reopened().model
    assert np.array_equal(posed(model, 0.5), posed(rig.model, 0.5, clip=1))
    assert model.meshes[0].material.texture.encoded == picture()


def test_damaged_channels_of_the_source_stop_no_kind_of_export(tmp_path):
    arm = busy_arm()
    arm.gltf_json["animations"][0]["samplers"] += [{"input": 999, "output": "x"}, {}]
    arm.gltf_json["animations"][0]["channels"] += [{"sampler": 7}, {"sampler": 1, "target": 3}]
    arm.add("animations", {"name": "Empty"})
    rig = arm_rig(arm)
    assert Export(taught(rig), tmp_path, clips=("Bend", "Clip")).names == ["Bend", "Clip-loop"]
    assert Export(taught(rig), tmp_path, animation_only=True).names == ["Bend", "Grow", "Clip-loop"]


def test_animation_only_keeps_the_skeleton_and_its_motion(tmp_path):
    rig = arm_rig(busy_arm())
    whole, bare = Export(taught(rig), tmp_path), Export(taught(rig), tmp_path, animation_only=True)
    assert {"meshes", "materials", "images", "textures", "extensions", "extensionsUsed"}.isdisjoint(bare.gltf_json)
    assert [node["name"] for node in bare.gltf_json["nodes"]] == list(rig.skeleton.names)
    assert bare.gltf_json["skins"][0]["joints"] == [SHOULDER, ELBOW]
    assert bare.channels("Clip-loop") == whole.channels("Clip-loop") - {(SKIN, "weights")}
    assert picture() not in bare.binary and POSITIONS.astype("<f4").tobytes() not in bare.binary


def test_the_extras_name_the_node_that_carries_root_motion(tmp_path):
    rig = arm_rig()
    extras = Export(taught(rig), tmp_path).animations[0]["extras"]["creature_teacher"]
    assert extras["root_motion_nodes"] == [{"node": SHOULDER, "name": "Shoulder"}]
    assert (extras["speed"], extras["footfalls"], extras["root_motion"], extras["loops"]) == (0, [], False, True)


def test_root_motion_carries_a_walk_at_the_speed_in_its_extras(tmp_path):
    document = open_file(PROJECT / "tests" / "samples" / "version-1.creature")
    exports = [Export(document, tmp_path, clips=("Walk",), root_motion=on) for on in (False, True)]
    in_place, travelling = (export.animations[0]["extras"]["creature_teacher"] for export in exports)
    assert travelling == in_place | {"root_motion": True} and not in_place["root_motion"]
    assert in_place["speed"] > 0.1 and in_place["velocity"] == pytest.approx([0, 0, in_place["speed"]], abs=1e-4)
    assert {fall["name"] for fall in in_place["footfalls"]} == {"LeftFore2", "RightFore2", "LeftHind2", "RightHind2"}
    times_s = np.linspace(0, exports[0].reopened().model.clips[0].duration_s, 5)
    still, moving = (export.played("Walk-loop", times_s)[..., :3, 3] for export in exports)
    assert np.allclose(moving - still, np.outer(times_s, in_place["velocity"])[:, None], atol=1e-4)


def test_gltf_is_one_file_with_the_same_content(tmp_path):
    rig = arm_rig(busy_arm())
    export_document(taught(rig), tmp_path / "mön ster.GLTF")
    assert [path.name for path in tmp_path.iterdir()] == ["mön ster.GLTF"]
    assert json.loads((tmp_path / "mön ster.GLTF").read_bytes())["asset"]["version"] == "2.0"
    reopened = unpack_glb(open_rig(tmp_path / "mön ster.GLTF").model.source_glb)
    assert reopened == unpack_glb(Export(taught(rig), tmp_path).data)


def test_only_a_vrm_is_exported_as_a_vrm(tmp_path):
    arm = Arm()
    with pytest.raises(InputError, match=r"a\.vrm.*choose \.glb"):
        export_document(Document.for_rig(arm_rig(arm)), tmp_path / "a.vrm")
    arm.gltf_json |= {"extensions": {"VRMC_vrm": {"specVersion": "1.0"}}, "extensionsUsed": ["VRMC_vrm"]}
    rig = arm_rig(arm)
    export_document(taught(rig), tmp_path / "a.vrm")
    assert unpack_glb((tmp_path / "a.vrm").read_bytes())[0]["extensions"] == arm.gltf_json["extensions"]


def test_a_glb_packed_by_another_program_exports_the_same(tmp_path):
    arm = busy_arm()
    text = b" " * 4 + json.dumps(copy.deepcopy(arm.gltf_json), indent=4).encode()
    exports = []
    for spelling in (text, text.strip(), text.strip().replace(b"{\n    ", b"{", 1)):
        spelling += b" " * (-len(spelling) % 4)
        chunks = len(spelling).to_bytes(4, "little") + b"JSON" + spelling
        chunks += len(arm.binary).to_bytes(4, "little") + b"BIN\0" + arm.binary
        rig = rig_from_glb(b"glTF\2\0\0\0" + (12 + len(chunks)).to_bytes(4, "little") + chunks, "arm.glb")
        exports.append(Export(taught(rig), tmp_path).data)
    assert len(set(exports)) == 1


def test_a_long_export_plays_as_it_was_taught_to_its_last_frame(tmp_path):
    rig, times_s = arm_rig(), np.arange(601) / 30
    document = taught(rig, set_beats=20)
    played = Export(document, tmp_path).played("Clip-loop", times_s)
    assert np.allclose(played, as_taught(document, times_s), atol=1e-5)
    assert np.ptp(played[-30:], axis=0).max() > 0.3


@pytest.mark.parametrize(
    ("name", "options", "fields", "cause"),
    [
        ("a.obj", {}, {}, "must end in .glb"),
        ("a.glb", {"clips": ("Flap",)}, {}, "no clip called .Flap.*Clip-loop"),
        ("a.bvh", {"clips": ()}, {}, "no clip to put in it"),
        ("a.glb", {"fps": 240}, {"cycle_s": 28000.0}, "too long to export"),
    ],
)
def test_a_refusal_names_the_file_and_leaves_the_older_one(tmp_path, name, options, fields, cause):
    rig = arm_rig()
    (tmp_path / name).write_bytes(b"older")
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        export_document(taught(rig, **fields), tmp_path / name, ExportOptions(**options))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"older"]


@pytest.mark.parametrize("fps", [0, -30, 241, 29.97])
def test_an_unusable_frame_rate_is_refused(fps):
    with pytest.raises(InputError, match="frame rate"):
        ExportOptions(fps=fps)
