from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.errors import InputError
from creature_teacher.teaching.picking import Picker, pick_point
from tests.support.sketches import Sketch, dog


def test_helper_bones_are_not_parts_and_the_body_is_the_only_root():
    sketch = Sketch()
    root = sketch.node("root", -1, (0, 0, 0))
    pole = sketch.node("pole", root, (0, 0.5, 1))
    body = sketch.bone("body", root, (0, 1, 0), (0, 2, 0), 0.3)
    left, right = sketch.both_sides("leg", root, [(0.06, 1, 0), (0.06, 0.5, 0), (0.06, 0, 0)], 0.05)
    parts = sketch.rig().parts
    assert parts.root == body
    assert parts.members == {body, *left, *right}
    assert parts.carriers[[left[0], right[0], pole]].tolist() == [body, body, -1]


@pytest.mark.parametrize("paws_on_body", [False, True])
def test_a_paw_that_hangs_from_the_top_is_carried_by_its_own_leg(paws_on_body):
    sketch = Sketch()
    body = sketch.bone("", -1, (0, 1, 0), (0, 2, 0), 0.3)
    legs = sketch.both_sides("", body, [(0.15, 1, 0), (0.15, 0.5, 0), (0.15, 0.1, 0)])
    paws = sketch.both_sides("", body if paws_on_body else -1, [(0.15, 0.1, 0), (0.15, 0.05, 0.2)])
    carriers = sketch.rig().parts.carriers
    assert [carriers[paw[0]] for paw in paws] == [leg[-1] for leg in legs]


def test_a_floating_hand_stays_with_the_body_that_the_file_gives_it():
    sketch = Sketch()
    body = sketch.bone("", -1, (0, 1, 0), (0, 2, 0), 0.3)
    sketch.both_sides("", body, [(0.15, 1, 0), (0.15, 0.5, 0), (0.15, 0, 0)])
    hand = sketch.bone("", body, (0.8, 1.2, 0), (0.9, 1.2, 0))
    assert sketch.rig().parts.carriers[hand] == body


def test_an_unweighted_thigh_with_a_twist_bone_is_a_part():
    sketch = Sketch()
    body = sketch.bone("", -1, (0, 1, 0), (0, 2, 0), 0.3)
    thigh = sketch.node("", body, (0.2, 1, 0))
    twist = sketch.bone("", thigh, (0.2, 1, 0), (0.2, 0.5, 0))
    shin = sketch.bone("", thigh, (0.2, 0.5, 0), (0.2, 0, 0))
    parts = sketch.rig().parts
    assert parts.carriers[[thigh, shin]].tolist() == [body, thigh]
    assert parts.owners[twist] == thigh


def test_a_rigid_mesh_on_a_leaf_belongs_to_its_pivot_but_limbs_in_a_group_do_not():
    sketch = Sketch(skinned=False)
    group = sketch.node("group", -1, (0, 0, 0))
    torso = sketch.bone("torso", group, (0, 1, 0), (0, 2, 0), 0.3)
    legs = [leg[0] for leg in sketch.both_sides("leg", group, [(0.15, 1, 0), (0.15, 0, 0)])]
    pivot = sketch.node("shoulder", torso, (0.3, 1.8, 0))
    arm = sketch.bone("arm", pivot, (0.3, 1.8, 0), (1, 1.8, 0), origin=(0.65, 1.8, 0))
    rig = sketch.rig()
    assert rig.parts.members == {torso, *legs, pivot}
    assert rig.binding_parts[arm] == pivot
    assert rig.parts.tips[pivot] == pytest.approx([1, 1.8, 0], abs=1e-6)


def test_loose_meshes_that_share_one_origin_turn_about_their_inner_ends():
    sketch = Sketch(skinned=False)
    group = sketch.node("", -1, (0, 0, 0))
    sketch.bone("", group, (0, 1, 0), (0, 2, 0), 0.3, origin=(0, 0, 0))
    legs = [sketch.bone("", group, (x, 1, 0), (x, 0, 0), origin=(0, 0, 0)) for x in (0.15, -0.15)]
    rig = sketch.rig()
    assert rig.parts.anchors[legs[0]] == pytest.approx([0.15, 1, 0], abs=1e-6)
    assert [leg.parts for leg in rig.anatomy.legs] == [(legs[0],), (legs[1],)]


