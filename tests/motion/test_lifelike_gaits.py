"""What makes a gait look alive: flight, a steady trunk, clear limbs, its pace, and its turns."""

from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.formats.export import ExportOptions, export_document
from creature_teacher.formats.opening import open_file
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arcs import along_arc, yawed
from creature_teacher.model.clips import sample_clip
from creature_teacher.motion.gaits.gait import Gait
from creature_teacher.motion.gaits.pace import running_pattern
from creature_teacher.studio.view.presenter import Presenter
from tests.support.animated import animated_fox
from tests.support.performer import ellipse
from tests.support.sketches import Sketch, person
from tests.support.walkers import TURN, UP, Walker


def biped():
    return Walker(person()[0].rig())


def knight():
    """A large head, and a long sword that points ahead from each hand."""
    sketch = Sketch()
    hips, chest = sketch.chain("", -1, [(0, 0.6, 0), (0, 0.8, 0), (0, 1.05, 0)], 0.13)
    sketch.bone("Head", chest, (0, 1.15, 0), (0, 1.75, 0), 0.33)
    sketch.both_sides("Leg", hips, [(0.1, 0.6, 0), (0.1, 0.32, 0.03), (0.1, 0.05, 0), (0.1, 0.03, 0.15)], 0.04)
    for side, name in ((1, "L"), (-1, "R")):
        hand = chest
        for bone, start, stop in (("UpperArm", 0.15, 0.35), ("Forearm", 0.35, 0.55), ("Hand", 0.55, 0.62)):
            hand = sketch.bone(f"{bone}.{name}", hand, (side * start, 1, 0), (side * stop, 1, 0), 0.03)
        sketch.bone(f"Sword.{name}", hand, (side * 0.6, 1, 0), (side * 0.6, 1, 0.8), 0.02)
    return Walker(sketch.rig())


CREATURES = {"fox": lambda: Walker("fox"), "roach": lambda: Walker("roach"), "biped": biped}


def angles_deg(walker, part):
    """(T, 3): pitch, yaw and roll, for a creature that faces +Z."""
    return np.degrees(quat.to_rotvec(quat.from_matrix(walker.posed()[:, part, :3, :3])))


def hips(walker):
    """(T, legs, 3) in leg lengths."""
    return walker.legs.chains.joints(walker.posed())[:, :, 0] / walker.legs.lengths.mean()


def test_a_runner_flies_in_an_arc_with_its_feet_trailing_and_reaching():
    walker = biped().step(0.45, 0.07).act("gait", pattern="run")
    soles, heights = walker.soles(), hips(walker)[..., 1].mean(1)
    flying = soles[..., 1].min(1) > 0.15
    assert flying.mean() > 0.3
    assert heights.max() > walker.legs.hips[0, 1] / walker.legs.lengths[0]
    falling = np.diff(heights, 2)[flying[:-2] & flying[2:]]
    assert falling == pytest.approx(np.full(len(falling), falling.mean()), rel=0.25) and falling.mean() < 0
    toes = walker.posed()[:, walker.legs.last_parts[0], :3, 2]
    assert np.degrees(np.ptp(np.unwrap(np.arctan2(toes[:, 1], toes[:, 2])))) > 125


def test_a_galloper_regains_its_height_and_flexes_its_back():
    walker = Walker("fox").act("gait", pattern="gallop")
    spine, standing = walker.rig.anatomy.spine, walker.legs.hips[:, 1].mean() / walker.legs.lengths.mean()
    assert hips(walker)[..., 1].mean(1).max() > 0.93 * standing
    assert np.ptp((angles_deg(walker, spine[-1]) - angles_deg(walker, spine[0]))[:, 0]) > 25
    assert np.ptp(angles_deg(walker, walker.rig.anatomy.tails[0][-1])[:, 0]) > 25


def test_four_legs_keep_the_trunk_in_line_and_nod():
    walker = Walker("fox").act("gait")
    line = hips(walker)[:, :2].mean(1) - hips(walker)[:, 2:].mean(1)
    head = angles_deg(walker, walker.rig.anatomy.head)
    assert np.degrees(np.ptp(np.arctan2(line[:, 0], line[:, 2]))) < 1
    assert np.ptp(head[:, 1]) < 2 and np.ptp(head[:, 0]) > 4
    assert np.ptp(angles_deg(walker.act("tune_gait", nod=0), walker.rig.anatomy.head)[:, 0]) < 2


def test_a_biped_bobs_and_lands_on_a_nearly_straight_leg():
    walker = biped().act("gait")
    joints = walker.legs.chains.joints(walker.posed())[0, 0]
    assert np.ptp(hips(walker)[..., 1].mean(1)) > 0.05
    assert np.linalg.norm(joints[-1] - joints[0]) > 0.95 * walker.legs.chains.full_lengths[0]


