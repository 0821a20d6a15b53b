"""The timeline and its neighbours, by mouse and by a headset's ray."""

import numpy as np
import pytest

from creature_teacher.controls.pointer import PointerButton, PointerMove
from creature_teacher.motion.clips.timing import marker_times, time_at
from tests.support.animated import animated_fox
from tests.support.exports import Export
from tests.support.moments import attack, faced_fox
from tests.support.panel_driver import HEADSET, PanelDriver
from tests.support.performer import Performer
from tests.support.walkers import Walker


@pytest.fixture(params=["mouse", "ray"])
def bars(request):
    """With the bars open on a lunge and a late bite."""
    device = {"shell": HEADSET["shell"], "size_px": (512, 640)} if request.param == "ray" else {}
    with PanelDriver(attack().act("play", on=False).state, **device) as driver:
        driver.click(*["bars"] * bool(device))
        driver.px_a_second = (driver.panel.locate("clip:end")[0] - driver.panel.locate("clip:start")[0] - 16) / 1.15
        yield driver


def slide(driver, key, by_px):
    """In three moves, and as one undo step."""
    (x, y), steps = driver.find(key), len(driver.state.history.past)
    driver.frame(PointerMove(x, y), PointerButton(0, True), elapsed_s=0.4)
    for share in (0.4, 0.8, 1):
        driver.frame(PointerMove(x + share * by_px, y), elapsed_s=0.1)
    driver.frame(PointerButton(0, False))
    driver.settle()
    assert len(driver.state.history.past) == steps + 1


def bite(driver):
    clip, once = driver.state.clip, driver.state.clip.layers[-1].once
    return time_at(clip, once.start_beats), time_at(clip, once.stop_beats), once.first, once.last


def test_a_bar_is_moved_stretched_and_trimmed(bars):
    key, (start_s, end_s, _, _), px = f"bar:{bars.state.clip.layers[-1].id}", bite(bars), bars.px_a_second
    slide(bars, key, -0.6 * px)
    assert bite(bars) == pytest.approx((start_s - 0.6, end_s - 0.6, 0, 1), abs=0.035)
    start_s, end_s, _, _ = bite(bars)
    px = (bars.panel.box_px(key)[2] - bars.panel.box_px(key)[0]) / (end_s - start_s)
    slide(bars, f"{key}:end", -0.2 * px)
    assert bite(bars) == pytest.approx((start_s, end_s - 0.2, 0, 1), abs=0.02)
    bars.click("ends:trim")
    slide(bars, f"{key}:start", 0.2 * px)
    assert bite(bars) == pytest.approx((start_s + 0.2, end_s - 0.2, 0.2 / (end_s - 0.2 - start_s), 1), abs=0.05)


def test_the_clips_ends_are_dragged_and_its_markers_added_moved_renamed_and_deleted(bars):
    duration_s, px = bars.state.clip.duration_s, bars.px_a_second
    bars.do("scrub", time_s=0.6)
    bars.click("add_marker", "suggest:Hit")
    slide(bars, "clip:start", 0.2 * px)
    slide(bars, "clip:end", 0.3 * px)
    assert bars.state.clip.duration_s == pytest.approx(duration_s + 0.1, abs=0.05)
    slide(bars, "marker:0", 0.3 * px)
    bars.click("marker:0", "rename_marker:0", "suggest:Sound")
    assert marker_times(bars.state.clip) == (("Sound", pytest.approx(0.7, abs=0.05)),)
    bars.click("marker:0", "delete_marker:0", "menu:clip", "trim_clip")
    assert (bars.state.clip.markers, bars.state.clip.duration_s) == ((), pytest.approx(bite(bars)[1]))


def test_a_time_is_typed_in_frames(bars):
    bars.click("clock", "tab:layers", f"starts:{bars.state.clip.layers[-1].id}:number")
    if bars.shell.in_headset:
        bars.click("key:1", "key:3", "key:backspace", "key:2", "ok")
    else:
        bars.type("12")
        bars.key("Enter")
    assert bite(bars)[0] == pytest.approx(0.4)


