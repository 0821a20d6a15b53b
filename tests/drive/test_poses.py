import numpy as np
import pytest

from creature_teacher.document.document import Document
from creature_teacher.drive.motions import FPS
from creature_teacher.drive.puppet import Puppet
from creature_teacher.formats.export import ExportOptions, export_document
from creature_teacher.formats.models.reading import open_rig
from creature_teacher.motion.evaluation.baking import bake
from creature_teacher.studio.state import State
from tests.support.driver import AHEAD, BACK, LEFT, NOTHING, RIGHT, Driver, opened, walking
from tests.support.walkers import Walker

pytestmark = pytest.mark.drive


def largest_move(tips):
    return np.linalg.norm(np.diff(tips, axis=0), axis=-1).max()


def fidget(driver):
    """Transitions of every kind, most of them interrupted."""
    driver.hold(NOTHING, 0.3).hold(AHEAD, 0.15).hold(NOTHING, 0.1).hold(AHEAD, 0.8).hold((0, -0.5), 0.2).hold(LEFT, 0.5)
    return driver.hold(LEFT, 0.1, jump=True).hold(BACK, 1).hold(NOTHING, 0.2).hold(NOTHING, 1.6, jump=True)


def slides(driver, since_s=0.0):
    """How far a held sole gets from where it was set down, for each footfall, in lengths of its leg."""
    first, found = round(since_s * driver.rate_hz), []
    for soles, held in zip(driver.soles()[first:].swapaxes(0, 1), np.array(driver.held[first:]).T, strict=True):
        for frames in np.split(np.arange(len(held)), np.flatnonzero(np.diff(held)) + 1):
            if held[frames[0]] and len(frames) > 2:
                found.append(np.linalg.norm(soles[frames, ::2] - soles[frames[0], ::2], axis=-1).max())
    return np.array(found)


@pytest.mark.parametrize(("name", "most"), [("animated fox", 1.4), ("m2m_fox.glb", 1.1), ("kaykit_knight.glb", 1.1)])
def test_blend_makes_no_pose_jump_beyond_the_clips_own(name, most):
    blend, switch = (fidget(Driver(opened(name), each, 90, draws=True)) for each in ("blend", "switch"))
    rig = blend.state.rig
    own = max(largest_move(motion.tips(list(rig.parts.nodes))) for motion in blend.repertoire.motions.values())
    own_a_frame = own / rig.size * FPS / 90
    assert largest_move(blend.tips()) <= most * own_a_frame
    assert largest_move(switch.tips()) > 2 * own_a_frame


@pytest.mark.parametrize(
    ("state", "push", "most"),
    [
        (lambda: walking("roach"), 1.0, 0.01),
        (lambda: walking("fox"), 0.7, 0.01),
        (lambda: opened("animated fox"), 1.0, 0.04),
        (lambda: opened("m2m_fox.glb"), 1.0, 0.04),
        (lambda: opened("m2m_fox.glb"), 0.5, 0.04),
        (lambda: opened("kaykit_knight.glb"), 1.0, 0.04),
        (lambda: opened("quaternius_wolf.glb"), 0.5, 0.04),
    ],
    ids=["taught roach", "taught fox, slowed", "own clip", "fox running", "fox walking", "knight", "wolf walking"],
)
def test_feet_stay_planted_on_the_straight(state, push, most):
    driver = Driver(state(), rate_hz=90, draws=True).hold((0, -push), 2.5)
    assert driver.body.z > 0.2 * driver.state.rig.size
    assert len(slides(driver, 0.5)) >= len(driver.state.anatomy.legs)
    assert slides(driver, 0.5).max() < most


def test_speed_matches_the_stride_so_that_a_taught_gait_needs_no_holding():
    driver = Driver(walking("roach"), rate_hz=30, draws=True).hold(AHEAD, 2)
    move = driver.repertoire.motions["move"]
    as_taught = move.tips(list(move.rig.parts.nodes))[round(driver.body.track.time_s * FPS) % move.frames]
    assert np.abs(driver.tips()[-1] - as_taught / move.rig.size).max() < 0.002


def test_feet_are_held_through_a_turn_and_stepped_home_after_a_stop():
    driver = Driver(walking("fox"), "movetree", draws=True).hold(NOTHING, 0.1).hold(AHEAD, 1).hold(LEFT, 1)
    assert slides(driver).max() < 0.01
    tips = driver.hold(NOTHING, 4).tips()
    assert np.abs(tips[-1] - tips[0]).max() < 0.02


@pytest.mark.parametrize(("push", "side"), [(LEFT, 1), (RIGHT, -1)])
def test_a_made_turn_bends_head_and_tail_into_the_curve(push, side):
    driver = Driver(walking("fox"), "movetree", draws=True).hold(AHEAD, 1.5).hold(push, 0.25)
    tree, chains = driver.state.rig.parts, {chain.kind: chain.parts for chain in driver.state.anatomy.chains}
    for kind in ("neck", "tail"):
        assert side * driver.tips()[-1, tree.nodes.index(chains[kind][-1]), 0] > 0.03