@pytest.mark.parametrize("pattern", ["walk", "run"])
def test_a_held_sword_stays_out_of_the_head_and_the_floor(pattern):
    walker = knight().act("gait", pattern=pattern).act("tune_gait", arms=2)
    posed, tree = walker.posed(20), walker.rig.parts
    head, sword = walker.part("Head"), walker.part("Sword.R")
    blade = transforms.apply(posed[:, sword, None], np.linspace(tree.anchors[sword], tree.tips[sword], 9))
    from_head = transforms.apply(transforms.invert(posed[:, head, None]), blade)
    assert np.ptp(blade[:, -1], axis=0).max() > 0.1 and blade[..., 1].min() > 0
    assert np.hypot(*from_head[from_head[..., 1] > 1.15][:, ::2].T).min(initial=1) > 0.33


def test_what_trails_stays_out_of_the_floor():
    sketch = Sketch()
    hips, chest = sketch.chain("", -1, [(0, 0.5, -0.3), (0, 0.5, 0.1), (0, 0.5, 0.5)], 0.12)
    for part, z in ((hips, -0.3), (chest, 0.35)):
        sketch.both_sides("Leg", part, [(0.1, 0.5, z), (0.1, 0.25, z + 0.04), (0.1, 0, z)], 0.03)
    tail = sketch.chain("Tail", hips, [(0, 0.5 - 0.11 * k, -0.4 - 0.25 * k) for k in range(5)], 0.02)
    bounce = np.maximum(np.sin(TURN), 0) * 0.5 * UP
    walker = Walker(sketch.rig()).teach("turn", [hips], bounce).act("follow_through", parts=tail)
    assert walker.path_of(tail[-1])[:, 1].min() > 0
    walker.state = walker.state.with_layer(replace(walker.clip.layers[-1], collides=False))
    assert walker.path_of(tail[-1])[:, 1].min() < -0.03


def test_a_cape_does_not_swing_through_the_back():
    sketch = Sketch()
    (body,) = sketch.chain("Body", -1, [(0, 0.2, 0), (0, 1.5, 0)], 0.2)
    cape = sketch.chain("Cape", body, [(0, 1.4 - 0.3 * k, -0.26) for k in range(4)], 0.02)
    walker = Walker(sketch.rig()).teach("turn", [body], np.sin(TURN) * (0, 0, 0.3)).act("follow_through", parts=cape)

    def behind():
        return (walker.path_of(body, (0, 0.5, 0)) - walker.path_of(cape[-1]))[:, 2]

    assert behind().min() > 0.17 and behind().max() > 0.4
    walker.state = walker.state.with_layer(replace(walker.clip.layers[-1], collides=False))
    assert behind().min() < 0.1


@pytest.mark.parametrize("creature", CREATURES)
def test_one_click_walks_and_another_runs_with_every_leg_in_its_socket(creature):
    walker = CREATURES[creature]().act("gait")
    walking, walk_s = walker.plan.ground_speed, walker.clip.duration_s
    assert 0.5 < walk_s < 1.3 and 0.6 < walker.stride() < 1.7
    assert walker.worst_slide() < 0.005
    walker.act("gait", pattern=running_pattern(walker.rig))
    assert walker.plan.ground_speed > 2 * walking and walker.clip.duration_s < 0.75 * walk_s
    shifts = walker.act("tune_gait", stride=3, lift=3).plan.parts_at(np.linspace(0, 1, 30)).shift
    assert np.ptp(shifts[:, list(walker.legs.index_of)], axis=0).max() == 0


def test_the_first_gait_keeps_its_steps_pace_and_another_pattern_changes_it():
    walker = Walker("fox").step(0.25).act("gait", pattern="trot")
    stride = walker.stride()
    assert walker.clip.duration_s == 1 and stride == pytest.approx(0.5 / 0.43, rel=0.02)
    assert walker.act("gait", pattern="gallop").clip.duration_s < 0.85 and walker.stride() > 1.5 * stride
    assert walker.act("gait", pattern="walk").clip.duration_s > 1.4 and walker.stride() < 0.7 * stride
    assert (walker.act("gait", pattern="trot").clip.duration_s, walker.stride()) == pytest.approx((1, stride))


def test_a_drawn_step_replaces_the_default_one_in_size_and_tempo():
    walker = Walker("fox").act("gait").act("gait", pattern="trot")
    default, size = walker.stride(), walker.legs.lengths[0]
    walker.select(*walker.rig.anatomy.legs[0].parts).act("reach", on=True)
    walker.perform(ellipse([0, 0, -0.2 * size], 0.07 * size * UP, 0.7))
    assert (walker.clip.duration_s, walker.stride()) == pytest.approx((0.7, 0.4 / 0.43), rel=0.05)
    assert walker.act("delete_layer").stride() == pytest.approx(default)


