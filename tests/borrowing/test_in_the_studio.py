from dataclasses import replace

import numpy as np
import pytest

from creature_teacher import open_studio, replay
from creature_teacher.drive.roles import cast_of
from creature_teacher.errors import InputError
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.project.archive import encode_project
from creature_teacher.formats.sources.reading import open_source
from creature_teacher.shell.cli import main
from creature_teacher.shell.documents.dropping import offer_dropped
from creature_teacher.studio.state import State
from creature_teacher.studio.view.presenter import Presenter
from tests.support.animated import fox_file
from tests.support.borrowing import Played
from tests.support.captures import bvh_text
from tests.support.panel_driver import HEADSET, PanelDriver
from tests.support.performer import Performer, ellipse
from tests.support.sitting import Sitting
from tests.support.window_driver import studio_window


@pytest.fixture
def fox(tmp_path):
    (tmp_path / "fox.glb").write_bytes(fox_file())
    return str(tmp_path / "fox.glb")


@pytest.fixture
def take(tmp_path):
    (tmp_path / "Stroll.bvh").write_text(bvh_text(seconds=6.5))
    return str(tmp_path / "Stroll.bvh")


def names(document):
    return [clip.name for clip in document.clips]


@pytest.mark.parametrize("place", [{}, HEADSET], ids=["window", "headset"])
def test_preview_tick_correct_and_keep_in_one_undo_step(fox, place):
    state = replace(State.opening(open_file("roach")), open_source=open_source)
    with PanelDriver(state, **place) as driver:
        driver.click("tab:clips", "choose_source")
        assert driver.requests[-1].do == "choose_source"
        driver.do("borrow_from", path=fox)
        driver.click("borrow", "preview_borrowed:2", "tick_borrowed:2", "tick_borrowed:3", "show_pairs:True")
        borrowing, leg = driver.state.borrowing, state.anatomy.legs[0].parts[0]
        assert driver.state.document is state.document and borrowing.preview.ours.name == "Walk"
        scene = Presenter(driver.state).scene(driver.state, 0.0)
        follows = borrowing.match.pairs[borrowing.match.target.limb_of[leg]].key
        assert scene.beside.rig is borrowing.source.document.rig
        assert np.array_equal(scene.figure.tints[leg], scene.beside.tints[follows])
        driver.do("new_clip")
        assert driver.state.document is state.document and "cancel" in driver.state.status
        driver.click(f"pair_limb:{leg}", f"pair_limb:{leg}:None", "borrow")
        assert names(driver.state.document) == ["Clip", "Walk", "Run"] and driver.state.borrowing is None
        keyed = {track.node for track in driver.state.clip.base.tracks if len(track.times_s) > 1}
        assert leg not in keyed and state.anatomy.opposite(leg) in keyed
        driver.click("undo")
        assert driver.state.document is state.document


def test_a_borrowed_clip_is_a_base_like_any_other(fox, tmp_path):
    person = Performer("roach")
    person.state = replace(person.state, open_source=open_source)
    person.act("borrow", path=fox, clips=["Idle", "Walk"]).act("switch_clip", name="Walk")
    before = Played(person.state.document).anchors()
    person.select("Head").perform(ellipse((0.1, 0, 0), (0, 0.01, 0), 1.0))
    assert person.clip.base is not None and np.abs(Played(person.state.document).anchors()[:31] - before).max() > 0.01
    person.act("new_clip", name="Mix").select(person.rig.anatomy.legs[0].parts[0]).act("splice", name="Walk")
    assert np.ptp(Played(person.state.document).soles()[:, 0], axis=0).max() > 0.01
    walk = next(clip for clip in person.act("bring_to_life").state.document.clips if clip.name == "Walk")
    assert walk.base is not None and cast_of(person.state.document)["walk"] is walk
    (tmp_path / "roach.creature").write_bytes(encode_project(person.state.document))
    (tmp_path / "fox.glb").unlink()
    reopened = open_file(tmp_path / "roach.creature")
    assert np.array_equal(Played(reopened, "Walk").anchors(), Played(person.state.document, "Walk").anchors())


