"""Opening, saving, exporting, naming and answering."""

import os
import sys
import time

import pytest

from creature_teacher.controls.pointer import PointerButton, PointerMove
from creature_teacher.panel.dialogs import files
from creature_teacher.studio.view.shell_status import Question


@pytest.fixture
def folder(tmp_path):
    """It holds a model, so a desk whose recent file is that model starts there."""
    (tmp_path / "game").mkdir()
    for name in ("cat.glb", "notes.txt", "game/狼 ##1 %s.FBX"):
        (tmp_path / name).touch()
    return tmp_path


def asked(driver, kind, folder):
    driver.tell(title="cat.glb", recent=(str(folder / "cat.glb"),))
    driver.panel.ask_for(kind)
    driver.settle()


def sent(driver):
    return [(request.do, request.fields.get("path")) for request in driver.requests]


def test_built_in_and_recent_files_open_from_the_menu(either):
    either.tell(built_in=("fox", "fish"), recent=("/a/cat.glb", "/b/cat.glb"))
    either.click("menu:open", "open:fish", "menu:open", "open:/b/cat.glb", "save")
    assert sent(either) == [("open", "fish"), ("open", "/b/cat.glb"), ("save", None)]


def test_the_browser_shows_folders_and_models_and_opens_one(either, folder):
    asked(either, "open", folder)
    assert [key for key in either.panel.widgets if key.startswith("file:")] == ["file:game", "file:cat.glb"]
    either.click("file:game", "up", "file:game", "file:狼 ##1 %s.FBX")
    assert sent(either) == [("open", str(folder / "game" / "狼 ##1 %s.FBX"))]
    assert not either.panel.wants_keyboard


def test_a_double_click_on_a_folder_only_enters_it(desktop, folder):
    asked(desktop, "open", folder)
    desktop.frame(PointerMove(*desktop.find("file:game")), *[PointerButton(0, True), PointerButton(0, False)] * 2)
    desktop.settle()
    assert desktop.requests == []
    assert desktop.panel.locate("file:狼 ##1 %s.FBX")


def test_a_folder_that_has_gone_can_be_left(desktop, folder):
    (folder / "gone").mkdir()
    asked(desktop, "open", folder)
    (folder / "gone").rmdir()
    desktop.click("file:gone", "up", "file:cat.glb")
    assert sent(desktop) == [("open", str(folder / "cat.glb"))]


def test_a_typed_folder_is_entered_and_a_typed_name_gets_its_suffix(desktop, folder):
    asked(desktop, "save", folder)
    for typed in (f'"{folder / "game"}"', "my cat v1.2"):
        desktop.type(typed)
        desktop.key("Enter")
    assert sent(desktop) == [("save", str(folder / "game" / "my cat v1.2.creature"))]


def test_a_headset_saves_under_a_name_from_its_own_keyboard(headset, folder):
    asked(headset, "save", folder)
    headset.click("text", "key:shift", "key:o", "key:x", "key:x", "key:backspace", "ok")
    assert sent(headset) == [("save", str(folder / "Ox.creature"))]


def test_an_export_carries_its_options_and_the_next_goes_to_the_same_place(desktop, folder):
    desktop.do("duplicate_clip")
    asked(desktop, "export", folder)
    desktop.click(
        "format:gltf", "fps:60", "root_motion", "animation_only", "include:Clip-loop", "ok", "file:game", "ok"
    )
    assert desktop.requests[0].fields == {
        "path": str(folder / "game" / "cat-animated.gltf"),
        "format": "gltf",
        "fps": 60,
        "root_motion": True,
        "animation_only": True,
        "clips": ("Clip 2-loop",),
        "engine": None,
    }
    desktop.click("export")
    desktop.key("Enter")
    desktop.key("Enter")
    assert desktop.requests[1] == desktop.requests[0]


def test_an_engine_picks_the_format_and_root_motion_and_a_plain_file_gives_them_back(headset):
    headset.click("export", "engine:unity", "ok")
    headset.click("export", "format:bvh", "ok")
    asked_for = [[request.fields[name] for name in ("engine", "format", "root_motion")] for request in headset.requests]
    assert asked_for == [["unity", "fbx", True], [None, "bvh", False]]


def test_sprites_have_choices_of_their_own(desktop, folder):
    asked(desktop, "export", folder)
    desktop.click("format:png", "directions:8", "size:64", "fps:8", "ok", "ok")
    path, options = str(folder / "cat-animated.png"), {"directions": 8, "size_px": 64, "fps": 8}
    assert sent(desktop) == [("export_sprites", path)]
    assert desktop.requests[0].fields == {"path": path, "clips": None, "elevation_deg": None, **options}


def test_a_headset_exports_with_no_path_but_not_with_no_clips(headset):
    headset.click("export", "clips:none", "ok")
    assert headset.requests == []
    headset.click("clips:all", "ok")
    assert sent(headset) == [("export", None)]
    assert headset.requests[0].fields["clips"] is None


def test_a_question_blocks_the_rest_until_it_is_answered(either):
    either.tell(question=Question("Save first?", ("Save", "Don't save", "Cancel")))
    assert either.panel.locate("play") is None
    assert either.panel.covers(5, 5)
    either.click("answer:Don't save")
    either.key("Enter")
    either.key("Escape")
    assert [request.fields["choice"] for request in either.requests] == ["Don't save", "Save", "Cancel"]
    either.tell(question=None)
    either.click("play")
    assert not either.state.playhead.playing


def test_help_closes_by_its_key_or_its_button(desktop):
    desktop.tell(show_help=True)
    desktop.key("F1")
    desktop.click("dismiss")
    assert [(request.do, request.fields["on"]) for request in desktop.requests] == [("help", False)] * 2


def test_renaming_keeps_the_text_as_typed_and_escape_keeps_the_old_name(desktop):
    for typed, key in (("歩く ##1 %n", "Enter"), ("Other", "Escape")):
        desktop.click("rename_clip")
        desktop.type(typed)
        desktop.key(key)
        assert desktop.state.clip.name == "歩く ##1 %n"


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in for the system's dialog is a shell script")
def test_frames_go_on_while_the_systems_dialog_is_open(desktop, folder, monkeypatch):
    answer, zenity = folder / "answer", folder / "zenity"
    zenity.write_text(f'#!/bin/sh\nwhile [ ! -s "{answer}" ]; do sleep 0.02; done\ncat "{answer}"\n')
    zenity.chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_SESSION_DESKTOP", "gnome")
    monkeypatch.setattr(files, "has_system_dialog", lambda: True)
    asked(desktop, "open", folder)
    desktop.click("browse")
    assert desktop.panel.locate("file:cat.glb")
    asked(desktop, "save", folder)
    assert desktop.requests == []
    answer.write_text(f"{folder / 'kept'}\n")
    for _ in range(500):
        desktop.frame()
        if desktop.requests:
            break
        time.sleep(0.02)
    assert sent(desktop) == [("save", str(folder / "kept.creature"))]


def test_a_clip_is_named_without_leaving_the_export(either):
    either.click("export", f"rename:{either.state.clip.name}-loop", "suggest:Run")
    assert "include:Run-loop" in either.panel.widgets
