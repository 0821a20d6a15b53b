"""Long work runs in the worker process, gives what a replay gives, and can be stopped or die with nothing lost."""

import gc
import os
import time
import weakref

import pytest

from creature_teacher import open_studio, progress, replay
from creature_teacher.controls.frame import Frame, Stick
from creature_teacher.formats.project.archive import encode_project, save_project
from creature_teacher.playback.tasks import Task
from tests.support.sitting import Sitting
from tests.support.walkers import Walker


def halfway_for_ever():
    progress.report(0.5)
    time.sleep(600)


def with_the_first_clip(document):
    return document.rig, document.clips[0]


@pytest.fixture
def sitting(tmp_path):
    fox = Walker("fox").step().act("gait").act("rename_clip", name="Walk").act("new_clip", name="Copy")
    save_project(tmp_path / "fox.creature", fox.state.document)
    sitting = Sitting(tmp_path / "fox.creature", record=tmp_path / "take.jsonl")
    yield sitting
    sitting.files.close(given_up=True)


def test_long_actions_wait_for_the_worker_and_replay_to_the_same_bytes(sitting, tmp_path):
    sitting.act("select_all").act("splice", name="Walk")
    assert sitting.files.busy[0] == "Splicing" and not sitting.state.clip.layers
    sitting.act("rename_clip", name="Edited meanwhile").settle()
    assert [layer.kind for layer in sitting.state.clip.layers] == ["splice"]
    assert sitting.state.clip.name == "Edited meanwhile"

    assert sitting.act("drive").state.drive is None
    sitting.settle()
    for frame in range(30):
        sitting.files.workspace.step(Frame(frame / 30, stick=Stick(0, -1)))
    assert sitting.state.drive.body.z > 0.1 and sitting.state.repertoire.document is sitting.state.document

    sitting.files.workspace.stop_recording()
    replayed = replay(tmp_path / "take.jsonl")._state
    assert encode_project(replayed.document) == encode_project(sitting.state.document)
    assert replayed.drive.body == sitting.state.drive.body


def test_work_shows_progress_and_can_be_stopped_or_die_and_the_next_task_still_runs(sitting):
    files, document, results = sitting.files, sitting.state.document, []
    files.in_worker(Task("Waiting", halfway_for_ever), results.append)
    sitting.until(lambda: files.busy == ("Waiting", 0.5)).act("drive").files.stop_work()
    assert sitting.settle().state.drive is None and sitting.dialogue.notice.text == "Stopped: Waiting"

    files.in_worker(Task("Rigging", os._exit, (9,)), results.append)
    assert "Rigging failed, as the worker process stopped" in sitting.settle().dialogue.notice.text
    assert not results and sitting.state.document is document

    files.in_worker(Task("Looking", with_the_first_clip, (document,)), results.append)
    sitting.settle()
    assert results[0][0] is document.rig and results[0][1] is document.clips[0]


def test_closing_a_creature_frees_it(sitting):
    model = weakref.ref(sitting.state.rig.model)
    sitting.act("drive").settle().act("drive").files.open("fish")
    sitting.until(lambda: sitting.files.workspace.title == "fish").settle()

    studio = open_studio("fox")
    studio.do("select_limb", part=studio.part("Tail1"))
    studio.do("wave")
    studio.perform((step / 100, 0, 0) for step in range(20))
    studio.do("follow_through")
    studio.do("drive")
    other = weakref.ref(studio._state.rig.model)
    del studio
    gc.collect()
    assert model() is None and other() is None
