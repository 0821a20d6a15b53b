"""Models as they are downloaded."""

import io
import tempfile
import zipfile

import numpy as np
import pytest

from creature_teacher.errors import InputError
from creature_teacher.formats.models.reading import read_model
from tests.support.gltf_builder import POSITIONS, Arm, picture, posed

TEXTURED = Arm().textured("textures/Häute.png")
GLTF, BIN, PNG = TEXTURED.gltf("scene.bin"), bytes(TEXTURED.binary), picture()
LOOSE = {"scene.gltf": GLTF, "scene.bin": BIN, "textures/Häute.png": PNG}


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def from_macos(members):
    """Its names are UTF-8, and the flag that says so is not set."""
    plain = {f"Arm/{name}".replace("ä", "~~"): data for name, data in members.items()}
    return zipped(plain | {"__MACOSX/Arm/._scene.gltf": b"\0\5"}).replace(b"H~~ute", "Häute".encode())


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    folder = tmp_path / "a" / "temporary"
    folder.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


DOWNLOADS = {
    "side files": zipped(LOOSE | {"licence.txt": b"CC0"}),
    "from macOS": from_macos(LOOSE),
    "backslashes": zipped({f"Arm\\{name}".replace("/", "\\"): data for name, data in LOOSE.items()}),
    "several formats": zipped(LOOSE | {"FBX/Scene.fbx": b"not looked at", "scene.blend": b"BLENDER"}),
    "a zip in a zip": zipped({"source/arm.zip": zipped({"a.gltf": GLTF, "scene.bin": BIN}), "textures/Häute.png": PNG}),
}


@pytest.mark.parametrize("data", DOWNLOADS.values(), ids=DOWNLOADS)
def test_the_model_inside_opens_with_its_texture(tmp_path, scratch, data):
    (tmp_path / "Arm.ZIP").write_bytes(data)
    model = read_model(tmp_path / "Arm.ZIP")
    assert np.allclose(posed(model), POSITIONS) and model.warnings == ()
    assert model.meshes[0].material.texture.encoded == PNG
    assert not list(scratch.iterdir())


def test_no_name_leads_out_of_the_temporary_folder(tmp_path, scratch):
    strays = [
        "../up.txt",
        "../../up.txt",
        "..\\..\\up.txt",
        str(tmp_path / "absolute.txt"),
        "C:/drive.txt",
        ".. /up.txt",
    ]
    (tmp_path / "arm.zip").write_bytes(zipped(LOOSE | dict.fromkeys(strays, b"stray")))
    read_model(tmp_path / "arm.zip")
    assert {path.name for path in tmp_path.rglob("*")} == {"arm.zip", "a", "temporary"}


REFUSED = {
    'several files to choose from ("a.glb", "b.fbx")': zipped({"a.glb": b"", "b.fbx": b""}),
    'only other files ("arm.blend")': zipped({"arm.blend": b""}),
    "cut short": zipped(LOOSE)[:-30],
    "Deflate": zipped(LOOSE, zipfile.ZIP_BZIP2),
    "and the limit is": zipped(LOOSE | {"zeros.png": bytes(200_000)}),
    '"scene.bin", which is missing': zipped({"scene.gltf": GLTF}),
    "only other files": zipped({"a.zip": zipped({"b.zip": zipped(LOOSE)})}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_zip_and_leaves_nothing(tmp_path, scratch, monkeypatch, cause):
    monkeypatch.setattr("creature_teacher.formats.files.limits.MAX_FILE_BYTES", 100_000)
    (tmp_path / "arm.zip").write_bytes(REFUSED[cause])
    with pytest.raises(InputError) as raised:
        read_model(tmp_path / "arm.zip")
    assert cause in raised.value.cause and raised.value.file == tmp_path / "arm.zip"
    assert not list(scratch.iterdir())