def test_a_dropped_file_is_offered_and_the_recording_replays_without_it(fox, take, tmp_path):
    sitting = Sitting("fox", tmp_path / "take.jsonl")

    def drop(path):
        offer_dropped(path, sitting.files, sitting.dialogue)
        sitting.settle()

    def carry_on():
        for action in sitting.files.first_actions:
            sitting.act(**action)
        sitting.files.first_actions.clear()
        sitting.settle()

    try:
        drop(fox)
        assert sitting.dialogue.question.choices == ("Open it", "Borrow its motion", "Cancel")
        sitting.dialogue.answer("Borrow its motion")
        carry_on()
        sitting.act("tick_borrowed", clip=2).act("borrow").settle()
        drop(take)
        assert sitting.dialogue.question is None
        carry_on()
        assert sitting.act("borrow").settle().state.offer == "make_loop"
        sitting.act("make_loop").settle()
        assert sitting.clip_names == ["Clip", "Walk", "Stroll", "Stroll cycle"]
    finally:
        sitting.files.close(given_up=True)
    for name in ("fox.glb", "Stroll.bvh"):
        (tmp_path / name).unlink()
    replay(tmp_path / "take.jsonl").save(tmp_path / "replayed.creature")
    assert (tmp_path / "replayed.creature").read_bytes() == encode_project(sitting.state.document)


def test_the_command_keeps_each_length_and_whether_it_travels(fox, take, tmp_path):
    assert main(["borrow", fox, "--onto", "roach", "--clip", "walk", "-o", str(tmp_path / "a.glb")]) == 0
    assert main(["borrow", take, "--onto", str(tmp_path / "a.glb"), "-o", str(tmp_path / "b.glb")]) == 0
    document = open_file(tmp_path / "b.glb")
    assert [(clip.name, round(clip.duration_s, 2)) for clip in document.rig.model.clips] == [
        ("Walk-loop", 1),
        ("Stroll", 6.5),
    ]
    gone = [np.ptp(Played(document, name).anchors()[:, 0, 2]) / document.rig.size for name in ("Walk", "Stroll")]
    assert gone[0] < 0.02 and gone[1] > 0.5


@pytest.mark.parametrize(
    ("onto", "more", "cause"),
    [
        ("fish", [], "the source has 4 legs and the creature has no legs"),
        ("roach", ["--clip", "Fly"], "no clip called 'Fly'"),
    ],
)
def test_the_command_names_the_cause_and_writes_nothing(fox, tmp_path, capsys, onto, more, cause):
    assert main(["borrow", fox, "--onto", onto, *more, "-o", str(tmp_path / "out.glb")]) == 2
    said = capsys.readouterr().err
    assert "fox.glb" in said and cause in said and not (tmp_path / "out.glb").exists()


def test_a_failed_borrowing_changes_nothing(fox):
    studio = open_studio("fish")
    for path, cause in ((fox, "do not match"), ("skull", "no clips"), (fox + "x", "no such file")):
        with pytest.raises(InputError, match=cause):
            studio.do("borrow", path=path)
    assert [clip["name"] for clip in studio.clips()] == ["Clip"]


@pytest.mark.gui
@pytest.mark.usefixtures("display")
def test_the_window_shows_both_bodies_and_escape_goes_back(take):
    with studio_window("fox", (720, 480)) as window:
        alone = np.asarray(window.frame(2).screenshot(), float)
        offer_dropped(take, window.loop.files, window.loop.dialogue)
        window.until(lambda: window.state.borrowing).frame(2)
        assert window.state.playhead.time_s > 0
        assert np.abs(np.asarray(window.screenshot(), float) - alone)[100:350, 60:180].max() > 80
        assert window.key("Escape").state.borrowing is None and names(window.state.document) == ["Clip"]
