"""The odd ways in which downloaded rigs are built, each as a small sketch."""

from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.maths import quat
from creature_teacher.model.clips import SampledClip, Track
from tests.support.sketches import Sketch, dog, person


def legs_of(rig):
    return sorted(list(leg.parts) for leg in rig.anatomy.legs)


def test_a_leg_beside_the_body_is_not_carried_by_the_hand_that_touches_it():
    sketch = Sketch()
    body = sketch.bone("", -1, (0, 0.9, 0), (0, 1.5, 0), 0.12)
    sketch.both_sides("", body, [(0.15, 1.45, 0), (0.3, 1.2, 0), (0.25, 0.88, 0)])
    legs = sketch.both_sides("", -1, [(0.24, 0.9, 0), (0.24, 0.5, 0.05), (0.24, 0, 0)], 0.07)
    rig = sketch.rig()
    assert rig.parts.carriers[[legs[0][0], legs[1][0]]].tolist() == [body, body]
    assert legs_of(rig) == legs


def test_a_leg_beside_the_body_is_not_carried_by_the_tail():
    sketch = Sketch()
    body = sketch.bone("Hips", -1, (0, 0.6, 0), (0, 0.6, 0.8), 0.15)
    sketch.bone("Tail", body, (0, 0.6, 0), (0, 0.6, -0.5), 0.15)
    leg = sketch.bone("BackLeg", -1, (0.15, 0.55, -0.15), (0.15, 0, -0.15), 0.02)
    assert sketch.rig().parts.carriers[leg] == body


def test_legs_in_a_row_do_not_carry_each_other():
    sketch = Sketch()
    body = sketch.chain("", -1, [(0, 0.3, z) for z in (-0.2, 0.2, 0.6, 1, 1.4)], 0.2)[0]
    joints = np.array([(0.15, 0.3, 0), (0.5, 0.5, 0), (0.8, 0.3, 0), (0.9, 0, 0)])
    hips = [sketch.chain("", -1, joints + np.array([0.1 * z, 0, z]), 0.05)[0] for z in (0, 0.04, 0.08)]
    sketch.boxes[body][:, 0] *= 0.1
    assert sketch.rig().parts.carriers[hips].tolist() == [body] * 3


def test_a_head_does_not_hang_from_a_bristle():
    sketch = Sketch(skinned=False)
    body = sketch.bone("", -1, (0, 0.5, 0), (0, 0.5, 1), 0.3)
    sketch.bone("", body, (0, 0.5, 1.02), (0, 0.55, 1.02), 0.005)
    head = sketch.bone("", -1, (0, 0.52, 1.02), (0, 0.52, 1.3), 0.1)
    assert sketch.rig().parts.carriers[head] == body


def test_a_fish_saved_with_its_tail_to_one_side_faces_ahead():
    sketch = Sketch()
    sketch.chain("", -1, [(0.25 * k, 0, -k) for k in np.linspace(0, 1, 6)], 0.08)
    assert sketch.rig().anatomy.forward == (0, 0, 1)


def test_a_joint_that_starts_where_the_body_does_is_carried_by_it():
    sketch = Sketch()
    body = sketch.bone("", -1, (0, 0.6, 0), (0, 0.6, 1.2), 0.2)
    rump = sketch.bone("", -1, (0, 0.6, 0), (0, 0.55, -0.02), 0.02)
    tail = sketch.bone("", -1, (0, 0.6, 0), (0, 0.9, -0.2), 0.01)
    assert sketch.rig().parts.carriers[[rump, tail]].tolist() == [body, body]


def test_a_root_on_the_floor_with_stray_weights_turns_about_the_body():
    sketch, limbs = person()
    root = sketch.bone("", -1, (0, 1.2, 0.1), (0, 1.22, 0.1), 0.01, origin=(0, 0, 0))
    sketch.parents[limbs["hips"]] = root
    parts = sketch.rig().parts
    assert parts.root == root
    assert parts.anchors[root] == pytest.approx(parts.anchors[limbs["hips"]])


