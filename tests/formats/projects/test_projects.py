"""A project comes back exactly, and a damaged one is refused in plain words."""

import base64
import io
import json
import random
import tracemalloc
import zipfile
from dataclasses import dataclass, replace
from functools import reduce
from operator import getitem
from typing import Literal

import numpy as np
import pytest

from creature_teacher.errors import InputError
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.project import codec
from creature_teacher.formats.project.archive import (
    decode_edits,
    decode_project,
    encode_edits,
    encode_project,
    save_project,
)
from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.motion.clips.clip import Layer
from creature_teacher.motion.layers.mirror import Mirror
from tests.support.exports import Export
from tests.support.gltf_builder import ELBOW, Arm
from tests.support.needs import PROJECT
from tests.support.taught import arm_rig, taught

SAMPLE = PROJECT / "tests" / "samples" / "version-1.creature"


@pytest.fixture(scope="module")
def work():
    arm = Arm()
    arm.bend(name="Bend")
    rig = arm_rig(arm)
    document = taught(rig, name='Wävé "1" 🦊', cycle_s=0.1 + 0.2 + 0.6, speed=1 / 3)
    mirror = Mirror(id=document.next_id, name="Mirror", source=document.clip.layers[0].id, muted=True)
    return replace(
        document.with_clip(document.clip.with_layer(mirror)),
        hidden=frozenset({ELBOW}),
        rig=rig.with_anatomy(replace(rig.anatomy, ground_y=0.5)),
    )


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def members_of(document):
    with zipfile.ZipFile(io.BytesIO(encode_project(document))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def array(values):
    values = np.array(values, "<f8")
    return {"type": "float64", "shape": values.shape, "base64": base64.b64encode(values.tobytes()).decode()}


def test_a_reopened_project_is_the_same_file_and_exports_the_same_bytes(work, tmp_path):
    save_project(tmp_path / "mön ster.CREATURE", work)
    reopened = open_file(tmp_path / "mön ster.CREATURE")
    assert encode_project(reopened) == encode_project(work)
    assert Export(reopened, tmp_path).data == Export(work, tmp_path).data
    assert reopened.rig.anatomy == work.rig.anatomy and reopened.hidden == {ELBOW}


def test_edits_come_back_without_the_rig(work):
    rig, document = work.rig, work
    again = decode_edits(rig, encode_edits(document), "autosave")
    assert again.clip.name == document.clip.name and again.clip.layers[0].grips == document.clip.layers[0].grips
    assert np.array_equal(again.clip.layers[0].curve.samples, document.clip.layers[0].curve.samples)


def test_a_project_zipped_again_by_hand_opens(work):
    data = zipped(members_of(work) | {"project.json": b"\xef\xbb\xbf" + encode_edits(work)})
    assert encode_project(decode_project(data, "a.creature")) == encode_project(work)


def test_a_project_keeps_the_parts_that_it_was_made_with(work):
    rig, document = work.rig, work
    parts = replace(rig.parts, anchors=rig.parts.anchors + 0.25)
    otherwise_judged = replace(rig, layout=replace(rig.layout, parts=parts))
    reopened = decode_project(encode_project(replace(document, rig=otherwise_judged)), "a.creature").rig
    assert np.array_equal(reopened.parts.anchors, parts.anchors)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda tree: {"nodes": (*tree.nodes, 999)}, "another model"),
        (lambda tree: {"tips": tree.tips[1:]}, "another model"),
        (lambda tree: {"nodes": ()}, "not a tree"),
        (lambda tree: {"carriers": np.where(tree.carriers < 0, -1, np.arange(len(tree.carriers)))}, "not a tree"),
        (lambda tree: {"tips": tree.anchors}, "no length"),
    ],
)
def test_damaged_parts_are_refused(work, damage, cause):
    layout = work.rig.layout
    damaged = codec.encoded(replace(layout, parts=replace(layout.parts, **damage(layout.parts))))
    with pytest.raises(InputError, match=cause):
        decode_project(zipped(members_of(work) | {"parts.json": damaged}), "a.creature")


