"""What the shell relies on: the texture, what is covered, and when the panel rebuilds."""

import random
from dataclasses import replace

import numpy as np
import pytest
from imgui_bundle import imgui

from creature_teacher.controls.pointer import PointerButton, PointerMove, Scroll
from creature_teacher.panel.dialogs.help import shortcuts_by_group
from creature_teacher.studio.actions.table import action_table
from creature_teacher.studio.view.shell_status import Control, Notice, ShellStatus
from tests.support.panel_driver import HEADSET, PanelDriver


def pixels(driver):
    width, height = driver.panel.texture.size
    return np.frombuffer(driver.panel.texture.read(), np.uint8).reshape(height, width, 4)[::-1]


def builds_during(driver, frames, events=lambda _: ()):
    before = imgui.get_frame_count()
    for number in range(frames):
        driver.frame(*events(number), elapsed_s=1 / 90)
    return imgui.get_frame_count() - before


def test_the_texture_is_upright_premultiplied_and_clear_over_the_creature(desktop):
    image, (x, y, width, height) = pixels(desktop), desktop.panel.free_area_px
    assert width * height > 0.48 * 1280 * 720
    assert not image[y + height // 2, x + width // 2].any()
    assert (image[..., :3] <= image[..., 3:]).all()
    left, top, _, _ = desktop.panel.box_px("export")
    red, _, blue, alpha = image[int(top) + 4, int(left) + 4]
    assert (alpha, blue > 3 * int(red)) == (255, True)


def test_a_dense_screen_gets_the_same_layout_with_twice_the_pixels(taught_fox):
    def places(size_px, scale):
        with PanelDriver(taught_fox, size_px=size_px, scale=scale) as driver:
            return {key: np.divide(driver.panel.locate(key), scale) for key in driver.panel.widgets}

    low, high = places((1280, 720), 1), places((2560, 1440), 2)
    assert low.keys() == high.keys()
    assert max(np.abs(low[key] - high[key]).max() for key in low) < 12


def test_presses_belong_to_the_panel_only_over_it_or_while_it_holds_the_pointer(desktop):
    panel = desktop.panel
    assert all(panel.covers(*panel.locate(key)) for key in panel.widgets)
    assert not panel.covers(480, 300)
    desktop.frame(PointerMove(*panel.locate("scrub")), PointerButton(0, True))
    assert panel.covers(480, 300)
    desktop.frame(PointerButton(0, False))
    desktop.click("menu:open")
    assert panel.covers(480, 300)
    desktop.key("Escape")
    assert not panel.covers(480, 300)
    assert not panel.wants_keyboard


def test_a_drag_that_began_on_the_creature_passes_over_the_panel(desktop):
    desktop.frame(PointerMove(480, 300), PointerButton(0, True))
    assert not desktop.panel.covers(480, 300)
    desktop.frame(PointerMove(*desktop.panel.locate("play")), PointerButton(0, False))
    assert desktop.actions == []


def test_two_clicks_in_one_slow_frame_both_land(desktop):
    clicks = [
        (PointerMove(*desktop.panel.locate(key)), PointerButton(0, True), PointerButton(0, False))
        for key in ("precise", "trails")
    ]
    desktop.frame(*clicks[0], *clicks[1])
    assert desktop.state.tools.precise
    assert desktop.state.playhead.trails


def test_a_still_panel_is_not_rebuilt_but_a_change_shows_at_once(desktop):
    desktop.do("play", on=False)
    assert builds_during(desktop, 30, lambda number: [PointerMove(400 + number, 300), Scroll(0, 1)]) == 0
    before = pixels(desktop)
    desktop.tell(notice=Notice("Saved"))
    assert (pixels(desktop) != before).any()


def test_a_headset_rebuilds_for_the_playhead_and_a_trembling_ray_at_a_bounded_rate(headset):
    assert 12 <= builds_during(headset, 90) <= 16
    assert 25 <= builds_during(headset, 90, lambda number: [PointerMove(250 + number % 2, 635)]) <= 32


def test_a_tooltip_appears_under_a_resting_pointer(desktop):
    desktop.do("play", on=False)
    x, y = desktop.panel.locate("precise")
    builds_during(desktop, 10, lambda _: [PointerMove(x, y)])
    assert pixels(desktop)[int(y), 150, 3] == 0
    builds_during(desktop, 50)
    assert pixels(desktop)[int(y), 150, 3] == 255


def test_targets_in_a_headset_are_large_enough_for_a_ray(headset):
    for tab in ("layers", "tools", "clips", "parts"):
        headset.click(f"tab:{tab}")
        for key in set(headset.panel.widgets) - {"beat"}:
            left, top, right, bottom = headset.panel.box_px(key)
            assert min(right - left, bottom - top) >= 32, key
            assert left >= 0 and right <= 512, key


def test_it_follows_a_resize_a_minimised_window_and_the_move_to_a_headset(desktop):
    for size_px in ((0, 0), (40, 30), (900, 600)):
        desktop.size_px = size_px
        desktop.settle()
    assert desktop.panel.texture.size == (900, 600)
    desktop.size_px, desktop.scale = HEADSET["size_px"], HEADSET["scale"]
    desktop.tell(in_headset=True)
    desktop.click("tab:tools", "dominant:left")
    assert desktop.state.dominant == "left"
    assert pixels(desktop)[..., 3].min() == 255


def test_help_lists_every_action_that_has_a_shortcut():
    listed = [control.does.split(":")[0] for controls in shortcuts_by_group().values() for control in controls]
    assert sorted(listed) == sorted(entry.label for entry in action_table().values() if entry.keys)


@pytest.mark.parametrize(
    "layout", [{"size_px": (1280, 720)}, {"size_px": (640, 400)}, {**HEADSET, "size_px": (512, 640), "scale": 1.0}]
)
def test_clicking_at_random_sends_only_well_formed_actions(taught_fox, layout):
    """The step raises for a malformed action, and ImGui for a window or style that is left open."""
    shell = replace(
        layout.get("shell", ShellStatus()), built_in=("fox",), hints=(Control("Drag", "move"),), frame_ms=(2.0, 20.0)
    )
    chance = random.Random(4)
    with PanelDriver(taught_fox, **{**layout, "shell": shell}) as driver:
        for _ in range(80):
            key = chance.choice(driver.panel.widgets)
            driver.frame(PointerMove(*driver.panel.locate(key)), PointerButton(0, True), PointerButton(0, False))
            driver.frame()
            if driver.panel.wants_keyboard and chance.random() < 0.4:
                driver.key("Escape")
        assert len({action["do"] for action in driver.actions}) >= 5
