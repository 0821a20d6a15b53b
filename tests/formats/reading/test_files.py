"""Side files, spellings of paths, and the GLB that holds everything."""

import codecs
import os
import socket
import unicodedata

import numpy as np
import pytest
from numpy.testing import assert_allclose

from creature_teacher.errors import InputError
from creature_teacher.formats.gltf.container import unpack_glb
from creature_teacher.formats.models.reading import model_from_glb, open_rig, read_model
from tests.support.gltf_builder import POSITIONS, Arm, data_uri, picture, posed, require_sound
from tests.support.needs import CORPUS, corpus


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def texture_of(model):
    texture = model.meshes[0].material.texture
    return texture and texture.encoded


def test_side_files_and_data_uris_give_the_same_glb_wherever_they_lie(tmp_path):
    arm = Arm().textured("skin.png")
    write(tmp_path / "a/data.bin", arm.binary)
    write(tmp_path / "a/skin.png", picture())
    apart = read_model(write(tmp_path / "a/one.gltf", arm.gltf("data.bin")))
    inline = read_model(write(tmp_path / "b/two.gltf", Arm().textured(data_uri(picture(), "image/png")).gltf()))
    assert apart.source_glb == inline.source_glb
    assert read_model(write(tmp_path / "again.glb", apart.source_glb)).source_glb == apart.source_glb
    assert texture_of(model_from_glb(apart.source_glb, "project")) == picture()


def test_buffers_are_merged_and_all_other_json_is_kept(tmp_path):
    arm = Arm()
    arm.bend(extras={"note": "mine"})
    arm.gltf_json |= {"extensions": {"ACME_fur": {"length": [1, None, 0.1]}}, "extras": {"größe": 10**20}}
    odd = arm.add("buffers", {"byteLength": 3, "uri": data_uri(b"odd")})
    last = arm.add("buffers", {"byteLength": 192, "uri": data_uri((2 * POSITIONS).astype("<f4").tobytes())})
    arm.add("bufferViews", {"buffer": odd, "byteLength": 3})
    arm.gltf_json["bufferViews"][0] = {"buffer": last, "byteLength": 192, "name": "moved"}
    model = read_model(write(tmp_path / "arm.gltf", arm.gltf()))
    gltf_json, binary = unpack_glb(model.source_glb)
    assert_allclose(posed(model), 2 * POSITIONS, atol=1e-6)
    assert gltf_json["buffers"] == [{"byteLength": len(binary)}] and gltf_json["bufferViews"][0]["byteOffset"] % 4 == 0
    moved = {"buffers": None, "bufferViews": None}
    assert gltf_json | moved == arm.gltf_json | moved


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n"),
        lambda data: data.decode().encode("utf-16"),
        lambda data: b"\n\t " + data.replace(b'"scene": 0', b'"scene": 0.0, "materials": null'),
    ],
)
def test_json_as_editors_save_it(tmp_path, resave):
    arm = Arm()
    arm.nodes[1]["name"] = "Épaule"
    model = read_model(write(tmp_path / "mon modèle é.GLTF", resave(arm.gltf())))
    assert model.skeleton.names[1] == "Épaule" and not model.warnings


def test_contents_count_for_more_than_the_extension(tmp_path):
    assert read_model(write(tmp_path / "a.gltf", Arm().glb())).meshes
    assert read_model(write(tmp_path / "b.FBX", Arm().gltf())).meshes


@pytest.mark.parametrize(
    ("uri", "on_disk"),
    [
        ("my%20maps/%C3%A9t%C3%A9.png", "my maps/été.png"),
        ("my maps/été.png", "my maps/été.png"),
        ("100%25.png", "100%25.png"),
        ("maps\\skin.png", "maps/skin.png"),
        ("MAPS/Skin.PNG", "maps/skin.png"),
        (unicodedata.normalize("NFD", "été.png"), "été.png"),
        ("C:\\Users\\artist\\skin.png", "Textures/skin.png"),
        ("../shared/skin.png", "../shared/skin.png"),
    ],
)
def test_a_texture_is_found_however_its_path_is_spelled(tmp_path, uri, on_disk):
    model = write(tmp_path / "model/arm.gltf", Arm().textured(uri).gltf())
    write(model.parent / on_disk, picture())
    assert texture_of(read_model(model)) == picture()


@pytest.mark.parametrize("contents", [b"private notes", picture(size=(64, 64))[:60] + b"private notes"])
def test_a_file_outside_the_folder_is_taken_only_if_it_decodes_as_an_image(tmp_path, contents):
    write(tmp_path / "notes.png", contents)
    model = read_model(write(tmp_path / "model/arm.gltf", Arm().textured("../notes.png").gltf()))
    assert b"private" not in model.source_glb and "missing" in model.warnings[0]


@pytest.mark.parametrize("way", ["relative", "absolute", "link"])
def test_data_outside_the_folder_is_refused(tmp_path, way):
    outside = write(tmp_path / "data.bin", Arm().binary)
    uri = {"relative": "../data.bin", "absolute": outside.as_posix(), "link": "link.bin"}[way]
    model = write(tmp_path / "model/arm.gltf", Arm().gltf(uri))
    if way == "link":
        if os.name == "nt":
            pytest.skip("making links needs a privilege on Windows")
        (model.parent / uri).symlink_to(outside)
    with pytest.raises(InputError, match="outside its own folder"):
        read_model(model)


def test_a_model_never_causes_a_download(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        assert read_model(write(tmp_path / "a.gltf", Arm().textured(f"{address}/skin.png").gltf())).warnings
        with pytest.raises(InputError, match="nothing is ever downloaded"):
            read_model(write(tmp_path / "b.gltf", Arm().gltf(f"{address}/data.bin")))
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_model_from_a_project_reads_no_side_file(tmp_path, monkeypatch):
    write(tmp_path / "skin.png", picture())
    monkeypatch.chdir(tmp_path)
    assert texture_of(Arm().textured("skin.png").model()) is None


def test_a_built_in_creature_opens_by_name():
    assert len(open_rig("pendulum").parts.nodes) >= 2


@pytest.mark.parametrize(
    "name", sorted(path.relative_to(CORPUS).as_posix() for path in CORPUS.glob("rigs/**/*.gl*")) or ["rigs/m2m_fox.glb"]
)
def test_a_corpus_model_is_sound_and_reopens_the_same(name):
    model = read_model(corpus(name))
    again = model_from_glb(model.source_glb, "project")
    assert np.array_equal(posed(model), posed(again)) and model.warnings == again.warnings
    require_sound(model)
