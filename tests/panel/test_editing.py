"""Clicks on the real panel, through the real step."""

from dataclasses import replace

import pytest

from creature_teacher.controls.pointer import KeyPress, PointerButton, PointerMove
from creature_teacher.document.document import Document
from creature_teacher.motion.clips.clip import STANCE_ID
from creature_teacher.studio.state import State
from tests.support.animated import animated_fox
from tests.support.gltf_builder import Arm
from tests.support.panel_driver import PanelDriver
from tests.support.sketches import Sketch
from tests.support.taught import arm_rig


def test_a_slider_drag_is_live_and_undoes_as_one_step(either):
    layer = either.state.clip.layers[-1]
    either.drag(f"strength:{layer.id}", 0.5, 0.7, 1.2)
    either.drag(f"phase:{layer.id}", 0.2, 0.5)
    edited = either.state.layer(layer.id)
    assert (edited.strength, edited.phase) == (3, 0.5)
    assert (len(either.actions), len(either.state.history.past)) == (5, 2)
    either.click("undo", "undo")
    assert either.state.layer(layer.id) is layer
    either.click("redo")
    assert either.state.layer(layer.id).strength == 3


@pytest.mark.parametrize(
    ("typed", "key", "strength"),
    [("42,5", "Enter", 0.425), ("9999 %", "Enter", 3), ("much", "Enter", 1), ("50", "Escape", 1)],
)
def test_a_value_can_be_typed(desktop, typed, key, strength):
    desktop.click(f"strength:{desktop.state.clip.layers[-1].id}:number")
    assert desktop.panel.wants_keyboard
    desktop.type(typed)
    desktop.key(key)
    assert desktop.state.clip.layers[-1].strength == pytest.approx(strength)
    assert not desktop.panel.wants_keyboard


def test_an_older_layer_is_opened_edited_retaken_and_deleted(either):
    old = either.state.clip.layers[0]
    either.click(f"mute:{old.id}", f"solo:{old.id}", f"layer:{old.id}", f"ratio:{old.id}", f"ratio:{old.id}:2/1")
    either.drag(f"smoothing:{old.id}", 1.0 - 1e-3)
    edited = either.state.layer(old.id)
    assert (edited.muted, edited.solo, edited.repeats, edited.smoothing) == (True, True, 2, 1)
    either.click(f"menu:layer:{old.id}", f"use_tempo:{old.id}", f"select_layer_parts:{old.id}")
    assert (either.state.clip.beat_s, either.state.selected) == (2, set(old.parts))
    either.click(f"retake:{old.id}")
    assert either.state.retake == old.id
    either.click("cancel", f"delete_layer:{old.id}")
    assert old.id not in [layer.id for layer in either.state.clip.layers]


def test_the_open_layer_folds_away_to_show_the_list(headset):
    oldest, _, newest = (f"layer:{layer.id}" for layer in headset.state.clip.layers)
    assert headset.panel.locate(oldest) is None
    headset.click(newest)
    assert headset.panel.locate(oldest)


def test_shortcuts_are_aimed_at_the_open_layer(desktop):
    oldest = desktop.state.clip.layers[0].id
    desktop.click(f"layer:{oldest}")
    assert desktop.panel.aimed({"do": "delete_layer"}) == {"do": "delete_layer", "layer": oldest}
    assert desktop.panel.aimed({"do": "undo"}) == {"do": "undo"}


def test_clips_are_made_named_timed_copied_and_deleted(either):
    first = either.state.clip.id
    either.click("tab:clips", "suggest:Walk", "duplicate_clip", "new_one_shot", "suggest:Jump")
    assert [(clip.name, clip.loops) for clip in either.state.document.clips] == [
        ("Walk", True),
        ("Walk 2", True),
        ("Jump", False),
    ]
    either.click("delete_clip", f"switch_clip:{first}")
    either.drag("set_speed", 0.999)
    assert either.state.clip.duration_s == pytest.approx(0.25)
    either.drag("length", 0.999)
    assert either.state.clip.duration_s == pytest.approx(12)
    either.click("length:auto", f"switch_clip:{STANCE_ID}")
    assert either.state.clip is either.state.document.stance
    assert len(either.state.document.clips) == 2


def test_the_last_of_a_files_many_clips_plays_and_can_be_the_base():
    arm = Arm()
    for _ in range(76):
        arm.bend()
    rig = arm_rig(arm)
    last = len(rig.model.clips) - 1
    with PanelDriver(State.opening(Document.for_rig(rig)), size_px=(700, 1100)) as driver:
        driver.click("tab:clips", "base", f"base:{last}")
        assert driver.state.clip.base is rig.model.clips[last]
        driver.click(f"switch_clip:{last + 1}")
        assert driver.state.clip.imported


