import pytest

from creature_teacher.anatomy import corrections
from creature_teacher.anatomy.limbs import limb_of, main_path
from creature_teacher.errors import InputError
from tests.support.sketches import bird, dog

SKETCH, LIMBS = dog()


@pytest.fixture(scope="module")
def rig():
    return SKETCH.rig()


def test_a_leg_removed_and_made_again_is_as_it_was(rig):
    leg = rig.anatomy.legs[0]
    lame = corrections.without_leg(rig, rig.anatomy, leg.parts[-1])
    assert {found.parts for found in lame.legs} == {found.parts for found in rig.anatomy.legs[1:]}
    assert corrections.with_leg(rig, lame, leg.parts) == rig.anatomy


def test_a_new_leg_replaces_the_one_it_overlaps(rig):
    with_pelvis = tuple(LIMBS["hind"][0])
    legs = corrections.with_leg(rig, rig.anatomy, with_pelvis).legs
    assert len(legs) == 4
    assert legs[2].parts == with_pelvis


def test_facing_the_other_way_swaps_sides_and_rows(rig):
    turned = corrections.with_forward(rig, (0, 0.5, -2))
    assert turned.forward == (0, 0, -1)
    assert [leg.parts for leg in turned.legs] == [leg.parts for leg in reversed(rig.anatomy.legs)]


def test_pairing_puts_the_left_part_first_and_frees_the_old_twins(rig):
    left, right = LIMBS["fore"][0][0], LIMBS["hind"][1][1]
    crossed = corrections.with_pair(rig, rig.anatomy, right, left)
    assert (left, right) in crossed.pairs
    assert crossed.opposite(LIMBS["fore"][1][0]) == LIMBS["fore"][1][0]
    assert corrections.without_pair(rig, crossed, right).opposite(left) == left


def test_the_ground_can_be_moved(rig):
    assert corrections.with_ground(rig.anatomy, -0.25).ground_y == -0.25


@pytest.mark.parametrize(
    "correct",
    [
        lambda rig: corrections.with_forward(rig, (0, 1, 0)),
        lambda rig: corrections.with_leg(rig, rig.anatomy, []),
        lambda rig: corrections.with_leg(rig, rig.anatomy, [rig.parts.root]),
        lambda rig: corrections.without_leg(rig, rig.anatomy, 999),
        lambda rig: corrections.with_pair(rig, rig.anatomy, *LIMBS["tail"][:2]),
        lambda rig: corrections.with_ground(rig.anatomy, float("nan")),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(rig, correct):
    with pytest.raises(InputError):
        correct(rig)


def test_any_part_of_a_limb_means_the_whole_limb(rig):
    for limb in (LIMBS["tail"], LIMBS["fore"][1]):
        assert all(list(limb_of(rig, rig.anatomy, part)) == limb for part in limb)


def test_the_main_path_runs_through_the_top_part_and_leaves_out_branches(rig):
    backbone = LIMBS["tail"][::-1] + LIMBS["spine"] + LIMBS["neck"]
    assert list(main_path(rig.parts, backbone + LIMBS["hind"][0][:1])) == backbone
    assert list(main_path(rig.parts, LIMBS["tail"])) == LIMBS["tail"]
    assert main_path(rig.parts, []) == ()


def test_a_marked_limb_takes_its_twin_along_and_outlasts_other_corrections():
    sketch, limbs = bird()
    rig = sketch.rig()
    anatomy = corrections.with_chain(rig, rig.anatomy, limbs["wings"][0][1:], "arm")
    anatomy = corrections.without_pair(rig, anatomy, anatomy.legs[0].parts[-1])
    assert (anatomy.wings, anatomy.arms) == ((), tuple(tuple(wing[1:]) for wing in limbs["wings"]))


def test_the_head_and_jaw_can_be_moved_and_the_neck_and_spine_follow():
    sketch, limbs = dog()
    rig, (neck, head) = sketch.rig(), limbs["neck"]
    anatomy = corrections.with_chain(rig, rig.anatomy, [neck], "neck")
    anatomy = corrections.with_chain(rig, anatomy, [head], "jaw")
    assert (anatomy.spine, anatomy.neck, anatomy.head, anatomy.jaw) == (tuple(limbs["spine"]), (), neck, head)
    anatomy = corrections.with_chain(rig, anatomy, [limbs["spine"][-1], neck, head], "neck")
    assert (anatomy.spine, anatomy.head, anatomy.jaw) == (tuple(limbs["spine"][:-1]), head, None)


def test_forelegs_marked_as_arms_are_legs_no_more_and_a_tail_can_be_nothing():
    sketch, limbs = dog()
    rig = sketch.rig()
    anatomy = corrections.with_chain(rig, rig.anatomy, limbs["fore"][0], "arm")
    anatomy = corrections.with_chain(rig, anatomy, limbs["tail"], "other")
    assert (len(anatomy.legs), len(anatomy.arms), anatomy.tails) == (2, 2, ())