@pytest.mark.parametrize("thigh_has_skin", [False, True])
def test_skin_on_twist_bones_belongs_to_the_thigh(thigh_has_skin):
    sketch = Sketch()
    pelvis = sketch.node("Pelvis", -1, (0, 1, 0))
    sketch.chain("Spine", pelvis, [(0, 1 + 0.1 * k, 0) for k in range(9)], 0.15)
    thigh = sketch.bone("Thigh", pelvis, (0.1, 1, 0), (0.1, 0.9, 0))
    if not thigh_has_skin:
        del sketch.boxes[thigh]
    twists = sketch.chain("ThighTwist", thigh, [(0.1, 1, 0), (0.1, 0.75, 0), (0.1, 0.5, 0)])
    shin = sketch.bone("Calf", thigh, (0.1, 0.5, 0), (0.1, 0, 0))
    parts = sketch.rig().parts
    assert parts.owners[twists].tolist() == [thigh, thigh]
    assert parts.carriers[shin] == thigh


def test_a_thigh_left_bare_on_one_side_is_still_a_part():
    sketch, limbs = person()
    (left, *_), (right, *_) = limbs["legs"]
    sketch.names[left], sketch.names[right] = "Thigh.L", "Thigh.R"
    del sketch.boxes[left]
    assert legs_of(sketch.rig()) == limbs["legs"]


def test_a_floor_is_no_part_but_a_loose_hat_is():
    sketch, _ = person()
    floor = sketch.bone("", -1, (0, -0.1, 0), (0, 0, 0), 3)
    hat = sketch.bone("", -1, (0, 1.75, 0), (0, 1.85, 0), 0.1)
    model = sketch.model()
    meshes = tuple(replace(mesh, skinned=mesh.node < floor) for mesh in model.meshes)
    rig = build_rig(replace(model, meshes=meshes, skeleton=replace(model.skeleton, joints=frozenset(range(floor)))))
    assert hat in rig.parts.members and floor not in rig.parts.members
    assert rig.size < 3 and len(rig.anatomy.legs) == 2
    assert rig.binding_parts[floor] not in rig.parts.members


def test_the_pieces_on_a_pivot_that_clips_turn_are_one_part():
    sketch = Sketch(skinned=False)
    body = sketch.chain("", -1, [(0, 0.3 * k, 0) for k in range(6)], 0.2)
    neck = sketch.node("", body[-1], (0, 1.5, 0))
    pieces = [sketch.bone("", neck, (x, 1.5, 0), (x, 1.8, 0)) for x in (-0.05, 0.05)]
    nod = Track(neck, "rotation", "LINEAR", np.array([0.0, 1.0]), quat.about_y(np.array([0.0, 1.0])))
    parts = build_rig(replace(sketch.model(), clips=(SampledClip("Look", 1.0, (nod,)),))).parts
    assert parts.owners[pieces].tolist() == [neck, neck]


def test_a_crooked_tail_is_not_the_neck_s_twin():
    sketch = Sketch()
    body = sketch.bone("", -1, (0, 0.6, -0.1), (0, 0.6, 0.1), 0.15)
    sketch.both_sides("", body, [(0.15, 0.6, 0), (0.15, 0.3, 0.05), (0.15, 0, 0)])
    neck = sketch.chain("", body, [(-0.02, 0.6, 0.1), (-0.03, 0.6, 0.5), (-0.04, 0.6, 0.9)], 0.08)
    sketch.chain("", body, [(0.02, 0.6, -0.1), (0.03, 0.6, -0.5), (0.04, 0.6, -0.9)], 0.08)
    assert sketch.rig().anatomy.opposite(neck[0]) == neck[0]


def test_a_fighter_with_numbered_joints_faces_ahead_with_its_limbs_paired():
    sketch = Sketch()
    hips, chest = sketch.chain("Spine", -1, [(0, 0.9, 0), (0, 1.2, 0), (0, 1.6, 0)], 0.12)
    for side, x, z in (("L", 1, 1), ("R", -1, -1)):
        hip, knee, sole = (0.1 * x, 0.9, 0.04 * z), (0.15 * x, 0.5, 0.3 * z), (0.15 * x, 0, 0.4 * z)
        thigh = sketch.bone(f"Thigh.{side}_0{len(sketch.names)}", hips, hip, knee)
        sketch.bone(f"Shin.{side}_0{len(sketch.names)}", thigh, knee, sole)
        sketch.bone(f"Arm.{side}_0{len(sketch.names)}", chest, (0.2 * x, 1.5, 0.1 * z), (-0.3 * x, 1.4, 0.6))
    anatomy = sketch.rig().anatomy
    assert anatomy.forward == (0, 0, 1)
    assert (len(anatomy.pairs), len(anatomy.legs)) == (3, 2)


