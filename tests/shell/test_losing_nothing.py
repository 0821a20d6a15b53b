"""Nothing that a person made is replaced, dropped or cut without a word."""

import errno
import os
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

import creature_teacher as ct
from creature_teacher.document.document import Document
from creature_teacher.formats.export import ExportOptions, export_document
from creature_teacher.formats.files import limits
from creature_teacher.formats.files.writing import write_all
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.project.archive import save_project
from creature_teacher.formats.settings import Folders
from creature_teacher.maths import quat
from creature_teacher.model.clips import SampledClip, Track
from creature_teacher.motion.layers.pose_runs import Splice
from creature_teacher.shell.cli import main
from creature_teacher.shell.commands import info
from tests.support.gltf_builder import ELBOW, Arm
from tests.support.performer import Performer
from tests.support.sitting import Sitting
from tests.support.taught import arm_rig, taught


@pytest.fixture
def project(tmp_path):
    (tmp_path / "arm.gltf").write_bytes(Arm().gltf())
    save_project(tmp_path / "arm.creature", taught(open_file(tmp_path / "arm.gltf").rig))
    return tmp_path / "arm.creature"


def clip_names(path):
    return [clip.name for clip in open_file(path).clips]


def test_a_model_that_the_artist_has_saved_again_is_still_spared(project, capsys):
    model, arm = project.with_suffix(".gltf"), Arm()
    arm.bend(name="New since")
    model.write_bytes(arm.gltf())
    assert main(["export", str(project), "-o", str(model)]) == 2
    assert "--overwrite" in capsys.readouterr().err and model.read_bytes() == arm.gltf()
    assert main(["export", str(project), "-o", str(model), "--overwrite"]) == 0
    assert main(["export", str(project), "-o", str(model)]) == 0  # It is an export now.


@pytest.mark.parametrize("choice", ["Keep both", "Replace", "Cancel"])
def test_saving_over_another_studios_save_asks_first(project, choice):
    first, second = Sitting(project).edit("Mine"), Sitting(project).edit("Theirs")
    for _ in range(2):  # Its own saves raise no question, however fast they follow each other.
        first.files.save(None)
    assert first.settle().dialogue.question is None
    second.files.save(None)
    assert "changed arm.creature" in second.settle().dialogue.question.text
    second.dialogue.answer(choice)
    second.settle()
    assert clip_names(project)[-1] == ("Theirs" if choice == "Replace" else "Mine")
    assert second.files.workspace.unsaved == (choice == "Cancel")
    if choice == "Keep both":
        assert clip_names(project.with_name("arm-2.creature"))[-1] == "Theirs"


def test_recording_again_keeps_the_earlier_take(tmp_path):
    for name in ("First", "Second"):
        Sitting(record=tmp_path / "take.jsonl").edit(name).files.close(given_up=True)
    newest = [ct.replay(tmp_path / name).clips()[-1]["name"] for name in ("take-earlier.jsonl", "take.jsonl")]
    assert newest == ["First", "Second"]


def test_recovered_work_saves_to_its_own_project(project):
    Sitting(project).edit("Unsaved").files.close(given_up=False)
    again = Sitting("fish")
    assert again.files.offer_recovery()
    again.dialogue.answer("Recover")
    again.settle().files.save(None)
    assert again.settle().dialogue.question is None and clip_names(project)[-1] == "Unsaved"
    assert not Folders.of_user().documents.exists()


def test_a_project_of_over_a_hundred_megabytes_opens_and_one_past_the_limit_is_not_saved(project, monkeypatch):
    document = open_file(project)
    keys = np.zeros((1_750_000, 1, 7))
    long = Splice(id=document.next_id, name="Long", donor=1, moved=(ELBOW,), deltas=keys, closed=False)
    document = document.with_clip(
        document.clip.with_layer(long).with_layer(replace(long, id=long.id + 1, deltas=keys[:99_000]))
    )
    save_project(project, document)
    assert project.stat().st_size > 128 << 20 and open_file(project).clip.layers[-2].sample_count == len(keys)

    small, fish = project.with_name("small.creature"), open_file("fish")
    small.write_bytes(b"older")
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    with pytest.raises(ct.InputError, match=r"small\.creature: it was not saved.*limit"):
        save_project(small, fish)
    assert small.read_bytes() == b"older"


