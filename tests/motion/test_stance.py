"""The natural stance, on creatures of boxes."""

import numpy as np
import pytest

from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.document.stance import with_natural_stance
from creature_teacher.formats.project.archive import decode_project, encode_project
from creature_teacher.maths import quat
from creature_teacher.motion.ik.standing import Standing
from creature_teacher.motion.stance.figure import PosedBody
from creature_teacher.motion.stance.natural import natural_layers, natural_pose
from creature_teacher.motion.stance.wings import wing_poses
from tests.samples.write_project import box_dog
from tests.support.needs import corpus
from tests.support.performer import Performer, ellipse, rig_named, stroke
from tests.support.sketches import Sketch, bird, dog, flat_spider, person


def stood(rig):
    return Standing.of(rig, natural_pose(rig)).rig


def soles(rig):
    return np.array([leg.sole for leg in rig.anatomy.legs])


def names(clip):
    return [layer.name for layer in clip.layers]


def tips_shown(person):
    return PosedBody(person.rig, person.plan.parts_at(np.zeros(1))[0]).tips


@pytest.mark.parametrize("placement", [{}, {"yaw": np.pi / 2, "scale": 100.0}])
def test_a_bird_folds_its_wings_beside_its_body_and_shuts_its_beak(placement):
    sketch, limbs = bird()
    rig, scale = sketch.rig(**placement), placement.get("scale", 1)
    standing = stood(rig)
    for wing, side in zip(limbs["wings"], (1, -1), strict=True):
        points = np.vstack([standing.skin.held_by(part) for part in wing]) / scale
        out = side * points @ rig.anatomy.leftward
        assert 0 < out.min() < out.max() < 0.35
        assert points[:, 1].min() > 0.1
        assert standing.parts.tips[wing[-1]] @ rig.anatomy.forward < -0.1 * scale
    jaw = standing.parts.tips[limbs["jaw"]] - standing.parts.anchors[limbs["jaw"]]
    assert abs(jaw[1]) < 0.2 * np.linalg.norm(jaw)


def test_wings_open_steadily_by_a_share():
    sketch, limbs = bird()
    rig = sketch.rig()
    wings, pose = wing_poses(rig), PartPose.at_rest(5, len(sketch.names))
    pose.rotation[:, wings.parts] = wings.at(np.linspace(0, 1, 5)).rotation
    reaches = [PosedBody(rig, pose[k]).tips[limbs["wings"][0][-1], 0] for k in range(5)]
    assert reaches == sorted(reaches)
    assert reaches[-1] == pytest.approx(1.1, abs=0.01)


def test_a_person_lowers_the_arms_clear_of_the_body_and_softens_the_knees():
    sketch, limbs = person()
    rig = sketch.rig()
    standing = stood(rig)
    for arm in limbs["arms"]:
        x, y, z = standing.parts.tips[arm[-1]]
        assert 0.2 < abs(x) < 0.4
        assert y < 0.85
        assert z > 0
    assert standing.parts.anchors[limbs["legs"][0][1], 2] > 0.03
    assert soles(standing) == pytest.approx(soles(rig), abs=0.003)


def test_a_level_tail_hangs_and_a_dragging_one_is_lifted():
    level = stood(box_dog())
    assert 0.05 < level.parts.tips[level.anatomy.tails[0][-1], 1] < 0.2
    dragging = stood(dog()[0].rig())
    assert 0.05 < dragging.skin.held_by(dragging.anatomy.tails[0][-1])[:, 1].min() < 0.2


def test_a_spider_that_lies_flat_stands_up_on_high_knees():
    rig = flat_spider().rig()
    standing, floor = stood(rig), rig.anatomy.ground_y
    assert len(rig.anatomy.legs) == 8
    assert soles(standing)[:, 1] == pytest.approx(floor, abs=0.005)
    assert standing.skin.held_by(rig.parts.root)[:, 1].min() > floor + 0.08
    assert standing.bounds[0, 1] == pytest.approx(0, abs=0.02)
    for leg in standing.anatomy.legs:
        hip, knee = standing.parts.anchors[list(leg.parts[:2]), 1]
        assert knee > hip + 0.03


