"""OBJ, STL and PLY, as programs write them and as they come damaged."""

import io
import struct

import numpy as np
import pytest
import trimesh
from PIL import Image

from creature_teacher.errors import InputError
from creature_teacher.formats.models.reading import read_model

BALL = trimesh.creation.icosphere(1)
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
PLY_HEADER = "ply\nformat ascii 1.0\n{}element vertex {}\nproperty float x\nproperty float y\nproperty float z\n{}"
PLY_FACES = "element face {}\nproperty list uchar int vertex_indices\nend_header\n"
STL, PLY = BALL.export(file_type="stl"), BALL.export(file_type="ply")


def read(folder, name, data):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return read_model(folder / name)


def corners(model):
    return np.vstack([mesh.positions[mesh.triangles] for mesh in model.meshes])


def png():
    Image.new("RGB", (2, 2), "red").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.obj", BALL.export(file_type="obj")),
        ("a.obj", BALL.export(file_type="obj").replace(" ", "\t").replace("\n", " # note\r\n  ").encode("utf-16")),
        ("a.STL", STL),
        ("a.stl", b"solid " + STL[6:] + b"\0\0"),
        ("a.stl", BALL.export(file_type="stl_ascii").upper()),
        ("a.ply", PLY),
        ("a.ply", BALL.export(file_type="ply", encoding="ascii").replace(b"\n", b"\r\n")),
    ],
    ids=range(7),
)
def test_every_spelling_gives_the_same_triangles(tmp_path, name, data):
    assert np.allclose(corners(read(tmp_path, name, data)), BALL.triangles, atol=1e-6)


def test_an_obj_keeps_its_materials_and_texture_and_counts_negative_indices_from_their_line(tmp_path):
    (tmp_path / "textures").mkdir()
    (tmp_path / "textures" / "my skin.png").write_bytes(png())
    (tmp_path / "my cat.mtl").write_text(
        "newmtl Fur\nKd 0.5 0.5 0.5\nmap_Kd -s 1 1 1 -clamp off C:\\art\\My Skin.png\n"
        "newmtl Glass eye\nKd 0 0 1\nd 0.5\n"
    )
    first = f"mtllib my cat.mtl\n{SQUARE}vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl Fur\nf -4/-4 -3/-3 -2/-2 -1/-1\n"
    model = read(tmp_path, "cat.obj", first + "v 0 0 5\nv 1 0 5\nv 1 1 5\nusemtl Glass eye\nf -3 -2 -1\n")
    fur, eye = model.meshes
    assert fur.material.texture.encoded == png() and not model.warnings
    assert np.allclose(fur.uvs, fur.positions[:, :2] * [1, -1] + [0, 1]) and len(fur.triangles) == 2
    assert eye.material.colour == (0, 0, 1, 0.5) and (eye.positions[:, 2] == 5).all()


def test_materials_that_are_missing_or_outside_the_folder_only_warn(tmp_path):
    (tmp_path / "outside.mtl").write_text("newmtl A\nKd 1 0 0\n")
    (tmp_path / "model").mkdir()
    model = read(tmp_path / "model", "a.obj", f"mtllib ../outside.mtl\n{SQUARE}usemtl A\nf 1 2 3\n")
    assert "materials are not in its folder" in model.warnings[0] and model.meshes[0].material.colour[1] > 0


def test_vertex_colours_become_linear(tmp_path):
    obj = read(tmp_path, "a.obj", SQUARE.replace("\n", " 1 0.5 0\n") + "f 1 2 3\n")
    colours = "property uchar red\nproperty uchar green\nproperty uchar blue\n"
    rows = SQUARE.replace("v ", "").replace("\n", " 255 128 0\n")
    ply = read(
        tmp_path, "a.ply", PLY_HEADER.format("", 4, colours) + PLY_FACES.format(2) + rows + "4 0 1 2 3\n3 0 2 1\n"
    )
    for model in (obj, ply):
        assert np.allclose(model.meshes[0].colours, (1, 0.215, 0, 1), atol=0.003)
    assert len(ply.meshes[0].triangles) == 3


def test_a_ply_keeps_its_texture(tmp_path):
    (tmp_path / "skin.png").write_bytes(png())
    header = PLY_HEADER.format("comment TextureFile skin.png\n", 3, "property float s\nproperty float t\n")
    (mesh,) = read(
        tmp_path, "a.ply", header + PLY_FACES.format(1) + "0 0 0 0 0\n1 0 0 1 0\n1 1 0 1 1\n3 0 1 2\n"
    ).meshes
    assert mesh.material.texture.encoded == png() and np.allclose(mesh.uvs, [(0, 1), (1, 1), (1, 0)])


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.obj", SQUARE + "f 1 2 9\n", "damaged"),
        ("a.obj", SQUARE + "f 0 1 2\n", "damaged"),
        ("a.obj", SQUARE + "f 1 2 -9\n", "damaged"),
        ("a.obj", SQUARE + "f 1 2 3\nf 1 2", "cut short"),
        ("a.obj", SQUARE.replace("1 1", "1 x") + "f 1 2 3\n", "damaged"),
        ("a.obj", SQUARE.replace("1 1", "1 nan") + "f 1 2 3\n", "not points"),
        ("a.obj", "some words", "no mesh"),
        ("a.obj", "<!DOCTYPE html>", "web page"),
        ("a.stl", STL[:-60], "cut short"),
        ("a.stl", STL[:80] + struct.pack("<I", 4_000_000_000) + STL[84:], "cut short"),
        ("a.stl", BALL.export(file_type="stl_ascii")[:-200], "cut short"),
        ("a.ply", PLY[:-30], "cut short"),
        ("a.ply", PLY_HEADER.format("", 9_000_000, "") + PLY_FACES.format(1), "the limit is 5,000,000"),
        ("a.ply", PLY_HEADER.format("", 1, "") + "end_header\n0 0 0\n", "cloud of points"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 16 else "",
)
def test_damage_is_named(tmp_path, name, data, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(tmp_path, name, data)


@pytest.mark.parametrize("kind", ["obj", "stl", "stl_ascii", "ply"])
def test_no_flipped_byte_gives_anything_but_a_model_or_a_message(tmp_path, kind):
    whole, random, opened = BALL.export(file_type=kind), np.random.default_rng(0), 0
    for _ in range(40):
        data = np.frombuffer(whole.encode() if isinstance(whole, str) else whole, np.uint8).copy()
        data[random.integers(random.choice([200, len(data)]))] = random.integers(256)
        try:
            opened += np.isfinite(corners(read(tmp_path, f"a.{kind[:3]}", data.tobytes()))).all()
        except InputError as error:
            assert f"a.{kind[:3]}" in str(error)
    assert opened
