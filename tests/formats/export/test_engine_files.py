"""The scene, script and settings that go beside a model. Other people's parsers read the script and the YAML."""

import re
from dataclasses import replace
from functools import cache

import pytest
import yaml
from gdtoolkit.parser import parser

from creature_teacher import open_studio
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.export import ExportOptions, export_document, export_warnings
from creature_teacher.formats.opening import open_file
from creature_teacher.motion.clips.clip import Marker
from creature_teacher.shell.cli import main
from tests.support.animated import animated_fox
from tests.support.engine_cases import turning_walk
from tests.support.gltf_builder import SHOULDER, Arm
from tests.support.godot import scene_sections
from tests.support.sitting import Sitting
from tests.support.taught import arm_rig, taught

GODOT, UNITY = (ExportOptions(engine=engine, root_motion=True) for engine in ("godot", "unity"))
AWKWARD = 'x"]\n[node name="a"] \\ {0} %s: #\t狼\u2028- b'


@cache
def fox():
    """With its own idle, walk, run, jump, bite and death, and a taught curve that has a marker."""
    document = turning_walk(Document.for_rig(animated_fox()))
    return document.with_clip(replace(document.clip, name="CurveLeft", markers=(Marker("Step", 0.25),)))


def awkward():
    arm = Arm()
    arm.nodes[SHOULDER]["name"] = AWKWARD
    return taught(arm_rig(arm), name=AWKWARD, loops=False, markers=(Marker(AWKWARD, 0.5),))


class Scene:
    def __init__(self, path):
        sections = scene_sections(path.read_text("utf-8"))
        self.files = [attributes["path"] for tag, attributes, _ in sections if tag == "ext_resource"]
        self.resources = {each["id"]: (each["type"], fields) for tag, each, fields in sections if tag == "sub_resource"}
        self.nodes = {attributes["name"]: properties for tag, attributes, properties in sections if tag == "node"}
        self.body = next(iter(self.nodes.values()))
        self.tree = self.of(self.nodes["AnimationTree"]["tree_root"])
        links = self.tree["node_connections"]
        self.links = {(to, port): source for to, port, source in zip(links[::3], links[1::3], links[2::3], strict=True)}

    def of(self, reference):
        return self.resources[reference[1]][1]

    def node(self, name):
        return self.of(self.tree[f"nodes/{name}/node"])

    def inputs(self, name):
        """Each input's name, and the clip that feeds it."""
        names = [value for key, value in self.node(name).items() if key.endswith("/name")]
        return {each: self.node(self.links[name, port]).get("animation") for port, each in enumerate(names)}


def test_the_scene_blends_by_speed_and_offers_every_other_clip(tmp_path):
    written = export_document(fox(), tmp_path / "fox.glb", GODOT)
    assert [path.name for path in written] == ["fox.glb", "fox.tscn", "fox.gd", "fox.glb.import"]
    scene, clips = Scene(written[1]), open_file(written[0]).rig.model.clips
    moving = scene.node("Moving")
    points = {scene.of(moving[f"blend_point_{n}/node"])["animation"]: moving[f"blend_point_{n}/pos"] for n in range(3)}
    assert list(points) == ["Idle", "Walk", "Run"] and 0 == points["Idle"] < points["Walk"] < points["Run"]
    assert scene.body["gait_speeds"][1:] == [points["Walk"], points["Run"]] and scene.body["uses_root_motion"]
    one_shots, states = scene.inputs("Action"), scene.inputs("State")
    assert states.pop("(moving)") is None and all(name == clip for name, clip in (one_shots | states).items())
    assert (list(one_shots), list(states)) == (scene.body["one_shots"][1:], scene.body["states"][1:])
    assert next(iter(one_shots)) == "Jump" and "Bite" in one_shots and {"Death", "CurveLeft"} <= states.keys()
    assert {*points, *one_shots, *states} == {clip.name.removesuffix("-loop") for clip in clips}
    assert scene.body["markers"] == {"CurveLeft": [["Step", pytest.approx(clips[-1].duration_s / 4)]]}
    assert scene.nodes["AnimationTree"]["root_motion_track"] == ["NodePath", "Skeleton3D:Root"]
    assert sorted(scene.files) == ["fox.gd", "fox.glb"]


def test_the_script_parses_and_names_only_what_the_scene_holds(tmp_path):
    export_document(fox(), tmp_path / "fox.glb", replace(GODOT, clips=("Walk", "Bite"), root_motion=False))
    script, scene = (tmp_path / "fox.gd").read_text("utf-8"), Scene(tmp_path / "fox.tscn")
    assert parser.parse(script).children and not scene.body["uses_root_motion"]
    assert scene.body.keys() - {"script"} <= set(re.findall(r"@export var (\w+)", script))
    assert all(f"nodes/{name}/node" in scene.tree for name in re.findall(r"parameters/(\w+)/", script))
    assert set(re.findall(r"\$(\w+)", script)) <= scene.nodes.keys()


