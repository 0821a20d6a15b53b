"""Where a file's clip lies among its keys, whether it loops, and what a clip layered over it keeps of it."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from creature_teacher.document.document import Document
from creature_teacher.formats.project.archive import decode_edits, encode_edits
from creature_teacher.maths import quat
from creature_teacher.model.clips import sample_clip
from tests.support.animated import FPS, Animated, animated_fox, gait_poses
from tests.support.exports import Export
from tests.support.gltf_builder import ARMATURE, ELBOW, SHOULDER, Arm
from tests.support.judges import validator_errors
from tests.support.performer import Performer
from tests.support.taught import arm_rig, taught

POINTER = "KHR_animation_pointer"
FRAMES = 12


def circling(frames):
    """The forearm at these frames of a circle that it draws at an even pace."""
    angles = 2 * np.pi * np.asarray(frames) / FRAMES
    return quat.from_rotvec(0.5 * np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)]))


def arm_keyed(frames, first_frame=0, interpolation="LINEAR", fps=FPS, **fields):
    arm, keys = Arm(), circling(frames)
    if interpolation == "CUBICSPLINE":
        slopes = (circling(np.add(frames, 0.01)) - circling(np.add(frames, -0.01))) * fps / 0.02
        keys = np.stack([slopes, keys, slopes], axis=1).reshape(-1, 4)
    arm.clip(keys, times=(first_frame + np.arange(len(frames))) / fps, interpolation=interpolation, **fields)
    return arm


def layered(arm, **fields):
    """The file's first clip, with a layer on the shoulder."""
    rig = arm_rig(arm)
    return taught(rig, replace(Document.for_rig(rig), current=1), parts=[SHOULDER], **fields)


def exported_keys(document, folder, node=ELBOW, path="rotation", **options):
    clip = Export(document, folder, **options).reopened().model.clips[-1]
    return next(track.values for track in clip.tracks if (track.node, track.path) == (node, path))


SAVED = {
    "closed": range(FRAMES + 1),
    "nearly closed": [*range(FRAMES), FRAMES - 0.3],
    "a frame short": range(FRAMES),
    "first key twice": [0, *range(FRAMES + 1)],
    "last key twice": [*range(FRAMES), FRAMES - 1],
}


@pytest.mark.parametrize("first_frame", [-5, 0, 1, 1000])
@pytest.mark.parametrize(
    ("saved", "interpolation"),
    [*product(SAVED, ("LINEAR", "CUBICSPLINE")), ("closed", "STEP"), ("a frame short", "STEP")],
)
def test_a_loop_goes_round_once_with_no_stop_and_no_skip(tmp_path, saved, first_frame, interpolation):
    document = layered(arm_keyed(list(SAVED[saved]), first_frame, interpolation))
    assert document.clip.loops
    assert exported_keys(document, tmp_path) == pytest.approx(circling(range(FRAMES + 1)), abs=2e-3)


def test_a_loop_at_another_frame_rate_keeps_its_tempo():
    assert layered(arm_keyed(range(FRAMES), 1, fps=24)).clip.duration_s == pytest.approx(FRAMES / 24)


def test_stop_motion_shows_its_last_pose_as_long_as_the_others(tmp_path):
    keys = exported_keys(layered(arm_keyed([0, 4, 8], interpolation="STEP", fps=5)), tmp_path)
    assert keys[:-1] == pytest.approx(circling([0, 4, 8]).repeat(6, 0), abs=1e-5)


def test_a_one_shot_plays_from_its_first_key_to_its_last(tmp_path):
    document = layered(arm_keyed(range(7), first_frame=100))
    assert not document.clip.loops and document.clip.cycle_s == pytest.approx(6 / FPS, abs=1e-5)
    assert exported_keys(document, tmp_path)[:7] == pytest.approx(circling(range(7)), abs=1e-4)


