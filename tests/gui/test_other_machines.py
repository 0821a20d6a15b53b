"""Small screens, a Mac's keys and folders, and file names that are not UTF-8."""

import ctypes
import os
import shutil
import sys
from pathlib import Path

import pytest

from creature_teacher.formats.files.bundled import bundled
from tests.support.window_driver import studio_window

pytestmark = [pytest.mark.gui, pytest.mark.usefixtures("display")]


def test_the_window_fits_a_screen_no_larger_than_its_usual_size():
    with studio_window("pendulum", size_px=None) as window:
        assert window.loop.window.size_px == (1152, 648)
        assert window._origin_px.tolist() == [64, 36]


def test_cmd_works_as_ctrl_does_in_shortcuts_and_in_text():
    with studio_window("pendulum") as window:
        assert len(window.key("super+d").state.document.clips) == 2
        assert len(window.key("super+z").state.document.clips) == 1 and window.state.tools.axis is None
        window.click("tab:clips", "rename_clip").type("Wrong").key("super+a").type("Right").key("Return")
        assert window.state.clip.name == "Right"


def test_a_macs_save_dialog_is_given_the_name_alone():
    from creature_teacher.panel.dialogs.file_request import FileRequest
    from creature_teacher.panel.dialogs.files import dialog_start

    request = FileRequest("save", "Save", (".creature",), Path("work"), "fox.creature")
    assert dialog_start(request, "darwin") == "fox.creature"
    assert dialog_start(request, "win32") == str(Path("work", "fox.creature"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows file names that are not text")
def test_a_latin_1_file_name_is_dropped_opened_again_and_saved(tmp_path):
    model = tmp_path / os.fsdecode("fisché.glb".encode("latin-1"))
    shutil.copy(bundled("rigs", "fish.glb"), model)
    with studio_window("pendulum") as window:
        files = window.loop.files
        window.loop.window._received(None, 1, (ctypes.c_char_p * 1)(os.fsencode(model)))
        first = window.until(lambda: files.workspace.title == model.name).state.rig
        files.first_actions.append({"do": "open", "path": str(model)})
        window.until(lambda: window.state.rig is not first or window.loop.dialogue.notice)
        files.first_actions.append({"do": "save", "path": str(model.with_suffix(".creature"))})
        window.until(model.with_suffix(".creature").exists, 10).key("ctrl+e").key("Escape").key("ctrl+o")
        assert not window.loop.dialogue.notice.is_error
