from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.anatomy.limbs import held_by
from creature_teacher.maths import quat
from tests.support.performer import rig_named
from tests.support.sketches import Sketch, bird, dog, person


def chains_of(anatomy, kind):
    return [list(chain.parts) for chain in anatomy.chains if chain.kind == kind]


def test_a_dog_has_four_legs_without_its_pelvis_or_its_dragging_tail():
    sketch, limbs = dog()
    legs = sketch.rig().anatomy.legs
    assert [list(leg.parts) for leg in legs] == [*limbs["fore"], *(leg[1:] for leg in limbs["hind"])]
    assert [(leg.side, leg.row) for leg in legs] == [("left", 0), ("right", 0), ("left", 1), ("right", 1)]
    assert legs[0].sole == pytest.approx((0.12, 0, 0.41), abs=1e-6)
    assert [round(leg.knee_towards[2]) for leg in legs] == [-1, -1, 1, 1]


def test_a_dog_has_a_spine_a_neck_and_a_tail_and_stands_on_its_soles():
    sketch, limbs = dog()
    rig = sketch.rig()
    for kind in ("spine", "neck", "tail"):
        assert chains_of(rig.anatomy, kind) == [limbs[kind]]
    assert rig.anatomy.ground_y == pytest.approx(0, abs=1e-6)
    assert rig.bounds[0, 1] < -0.01


@pytest.mark.parametrize("degrees", [0, 35, 90, 180, 270])
def test_forward_and_left_turn_with_the_creature(degrees):
    sketch, limbs = dog()
    anatomy = sketch.rig(yaw=np.radians(degrees)).anatomy
    assert anatomy.forward == pytest.approx(quat.rotate(quat.about_y(np.radians(degrees)), np.eye(3)[2]), abs=1e-3)
    assert list(anatomy.legs[0].parts) == limbs["fore"][0]
    assert set(zip(*limbs["hind"], strict=True)) <= set(anatomy.pairs)


def test_the_format_s_own_forward_wins():
    model = replace(person()[0].model(), forward_hint=(0.0, 0.0, -1.0))
    assert build_rig(model).anatomy.forward == (0, 0, -1)


@pytest.mark.parametrize("hand", [(0.8, 1.4, 0), (0.35, 0.7, 0), (0.35, 0.02, 0.1)])
def test_arms_are_not_legs_however_low_they_hang(hand):
    sketch, limbs = person(hand)
    anatomy = sketch.rig().anatomy
    assert [list(leg.parts) for leg in anatomy.legs] == limbs["legs"]
    assert chains_of(anatomy, "arm") == limbs["arms"]
    assert all(leg.knee_towards[2] > 0.9 for leg in anatomy.legs)


def test_toes_that_branch_ride_on_the_foot():
    sketch = Sketch()
    body = sketch.bone("", -1, (0, 1, -0.3), (0, 1, 0.3), 0.2)
    legs = sketch.both_sides("", body, [(0.2, 0.9, 0), (0.2, 0.5, -0.1), (0.2, 0.1, 0), (0.2, 0.04, 0.03)])
    for leg, x in zip(legs, (0.2, -0.2), strict=True):
        for spread in (-0.1, 0, 0.1):
            sketch.bone("", leg[-1], (x, 0.02, 0.03), (x + spread, 0.02, 0.2), 0.02)
    found = sketch.rig().anatomy.legs
    assert [list(leg.parts) for leg in found] == legs
    assert found[0].sole[1] == pytest.approx(0, abs=1e-6)


def test_limbs_saved_in_different_poses_are_still_twins():
    sketch = Sketch()
    body = sketch.bone("", -1, (0, 1, 0), (0, 2, 0), 0.2)
    sketch.both_sides("", body, [(0.1, 1, 0), (0.1, 0.5, 0), (0.1, 0, 0)])
    raised = sketch.chain("", body, [(0.3, 1.8, 0), (0.3, 2.2, 0), (0.3, 2.6, 0)])
    held_out = sketch.chain("", body, [(-0.3, 1.8, 0), (-0.7, 1.8, 0), (-0.7, 1.8, 0.4)])
    assert set(zip(raised, held_out, strict=True)) <= set(sketch.rig().anatomy.pairs)


def test_fins_that_hang_lowest_are_not_legs():
    sketch = Sketch()
    body = sketch.chain("", -1, [(0, 1, 0.6), (0, 1, 0), (0, 1, -0.6)], 0.2)
    for carrier, z in zip(body, (0.3, -0.3), strict=True):
        sketch.both_sides("", carrier, [(0.15, 0.8, z), (0.3, 0.4, z)], (0.12, 0.01))
    assert sketch.rig().anatomy.legs == ()


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_an_unnamed_bird_has_a_head_a_jaw_two_wings_and_a_tail(degrees):
    sketch, limbs = bird()
    anatomy = sketch.rig(yaw=np.radians(degrees)).anatomy
    assert (anatomy.head, anatomy.jaw) == (limbs["head"], limbs["jaw"])
    assert (chains_of(anatomy, "wing"), chains_of(anatomy, "tail")) == (limbs["wings"], [limbs["tail"]])


@pytest.mark.parametrize("name", ["fox", "roach", "fish", "skull"])
@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_an_unnamed_creature_is_read_rightly_whichever_way_it_faces(name, degrees):
    rig, turn = rig_named(name), quat.about_y(np.radians(degrees))
    skeleton, rest, tops = rig.skeleton, rig.skeleton.rest, (rig.skeleton.parents < 0)[:, None]
    translation = np.where(tops, quat.rotate(turn, rest.translation), rest.translation)
    rest = replace(rest, translation=translation, rotation=np.where(tops, quat.mul(turn, rest.rotation), rest.rotation))
    found = build_rig(replace(rig.model, skeleton=replace(skeleton, names=("",) * len(tops), rest=rest))).anatomy
    assert found.forward == pytest.approx(quat.rotate(turn, np.eye(3)[2]), abs=1e-3)
    assert [leg.parts for leg in found.legs] == [leg.parts for leg in rig.anatomy.legs]


def test_a_sword_is_held_and_does_not_make_a_wing_of_the_arm():
    sketch, limbs = person()
    sword = sketch.bone("", limbs["arms"][1][-1], (-0.8, 1.4, 0), (-0.8, 1.4, 0.9), (0.06, 0.005))
    sketch.bone("", limbs["arms"][0][-1], (0.8, 1.4, 0), (0.9, 1.4, 0))
    rig = sketch.rig()
    assert (rig.anatomy.wings, rig.anatomy.props) == ((), (sword,))
    assert [held_by(rig, arm) for arm in rig.anatomy.arms] == [(), (sword,)]


def test_pieces_hung_on_bare_pivots_make_legs_with_no_clip_to_show_it():
    sketch = Sketch(skinned=False)
    top = sketch.node("", -1, (0, 0, 0))
    sketch.bone("", top, (0, 0.6, -0.4), (0, 0.6, 0.4), 0.15, origin=(0, 0.6, 0))
    legs = []
    for z, x in ((0.3, 0.2), (0.3, -0.2), (-0.3, 0.2), (-0.3, -0.2)):
        hip = sketch.node("", top, (x, 0.55, z))
        knee = sketch.node("", hip, (x, 0.3, z + 0.05))
        sketch.bone("", hip, (x, 0.55, z), (x, 0.3, z + 0.05), origin=(0, 0, 0))
        sketch.bone("", knee, (x, 0.3, z + 0.05), (x, 0, z), origin=(0, 0, 0))
        legs.append((hip, knee))
    assert [leg.parts for leg in sketch.rig().anatomy.legs] == legs
