from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

from creature_teacher.anatomy.anatomy import Leg
from creature_teacher.document.document import Document
from creature_teacher.document.move_set import with_move
from creature_teacher.maths import quat, transforms
from creature_teacher.motion.gaits.gait import Gait
from creature_teacher.motion.gaits.patterns import SPRINGING, Pattern
from creature_teacher.motion.ik.legs import legs_of
from tests.support.needs import corpus
from tests.support.performer import ellipse, stroke
from tests.support.sketches import Sketch, flat_spider, person
from tests.support.walkers import TURN, UP, Walker

PATTERNS = get_args(Pattern)


def biped():
    return Walker(person()[0].rig())


def centipede():
    sketch = Sketch()
    for index, part in enumerate(sketch.chain("", -1, [(0, 0.2, 0.3 * k) for k in range(7)], 0.08)):
        z = 0.3 * index + 0.15
        sketch.both_sides("", part, [(0.08, 0.2, z), (0.3, 0.3, z), (0.45, 0.0, z)], 0.015)
    return Walker(sketch.rig())


def peg_legs():
    sketch = Sketch(skinned=False)
    body = sketch.bone("", -1, (0, 0.5, 0), (0, 1.1, 0), 0.25)
    sketch.both_sides("", body, [(0.15, 0.5, 0), (0.15, 0.0, 0)], 0.05)
    return Walker(sketch.rig())


CREATURES = {"fox": lambda: Walker("fox"), "roach": lambda: Walker("roach"), "biped": biped, "centipede": centipede}


@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize("creature", CREATURES)
def test_feet_neither_slide_nor_sink_and_the_cycle_closes(creature, pattern):
    walker = CREATURES[creature]().step(0.25).act("gait", pattern=pattern)
    heights = walker.soles()[..., 1]
    assert walker.worst_slide(push_off=0.2 * (pattern in SPRINGING)) < 0.005
    assert heights.min() > -0.01
    assert heights.max(0).min() > 0.05
    ends = walker.plan.parts_at(np.array([1e-6, 1 - 1e-6]) * walker.clip.duration_s)
    assert ends.rotation[0] == pytest.approx(ends.rotation[1], abs=1e-3)


@pytest.mark.parametrize(
    "name",
    ["m2m_horse.glb", "m2m_spider.glb", "quaternius_wolf.glb", "kaykit_knight.glb"],
)
def test_other_peoples_creatures_walk(name):
    walker = Walker(corpus(f"rigs/{name}")).step().act("gait")
    assert walker.worst_slide() < 0.005
    assert walker.stride() == pytest.approx(0.5, abs=0.03)


def test_legs_with_no_knee_still_lift_and_plant():
    walker = peg_legs().step().act("gait")
    assert walker.worst_slide() < 0.012
    assert walker.soles()[..., 1].max() > 0.06


@pytest.mark.parametrize("rows", [(0.0,), (0.3, -0.3)])
def test_a_foot_under_a_leg_with_no_knee_stays_flat_on_the_floor(rows):
    sketch = Sketch(skinned=False)
    body = sketch.bone("", -1, (0, 0.6, -0.45), (0, 0.6, 0.45), 0.22)
    sketch.bone("", body, (0, 0.7, 0.45), (0, 0.7, 0.8), 0.18)
    for z in rows:
        sketch.both_sides("", body, [(0.14, 0.4, z), (0.14, 0.05, z), (0.14, 0.05, z + 0.18)], 0.05)
    walker = Walker(sketch.rig()).step().act("gait")
    assert walker.legs.has_foot.all() and walker.legs.kneeless.all()
    assert walker.worst_slide(trim=0.02) < 0.012 and walker.soles()[..., 1].min() > -0.018


