import os
import subprocess
import sys

import pytest
from PIL import Image

from creature_teacher.formats.models.reading import read_model
from tests.support.gl import gl  # noqa: F401
from tests.support.needs import PROJECT, need


def start(folder, *arguments, without=("DISPLAY", "WAYLAND_DISPLAY"), **variables):
    need(sys.platform == "linux", "Linux, where a display or a driver can be taken away")
    environment = {name: value for name, value in os.environ.items() if name not in without}
    environment |= {"PYTHONPATH": str(PROJECT), **variables}
    command = [sys.executable, "-m", "creature_teacher", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.usefixtures("gl")
def test_with_no_display_it_says_so_and_replays_the_walkthrough(tmp_path):
    done = start(tmp_path)
    assert done.returncode == 0 and "no display" in done.stderr
    assert [clip.name for clip in read_model(tmp_path / "out/walkthrough.glb").clips] == ["Hover-loop"]
    with Image.open(tmp_path / "out/walkthrough.gif") as picture:
        assert picture.n_frames > 10


@pytest.mark.parametrize(("file", "cause"), [("gone.glb", "gone.glb: there is no such file"), ("fox", "no display")])
def test_what_cannot_open_gets_one_message(tmp_path, file, cause):
    done = start(tmp_path, file, "--desktop", "--record", "take.jsonl")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.gui
@pytest.mark.usefixtures("display")
def test_without_opengl_3_3_it_says_what_to_do(tmp_path):
    done = start(tmp_path, "--desktop", without=(), MESA_GL_VERSION_OVERRIDE="2.1")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "OpenGL 3.3" in done.stderr and "driver" in done.stderr


def test_a_native_library_that_does_not_load_says_what_to_install(tmp_path):
    (tmp_path / "imgui_bundle.py").write_text('raise ImportError("DLL load failed", name="_imgui_bundle")')
    done = start(tmp_path, "fox", "--desktop")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "DLL load failed" in done.stderr and "install" in done.stderr
