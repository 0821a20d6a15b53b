"""Reach, mirror, wave and follow-through."""

from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.springs import Springs, SpringState
from creature_teacher.motion.layers.mirror import Mirror
from creature_teacher.motion.layers.trailing import LiveSprings
from creature_teacher.studio.performing import live_layers
from tests.support.performer import ellipse, stroke
from tests.support.walkers import TURN, UP, Walker

LEFT = np.array([1.0, 0.0, 0.0])


def chain(walker, kind):
    return next(each.parts for each in walker.state.anatomy.chains if each.kind == kind)


def first_harmonic(values):
    return np.fft.rfft(values)[1] / len(values) * 2


def test_a_reach_puts_the_tip_where_the_hand_says_and_a_lone_tip_brings_its_limb():
    for selected in (slice(None), slice(-1, None)):
        walker = Walker("fox")
        tail, tree = chain(walker, "tail"), walker.rig.parts
        offset = 0.3 * (tree.anchors[tail[0]] - tree.tips[tail[-1]]) + 0.05 * walker.rig.size * LEFT
        tip = walker.teach("reach", tail[selected], offset).path_of(tail[-1], count=1)[0]
        assert tip == pytest.approx(tree.tips[tail[-1]] + offset, abs=1e-3 * walker.rig.size)


def test_reaches_on_one_foot_add():
    walker = Walker("fox")
    leg, size = walker.state.anatomy.legs[2].parts, walker.legs.lengths[2]
    walker.teach("reach", leg, 0.2 * size * UP).teach("reach", leg[-1:], 0.1 * size * LEFT)
    assert walker.soles(1)[0, 2] == pytest.approx([0.1, 0.2, 0], abs=0.002)


def test_reach_carries_the_main_body_as_a_turn_does():
    walker = Walker("fox")
    root = walker.rig.parts.root
    assert walker.teach("reach", [root], UP).path_of(root)[0] == pytest.approx(walker.rig.parts.tips[root] + UP)


@pytest.mark.parametrize("tool", ["reach", "wave"])
def test_letting_go_of_a_pose_makes_no_jump_on_either_side(tool):
    walker = Walker("skull")
    walker.select(*chain(walker, "wing")).act(tool).act("live_mirror").move(stroke(0.1 * walker.rig.size * UP))
    live = walker.plan.with_live(live_layers(walker.state, walker.state.gesture)).parts_at(np.zeros(1))
    assert walker.frame(2).plan.parts_at(np.zeros(1)).rotation == pytest.approx(live.rotation)
    assert [layer.kind for layer in walker.clip.layers] == [tool, "mirror"]


@pytest.mark.parametrize("kind", ["turn", "reach", "wave"])
def test_a_mirror_reflects_at_any_phase_and_mirroring_twice_is_the_identity(kind):
    walker = Walker("skull")
    wing, size = chain(walker, "wing"), 0.08 * walker.rig.size
    walker.teach("turn", [walker.rig.parts.root], np.zeros(3))
    walker.teach(kind, wing, size * np.hstack([np.cos(TURN) - 1, np.sin(TURN), np.sin(2 * TURN)]))
    once = walker.posed()
    twin = walker.act("mirror", phase=0.25).state.anatomy.opposite(wing[-1])
    reflected = np.roll(walker.path_of(wing[-1]), 12, axis=0) * (-1, 1, 1)
    assert walker.path_of(twin) == pytest.approx(reflected, abs=1e-3 * walker.rig.size)
    again = Mirror(id=walker.state.document.next_id, name="", source=walker.clip.layers[-1].id, phase=0.75, solo=True)
    walker.state = walker.state.with_layer(again)
    assert walker.posed() == pytest.approx(once, abs=1e-9)


def test_a_layer_with_no_other_side_is_not_mirrored():
    walker = Walker("fox").teach("turn", ["Tail1"], 0.1 * LEFT).act("mirror")
    assert "no other side" in walker.state.status
    assert len(walker.clip.layers) == 1


def test_a_wave_runs_from_head_to_tail_and_grows_while_fins_ride_along():
    walker = Walker("fish")
    walker.act("select_all").act("wave").perform(ellipse(0.1 * walker.rig.size * LEFT, np.zeros(3), 1.0))
    spine = [chain(walker, "neck")[-1], walker.rig.parts.root, *chain(walker, "tail")]
    yaws = quat.to_rotvec(transforms.decompose(walker.posed()[:, spine])[1])[..., 1]
    swings = np.array([first_harmonic(yaw) for yaw in yaws.T])
    assert (np.diff(np.abs(swings)) > 0).all()
    assert (np.angle(swings[1:] / swings[:-1]) < 0).all()
    fins = [part for pair in walker.state.anatomy.pairs for part in pair]
    assert np.abs(quat.to_rotvec(walker.plan.parts_at(np.array([0.3])).rotation[:, fins])).max() == 0