def test_a_bar_ends_at_the_next_joint_or_at_the_end_of_the_flesh():
    sketch = Sketch()
    first = sketch.bone("", -1, (0, 0, 0), (0, 1, 0))
    stacked = sketch.bone("", first, (0, 1, 0), (0, 1.2, 0))
    leaf = sketch.bone("", stacked, (0, 1, 0), (2, 1, 0))
    tips = sketch.rig().parts.tips
    np.testing.assert_allclose(tips[[first, stacked, leaf]], [(0, 1, 0), (0, 1.2, 0), (2, 1, 0)], atol=1e-6)


def test_a_part_scaled_to_nothing_is_left_out():
    sketch, limbs = dog()
    model = sketch.model()
    model.skeleton.rest.scale[limbs["tail"][-1]] = 0
    assert build_rig(model).parts.members == set(range(len(sketch.names))) - {limbs["tail"][-1]}


def test_names_are_never_empty_or_repeated():
    sketch = Sketch()
    for number, name in enumerate(["a", "a", "", "a (1)", "Part 2"]):
        sketch.bone(name, number - 1, (0, number, 0), (0, number + 1, 0))
    names = sketch.rig().parts.names
    assert names[0] == "a"
    assert len(set(names)) == 5
    assert all(names)


def test_a_statue_is_told_where_to_get_rigged():
    sketch = Sketch(skinned=False)
    sketch.bone("", -1, (0, 0, 0), (0, 1, 0))
    with pytest.raises(InputError, match=r"no skeleton.*fits a skeleton"):
        sketch.rig()


def test_a_skeleton_with_no_mesh_is_refused():
    with pytest.raises(InputError, match="no mesh"):
        build_rig(replace(dog()[0].model(), meshes=()))


def test_a_chain_deeper_than_the_stack_is_fine():
    sketch = Sketch()
    chain = sketch.chain("", -1, [(0, 0, -0.1 * number) for number in range(1201)])
    assert sketch.rig().parts.nodes == tuple(chain)


@pytest.mark.parametrize("scale", [1e-4, 1e4])
def test_units_do_not_matter(scale):
    sketch, _ = dog()
    usual, scaled = sketch.rig(), sketch.rig(scale=scale)
    np.testing.assert_allclose(scaled.parts.tips / scale, usual.parts.tips, atol=1e-5)
    assert [leg.parts for leg in scaled.anatomy.legs] == [leg.parts for leg in usual.anatomy.legs]
    assert (scaled.anatomy.pairs, scaled.anatomy.chains) == (usual.anatomy.pairs, usual.anatomy.chains)


def jumble(seed, skinned):
    """Bones on a coarse grid, so that many coincide, mirror each other, or have no length or thickness."""
    random, sketch = np.random.default_rng(seed), Sketch(skinned)
    sketch.chain("", -1, [(0, 2, 0), (0, 2, 1), (0, 2, 2)])
    for _ in range(random.integers(10)):
        parent = int(random.integers(-1, len(sketch.names)))
        points = random.integers(0, 3, (random.integers(2, 5), 3))
        add = random.choice([sketch.chain, sketch.both_sides])
        add(random.choice(["", "leg", "wing", "head", "tail"]), parent, points, random.choice([0, 0.1]))
        sketch.node("", parent, points[0])
    return sketch


@given(st.integers(0, 10**6), st.booleans())
def test_any_jumble_of_bones_gives_a_sound_rig(seed, skinned):
    rig = jumble(seed, skinned).rig()
    parts, anatomy = rig.parts, rig.anatomy
    assert sorted(parts.carried_by(parts.root)) == sorted(parts.nodes)
    assert np.linalg.norm(parts.tips - parts.anchors, axis=1)[list(parts.nodes)].min() > 1e-4 * rig.size
    assert set(rig.binding_parts.tolist()) <= parts.members
    assert len(np.unique(anatomy.pairs)) == 2 * len(anatomy.pairs)
    for limb in anatomy.legs + anatomy.chains:
        assert tuple(parts.carriers[list(limb.parts[1:])]) == limb.parts[:-1]
    assert all(np.linalg.norm(leg.knee_towards) == pytest.approx(1) for leg in anatomy.legs)
    picker = Picker(rig, np.tile(np.eye(4), (len(parts.names), 1, 1)))
    assert picker.nearest(pick_point(rig, parts.nodes[-1]))[1] < 1e-6 * rig.size
