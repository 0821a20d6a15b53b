"""Motion on rigs that are scaled unevenly, or saved in mid-stride."""

from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.maths import transforms
from tests.support.sketches import Sketch, person
from tests.support.walkers import TURN, Walker

TIMES_S = np.arange(12) / 12


def squashed(sketch, scale):
    """With its topmost nodes under an armature that is scaled like this."""
    armature = sketch.node("", -1, (0, 0, 0))
    sketch.parents[:armature] = [armature if parent < 0 else parent for parent in sketch.parents[:armature]]
    model = sketch.model()
    model.skeleton.rest.scale[armature] = scale
    return Walker(build_rig(replace(model, skeleton=replace(model.skeleton))))


def keyed_from_rest(walker):
    skeleton = walker.rig.skeleton
    return skeleton.model_from_node(walker.plan.nodes_at(TIMES_S)) @ transforms.invert(skeleton.model_from_rest_node)


@pytest.mark.parametrize("scale", [(1.4, 0.8, 1.1), (-1, 1.3, 0.7)])
def test_a_walk_keeps_its_joints_in_place_under_an_uneven_scale(scale):
    walker = squashed(person()[0], scale).step()
    walker.act("gait", pattern="walk")
    parts = [part for leg in walker.state.anatomy.legs for part in leg.parts]
    wanted = posed_from_rest(walker.rig.parts, walker.plan.parts_at(TIMES_S))[:, parts]
    for ends in (walker.rig.parts.anchors[parts], walker.rig.parts.tips[parts]):
        keyed = transforms.apply(keyed_from_rest(walker)[:, parts], ends)
        assert keyed == pytest.approx(transforms.apply(wanted, ends), abs=1e-6)


def test_a_loose_paw_stays_on_its_leg_under_an_uneven_scale():
    sketch, limbs = person()
    thigh, shin, paw = limbs["legs"][0]
    sketch.parents[paw] = -1
    walker = squashed(sketch, (1, 0.7, 1.3)).teach("reach", [thigh], np.sin(TURN) * (0, 0, 0.2))
    keyed, ankle = keyed_from_rest(walker), walker.rig.parts.anchors[paw]
    assert np.ptp(transforms.apply(keyed[:, paw], ankle)[:, 2]) > 0.3
    assert transforms.apply(keyed[:, paw], ankle) == pytest.approx(transforms.apply(keyed[:, shin], ankle), abs=1e-6)


def test_a_creature_saved_in_mid_stride_walks_without_a_limp():
    sketch = Sketch()
    hips, _ = sketch.chain("", -1, [(0, 0.9, 0), (0, 1.3, 0), (0, 1.7, 0)], 0.12)
    sketch.chain("LeftLeg", hips, [(0.1, 0.9, 0), (0.1, 0.5, 0.2), (0.1, 0.04, 0.2), (0.1, 0.04, 0.4)])
    sketch.chain("RightLeg", hips, [(-0.1, 0.9, 0), (-0.1, 0.45, 0), (-0.1, 0.35, -0.45), (-0.1, 0.16, -0.5)])
    walker = Walker(sketch.rig()).step()
    walker.act("gait", pattern="walk")
    feet, tree = walker.legs.last_parts, walker.rig.parts
    for ends in (tree.anchors[feet], tree.tips[feet]):
        left, right = transforms.apply(walker.posed()[:, feet], ends).transpose(1, 0, 2)
        assert np.roll(right, 30, axis=0) * (-1, 1, 1) == pytest.approx(left, abs=0.06)


def test_a_block_for_a_leg_does_not_dig_its_corners_in():
    sketch = Sketch(skinned=False)
    body = sketch.bone("Body", -1, (0, 0.4, 0), (0, 1.0, 0), 0.25)
    sketch.both_sides("Leg", body, [(0.15, 0.4, 0), (0.15, 0, 0)], 0.11)
    walker = Walker(sketch.rig()).step(0.3).act("gait")
    (leg,) = walker.rig.anatomy.legs[0].parts
    skin = transforms.apply(walker.posed(20)[:, leg, None], walker.rig.skin.held_by(leg))
    assert np.ptp(skin[..., 2], axis=0).max() > 0.1 and skin[..., 1].min() > -0.025 * walker.rig.size
