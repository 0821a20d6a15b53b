"""Refusals and limits. Whatever the bytes, the result is a sound rig or an InputError."""

import json
import random
import struct
import tracemalloc
import zlib

import numpy as np
import pytest

from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.errors import InputError
from creature_teacher.formats.files.json_text import parse_json
from creature_teacher.formats.gltf.container import pack_glb
from creature_teacher.formats.models.reading import open_rig, read_model
from tests.support.gltf_builder import ARMATURE, ELBOW, SHOULDER, Arm, picture, require_sound, translation


def refusal(path, data=None):
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(InputError) as raised:
        open_rig(path)
    assert str(raised.value).startswith(f"{path}: ")
    return raised.value.cause


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("a.glb", b"", "empty"),
        ("a.glb", Arm().glb()[:-100], "cut short"),
        ("a.glb", b"glTF\1\0\0\0" + bytes(20), "export it again as glTF 2.0"),
        ("a.glb", b"\n<!DOCTYPE html><title>Not found</title>", "web page"),
        ("a.fbx", b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "git lfs pull"),
        ("a.glb", b"PK\3\4", "unpack it"),
        ("a.ZIP", b"PK\3\4", "download it again"),
        ("a.blend", b"\x28\xb5\x2f\xfd", "File > Export > glTF 2.0"),
        ("a.obj", b"v 0 0 0", "cloud of points"),
        ("a.png", picture(), "not a glTF"),
        ("a.gltf", b"[1, 2]", "not an object"),
        ("a.gltf", b'{\n"asset": }', "line 2, column 10"),
        ("a.gltf", b'{"name": "package"}', "not a glTF model"),
        ("a.gltf", b'{"asset": {"version": "2.0"}}', "no mesh"),
        ("a.gltf", Arm().gltf("gone.bin"), '"gone.bin", which is missing'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_model_gets_advice(tmp_path, name, data, advice):
    assert advice in refusal(tmp_path / name, data)


def test_a_folder_and_a_mistyped_name(tmp_path):
    assert "folder" in refusal(tmp_path)
    assert "roach" in refusal(tmp_path / "raoch")


def wide_png(width):
    header = b"IHDR" + struct.pack(">II", width, 1) + picture()[24:29]
    return picture()[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture()[33:]


def too_many_triangles(arm):
    arm.gltf_json["accessors"][1] = {"componentType": 5125, "type": "SCALAR", "count": 31_000_000}


def too_many_targets(arm):
    arm.primitive["targets"] = [{"POSITION": 0}] * 3100
    arm.primitive["indices"] = arm.accessor(np.zeros(60_000, np.uint8))
    del arm.attributes["NORMAL"]


DAMAGE = {
    "limit is 5,000,000": lambda arm: arm.gltf_json["accessors"][0].update(count=2_000_000_000),
    "4,000,000 values in only 192 bytes": lambda arm: arm.gltf_json["accessors"][0].update(count=4_000_000),
    "limit is 10,000,000": too_many_triangles,
    "limit of 2 GiB": too_many_targets,
    "limit is 4,096": lambda arm: arm.skin.update(joints=[arm.child(ELBOW) for _ in range(4097)]),
    "limit is 65,536": lambda arm: arm.nodes.extend([{}] * 65_536),
    "limit of 16,384 pixels": lambda arm: arm.textured(wide_png(16_385)),
    "16,384 pixels": lambda arm: arm.textured(wide_png(2_000_000_000)),
    "limit of 200 levels": lambda arm: arm.gltf_json.update(extras=json.loads("[" * 200 + "]" * 200)),
    "its own ancestor": lambda arm: arm.nodes[ELBOW].update(children=[ARMATURE]),
    "two parents": lambda arm: arm.nodes[ARMATURE].update(children=[SHOULDER, ELBOW]),
    "skins[0].joints[0] refers to nodes[9999]": lambda arm: arm.skin.update(joints=[9999, 1]),
    "nodes[2].translation[1] is not a number": lambda arm: arm.nodes[ELBOW].update(translation=[0, "up", 0]),
    "runs past": lambda arm: arm.gltf_json["bufferViews"][0].update(byteLength=10**9),
    "no size": lambda arm: arm.nodes[ARMATURE].update(scale=[0, 0, 0]),
    "beyond any usable size": lambda arm: [node.update(scale=[1e9] * 3) for node in arm.nodes],
    'version "1.0"': lambda arm: arm.gltf_json["asset"].update(version="1.0"),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_damage_is_named_before_much_is_allocated(tmp_path, cause):
    arm = Arm()
    DAMAGE[cause](arm)
    data = arm.glb()
    tracemalloc.start()
    try:
        assert cause in refusal(tmp_path / "arm.glb", data)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_a_file_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr("creature_teacher.formats.files.limits.MAX_FILE_BYTES", 1000)
    assert "and the limit is" in refusal(tmp_path / "arm.glb", Arm().glb())


@pytest.mark.parametrize("text", ["NaN", "[-Infinity]", "1e999", "9" * 5000, "[" * 10**5, '"\\' * 10**5, ""], ids=len)
def test_json_that_would_poison_or_stall_is_refused(text):
    with pytest.raises(InputError):
        parse_json(text)


def test_brackets_in_text_are_not_nesting():
    value = {"name": '\\"[{' * 500, "deep": json.loads("[" * 199 + "]" * 199)}
    assert parse_json(json.dumps(value).encode()) == value


def rich_arm():
    arm = Arm().textured(picture())
    arm.bend(name="Bend")
    arm.clip(np.ones((6, 3)), path="scale", interpolation="CUBICSPLINE")
    places = {"bufferView": arm.add_view(bytes([3])), "componentType": 5121}
    sparse = {"count": 1, "indices": places, "values": {"bufferView": 0}}
    target = arm.add("accessors", {"componentType": 5126, "count": 16, "type": "VEC3", "sparse": sparse})
    arm.primitive["targets"] = [{"POSITION": target, "NORMAL": target}]
    arm.clip([0, 1], node=3, path="weights")
    arm.child(ELBOW, mesh=0, weights=[0.5], matrix=translation(1, 0, 0).T.ravel().tolist())
    return arm


ODD_VALUES = (
    None,
    True,
    -1,
    0,
    1,
    2,
    3,
    5,
    0.5,
    1e-20,
    1e11,
    1e300,
    2**31,
    10**30,
    5121,
    "",
    "\ud800",
    "VEC4",
    [],
    {},
    [0],
    [[]],
)


def places_in(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def mutant(arm, seed):
    chance = random.Random(seed)
    if seed % 3 == 0:
        data = bytearray(arm.glb())
        for _ in range(chance.randint(1, 12)):
            data[chance.randrange(len(data) - len(arm.binary) if seed % 4 else 0, len(data))] = chance.randrange(256)
        return bytes(data[: chance.randrange(len(data))] if seed % 30 == 0 else data)
    gltf_json = json.loads(json.dumps(arm.gltf_json))
    for _ in range(chance.randint(1, 3)):
        owner, key = chance.choice(list(places_in(gltf_json)))
        if chance.random() < 0.25:
            del owner[key]
        else:
            owner[key] = json.loads(json.dumps(chance.choice(ODD_VALUES)))
    return pack_glb(gltf_json, arm.binary)


def test_seeded_mutations_give_a_sound_rig_or_our_one_error(tmp_path):
    arm, path, opened = rich_arm(), tmp_path / "mutant.glb", 0
    for seed in range(450):
        path.write_bytes(mutant(arm, seed))
        try:
            rig = build_rig(require_sound(read_model(path)))
        except InputError as error:
            assert str(error).isprintable(), seed
        else:
            assert np.isfinite(rig.parts.tips).all() and np.isfinite(rig.bounds).all(), seed
            opened += 1
    assert 50 < opened < 400