def test_with_no_delay_a_waves_tip_follows_the_hand():
    walker = Walker("fish")
    tail, size = chain(walker, "tail"), 0.05 * walker.rig.size
    walker.teach("wave", tail, size * np.sin(TURN) * LEFT).act("tune_wave", delay=0)
    assert walker.path_of(tail[-1], count=60)[:, 0] == pytest.approx(size * np.sin(TURN[:, 0]), abs=0.05 * size)


def test_a_wave_on_both_wings_and_the_body_runs_out_along_each():
    walker = Walker("skull")
    wing = chain(walker, "wing")
    twins = [walker.state.anatomy.opposite(part) for part in wing]
    walker.teach("wave", [walker.rig.parts.root, *wing, *twins], 0.1 * walker.rig.size * np.sin(TURN) * UP)
    assert np.ptp(walker.path_of(wing[-1])[:, 1]) > 0.1 * walker.rig.size
    assert walker.path_of(twins[-1]) == pytest.approx(walker.path_of(wing[-1]) * (-1, 1, 1), abs=1e-4)


def bobbing_fox():
    walker = Walker("fox")
    walker.teach("turn", [walker.rig.parts.root], 0.02 * walker.rig.size * np.sin(TURN) * UP)
    return walker.act("retime", speed=2.0)


def test_a_trailing_tail_lags_the_body_and_closes_its_cycle():
    walker = bobbing_fox()
    tip = chain(walker, "tail")[-1]
    stiff = first_harmonic(walker.path_of(tip)[:, 1])
    heights = walker.act("follow_through").path_of(tip, count=30)[:, 1]
    assert -2.5 < np.angle(first_harmonic(heights) / stiff) < -0.3
    jerks = np.abs(np.roll(heights, 1) - 2 * heights + np.roll(heights, -1))
    assert jerks[0] <= 1.2 * jerks[1:].max()


def test_springs_leave_a_still_creature_and_its_legs_alone():
    walker = Walker("fox").act("select_all").act("follow_through")
    assert np.abs(quat.to_rotvec(walker.plan.parts_at(np.array([0.4])).rotation)).max() < 1e-9
    assert walker.step().act("gait").worst_slide() < 0.005


@pytest.mark.parametrize("frame_s", [1 / 90, 1 / 25])
def test_live_springs_settle_into_the_baked_cycle_at_any_frame_rate(frame_s):
    walker = bobbing_fox().act("follow_through")
    plan, tip = walker.plan, chain(walker, "tail")[-1]
    times_s = np.arange(0, 2, frame_s)
    tree, springs, bare = walker.rig.parts, LiveSprings(plan.masses), plan.without_springs().parts_at(times_s)
    for frame in range(len(times_s)):
        live = bare[frame : frame + 1].copy()
        springs.follow(live, posed_from_rest(tree, live), np.eye(4), frame_s)
    poses = (live[0], plan.parts_at(times_s[-1:])[0], bare[-1])
    got, baked, unsprung = (transforms.apply(posed_from_rest(tree, pose)[tip], tree.tips[tip]) for pose in poses)
    assert np.linalg.norm(got - baked) < 0.4 * np.linalg.norm(unsprung - baked)


@pytest.mark.parametrize(("rate", "damping", "step_s"), [(1.0, 0.1, 1.0), (500.0, 0.01, 0.1), (20.0, 1.0, 1 / 60)])
def test_a_spring_dies_down_whatever_its_settings(rate, damping, step_s):
    springs, state = Springs(np.array([[rate]]), damping, 0.0, step_s), SpringState(np.ones((1, 3)), np.zeros((1, 3)))
    for _ in range(200):
        state = springs.step(state, np.zeros((1, 3)))
        assert np.abs(state.offsets).max() <= 1
    assert np.abs(state.offsets).max() < 1e-6


def test_follow_through_is_mirrored_and_runs_in_a_one_shot():
    walker = Walker("skull")
    wing = chain(walker, "wing")
    walker.teach("turn", [walker.rig.parts.root], 0.05 * walker.rig.size * np.sin(TURN) * UP)
    stiff = walker.path_of(wing[-1])
    walker.act("follow_through", parts=list(wing)).act("mirror")
    walker.state = walker.state.with_clip(replace(walker.clip, loops=False))
    trailing = walker.path_of(wing[-1])
    assert np.abs(trailing - stiff).max() > 0.005 * walker.rig.size
    assert walker.path_of(walker.state.anatomy.opposite(wing[-1])) == pytest.approx(trailing * (-1, 1, 1), abs=1e-4)