def test_dragging_a_loops_bar_changes_its_phase_and_opens_it(desktop):
    oldest = desktop.state.clip.layers[0]
    left, _, right, _ = desktop.panel.box_px(f"bar:{oldest.id}")
    slide(desktop, f"bar:{oldest.id}", 0.3 * (right - left))
    assert desktop.state.layer(oldest.id).phase == pytest.approx((oldest.phase + 0.3) % 1, abs=0.02)
    assert desktop.panel.locate(f"strength:{oldest.id}")


def test_no_click_moves_the_buttons_around_it():
    with PanelDriver(Walker("fox").state) as driver:
        for tab, clicked, neighbours in (
            ("body", "gait:walk", ["gait:walk", "gait:gallop", "play"]),
            ("clips", "length", ["length", "rename_clip"]),
            ("clips", "suggest:Walk", ["looping", "rename_clip"]),
            ("parts", "hide:3", ["hide:3"]),
            ("parts", "bars", ["bars", "play"]),
        ):
            driver.click(f"tab:{tab}")
            places = np.array([driver.panel.locate(key) for key in neighbours])
            driver.click(clicked)
            shifts_px = np.abs([driver.panel.locate(key) for key in neighbours] - places)
            assert (shifts_px <= (10, 0)).all(), "a scrollbar that appears may narrow them"


def test_a_double_click_on_a_clip_does_not_press_what_its_card_brings_under_the_pointer():
    person = Performer("fox").act("rename_clip", name="One").act("new_clip", name="Two").act("switch_clip", name="One")
    with PanelDriver(person.state) as driver:
        driver.click("tab:clips")
        two = driver.state.document.clips[1]
        at = PointerMove(driver.find("delete_clip")[0], driver.find(f"switch_clip:{two.id}")[1])
        for elapsed_s in (0.4, 0.05):
            driver.frame(at, PointerButton(0, True), PointerButton(0, False), elapsed_s=elapsed_s)
            driver.frame(elapsed_s=0.01)
            driver.frame(elapsed_s=0.01)
        _, top, _, bottom = driver.panel.box_px("delete_clip")
        assert top <= at.y_px <= bottom and driver.actions == [{"do": "switch_clip", "clip": two.id}]


def test_ground_speed_is_typed():
    with PanelDriver(Walker("fox").act("gait").state) as driver:
        driver.click("tab:body", "ground_speed:number")
        driver.type("0.8")
        driver.key("Enter")
        assert driver.state.plan.ground_speed == pytest.approx(0.8)
        driver.drag("ground_speed", 0.5, 0.4, 0.3)
        assert driver.state.plan.ground_speed < 0.6 and len(driver.actions) == 2


def test_the_face_is_chosen_from_its_list_and_blinks():
    with PanelDriver(Performer(faced_fox()).state) as driver:
        driver.click("tab:body", "fold:face", "blink", "select_morph:jawOpen")
        assert (driver.state.clip.layers[-1].name, driver.state.tools.morphs) == ("Blink", ("jawOpen",))
        driver.click("mode:morph")
        assert driver.state.tools.morphs == ()


def test_a_clip_named_as_the_files_own_can_replace_it_and_those_are_renamed_and_looped_in_export(tmp_path):
    person = Walker(animated_fox()).act("gait").act("rename_clip", name="Walk")
    own = [clip.name for clip in person.rig.model.clips]
    assert Export(person.state.document, tmp_path).names == [*own, "Walk 2-loop"]
    with PanelDriver(person.state) as driver:
        driver.click("offer", "export", "loops:Idle", "rename:Jump")
        driver.type("Leap")
        driver.key("Enter")
        assert Export(driver.state.document, tmp_path).names == ["Idle-loop", "Walk-loop", "Run", "Leap", *own[4:]]
        assert [clip.name for clip in driver.state.document.clips].count("Walk") == 1
        driver.click("dismiss", "undo", "undo", "undo")
        assert driver.state.document is person.state.document