def test_a_boot_that_is_a_third_of_its_leg_is_a_foot_except_in_an_old_project():
    sketch = Sketch()
    body, _ = sketch.chain("", -1, [(0, 0.36, 0), (0, 0.76, 0), (0, 1.26, 0)], 0.2)
    sketch.both_sides("", body, [(0.12, 0.36, 0), (0.12, 0.25, 0), (0.12, 0.13, 0), (0.12, 0.1, 0.22)], 0.09)
    walker = Walker(sketch.rig()).step().act("gait")
    boot, anatomy = walker.legs.last_parts[0], walker.rig.anatomy
    skin = transforms.apply(walker.posed(20)[:, boot, None], walker.rig.skin.held_by(boot))
    assert walker.legs.has_foot.all() and skin[..., 1].min() > anatomy.ground_y - 0.005
    stored = [Leg(leg.parts, leg.sole, leg.side, leg.row, leg.knee_towards) for leg in anatomy.legs]
    assert not legs_of(walker.rig.with_anatomy(replace(anatomy, legs=tuple(stored)))).has_foot.any()


def test_the_smallest_crawler_runs_twice_as_fast_as_it_walks():
    document = Document.for_rig(flat_spider().rig(scale=0.1))
    walk, run = (with_move(document, name).plan().ground_speed for name in ("Walk", "Run"))
    assert run > 2 * walk > 0


def test_a_broad_leg_of_one_piece_does_not_dig_its_corners_in():
    walker = Walker(corpus("rigs/kenney_robot/character.glb")).step(0.3).act("gait")
    leg = walker.state.anatomy.legs[0].parts[0]
    skin = transforms.apply(walker.posed(20)[:, leg, None], walker.rig.skin.held_by(leg))
    assert skin[..., 1].min() > walker.state.anatomy.ground_y - 0.03 * walker.rig.size


def test_a_gesture_played_once_on_a_stepping_leg_leaves_its_foot_planted():
    walker = Walker("fox").step().act("gait")
    kick = ellipse(np.zeros(3), 0.1 * walker.legs.lengths[0] * UP, 0.9, cycles=1)
    lift = walker.soles()[:, 0, 1].max()
    walker.select(*walker.state.anatomy.legs[0].parts).act("reach").act("once").perform(kick)
    assert walker.soles()[:, 0, 1].max() > lift
    assert walker.worst_slide() < 0.005


@pytest.mark.parametrize(("pattern", "flies"), [("walk", False), ("tripod", False), ("run", True), ("gallop", True)])
def test_only_fast_gaits_leave_the_ground(pattern, flies):
    heights = Walker("fox").step(0.3).act("gait", pattern=pattern).soles(120)[..., 1]
    assert (heights.min(1).max() > 0.01) == flies


def test_four_legs_walk_in_lateral_sequence_and_trot_in_diagonal_pairs():
    walker = Walker("fox").step().act("gait")
    order = "".join(str(walker.legs.index_of[fall.foot]) for fall in walker.plan.footfalls())
    assert "2031" in order * 2
    downs = {
        walker.legs.index_of[fall.foot]: fall.down_s for fall in walker.act("gait", pattern="trot").plan.footfalls()
    }
    assert (downs[0], downs[1]) == pytest.approx((downs[3], downs[2]))
    assert sum(isinstance(layer, Gait) for layer in walker.clip.layers) == 1


@pytest.mark.parametrize("step", [{"half": -0.16}, {"lift": 0.0}, {"lift": 0.0, "kind": "turn"}, {"leg": 3}])
def test_a_novices_step_still_walks_forward(step):
    walker = Walker("fox").step(**step).act("gait")
    assert walker.stride() == pytest.approx(0.48, rel=0.2)
    assert walker.soles()[..., 1].max(0).min() > 0.05
    assert walker.worst_slide() < 0.005


def test_the_size_and_shape_of_the_step_survive():
    small, large = (Walker("roach").step(half, half / 2).act("gait") for half in (0.1, 0.2))
    assert large.stride() == pytest.approx(2 * small.stride(), rel=0.02)
    assert large.soles()[..., 1].max(0) == pytest.approx(0.2, abs=0.01)
    walker = Walker("roach")
    flung_out = np.hstack([0.1 * (1 - np.cos(TURN)), 0.07 * (1 - np.cos(TURN)), -0.2 * np.sin(TURN)])
    soles = (
        walker.teach("reach", walker.state.anatomy.legs[0].parts, flung_out * walker.legs.lengths[0])
        .act("gait")
        .soles()
    )
    assert (np.ptp(soles[..., 0], axis=0) > 0.08).all()