@pytest.mark.parametrize("name", ["quaternius_wolf.glb", "robot_expressive.glb", "kenney_robot/character.glb"])
def test_the_skin_is_the_clips_own_where_no_foot_is_held(name):
    driver = Driver(opened(name), "switch", 30, draws=True).hold(AHEAD, 0.3)
    rig, move = driver.state.rig, driver.repertoire.motions["move"]
    table = bake(driver.state.document.plan(driver.repertoire.cast["move"]))
    posture = Puppet(driver.repertoire).posture(driver.body, driver.state.drive_setup.controller)
    pose = table.poses[round(driver.body.track.time_s * FPS) % move.frames]
    assert posture.skin_matrices == pytest.approx(rig.model.skin_matrices(rig.skeleton.model_from_node(pose)), abs=0.02)


def test_root_motion_is_played_in_place(tmp_path):
    rig = walking("fox").rig
    export_document(walking("fox").document, tmp_path / "fox.glb", ExportOptions(root_motion=True))
    exported = open_rig(tmp_path / "fox.glb")
    keyed, taught = (
        Driver(state, draws=True).hold(AHEAD, 1.5)
        for state in (State.opening(Document.for_rig(exported)), walking("fox"))
    )
    assert keyed.body.z == pytest.approx(taught.body.z, rel=0.01) and keyed.body.z > 0.1 * rig.size
    assert np.abs(keyed.tips() - taught.tips()).max() < 0.02


def test_nomotion_keeps_its_pose_and_still_leaves_the_ground():
    driver = fidget(Driver(opened("animated fox"), "nomotion", 30, draws=True))
    assert largest_move(driver.tips()) == 0
    assert driver.heights().max() > 0.2


@pytest.mark.parametrize("taught", [False, True])
def test_a_cape_trails_survives_sudden_turns_and_long_frames_and_settles(taught):
    state = walking("fox")
    tree = state.rig.parts
    chain = next(chain.parts for chain in state.anatomy.chains if chain.kind == ("neck" if taught else "tail"))
    if taught:
        walker = Walker(state.rig, document=state.document).select(*chain).act("follow_through")
        state = State.opening(walker.state.document)
    cape, blend = (Driver(state, name, 30, draws=True) for name in ("cape", "blend"))
    for driver in (cape, blend):
        for turn in range(10):
            driver.hold((LEFT, RIGHT, BACK)[turn % 3], 0.2, jump=turn == 4)
            driver.t_s += 5.0 * (turn % 4 == 3)
        driver.hold(NOTHING, 5)
    apart = np.linalg.norm(cape.tips() - blend.tips(), axis=-1)
    trailing = [tree.nodes.index(part) for part in tree.carried_by(chain[0])]
    assert 0.02 < apart[:, trailing].max() < 0.6
    assert apart[-1].max() < 0.003
    assert np.array_equal(cape.soles(), blend.soles())


def test_with_no_clips_it_stands_in_its_stance_glides_and_hops():
    driver = Driver(opened("fox"), rate_hz=30, draws=True).hold(AHEAD, 1)
    assert driver.roles == {}
    assert largest_move(driver.tips()) < 0.05 and driver.body.z > 0.5 * driver.state.rig.size
    heights = driver.hold(NOTHING, 1).hold(NOTHING, 2, jump=True).heights()[60:]
    assert heights.min() < -0.005 and heights.max() > 0.2 and abs(heights[-1]) < 1e-6
    assert np.ptp(np.diff(heights[11:22], 2)) < 1e-3  # a parabola


def test_a_bird_walks_takes_off_banks_and_lands():
    driver = Driver(opened("m2m_bird.glb"), rate_hz=30, draws=True).hold((0, -0.5), 1).hold(AHEAD, 1).hold(LEFT, 0.3)
    assert driver.postures[-1].ground_from_model[1, 0] < -0.2  # the left wing is down
    heights = driver.hold(NOTHING, 1).heights()
    assert abs(heights[29]) < 0.05 and heights[59] > 0.15 and abs(heights[-1]) < 0.05


@pytest.mark.parametrize("name", ["m2m_shark.glb", "quaternius_wasp.glb"])
def test_what_never_stands_stays_clear_of_the_floor_and_keeps_moving(name):
    driver = Driver(opened(name), rate_hz=30, draws=True).hold(NOTHING, 0.5).hold(AHEAD, 1)
    floor = driver.state.anatomy.ground_y / driver.state.rig.size
    lifts = np.array([posture.ground_from_model[1, 3] for posture in driver.postures]) / driver.state.rig.size
    assert (driver.tips()[..., 1].min(1) + lifts).min() > floor
    assert largest_move(driver.tips()[:15]) > 1e-3


def test_a_clip_that_travels_sideways_is_turned_to_go_where_it_is_steered():
    driver = Driver(opened("kaykit_knight.glb"), rate_hz=90, draws=True)
    strafe = next(clip.id for clip in driver.state.document.clips if clip.name == "Running_Strafe_Left")
    driver.act("drive_role", role="move", clip=strafe).hold(AHEAD, 2)
    assert abs(driver.body.x) < 1e-6 < driver.body.z
    assert slides(driver, 0.5).max() < 0.05


def test_a_foot_that_cannot_stay_in_a_quick_turn_steps_instead_of_sliding():
    driver = Driver(walking("roach"), draws=True).hold(AHEAD, 0.6).hold(BACK, 0.8)
    assert slides(driver).max() < 0.01
    assert np.mean(driver.held[-40:]) > 0.35