def test_a_read_only_project_stays(project):
    before = project.read_bytes()
    project.chmod(0o444)
    with pytest.raises(ct.InputError, match="read-only"):
        save_project(project, open_file("fish"))
    assert project.read_bytes() == before


def test_an_export_of_several_files_that_fills_the_disk_replaces_none(tmp_path, monkeypatch):
    arm = Arm()
    arm.bend(name="One")
    arm.bend(name="Two")
    document = Document.for_rig(arm_rig(arm))
    before = {path: path.read_bytes() for path in export_document(document, tmp_path / "a.bvh")}
    flushed = []

    def fill_up(_):
        flushed.append(None)
        if len(flushed) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_up)
    with pytest.raises(ct.InputError, match="no space left"):
        export_document(document, tmp_path / "a.bvh", ExportOptions(fps=60))
    assert len(before) == 2 and {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_drafts_of_killed_saves_are_cleared_away(tmp_path):
    old, young, theirs = (tmp_path / name for name in (".0123456789ab.part", ".ba9876543210.part", "film.part"))
    for path in (old, young, theirs):
        path.touch()
    for path in (old, theirs):
        os.utime(path, (time.time() - 3600,) * 2)
    write_all({tmp_path / "a": b""})
    assert [path.exists() for path in (old, young, theirs)] == [False, True, True]


def test_a_long_one_shot_gesture_is_kept_whole_and_in_detail():
    studio, times_s = ct.open_studio("fox"), np.arange(20 * 30) / 30
    studio.do("new_clip", loops=False)
    studio.do("select_all")
    heights = 0.1 * np.sin(times_s**2 / 3)
    studio.perform(np.outer(heights, (0, 1, 0)), rate_hz=30)
    state = studio._state
    assert state.clip.duration_s == pytest.approx(20, abs=0.5)
    late = times_s > 1
    played = state.plan.parts_at(times_s[late] - times_s[-1] + state.clip.duration_s).shift[:, state.rig.parts.root, 1]
    assert played == pytest.approx(heights[late], abs=0.01)


def long_clip_rig(seconds):
    rig, times_s = arm_rig(), np.linspace(0, seconds, 10 * seconds + 1)
    turns = quat.from_rotvec(np.outer(0.5 * np.sin(np.pi * 4 * times_s), (0, 0, 1)))
    clip = SampledClip("Long", float(seconds), (Track(ELBOW, "rotation", "LINEAR", times_s, turns),))
    return replace(rig, model=replace(rig.model, clips=(clip,)))


def test_a_files_clip_of_a_quarter_of_an_hour_keeps_its_length():
    performer = Performer(long_clip_rig(900)).act("switch_clip", name="Long").act("scrub", time_s=800.0)
    assert (performer.state.clip.duration_s, performer.state.playhead.time_s) == (900, 800)


def test_a_long_splice_keeps_every_frame():
    performer = Performer(long_clip_rig(120)).act("select", parts=[ELBOW]).act("splice", name="Long")
    state, times_s = performer.state, np.arange(3600) / 30
    ours, theirs = (state.document.plan(clip).parts_at(times_s).rotation for clip in state.document.clips[::-1])
    assert np.allclose(ours, theirs, atol=1e-3)


@pytest.mark.parametrize("error", [BrokenPipeError(errno.EPIPE, "closed"), OSError(errno.EINVAL, "as Windows says it")])
def test_a_closed_pipe_ends_a_command_quietly(error):
    program = (
        "import sys; from creature_teacher.shell import cli; from creature_teacher.shell.commands import info\n"
        f"def closed(**_): raise {type(error).__name__}{error.args!r}\n"
        "info.run = closed; sys.exit(cli.main(['info', 'fox']))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")


def test_running_out_of_memory_is_a_message(monkeypatch, capsys):
    monkeypatch.setattr(info, "describe", lambda _: np.zeros(1 << 50))
    assert main(["info", "fox", "--json"]) == 2 and "not enough memory" in capsys.readouterr().err


def test_a_missing_fbx_reader_says_how_to_get_one(tmp_path, monkeypatch):
    monkeypatch.setattr("creature_teacher.formats.fbx.launch.find_spec", lambda _: None)
    (tmp_path / "a.fbx").write_bytes(b"Kaydara FBX Binary  \0\x1a\0" + (7400).to_bytes(4, "little") + bytes(200))
    with pytest.raises(ct.InputError, match=r"a\.fbx.*Python 3\.13"):
        open_file(tmp_path / "a.fbx")