def test_hind_legs_take_a_step_of_their_own_at_the_same_ground_speed():
    walker = Walker("roach").step().act("gait").step(0.22, 0.15, leg=4)
    lifts = walker.soles()[..., 1].max(0)
    assert lifts[[0, 1, 4, 5]] == pytest.approx([0.14, 0.14, 0.3, 0.3], abs=0.01)
    assert walker.worst_slide() < 0.005


@pytest.mark.parametrize("creature", ["fox", "biped"])
def test_feet_stay_planted_under_a_taught_bob_and_sway(creature):
    walker = CREATURES[creature]().step().act("gait")
    sway = np.hstack([0.08 * np.sin(TURN), 0.06 * (1 - np.cos(2 * TURN)), 0 * TURN]) * walker.legs.lengths[0]
    assert walker.teach("turn", [walker.rig.parts.root], sway).worst_slide() < 0.005


def test_a_bipeds_arms_swing_against_its_legs():
    walker = biped().step(0.3).act("gait")
    arm = max(
        (chain.parts for chain in walker.state.anatomy.chains if chain.kind == "arm"),
        key=lambda parts: walker.rig.parts.tips[parts[-1], 0],
    )
    hand, foot = walker.path_of(arm[-1]), walker.path_of(walker.state.anatomy.legs[0].parts[-1])
    assert np.corrcoef(hand[:, 2], foot[:, 2])[0, 1] < -0.8


def test_a_straight_legs_knee_only_bends_forward():
    walker = biped().step(0.3).act("gait", pattern="run")
    joints = walker.legs.chains.joints(walker.posed())
    assert (np.cross(joints[:, :, 1] - joints[:, :, 0], joints[:, :, 2] - joints[:, :, 1])[..., 0] > 0).all()


def test_feet_only_pitch_and_never_twist():
    walker = Walker("fox").step(0.3).act("gait", pattern="gallop")
    assert np.abs(quat.to_rotvec(walker.legs.feet_in(walker.posed()).rotations)[..., 1:]).max() < 1e-6


def test_one_leg_can_be_tuned_without_sliding():
    walker = Walker("fox").step().act("gait")
    foot, before = walker.state.anatomy.legs[1].parts[-1], walker.soles()
    walker.act("tune_leg", leg=foot, phase=0.3, on_ground=0.4, lift=2, stride=1.5)
    falls = {fall.foot: fall for fall in walker.plan.footfalls()}
    first = falls[walker.state.anatomy.legs[0].parts[-1]]
    assert (falls[foot].down_s - first.down_s) % 1 == pytest.approx(0.3)
    assert (falls[foot].up_s - falls[foot].down_s) % 1 == pytest.approx(0.4)
    assert walker.soles()[:, 1, 1].max() > 1.4 * before[:, 1, 1].max()
    assert walker.worst_slide() < 0.005
    assert walker.act("reset_gait").soles() == pytest.approx(before)


@pytest.mark.parametrize("gain", [0, 3])
def test_extreme_settings_give_finite_poses(gain):
    names = ("stride", "lift", "foot_roll", "bob", "pitch", "sway", "flex", "arms")
    walker = biped().step(0.5, 0.4).act("gait", pattern="run").act("tune_gait", **dict.fromkeys(names, gain))
    assert np.isfinite(walker.act("strength", value=gain).posed()).all()


def test_a_heading_turns_the_travel():
    walker = Walker("fox").step().act("gait").act("tune_gait", heading=np.pi)
    assert walker.stride() < -0.4
    assert walker.worst_slide() < 0.005


def test_speed_and_warp_apply_to_travel_and_footfalls():
    walker = Walker("fox").step().act("gait")
    stride = walker.stride()
    walker.act("retime", speed=2.0)
    walker.state = walker.state.with_clip(replace(walker.clip, warp=((0.5, 0.3),)))
    assert (walker.clip.duration_s, walker.stride()) == pytest.approx((0.5, stride))
    assert walker.worst_slide(trim=0.2) < 0.005


