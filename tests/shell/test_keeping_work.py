"""Saving, autosave and settings, driven as the frame loop drives them."""

import errno
import os
import random
import shutil
import subprocess
import sys
import time

import pytest

from creature_teacher.formats.export import ExportOptions
from creature_teacher.formats.files.bundled import bundled
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.project.autosaves import Autosave, read_autosave
from creature_teacher.formats.settings import Folders, Settings, read_settings
from tests.support.needs import PROJECT
from tests.support.sitting import Sitting


def test_unsaved_work_is_offered_back_but_never_a_running_studios():
    first = Sitting().edit("Walk").until(lambda: list(Folders.of_user().autosaves.glob("*/edits.bin")))
    assert not Sitting().files.offer_recovery()
    first.edit("Run").files.close(given_up=False)

    second = Sitting("fish")
    assert second.files.offer_recovery()
    second.dialogue.answer("Recover")
    assert second.until(lambda: second.files.workspace.title == "pendulum").clip_names == ["Clip", "Walk", "Run"]
    assert second.files.workspace.unsaved
    second.files.close(given_up=True)
    assert not list(Folders.of_user().autosaves.iterdir())


def test_opening_over_unsaved_work_asks_first():
    sitting = Sitting().edit("Walk")
    for choice, title in (("Cancel", "pendulum"), ("Save", "fish")):
        sitting.files.open("fish")
        sitting.until(lambda: sitting.dialogue.question).dialogue.answer(choice)
        sitting.until(lambda title=title: sitting.files.workspace.title == title)
    document = open_file(Folders.of_user().documents / "pendulum.creature")
    assert document.clip.name == "Walk"


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_disk_that_refuses_gives_a_message_and_loses_nothing(tmp_path, monkeypatch, code):
    path, sitting = tmp_path / "work.creature", Sitting().edit("Walk")
    sitting.files.save(path)
    saved = sitting.until(lambda: not sitting.files.workspace.unsaved) and path.read_bytes()

    def refuse(_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", refuse)
    sitting.edit("Run").until(lambda: sitting.dialogue.notice.is_error)
    assert "autosave" in sitting.dialogue.notice.text
    sitting.files.save(None)
    sitting.until(
        lambda: f"work.creature: cannot be written: {os.strerror(code).lower()}" in sitting.dialogue.notice.text
    )
    assert sitting.files.workspace.unsaved and "Run" in sitting.clip_names
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == saved


def test_an_export_asks_before_replacing_the_source(tmp_path):
    source = tmp_path / "mine.glb"
    shutil.copy(bundled("rigs", "pendulum.glb"), source)
    sitting = Sitting(source)
    sitting.files.export(source, ".glb", ExportOptions())
    assert "the model that you opened" in sitting.settle().dialogue.question.text
    assert sitting.files.busy is None


EDITS_AND_SAVES = """
import itertools, sys
from pathlib import Path
from tests.shell.test_keeping_work import Sitting
sitting = Sitting()
for number in itertools.count():
    sitting.edit(str(number))
    print(number, flush=True)
    sitting.files.follow(0)
    sitting.files.save(Path(sys.argv[1]))
    sitting.until(lambda: not sitting.files.workspace.unsaved)
"""


@pytest.mark.parametrize("seed", range(4))
def test_being_killed_during_saves_loses_at_most_the_last_edit(tmp_path, seed):
    path = tmp_path / "work.creature"
    with subprocess.Popen([sys.executable, "-c", EDITS_AND_SAVES, path], cwd=PROJECT, stdout=subprocess.PIPE) as studio:
        edits = [studio.stdout.readline() for _ in range(3)]
        time.sleep(random.Random(seed).uniform(0, 0.05))
        studio.kill()
        edits += studio.stdout.readlines()
    saved = len(open_file(path).clips) - 1
    assert saved >= len(edits) - 1
    if autosave := Autosave.abandoned(Folders.of_user().autosaves):
        names = [clip.name for clip in read_autosave(autosave.folder).clips[1:]]  # It may lag behind the saves.
        assert names and names == [str(number) for number in range(len(names))]


def test_the_sample_settings_of_version_1_open():
    assert read_settings(PROJECT / "tests/samples/settings-1.json") == Settings(
        "left", True, 0.02, True, ("a/fox.glb",)
    )


def test_settings_last_and_a_newer_releases_are_left_alone():
    first = Sitting().preferences
    first.change(dominant="left")
    first.close()
    assert Sitting().files.workspace.state.dominant == "left"

    newer = '{"format": "creature-teacher-settings", "version": 99}'
    Folders.of_user().settings_file.write_text(newer)
    sitting = Sitting()
    sitting.preferences.change(latch=True)
    sitting.preferences.close()
    assert "settings.json" in sitting.dialogue.notice.text
    assert Folders.of_user().settings_file.read_text() == newer