def test_a_person_in_mid_stride_stands_with_feet_together_on_the_floor():
    sketch = Sketch()
    hips = sketch.chain("", -1, [(0, 0.85, 0), (0, 1.4, 0), (0, 1.7, 0)], 0.12)[0]
    arms = [
        sketch.chain("", hips, [(x, 1.35, 0), (x, 1.15, z), (x, 0.95, 2 * z)]) for x, z in ((0.2, -0.2), (-0.2, 0.2))
    ]
    sketch.chain("", hips, [(0.1, 0.85, 0), (0.1, 0.47, 0.2), (0.1, 0.04, 0.25), (0.1, 0.04, 0.45)])
    sketch.chain("", hips, [(-0.1, 0.85, 0), (-0.1, 0.43, -0.08), (-0.1, 0.3, -0.49), (-0.1, 0.13, -0.59)])
    standing = stood(sketch.rig())
    left, right = (standing.parts.anchors[list(leg.parts)] for leg in standing.anatomy.legs)
    assert left * (-1, 1, 1) == pytest.approx(right, abs=0.02)
    assert abs(left[2, 2]) < 0.12
    assert standing.parts.tips[[arm[-1] for arm in arms], 2] == pytest.approx(0.05, abs=0.05)
    assert standing.bounds[0, 1] == pytest.approx(0, abs=0.015)


@pytest.mark.parametrize("name", ["fish", "skull", "pendulum", "fox"])
def test_what_already_looks_natural_is_left_alone(name):
    assert natural_layers(rig_named(name), 1) == ()


def test_a_pose_of_the_standing_rig_looks_the_same_on_the_modelled_one():
    rig, random = bird()[0].rig(), np.random.default_rng(0)
    count = len(rig.parts.names)

    def any_pose(*shape):
        turns, shifts = random.normal(0, 0.5, (2, *shape, count, 3))
        return PartPose(quat.from_rotvec(turns), shifts, random.uniform(0.5, 2, (*shape, count, 1)))

    standing, pose = Standing.of(rig, any_pose()), any_pose(3)
    expected = posed_from_rest(standing.rig.parts, pose) @ posed_from_rest(rig.parts, standing.stance)
    assert posed_from_rest(rig.parts, standing.to_rest(pose)) == pytest.approx(expected, abs=1e-9)
    back = standing.from_rest(standing.to_rest(pose))
    assert np.hstack([back.rotation.ravel(), back.shift.ravel()]) == pytest.approx(
        np.hstack([pose.rotation.ravel(), pose.shift.ravel()])
    )


def test_the_stance_is_scaled_turned_off_saved_and_undone():
    dog = Performer(box_dog())
    tip = dog.part("Tail2")
    hanging = tips_shown(dog.act("natural_stance"))[tip, 1]
    assert hanging + 0.1 < tips_shown(dog.act("tune_stance", name="Tail", strength=0.5))[tip, 1] < 0.5
    reopened = Performer(None, decode_project(encode_project(dog.state.document), "dog"))
    assert tips_shown(reopened) == pytest.approx(tips_shown(dog))
    assert tips_shown(dog.act("natural_stance", on=False)) == pytest.approx(dog.rig.parts.tips)
    assert with_natural_stance(dog.state.document) is dog.state.document
    assert dog.act("undo").act("undo").act("undo").state.document.stance.layers == ()


def test_a_limb_posed_by_hand_is_left_alone():
    dog = Performer(box_dog()).act("switch_clip", clip=0).select("Tail0").perform(stroke((0, 0.1, 0)))
    assert names(with_natural_stance(dog.state.document).stance) == names(dog.state.document.stance)


def test_a_flap_taught_on_spread_wings_keeps_them_and_a_new_clip_can_spread_them():
    sketch, limbs = bird()
    shoulder, *_, tip = limbs["wings"][0]
    flyer = Performer(sketch.rig()).select(shoulder).perform(ellipse((0, 0.1, 0), (0, 0, 0.01), 0.8))
    flap = flyer.path_of(tip)
    assert flyer.act("natural_stance").path_of(tip) == pytest.approx(flap, abs=0.02)
    assert tips_shown(flyer.act("new_clip"))[tip, 0] < 0.35
    assert tips_shown(flyer.act("spread_wings"))[tip, 0] == pytest.approx(1.1, abs=0.01)


@pytest.mark.parametrize(
    ("name", "layers"),
    [
        ("m2m_bird.glb", "Wings Neck Mouth"),
        ("m2m_horse.glb", "Tail Mouth"),
        ("m2m_sintel.glb", "Stand Arms Hands"),
        ("quaternius_wasp.glb", "Stand Tail"),
        ("quaternius_wolf.glb", ""),
    ],
)
def test_other_people_s_rigs_get_what_they_need_and_stand_on_the_floor(name, layers):
    rig = rig_named(str(corpus(f"rigs/{name}")))
    assert [layer.name for layer in natural_layers(rig, 1)] == layers.split()
    standing = stood(rig)
    assert soles(standing)[:, 1] == pytest.approx(rig.anatomy.ground_y, abs=0.02 * rig.size)
    assert standing.bounds[0, 1] > rig.anatomy.ground_y - 0.01 * rig.size