def test_flat_legs_in_one_piece_stand_under_their_crossbars():
    sketch, legs = Sketch(), []
    body = sketch.bone("", -1, (0, 0.7, -0.5), (0, 0.7, 0.5), 0.15)
    for z in (-0.4, 0.4):
        for x in (-0.12, 0.12):
            crossbar = sketch.bone("", body, (0, 0.6, z), (x, 0.6, z), 0.03)
            legs.append([sketch.bone("", crossbar, (x, 0.6, z), (x, 0, z), (0.08, 0.02))])
    assert legs_of(sketch.rig()) == legs


def test_a_leg_ends_in_its_foot_and_not_in_a_spur_or_a_bristle():
    sketch, limbs = person()
    for _, shin, foot in limbs["legs"]:
        ankle = sketch.origins[foot]
        sketch.bone("", shin, ankle, ankle + np.array([0, -0.03, -0.06]), 0.015)
        sketch.bone("", foot, ankle + np.array([0, -0.03, 0.1]), ankle + np.array([0, -0.04, 0.1]), 0.002)
    assert legs_of(sketch.rig()) == limbs["legs"]


def test_a_spider_s_leg_starts_at_the_thigh_that_climbs_to_its_knee():
    sketch, legs = Sketch(), []
    body = sketch.bone("", -1, (0, 0.1, -0.1), (0, 0.1, 0.15), 0.05)
    for z in (-1, 1):
        joints = [(0.05, 0.08, 0.01), (0.22, 0.17, 0.02), (0.27, 0.15, 0.13), (0.31, 0.06, 0.2), (0.33, 0, 0.24)]
        legs += sketch.both_sides("", body, np.multiply(joints, (1, 1, z)), 0.01)
    assert legs_of(sketch.rig()) == legs


def test_a_second_character_leaves_the_first_its_legs():
    sketch, limbs = dog()
    other, _ = person()
    count = len(sketch.names)
    for node, (parent, origin) in enumerate(zip(other.parents, other.origins, strict=True)):
        sketch.node("", parent + count * (parent >= 0), 0.4 * origin + (2, 0, 0))
        sketch.boxes[count + node] = 0.4 * other.boxes[node] + (2, 0, 0)
    rig = sketch.rig()
    assert rig.parts.carriers[count] == rig.parts.root
    assert len(rig.anatomy.legs) == len(limbs["hind"] + limbs["fore"])


def test_arms_that_hang_from_a_bone_that_is_both_chest_and_head_are_arms_and_its_ears_are_not():
    sketch = Sketch()
    hips = sketch.bone("", -1, (0, 0.6, 0), (0, 0.8, 0), 0.12)
    head = sketch.bone("", hips, (0, 0.8, 0), (0, 1.5, 0), 0.2)
    sketch.both_sides("", hips, [(0.1, 0.6, 0), (0.1, 0.3, 0), (0.1, 0.04, 0), (0.1, 0.04, 0.2)])
    arms = sketch.both_sides("", head, [(0.2, 0.95, 0), (0.6, 0.95, 0), (1.0, 0.95, 0)])
    sketch.both_sides("", head, [(0.2, 1.45, 0), (0.6, 1.45, 0), (0.95, 1.3, 0)], 0.03)
    anatomy = sketch.rig().anatomy
    assert anatomy.head == head and sorted(anatomy.arms) == sorted(map(tuple, arms))


def test_top_joints_at_nearly_one_place_all_hang_from_the_body():
    sketch = Sketch()
    top = sketch.node("", -1, (0, 0.6, -0.4))
    body, chest = sketch.chain("", top, [(0, 0.6, -0.4), (0, 0.6, 0), (0, 0.6, 0.5)], 0.13)
    sketch.both_sides("", chest, [(0.12, 0.55, 0.35), (0.12, 0.3, 0.3), (0.12, 0, 0.35)])
    sketch.both_sides("", top, [(0, 0.6, -0.4), (0.12, 0.5, -0.5), (0.12, 0.3, -0.3), (0.12, 0, -0.4)], 0.08)
    tail = sketch.chain("", top, [(0.01, 0.6, -0.41), (0, 0.5, -0.8), (0, 0.5, -1.1)], 0.03)
    rig = sketch.rig()
    assert rig.parts.carriers[tail[0]] == body and rig.anatomy.tails == (tuple(tail),)