def test_the_timeline_scrubs_steps_slows_and_plays(either):
    either.drag("scrub", 0.9, 0.5)
    assert (either.state.playhead.playing, either.state.playhead.time_s) == (False, pytest.approx(0.5, abs=0.01))
    either.click("step_frames:1", "step_frames:1", "step_frames:-1")
    assert either.state.playhead.time_s == pytest.approx(16 / 30)
    either.click("slow_motion", "slow_motion:0.25", "trails", "play")
    playhead = either.state.playhead
    assert (playhead.rate, playhead.trails, playhead.playing) == (0.25, True, True)
    assert not either.state.history.past


def test_the_desktop_tools(desktop):
    desktop.click("scaling", "once", "lock_axis", "lock_axis:up", "drag_pass:roll", "latch", "view:side")
    tools = desktop.state.tools
    assert (tools.scaling, tools.once, tools.axis) == (True, True, "up")
    assert [(request.do, request.fields.get("name")) for request in desktop.requests] == [
        ("drag_pass", "roll"),
        ("latch", None),
        ("view", "side"),
    ]


def test_the_modes_over_the_scene(desktop):
    desktop.click("mode:reach", "mode:both")
    assert (desktop.state.tools.kind, desktop.state.tools.mirror_phase) == ("reach", 0)
    desktop.click("mode:wave", "mode:turn", "mode:both")
    assert (desktop.state.tools.kind, desktop.state.tools.mirror_phase) == ("turn", None)


def test_the_headset_tools(headset):
    scale = headset.state.placement.scale
    headset.click("tab:tools", "tool:reach", "live_mirror", "live_phase:0.5")
    assert (headset.state.tools.kind, headset.state.tools.mirror_phase) == ("reach", 0.5)
    headset.click("turn_body", "resize_creature:larger", "recentre", "headset")
    headset.drag("cursor_offset", 0.999)
    assert headset.state.tools.turn_body
    assert headset.state.placement.scale == pytest.approx(1.25 * scale)
    assert [request.do for request in headset.requests] == ["recentre", "headset", "cursor_offset"]
    assert headset.requests[-1].fields == {"metres": 0.2}


def test_parts_are_searched_selected_hidden_and_locked(desktop):
    tree = desktop.state.rig.parts
    tail = [part for part in tree.nodes if "tail" in tree.names[part].lower()]
    desktop.click("tab:parts", "search")
    desktop.type("TAIL")
    assert [key for key in desktop.panel.widgets if key.startswith("part:")] == [f"part:{part}" for part in tail]
    desktop.click(f"part:{tail[0]}")
    desktop.frame(KeyPress("Ctrl", True))
    desktop.click(f"part:{tail[1]}")
    desktop.frame(KeyPress("Ctrl", False))
    assert desktop.state.selected == set(tail[:2])
    desktop.frame(PointerMove(*desktop.find(f"part:{tail[0]}")), *[PointerButton(0, True), PointerButton(0, False)] * 2)
    assert desktop.state.selected == set(tail)
    desktop.click(f"hide:{tail[0]}", f"lock:{tail[1]}")
    assert (desktop.state.document.hidden, desktop.state.document.locked) == ({tail[0]}, {tail[1]})
    desktop.click("show_all", "lock:none", "search:clear", f"branch:{tail[0]}", f"hide:{tail[0]}")
    assert (desktop.state.document.hidden, desktop.state.document.locked) == (set(tail), set())


def test_a_long_tree_builds_only_what_is_in_sight_and_follows_the_selection():
    sketch = Sketch()
    sketch.chain("Link", -1, [(0, 1, 0.05 * number) for number in range(841)], radius=0.02)
    rig = sketch.rig()
    with PanelDriver(State.opening(Document.for_rig(rig))) as driver:
        driver.click("tab:parts")
        assert len(driver.panel.widgets) < 130
        driver.do("select", parts=[rig.parts.nodes[800]])
        assert driver.panel.locate(f"part:{rig.parts.nodes[800]}")


def test_the_offer_and_the_lesson_have_buttons(either):
    either.state = replace(either.state, lesson_step=1).saying("Too fast to follow?", offer="precise")
    either.settle()
    either.click("offer", "lesson_steps")
    assert (either.state.tools.precise, either.state.lesson_step) == (True, None)


def test_a_file_with_clips_of_its_own_says_so():
    with PanelDriver(State.opening(Document.for_rig(animated_fox()))) as driver:
        driver.click("file_clips", "switch_clip:1")
        assert driver.state.clip.imported
