"""Whether an action applies is decided once, and buttons, shortcuts and the step all ask there."""

import inspect
from functools import cache

import pytest

from creature_teacher.studio.actions.table import action_table, perform, why_not
from tests.support.panel_driver import PanelDriver
from tests.support.performer import Performer, ellipse


@cache
def step_and_tail():
    person = Performer("fox").act("reach", on=True)
    size = person.rig.size
    person.select(*person.rig.anatomy.legs[0].parts).perform(ellipse((0, 0, 0.06 * size), (0, 0.02 * size, 0), 0.6))
    person.act("reach", on=False).select("Tail1").perform(ellipse((0.1 * size, 0, 0), (0, 0.01 * size, 0), 0.6))
    return person.state


def acted(state, do, **fields):
    return perform(state, {"do": do, **fields})[0]


def spliced_and_thrown():
    paw = list(step_and_tail().rig.anatomy.legs[0].parts)
    state = acted(acted(step_and_tail(), "new_clip", name="Other"), "select", parts=paw)
    return acted(acted(state, "splice", name="Clip"), "hold_ball")


def test_with_the_tail_open_g_does_what_the_walk_button_does():
    with PanelDriver(step_and_tail()) as driver:
        by_key = perform(driver.state, driver.panel.aimed({"do": "gait"}))[0].clip.layers[-1]
        driver.click("tab:body", "gait:walk")
        by_button = driver.state.clip.layers[-1]
    assert (
        (by_key.kind, by_key.sources)
        == (by_button.kind, by_button.sources)
        == ("gait", (driver.state.clip.layers[0].id,))
    )


def test_mirror_is_not_offered_on_a_splice_or_a_throw_and_says_why():
    with PanelDriver(spliced_and_thrown()) as driver:
        assert [layer.kind for layer in driver.state.clip.layers] == ["splice", "throw"]
        for layer in driver.state.clip.layers:
            driver.click(f"layer:{layer.id}")
            assert f"mirror:{layer.id}" not in driver.panel.widgets
            assert "cannot be mirrored" in why_not(driver.state, driver.panel.aimed({"do": "mirror"}))


def test_a_button_that_does_not_apply_sends_nothing_and_its_tooltip_says_why():
    state = spliced_and_thrown()
    splice = state.clip.layers[0]
    with PanelDriver(state) as driver:
        driver.click(f"layer:{splice.id}", f"retake:{splice.id}")
        driver.hover(f"retake:{splice.id}")
        assert driver.actions == []
        assert driver.panel.tip_text == acted(state, "retake", layer=splice.id).status != ""


@pytest.mark.parametrize("made", [lambda: Performer("fox").state, step_and_tail, spliced_and_thrown])
def test_the_step_refuses_in_the_tables_own_words(made):
    state, refused = made(), 0
    for name, entry in action_table().items():
        needs_no_fields = all(default is not inspect.Parameter.empty for _, default in entry.fields.values())
        if needs_no_fields and (reason := why_not(state, {"do": name})):
            after = acted(state, name)
            assert (after.status, after.document) == (reason, state.document)
            refused += 1
    assert refused >= 4
