"""Parts, anatomy and picking on the built-in creatures and on other people's rigs."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.formats.models.reading import open_rig
from creature_teacher.teaching.picking import Picker, pick_point
from tests.support.needs import corpus

LEG_COUNTS = {
    "pendulum": 0,
    "skull": 0,
    "fish": 0,
    "fox": 4,
    "roach": 6,
    "kaykit_knight.glb": 2,
    "kenney_robot/character.glb": 2,
    "khronos_cesium_man.gltf": 2,
    "khronos_fox/Fox.gltf": 4,
    "m2m_bird.glb": 2,
    "m2m_dragon.glb": 4,
    "m2m_fox.glb": 4,
    "m2m_horse.glb": 4,
    "m2m_shark.glb": 0,
    "m2m_sintel.glb": 2,
    "m2m_snake.glb": 0,
    "m2m_spider.glb": 8,
    "m2m_whale.glb": 0,
    "quaternius_dragon.fbx": 2,
    "quaternius_frog.glb": 4,
    "quaternius_mech_draco.glb": 2,
    "quaternius_wasp.glb": 6,
    "quaternius_wolf.glb": 4,
    "robot_expressive.glb": 2,
    "sketchfab_robot_spider.glb": 8,
    "ufbx_kenney_character.fbx": 2,
    "vrm1_debug_robot.vrm": 2,
}
FACING_X = {"khronos_cesium_man.gltf", "quaternius_wasp.glb"}


@cache
def rig_of(name):
    return open_rig(str(corpus(f"rigs/{name}")) if "." in name else name)


@pytest.mark.parametrize(("name", "count"), LEG_COUNTS.items())
def test_legs_and_forward_are_found_with_or_without_names_and_clips(name, count):
    rig = rig_of(name)
    nameless = replace(rig.skeleton, names=("",) * len(rig.skeleton.names))
    for anatomy in (rig.anatomy, build_rig(replace(rig.model, skeleton=nameless, clips=())).anatomy):
        assert len(anatomy.legs) == count
        assert anatomy.forward == ((1, 0, 0) if name in FACING_X else (0, 0, 1))
        assert [leg.side for leg in anatomy.legs] == ["left", "right"] * (count // 2)


@pytest.mark.parametrize("name", LEG_COUNTS)
def test_a_shaky_hand_at_each_part_s_point_picks_that_part(name):
    rig = rig_of(name)
    picker = Picker(rig, np.tile(np.eye(4), (len(rig.parts.names), 1, 1)))
    shakes = np.random.default_rng(0).normal(0, 2e-4 * rig.size, (len(rig.parts.nodes), 3))
    points = [pick_point(rig, part) for part in rig.parts.nodes] + shakes
    assert tuple(picker.nearest(point)[0] for point in points) == rig.parts.nodes


@pytest.mark.parametrize(
    ("name", "hind_left"),
    [
        ("quaternius_wolf.glb", "BackLeg.L BackUpperLeg.L BackLowerLeg.L IKBackLeg.L FFB.L"),
        ("quaternius_frog.glb", "BackLeg.L BackUpLeg.L BackLowLeg.L BackFoot.L"),
        ("quaternius_mech_draco.glb", "UpperLeg.L LowerLeg.L Foot.L"),
        ("robot_expressive.glb", "UpperLeg.L LowerLeg.L Foot.L"),
        ("m2m_spider.glb", "leg_d_1_l leg_d_2_l leg_d_3_l leg_d_tip_l"),
    ],
)
def test_a_leg_runs_from_the_true_hip_to_a_paw_wherever_the_file_hangs_it(name, hind_left):
    rig = rig_of(name)
    assert [rig.parts.names[part] for part in rig.anatomy.legs[-2].parts] == hind_left.split()


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("m2m_bird.glb", "jaw neck spine tail wing wing"),
        ("m2m_snake.glb", "jaw tail"),
        ("m2m_sintel.glb", "arm arm neck spine"),
    ],
)
def test_chains_are_told_apart(name, kinds):
    assert sorted(chain.kind for chain in rig_of(name).anatomy.chains if chain.kind != "other") == kinds.split()