def test_a_project_from_before_spans_keeps_its_timing():
    document = Document.for_rig(arm_rig(arm_keyed(range(FRAMES + 1), 1)))
    old = replace(document.clips[0], base_span=None, cycle_s=(FRAMES + 1) / FPS)
    stored = encode_edits(document.with_clip(old)).replace(b'"base_span":null,', b"")
    again = decode_edits(document.rig, stored, "old.creature")
    played = again.plan(again.clips[0]).nodes_at(np.arange(FRAMES) / FPS).rotation[:, ELBOW]
    assert played == pytest.approx(circling([0, *range(FRAMES - 1)]), abs=1e-5)
    assert decode_edits(document.rig, encode_edits(document), "new").clips[0].base_span == document.clips[0].base_span


@pytest.mark.parametrize(
    ("name", "frames", "extras", "loops"),
    [
        ("Take 001", 13, None, True),
        ("Take 001", 7, None, False),
        ("Walk", 7, None, False),
        ("Death", 13, None, False),
        ("HitBox|Walking_A", 13, None, True),
        ("Idle_HitReact_Left", 13, None, False),
        ("SitToIdle", 13, None, False),
        ("Jump_Idle", 13, None, True),
        ("1H_Melee_ATTACK2", 13, None, False),
        ("White Flag", 13, None, True),
        ("Attack-loop", 7, None, True),
        ("AttackCycle.001", 7, None, True),
        ("Wave", 13, {"loops": False}, False),
        ("Death", 7, {"loops": True}, True),
    ],
)
def test_whether_it_loops(name, frames, extras, loops):
    fields = {"extras": {"creature_teacher": extras}} if extras else {}
    assert arm_keyed(range(frames), name=name, **fields).model().clips[0].loops == loops


def test_the_foxs_one_shots_are_known():
    assert {clip.name for clip in animated_fox().model.clips if not clip.loops} == {"Jump", "Bite", "Death"}


def test_a_clip_past_four_hours_is_called_long():
    arm = Arm()
    arm.bend(times=(0, 15_000), name="Vigil")
    (warning,) = arm.model().warnings
    assert "limit of 4 hours" in warning and "Vigil" in warning and "damaged" not in warning


@pytest.mark.parametrize("shares", [{"Hips": 1}, {"Root": 1}, {"Armature": 1}, {"Armature": 0.4, "Hips": 0.6}], ids=str)
def test_travel_goes_to_our_root_whichever_node_the_file_keys_it_on(tmp_path, shares):
    fox, (poses, stride) = Animated("fox"), gait_poses("walk", 30)
    hips, path = fox.rig.parts.root, np.outer(np.arange(30) / 30, stride)
    scene = fox.gltf_json["scenes"][0]["nodes"]
    root = fox.add("nodes", {"name": "Root", "children": [hips]})
    armature = scene[scene.index(hips)] = fox.add("nodes", {"name": "Armature", "children": [root]})
    skin = fox.gltf_json["skins"][0]
    skin["joints"].append(root)
    skin.pop("skeleton", None)
    skin["inverseBindMatrices"] = fox.add_accessor(np.array([*fox.rig.model.node_from_bound.mT, np.eye(4)]))
    poses.translation[:, hips] += shares.get("Hips", 0) * path
    (animation,) = fox.clip("Walk", poses).gltf_json["animations"]
    for node, name in ((root, "Root"), (armature, "Armature")):
        animation["channels"].append(
            {"sampler": len(animation["samplers"]), "target": {"node": node, "path": "translation"}}
        )
        output = fox.add_accessor(shares.get(name, 0) * path)
        animation["samplers"].append({"input": animation["samplers"][0]["input"], "output": output})
    document = Performer(fox.opened()).act("switch_clip", name="Walk").act("retime", speed=0.5).state.document
    for root_motion in (False, True):
        places = Export(document, tmp_path, root_motion=root_motion).played("Walk 2-loop", np.arange(61) / FPS)[
            ..., :3, 3
        ]
        steps = np.diff(places[:, [root, hips]], axis=0)
        assert np.abs(steps[:, 0] - root_motion * stride / 60).max() < 0.1 * stride[2] / 60
        assert np.abs(steps[:, 1] - steps[:, 0]).max() < 0.1 * stride[2]