@pytest.mark.parametrize("on_spot", [False, True])
@pytest.mark.parametrize("creature", CREATURES)
def test_a_turn_keeps_its_feet_planted_and_uncrossed(creature, on_spot):
    walker = CREATURES[creature]().act("gait").act("turn_gait", angle=-0.4, on_spot=on_spot)
    across = walker.legs.soles_in(walker.posed())[..., 0]
    assert walker.plan.heading_at(np.array([walker.clip.duration_s])) == pytest.approx([-0.4], abs=0.03)
    assert (walker.plan.ground_speed == 0) == on_spot
    assert walker.worst_slide() < 0.005
    assert (across[:, ::2] > across[:, 1::2]).all()


def test_the_spine_bends_into_a_curve_and_the_head_leads():
    walker = Walker("fox").act("gait").act("turn_gait", angle=0.8)
    anatomy = walker.rig.anatomy
    pelvis, chest, head = (angles_deg(walker, part)[:, 1].mean() for part in (*anatomy.spine[::2], anatomy.head))
    assert pelvis < -3 and 3 < chest < head - 5


def test_two_arcs_end_to_end_are_one():
    velocity, turn_rad, first, second = np.array([0.3, 0, 1.0]), 0.7, np.array(0.4), np.array(1.9)
    joined = along_arc(velocity, turn_rad, first) + yawed(along_arc(velocity, turn_rad, second), turn_rad * first)
    assert joined == pytest.approx(along_arc(velocity, turn_rad, first + second))
    assert yawed(velocity, 0.7) == pytest.approx(quat.rotate(quat.about_y(0.7), velocity))


def test_root_motion_carries_the_heading(tmp_path):
    walker = Walker("fox").act("gait").act("turn_gait", angle=0.6)
    export_document(walker.state.document, tmp_path / "out.glb", ExportOptions(root_motion=True))
    model, legs = open_file(tmp_path / "out.glb").rig.model, walker.legs
    clip, skeleton = model.clips[-1], model.skeleton
    poses = sample_clip(skeleton, clip, np.linspace(0, clip.duration_s, round(clip.duration_s * 30) + 1))
    posed = skeleton.model_from_node(poses) @ transforms.invert(skeleton.model_from_rest_node)
    turn = posed[-1, walker.rig.parts.root] @ transforms.invert(posed[0, walker.rig.parts.root])
    assert turn[:3, :3] == pytest.approx(quat.to_matrix(quat.about_y(0.6)), abs=1e-4)
    steps = np.linalg.norm(np.diff(legs.soles_in(posed), axis=0), axis=-1) / legs.lengths
    assert (steps < 0.002).mean(0).min() > 0.45


def test_the_floor_turns_under_a_planted_foot():
    walker = Walker("fox").act("gait").act("turn_gait", angle=0.8)
    presenter, plan, on_grid = Presenter(walker.state), walker.plan, []
    fall = max(plan.footfalls(), key=lambda each: each.down_s)  # It lasts across the seam.
    for time_s in (fall.down_s + np.linspace(0.1, 0.5, 9) * plan.clip.duration_s) % plan.clip.duration_s:
        state = walker.act("scrub", time_s=time_s).state
        ground, posed = (
            presenter.scene(state, 0.0).ground,
            posed_from_rest(walker.rig.parts, plan.parts_at(time_s[None])),
        )
        sole_m = state.placement.to_room(walker.legs.soles_in(posed)[0, walker.legs.index_of[fall.foot]])
        on_grid.append(yawed(sole_m - ground.centre_m, ground.heading_rad)[::2] - ground.scroll_m)
    assert np.ptp(on_grid, axis=0).max() < 1e-3 and abs(ground.heading_rad) > 0.05


@pytest.mark.parametrize("legs", [slice(2, 4), slice(0, 4)], ids=["hind", "all"])
def test_spliced_legs_keep_their_feet_planted(legs):
    walker = Walker(animated_fox()).act("switch_clip", name="Walk")
    speed = walker.plan.ground_speed
    walker.select(*(part for leg in walker.rig.anatomy.legs[legs] for part in leg.parts)).act("splice", name="Run")
    spliced = set(walker.legs.last_parts[legs].tolist())
    assert spliced <= {fall.foot for fall in walker.plan.footfalls()}
    assert walker.worst_slide(trim=0.25) < 0.03
    assert (walker.plan.ground_speed == pytest.approx(speed)) == (len(spliced) == 2)


def test_a_stored_gait_changes_only_when_a_new_setting_is_asked_for():
    walker = Walker("fox").step()
    walker.state = walker.state.with_layer(Gait(id=99, name="Walk", source=walker.clip.layers[0].id))
    assert walker.act("tune_gait", stride=1.2).clip.layers[-1].version == 1
    assert walker.act("turn_gait", angle=0.3).clip.layers[-1].version == 2