def test_the_version_1_sample_opens_and_exports(tmp_path):
    document = open_file(SAMPLE)
    rig = document.rig
    assert [clip.name for clip in document.clips][:2] == ["Nod", "Wag"] and document.stance.layers
    wag, tail = document.clips[1], rig.parts.names.index("Tail0")
    assert wag.layers[0].parts == (tail,) and wag.duration_s == pytest.approx(0.8, abs=0.02)
    export = Export(document, tmp_path)
    assert len(export.names) == len(document.clips)
    sideways = export.played("Wag-loop", np.arange(24) / 30)[:, rig.parts.children[tail][0], 0, 3]
    assert np.ptp(sideways) == pytest.approx(0.2, abs=0.03)


@dataclass(frozen=True)
class Inner:
    side: Literal["left", "right"]


@dataclass(frozen=True)
class Novel:
    pairs: tuple[tuple[int, float], ...]
    either: Inner | float | None
    chosen: frozenset[int]
    path: Floats
    keys: Ints
    layers: tuple[Layer, ...]
    added_later: bool = True


def test_the_codec_follows_type_hints():
    layer = Mirror(id=2, name="m", source=1)
    path = np.arange(6, dtype=np.float32).reshape(2, 3).T / 7
    novel = Novel(((np.int64(1), np.float64(1e-300)),), Inner("left"), frozenset({9, 1}), path, np.arange(2), (layer,))
    stored = json.loads(codec.encoded(novel))
    del stored["added_later"]
    again = codec.decoded(Novel, stored, "novel")
    assert codec.encoded(again) == codec.encoded(novel) and again.either == Inner("left")
    assert again.path.dtype == np.float32 and np.array_equal(again.path, path) and type(again.layers[0]) is Mirror
    assert codec.decoded(Novel, stored | {"either": 2}, "novel").either == 2.0
    with pytest.raises(InputError, match=r"novel\.keys is not an array of the right kind"):
        codec.decoded(Novel, stored | {"keys": stored["path"]}, "novel")


CLIP = ("project", "clips", 1)
LAYER = (*CLIP, "layers", 0)


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (("version",), 99, "version 99 project.*update"),
        (("version",), True, "no version"),
        (("format",), "other", "not a Creature Teacher project"),
        (("project", "clips"), [], "no clips"),
        (("project", "current"), 77, "current clip"),
        (("project", "next_id"), 2, "ids"),
        (("project", "locked"), [99], "part that the creature does not have"),
        (("project", "anatomy", "pairs"), [[1, 99]], "anatomy names a part"),
        (("project", "anatomy", "forward"), [0, 0, 0], "forward"),
        ((*CLIP, "id"), 1, "not unique"),
        ((*CLIP, "base"), -1, "clip that the model does not have"),
        ((*CLIP, "speed"), 0, "speed"),
        ((*CLIP, "cycle_s"), 1e9, "longer than the limit"),
        ((*CLIP, "cycle_s"), 1e300, "usable size"),
        ((*CLIP, "set_beats"), 0, "no length"),
        ((*CLIP, "loops"), 1, r"clips\[1\]\.loops is not true or false"),
        ((*CLIP, "warp"), [[0.6, 0.5], [0.4, 0.7]], "backwards"),
        ((*CLIP, "layers", 2, "source"), 5, "does not come before it"),
        ((*LAYER, "kind"), "os.system", "layer, which this version"),
        ((*LAYER, "sparkle"), 1, "sparkle.*does not know"),
        ((*LAYER, "repeats"), 0, "ratio"),
        ((*LAYER, "smoothing"), 1e9, "smoothing"),
        ((*LAYER, "once"), {"start_beats": 0}, "has no length_beats"),
        ((*LAYER, "grips"), [], "holds no part"),
        ((*LAYER, "grips", 0, "parts"), [-1], "part that the creature does not have"),
        ((*LAYER, "grips", 0, "bar"), [1, 2], "3 values"),
        ((*LAYER, "curve", "samples"), array(np.zeros((4, 3))), "wrong shape"),
        ((*LAYER, "curve", "samples"), array(np.full((4, 8), np.nan)), "not finite"),
        ((*LAYER, "curve", "samples", "shape"), [10**9, 8], "does not hold its"),
    ],
)
def test_a_hand_edited_project_is_refused_with_the_cause(work, place, value, cause):
    stored = holder = json.loads(encode_edits(work))
    for step in place[:-1]:
        holder = holder[step]
    holder[place[-1]] = value
    with pytest.raises(InputError, match=f"^a.creature: .*{cause}"):
        decode_edits(work.rig, json.dumps(stored).encode(), "a.creature")


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (("anatomy", "legs", 2, "parts"), [0], "main body in a leg"),
        (("clips", 3, "layers", 2, "grips", 0, "parts", 0), 1, "parts of a wave"),
    ],
)
def test_parts_that_exist_but_cannot_go_together_are_refused(place, value, cause):
    document = open_file(SAMPLE)
    stored = json.loads(encode_edits(document))
    reduce(getitem, place[:-1], stored["project"])[place[-1]] = value
    with pytest.raises(InputError, match=f"^a.creature: it is damaged: .*{cause}"):
        decode_edits(document.rig, json.dumps(stored).encode(), "a.creature")