def test_any_name_stays_text_in_the_scene_and_the_settings(tmp_path):
    export_document(awkward(), tmp_path / "a 'b' #.glb", GODOT)
    scene = Scene(tmp_path / "a 'b' #.tscn")
    ((clip, markers),) = scene.body["markers"].items()
    assert markers == [[AWKWARD, 0.5]] and scene.inputs("Action") == {clip: clip} and len(scene.nodes) == 4
    assert [each.name for each in open_file(tmp_path / "a 'b' #.glb").rig.model.clips] == [clip]
    export_document(awkward(), tmp_path / "a.fbx", UNITY)
    (settings,) = unity_clips(tmp_path / "a.fbx.meta").values()
    assert [event["data"] for event in settings["events"]] == [AWKWARD]
    assert [each.name for each in open_file(tmp_path / "a.fbx").rig.model.clips] == [settings["takeName"]]


def test_a_second_export_renews_our_godot_files_and_keeps_those_that_were_edited(tmp_path):
    model, scene, script, settings = export_document(taught(arm_rig()), tmp_path / "a.glb", GODOT)
    script.write_text("# mine\n" + script.read_text("utf-8"))
    settings.write_text("[remap]\nuid=1\n")
    document = taught(arm_rig(), name="Wave")
    assert export_document(document, model, GODOT) == [model, scene]
    assert "Wave" in scene.read_text("utf-8") and script.read_text("utf-8").startswith("# mine")
    assert [warning for warning in export_warnings(document, model, GODOT) if "is kept" in warning] == [
        "Your own a.gd is kept. Delete it to get a new one."
    ]


def test_if_one_file_cannot_be_written_none_is(tmp_path):
    (tmp_path / "a.gd").mkdir()
    with pytest.raises(InputError, match=r"a\.gd.*cannot be written"):
        export_document(taught(arm_rig()), tmp_path / "a.glb", GODOT)
    assert [path.name for path in tmp_path.iterdir()] == ["a.gd"]


def importer(path):
    return yaml.safe_load(path.read_text("utf-8"))["ModelImporter"]


def unity_clips(path):
    return {clip["name"]: clip for clip in importer(path)["animations"]["clipAnimations"]}


def test_unitys_settings_give_each_take_its_range_loop_root_and_events(tmp_path):
    model, meta, *textures = export_document(fox(), tmp_path / "fox.fbx", replace(UNITY, clips=("Bite", "CurveLeft")))
    read_back, clips = open_file(model).rig, unity_clips(meta)
    takes = {clip.name: round(30 * clip.duration_s) for clip in read_back.model.clips}
    assert {clip["takeName"]: clip["lastFrame"] for clip in clips.values()} == takes
    flags = ("loopTime", "loopBlendOrientation", "loopBlendPositionXZ")
    assert {name: [clip[flag] for flag in flags] for name, clip in clips.items()} == {
        "Bite": [0, 1, 1],
        "CurveLeft": [1, 0, 0],
    }
    events = {(event["functionName"], event["data"]): event["time"] for event in clips["CurveLeft"]["events"]}
    assert events.pop(("OnMarker", "Step")) == pytest.approx(0.25)
    assert len(events) == 4 and {name for _, name in events} <= set(read_back.skeleton.names)
    assert importer(meta)["animations"]["motionNodeName"] == "Root" and "Root" in read_back.skeleton.names
    assert textures and all(f"Textures/{path.name}".encode() in model.read_bytes() for path in textures)


def test_a_second_export_changes_only_the_clips_in_unitys_settings(tmp_path):
    model, meta = export_document(taught(arm_rig()), tmp_path / "a.fbx", UNITY)
    theirs = meta.read_text().replace("globalScale: 1", "globalScale: 3", 1)
    meta.write_text(theirs, newline="\r\n")
    export_document(taught(arm_rig(), name="Wave", cycle_s=2.0), model, UNITY)
    assert meta.read_text().splitlines()[1] == theirs.splitlines()[1]
    assert importer(meta)["meshes"]["globalScale"] == 3 and importer(meta)["animations"]["isReadable"] == 0
    assert {name: clip["lastFrame"] for name, clip in unity_clips(meta).items()} == {"Wave": 60}


def test_the_engine_picks_the_format_on_the_command_line_and_in_python(tmp_path, capsys):
    assert main(["animate", "pendulum", "-o", str(tmp_path / "a"), "--for", "unity"]) == 0
    assert capsys.readouterr().out.splitlines()[:2] == [str(tmp_path / name) for name in ("a.fbx", "a.fbx.meta")]
    assert unity_clips(tmp_path / "a.fbx.meta")["Idle"]["loopTime"] == 1
    open_studio("pendulum").export(tmp_path / "b", engine="godot")
    assert (tmp_path / "b.glb").exists()


def test_the_studio_does_not_ask_before_renewing_settings_that_unity_rewrote(tmp_path):
    sitting, meta = Sitting("pendulum").act("bring_to_life").settle(), tmp_path / "a.fbx.meta"
    sitting.files.export(tmp_path / "a", ".fbx", UNITY)
    sitting.until(meta.exists).settle()
    meta.write_text(meta.read_text() + "  userData: theirs\n")
    sitting.files.export(tmp_path / "a", ".fbx", replace(UNITY, clips=("Idle",)))
    sitting.settle().files.close(given_up=True)
    assert list(unity_clips(meta)) == ["Idle"] and importer(meta)["userData"] == "theirs"