def test_a_pose_does_not_depend_on_which_other_times_are_asked_for():
    plan = Walker("fox").step().act("gait").act("follow_through").plan
    times_s = np.linspace(0, 1, 7)
    assert plan.parts_at(times_s[3:4]).rotation[0] == pytest.approx(plan.parts_at(times_s).rotation[3], abs=1e-12)


def test_a_performed_step_becomes_a_walk_and_a_retake_keeps_it():
    walker = Walker("fox")
    leg, size = walker.state.anatomy.legs[0].parts, walker.legs.lengths[0]
    walker.select(*leg).act("reach", on=True).perform(ellipse([0, 0, -0.16 * size], 0.07 * size * UP, 0.8)).act("gait")
    stride = walker.stride()
    walker.act("retake", layer=walker.clip.layers[0].id).perform(ellipse([0, 0, -0.3 * size], 0.07 * size * UP, 0.8))
    assert walker.stride() == pytest.approx(stride * 0.3 / 0.16, rel=0.05)
    assert walker.worst_slide() < 0.005


@pytest.mark.parametrize(
    ("prepare", "says"),
    [
        (lambda: Walker("fish"), "No legs"),
        (lambda: Walker("fox").act("new_clip", loops=False), "needs a clip that loops"),
        (lambda: Walker("fox").step(0.002, 0.001), "hardly moves"),
    ],
)
def test_a_gait_that_cannot_be_made_says_what_to_do(prepare, says):
    walker = prepare()
    document = walker.state.document
    assert says in walker.act("gait").state.status
    assert walker.state.document is document


@pytest.mark.parametrize("creature", ["fox", "roach", "biped"])
def test_an_idles_feet_stay_still_and_its_bob_keeps_its_size(creature):
    walker = CREATURES[creature]()
    root, size = walker.rig.parts.root, 0.1 * walker.legs.lengths[0]
    walker.teach("turn", [root], (1 - np.cos(TURN)) / 2 * size * UP)
    assert np.abs(walker.soles()).max() > 0.05
    assert np.abs(walker.act("ground").soles()).max() < 0.005
    assert np.ptp(walker.path_of(root)[:, 1]) == pytest.approx(size, rel=0.02)
    assert (walker.stride(), walker.plan.footfalls()) == (0, ())


def test_the_ground_alone_changes_nothing():
    posed = Walker("fox").act("ground").posed(2)
    assert posed == pytest.approx(np.broadcast_to(np.eye(4), posed.shape), abs=1e-9)


def test_a_taught_leg_leaves_the_ground_but_does_not_go_through_it():
    walker = Walker("fox").act("ground")
    soles = walker.teach(
        "reach", walker.state.anatomy.legs[0].parts, np.sin(TURN) * 0.2 * walker.legs.lengths[0] * UP
    ).soles()
    assert (soles[:, 0, 1].min(), soles[:, 0, 1].max()) == pytest.approx((0, 0.2), abs=0.003)
    assert np.abs(soles[:, 1:]).max() < 1e-6


def test_a_grounded_crouch_in_the_stance_lies_under_a_walk():
    walker = Walker("fox")
    clip, root, size = walker.clip.id, walker.rig.parts.root, walker.legs.lengths[0]
    walker.act("switch_clip", clip=0).act("ground").select(root).perform(stroke(-0.2 * size * UP))
    walker.act("switch_clip", clip=clip).step().act("gait")
    anchor = walker.rig.parts.anchors[root]
    assert (transforms.apply(walker.posed()[:, root], anchor) - anchor)[:, 1].mean() == pytest.approx(
        -0.2 * size, rel=0.1
    )
    assert walker.worst_slide() < 0.005


def test_marking_legs_changes_who_walks():
    walker = Walker("roach").step().act("gait")
    middle = [part for leg in walker.state.anatomy.legs[2:4] for part in leg.parts]
    assert len(walker.act("mark_leg", on=False, parts=middle).plan.footfalls()) == 4
    assert len(walker.act("mark_leg", parts=middle).plan.footfalls()) == 6
    assert "without the main body" in walker.act("mark_leg", parts=[walker.rig.parts.root]).state.status
    assert walker.act("set_forward", direction=[0, 0, -1]).state.anatomy.forward == (0, 0, -1)
    assert walker.act("reset_anatomy").state.anatomy == walker.rig.anatomy
