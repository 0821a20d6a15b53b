"""One hand that does the work of two, two hands that perform at once, and a loop that lapses."""

import numpy as np
import pytest

import creature_teacher as ct
from creature_teacher.motion.clips.curve import OFFSET
from creature_teacher.studio.view.scene import LOOP_GREEN, MOVING_ORANGE

pytestmark = pytest.mark.vr
ASIDE_M = np.linspace((0, 0, 0), (0.12, 0, 0), 8)


def scene_of(visitor):
    return visitor.loop.files.workspace.presenter.scene(visitor.state, 0.0)


@pytest.mark.parametrize(("side", "missing", "person"), [("left", "right", "visit"), ("right", "left", "visit_bare")])
def test_one_hand_alone_selects_moves_and_works_the_panel(request, stand_in, side, missing, person):
    visit = request.getfixturevalue(person)
    stand_in.connect(missing, False)
    with visit("skull") as visitor:
        wing, tip = visitor.part("Wing.L"), visitor.part("WingTip.L")
        assert visitor.select(wing, tip, side=side).state.selected == {wing, tip}
        assert visitor.select(tip, side=side).state.selected == {wing}
        assert [cursor.colour for cursor in scene_of(visitor).cursors] == [MOVING_ORANGE]

        home_m = visitor.at_m[side]
        visitor.move(side, visitor.point_m(wing), frames=3).perform(visitor.swings((0, 0.1, 0), 0.5), side)
        assert [(layer.parts, layer.keeps_time) for layer in visitor.state.clip.layers] == [((wing,), True)]
        assert stand_in.hand(side).vibrations or person == "visit_bare"
        assert not visitor.move(side, home_m, frames=3).tap(side).frames(2).state.selected
        assert not visitor.click("undo", side=side).state.clip.layers

        stand_in.connect(missing, True)
        assert len(scene_of(visitor.frames(4)).cursors) == 2


def test_a_bare_hand_that_rests_out_of_sight_leaves_the_other_moving(visit_bare, stand_in):
    with visit_bare("skull", rate_hz=10) as visitor:
        selected = visitor.select("WingTip.L").state.selected
        stand_in.track(stand_in.hand("left").pose, valid=False)
        state = visitor.rest(2.5).move("right", visitor.point_m("Skull"), frames=2).perform(ASIDE_M).state
        assert state.selected == selected and len(state.clip.layers) == 1


def move_both(visitor, left_m, right_m, first="left"):
    starts_m = dict(visitor.at_m)
    visitor.trigger(first, 1).trigger("right" if first == "left" else "left", 1)
    for offsets_m in zip(left_m, right_m, strict=True):
        visitor.move("left", starts_m["left"] + offsets_m[0], frames=0).move("right", starts_m["right"] + offsets_m[1])
    return visitor.trigger(first, 0).trace(ASIDE_M).trigger("left", 0).trigger("right", 0)


def test_a_wing_in_each_hand_makes_two_layers_on_one_cycle_and_one_undo(visit, tmp_path):
    with visit("skull", record=tmp_path / "take.jsonl") as visitor:
        visitor.select("Wing.L").click("tab:tools", "both_hands")
        assert not visitor.state.tools.both_hands
        assert visitor.select("Wing.R").click("both_hands").state.tools.both_hands
        slow_m, quick_m = visitor.swings((0, 0.15, 0), 0.8), visitor.swings((0, 0, 0.05), 0.4, 6.4)
        state = move_both(visitor, slow_m, quick_m).state
        assert state.clip.cycle_s == pytest.approx(0.8, rel=0.02) and len(state.selected) == 2
        # It faces the person, so its left wing is at their right hand.
        swings_m = {
            layer.name: np.ptp(layer.curve.samples[:, OFFSET], axis=0) * state.placement.scale
            for layer in state.clip.layers
        }
        assert swings_m == {
            "Wing.L": pytest.approx([0, 0, 0.1], abs=0.01),
            "Wing.R": pytest.approx([0, 0.3, 0], abs=0.01),
        }
        assert not state.tools.both_hands and not visitor.tap("left", "a/click").state.clip.layers
        visitor.tap("left", "b/click")
    assert [layer.name for layer in ct.replay(tmp_path / "take.jsonl")._state.clip.layers] == [*swings_m]


def test_each_hand_takes_the_whole_limb_that_is_on_its_side(visit):
    with visit("fox") as visitor:
        left, right = (leg.parts for leg in visitor.state.anatomy.legs[:2])
        visitor.loop.files.first_actions += [{"do": "select", "parts": [*left, *right]}, {"do": "both_hands"}]
        for side, limb in (("right", left), ("left", right)):  # It faces the person.
            visitor.move(side, visitor.point_m(limb[-1]), frames=3)
        state = move_both(visitor, visitor.swings((0, 0.15, 0), 0.8), visitor.swings((0, 0.03, 0), 0.8)).state
        lifts = {layer.parts: np.ptp(layer.curve.samples[:, OFFSET]) for layer in state.clip.layers}
        assert lifts[right] == pytest.approx(5 * lifts[left], rel=0.1)


def test_head_and_tail_in_bare_hands_keep_their_timing_in_a_one_shot(visit_bare):
    with visit_bare("fox") as visitor:
        anatomy = visitor.state.anatomy
        visitor.loop.files.first_actions.append({"do": "once"})
        visitor.select(anatomy.head, anatomy.tails[0][-1]).show_palm().poke_menu("Both hands")
        visitor.move("left", (-0.2, 1.1, -0.2), frames=3).move("right", (0.1, 1.1, -0.2))
        lift_m = np.sin(np.linspace(0, np.pi, 15))[:, None] * (0, 0.1, 0)
        state = move_both(visitor, np.vstack([lift_m, 0 * lift_m]), np.vstack([0 * lift_m, lift_m]), "right").state
        peaks = {
            layer.parts: layer.curve.samples[:, 1].argmax() / len(layer.curve.samples) for layer in state.clip.layers
        }
        assert peaks == {
            (anatomy.head,): pytest.approx(0.25, abs=0.06),
            (anatomy.tails[0][-1],): pytest.approx(0.75, abs=0.06),
        }
        assert len({layer.once for layer in state.clip.layers}) == 1


def test_a_lapse_is_seen_and_felt_and_leaves_a_pose(visit, stand_in):
    with visit() as visitor:
        visitor.select("Pendulum").trigger("right", 1).trace(visitor.swings((0.02, 0, 0), 0.5, 2.4))
        assert (scene_of(visitor).cursors[-1].colour, stand_in.hand("right").vibrations) == (LOOP_GREEN, 1)
        draining = scene_of(visitor.trace(ASIDE_M * 2).rest(0.25)).cursors[-1]
        assert draining.colour == LOOP_GREEN and 0 < draining.progress < 1
        scene = scene_of(visitor.rest(0.4))
        assert (scene.cursors[-1].colour, stand_in.hand("right").vibrations) == (MOVING_ORANGE, 2)
        assert "Loop let go: you moved on" in [label.text for label in scene.labels]
        assert not visitor.trigger("right", 0).state.clip.layers[0].keeps_time
