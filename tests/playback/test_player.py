"""What keeps a frame short: nothing long is done at once, and what is shown does not depend on that."""

import numpy as np
import pytest

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.motion.clips.effects import Turn
from creature_teacher.motion.evaluation.baking import bake
from creature_teacher.playback.baked import BakedClip
from creature_teacher.studio.performing import live_layers
from creature_teacher.studio.view.presenter import Presenter, shown_pose, work
from tests.support.performer import stroke
from tests.support.walkers import TURN, Walker


def walking():
    return Walker("fox").step().act("gait")


def shown(presenter, state):
    return presenter.scene(state, 0.0).figure.skin_matrices


def test_after_an_edit_the_old_pose_stays_until_the_new_one_is_baked():
    walker = walking().act("scrub", time_s=0.3).select("TailTip").act("trails")
    presenter = Presenter(walker.state)
    before, state = shown(presenter, walker.state), walker.act("tune_gait", stride=1.6).state
    work(state)
    assert np.array_equal(shown(presenter, state), before)
    while work(state):
        pass
    model_from_node = state.rig.skeleton.model_from_node(bake(walker.plan).pose_at(0.3))
    assert shown(presenter, state) == pytest.approx(state.rig.model.skin_matrices(model_from_node), abs=1e-5)
    assert shown(presenter, state) != pytest.approx(before, abs=1e-3)
    trail_m = presenter.scene(state, 0.0).lines[-1].points_m
    assert trail_m[:-1] == pytest.approx(state.placement.to_room(walker.path_of("TailTip")))


def test_a_slider_that_never_rests_is_still_followed():
    walker = walking()
    player, strides = walker.state.playback.show(walker.state.document), set()
    for stride in np.linspace(1, 2, 60).tolist():
        walker.act("tune_gait", stride=stride, drag=1)
        for _ in range(6):
            work(walker.state)
        strides.add(player.baked.plan.clip.layers[-1].stride)
    assert len(strides) > 4


def test_an_edit_is_shown_with_its_trails_and_is_ready_for_a_hovering_hand():
    walker = walking().select("TailTip").act("trails")
    player = walker.state.playback.show(walker.state.document)
    old, state = player.baked, walker.act("tune_gait", stride=1.6).state
    while player.baked is old:
        assert work(state)
    assert player.baked.mean_pose.done and player.baked.tip_paths.done


def test_a_table_is_the_same_however_its_steps_are_interleaved():
    plan, random = walking().plan, np.random.default_rng(0)
    at_once, in_steps = BakedClip(plan), BakedClip(plan)
    for share in random.random(12):
        in_steps.keep_ahead(share)
    while in_steps.complete():
        pass
    for share in np.linspace(0, 1, 23):
        assert not in_steps.keep_ahead(share)
        assert np.array_equal(in_steps.pose_at(share).skin_matrices, at_once.pose_at(share).skin_matrices)


def test_a_hovering_hand_meets_an_edit_once_it_has_rested_and_a_pinch_meets_it_at_once():
    for pinch in (False, True):
        walker = Walker("fox").teach("turn", ["Hips"], (0, 0.9, 0)).act("mute").frame(40)
        walker.selecting_m = walker.point_m("Hips") + walker.state.placement.scale * np.array([0, 0.9, 0])
        assert not walker.frame(2).act("mute").state.selector.near
        assert walker.frame(select=pinch).state.selector.near == pinch
        assert walker.frame(31).state.selector.near


@pytest.mark.parametrize("name", ["fox", "skull"])
def test_a_gesture_is_shown_as_its_nodes_would_be(name):
    walker = Walker(name).act("select_all").act("turn_body").move(stroke((0.05, 0.05, 0), 0.1))
    rig, pose = walker.rig, shown_pose(walker.state, 0.0)
    model_from_node = rig.skeleton.model_from_node(pose.nodes)
    assert pose.skin_matrices == pytest.approx(rig.model.skin_matrices(model_from_node), abs=1e-5)
    assert np.abs(pose.posed[rig.parts.root] - np.eye(4)).max() > 0.05


def test_a_body_that_is_carried_shows_no_handle_bar():
    walker = Walker("fox")
    presenter = Presenter(walker.state)
    assert not presenter.scene(walker.act("select_all").state, 0.0).lines
    assert len(presenter.scene(walker.act("turn_body").state, 0.0).lines) == 1


def test_the_bake_plays_as_its_table_does():
    walker = walking()
    rig, baked, table = walker.rig, BakedClip(walker.plan), bake(walker.plan)
    for share in np.linspace(0, 1, 47):
        played, tabled = baked.pose_at(share).nodes, table.pose_at(share)
        exact = rig.model.skin_matrices(rig.skeleton.model_from_node(tabled))
        assert baked.pose_at(share).skin_matrices == pytest.approx(exact, abs=1e-3)
        assert np.abs((played.rotation * tabled.rotation).sum(-1)) == pytest.approx(1)
        assert played.translation == pytest.approx(tabled.translation)


@pytest.mark.parametrize(
    ("part", "tool", "solves"),
    [
        ("Tail2", "wave", False),
        ("Neck", None, False),
        ("Hips", None, True),
        ("FrontPaw.L", None, True),
        ("Neck", "reach", True),
    ],
)
def test_a_gesture_on_the_preview_poses_the_creature_as_the_layers_do(part, tool, solves):
    walker = walking().act("follow_through", parts=[Walker("fox").part("TailTip")])
    for taught, reach in (("Tail1", 0.9), ("Neck", 0.05), ("Tail1", 0.6), ("Hips", 0.02), ("Tail1", 0.9)):
        walker.teach("turn", [taught], reach * np.hstack([np.sin(TURN), np.cos(TURN) - 1, 1 - np.cos(TURN)]))
    plan = walker.act("length", seconds=2.0).plan
    state = (walker.act(tool) if tool else walker).select(part).move(stroke((0.05, 0.05, 0), 0.1)).state
    live = live_layers(state, state.gesture)
    quick, exact = BakedClip(plan).preview.finish().with_live(live), plan.with_live(live)
    assert len(quick.of_kind(Turn)) <= 2 and (quick.footing is not None) == solves
    ours, theirs = (posed_from_rest(walker.rig.parts, each.parts_at(np.arange(61) / 30)) for each in (quick, exact))
    assert np.allclose(ours, theirs, atol=1e-6)