def test_autosaved_versions_of_a_clip_share_the_text_of_its_layers():
    document = open_file(SAMPLE)
    clip = max(document.clips, key=lambda clip: len(clip.layers))
    versions = [replace(document, clips=(replace(clip, speed=1 + step / 100),)) for step in range(50)]
    size = len(encode_edits(versions[0]))
    tracemalloc.start()
    try:
        for version in versions:
            encode_edits(version)
        kept = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert kept < 10 * size


def test_a_damaged_container_is_refused_with_the_cause(work, tmp_path):
    sound, edits = encode_project(work), encode_edits(work)
    for data, cause in (
        (b"", "empty"),
        (Arm().glb(), "not a Creature Teacher project"),
        (sound[: len(sound) // 2], "cut short"),
        (zipped({"project.json": edits}), r"no rig\.glb"),
        (zipped({"project.json": edits, "rig.glb": b"words"}), "not a GLB"),
        (zipped({"project.json": edits, "rig.glb": bytes(20 << 20)}), "past the limit"),
        (zipped({"project.json": edits}, zipfile.ZIP_BZIP2), "other than Deflate"),
    ):
        with pytest.raises(InputError, match=f"^a.creature: .*{cause}"):
            decode_project(data, "a.creature")
    with pytest.raises(InputError, match=r"gone\.creature: there is no such file"):
        open_file(tmp_path / "gone.creature")


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def test_mutated_edits_are_refused_or_can_be_exported(tmp_path):
    document = open_file(SAMPLE)
    rig = document.rig
    odd = [None, True, 0, 1, -1, 3, 10**11, 0.0, -0.5, 1e-300, 1e11, "", "\ud800", [], [0], {}, array([[0.0] * 8])]
    chance, sound, outcomes = random.Random(1), encode_edits(document), set()
    for _ in range(250):
        stored = json.loads(sound)
        holder, key = chance.choice(list(places(stored)))
        if chance.random() < 0.15:
            del holder[key]
        else:
            holder[key] = chance.choice(odd)
        try:
            opened = decode_edits(rig, json.dumps(stored).encode(), "a.creature")
            outcomes.add(Export(opened, tmp_path, fps=4).data[:4])
        except InputError:
            outcomes.add("refused")
    assert outcomes == {b"glTF", "refused"}


def test_mutated_bytes_are_refused_or_harmless(work):
    chance, sound, refused = random.Random(2), encode_project(work), 0
    for _ in range(400):
        data = bytearray(sound)
        for _ in range(chance.randint(1, 3)):  # mostly in the zip's own headers, as a checksum guards the rest
            data[chance.randint(-140, 50)] = chance.choice([0, 1, 8, 255, chance.randrange(256)])
        try:
            assert encode_project(decode_project(bytes(data), "a.creature")) == sound
        except InputError:
            refused += 1
    assert refused > 100
