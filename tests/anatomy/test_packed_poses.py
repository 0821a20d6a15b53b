import numpy as np
import pytest

from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import unit
from creature_teacher.model.model import Model
from creature_teacher.model.packed_poses import Skinner, packed, unpacked
from creature_teacher.model.skeleton import NodePose, Skeleton


def random_pose(count, random):
    scale = random.uniform(0.9, 1.1, (count, 3)) * random.choice([-1, 1], (count, 3))
    return NodePose(random.normal(size=(count, 3)), unit(random.normal(size=(count, 4))), scale, random.random(3))


@pytest.mark.parametrize(("count", "reach"), [(1, 1), (2, 1), (17, 1), (60, 9), (130, 2), (900, 80), (900, 900)])
def test_skinning_a_packed_pose_agrees_with_the_skeleton_for_any_forest(count, reach):
    random = np.random.default_rng(count)
    above = np.maximum(np.arange(count) - random.integers(1, reach + 1, count), -1)
    shuffle = random.permutation(count)  # so that parents also come after their children
    parents = np.where(above < 0, -1, shuffle[above])[np.argsort(shuffle)]
    binds, bindings = random_pose(5, random), random.integers(count, size=5)
    skeleton = Skeleton(("",) * count, parents, random_pose(count, random))
    model = Model(skeleton, (), bindings, transforms.compose(binds.translation, binds.rotation, binds.scale))
    skinner = Skinner(model)
    for pose in (random_pose(count, random), skeleton.rest):
        model_from_node = skeleton.model_from_node(pose)
        unnormalised = packed(NodePose(pose.translation, 0.8 * pose.rotation, pose.scale, pose.morph))
        assert skinner.skin_matrices(unnormalised) == pytest.approx(model.skin_matrices(model_from_node), abs=1e-4)
        assert np.allclose(skinner.model_from_node, model_from_node, atol=1e-4)
        assert np.array_equal(skinner.morph(unnormalised), pose.morph)
        assert np.allclose(unpacked(unnormalised, count).rotation, pose.rotation)