def pointing(arm, pointer, values, times, **sampler):
    (animation,) = arm.gltf_json["animations"]
    arm.gltf_json["extensionsUsed"] = [POINTER]
    target = {"path": "pointer", "extensions": {POINTER: {"pointer": pointer}}}
    animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
    times = arm.add_accessor(np.array(times) / FPS, bounds=True)
    animation["samplers"].append({"input": times, "output": arm.accessor(values), **sampler})


def test_a_materials_channels_keep_time_with_the_base(tmp_path):
    arm = arm_keyed(range(FRAMES + 1), 1)
    arm.material(emissiveFactor=[0, 0, 0])
    pointing(arm, "/materials/0/emissiveFactor", np.array([[0.0, 0, 0], [1, 0.5, 0]]), [1, 13])
    pointing(arm, "/nodes/3/extensions/KHR_node_visibility/visible", np.uint8([1, 0]), [1, 7], interpolation="STEP")
    document = layered(arm, set_beats=2, speed=0.5)
    export = Export(document, tmp_path)
    glow, shown = export.reopened().model.clips[-1].pointed
    frames = np.array([0, 6, 23.5, 24, 30, 47.5])
    red = np.interp(frames / FPS, glow.track.times_s, glow.track.values[:, 0])
    assert glow.pointer == "/materials/0/emissiveFactor" and red == pytest.approx(frames % 24 / 24, abs=2e-3)
    changes = np.flatnonzero(np.diff(shown.track.values[:, 0])) + 1
    assert shown.is_switch and shown.track.times_s[changes] * FPS == pytest.approx([12, 24, 36], abs=0.02)
    assert POINTER.encode() not in Export(document, tmp_path, animation_only=True).data


def test_a_node_that_is_animated_through_a_pointer_moves(tmp_path):
    arm = arm_keyed(range(FRAMES + 1))
    pointing(arm, f"/nodes/{ARMATURE}/translation", np.array([[0.0, 0, 0], [0, 1, 0], [0, 0, 0]]), [0, 6, 12])
    model = Export(layered(arm), tmp_path).reopened().model
    assert not model.clips[-1].pointed
    assert sample_clip(model.skeleton, model.clips[-1], np.array([0.2])).translation[0, ARMATURE] == pytest.approx(
        [0, 1, 0]
    )


def test_a_one_shot_stays_one_through_export_after_export(tmp_path):
    document = taught(arm_rig(), loops=False)
    for _ in range(2):
        export = Export(document, tmp_path)
        assert export.names == ["Clip"] and not export.reopened().model.clips[0].loops
        document = Performer(export.reopened()).act("switch_clip", name="Clip").act("retime", speed=2).state.document


def test_a_renamed_death_stays_dead(tmp_path):
    fox = Performer(animated_fox()).act("switch_clip", name="Death").act("rename_clip", name="Collapse")
    hips = Export(fox.state.document, tmp_path).played("Collapse", [0, 1])[:, fox.rig.parts.root, 1, 3]
    assert hips[1] == pytest.approx(hips[0] - 0.25, abs=1e-4)


@pytest.mark.engines
def test_the_validator_accepts_the_channels_that_we_carry_over(tmp_path):
    arm = arm_keyed(range(FRAMES), 1)
    arm.material(emissiveFactor=[0, 0, 0])
    pointing(arm, "/materials/0/emissiveFactor", np.array([[0.0, 0, 0], [1, 0.5, 0]]), [1, 12])
    (tmp_path / "source.glb").write_bytes(arm.glb())
    export = Export(layered(arm, set_beats=3, warp=((0.3, 0.5),)), tmp_path)
    in_source, in_export = validator_errors(tmp_path / "source.glb", export.path)
    assert in_export <= in_source
    glow = export.reopened().model.clips[-1].pointed[0].track.values
    assert (glow.min(), glow.max()) == pytest.approx((0, 1), abs=1e-3)
