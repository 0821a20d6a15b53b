"""The vertices that the GPU draws are where they should be."""

from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.formats.export import export_document
from creature_teacher.formats.models.reading import open_rig, read_model
from creature_teacher.maths import transforms
from creature_teacher.model.meshes import Mesh
from creature_teacher.motion.evaluation.baking import bake
from creature_teacher.render.renderer import Renderer
from tests.render.stage import figure_of
from tests.support.gl import gl  # noqa: F401
from tests.support.gltf_builder import SKIN
from tests.support.judges import Posing, three_poses
from tests.support.needs import corpus
from tests.support.taught import arm_rig, taught


@pytest.fixture(scope="module")
def renderer(gl):  # noqa: F811
    return Renderer(gl)


@pytest.mark.parametrize(("bindings", "weights", "targets"), [(1, 1, 0), (40, 11, 3), (5000, 4, 70)])
def test_any_number_of_joints_weights_and_morph_targets(renderer, bindings, weights, targets):
    random, count = np.random.default_rng(bindings), 600

    def floats(*shape):
        return random.normal(size=shape).astype(np.float32)

    def mesh(node):
        shares = random.dirichlet(np.ones(weights), count).astype(np.float32)
        joints = random.integers(bindings, size=(count, weights), dtype=np.int32)
        morphs = floats(targets, count, 3) * (floats(targets, count, 1) > 0) if targets else None
        triangles = np.arange(count, dtype=np.uint32).reshape(-1, 3)
        return Mesh(node, True, floats(count, 3), floats(count, 3), triangles, joints, shares, morph_positions=morphs)

    arm = arm_rig()
    skeleton = replace(arm.skeleton, morph_spans={0: (0, targets), SKIN: (targets, 2 * targets)})
    model = replace(arm.model, skeleton=skeleton, meshes=(mesh(SKIN), mesh(0)))
    model = replace(model, binding_nodes=np.zeros(bindings, int), node_from_bound=np.tile(np.eye(4), (bindings, 1, 1)))
    rig = replace(arm, model=model, layout=replace(arm.layout, binding_parts=np.full(bindings, arm.parts.root)))
    room_from_model = transforms.compose(np.ones(3), np.array([0.6, 0, 0, 0.8]), np.array([0.5]))
    figure = figure_of(
        rig, skin_matrices=floats(bindings, 4, 4), morph=floats(2 * targets), room_from_model=room_from_model
    )

    expected = np.concatenate(
        [model.skinned_positions(one, figure.skin_matrices, figure.morph) for one in model.meshes]
    )
    assert np.allclose(renderer.skinned_positions_m(figure), transforms.apply(room_from_model, expected), atol=1e-4)


@pytest.mark.engines
@pytest.mark.parametrize(
    "names",
    [
        ("skull", "fox"),
        ("quaternius_wolf.glb", "khronos_cesium_man.gltf", "kenney_robot/character.glb", "sketchfab_phoenix.glb"),
    ],
    ids=["built-in", "corpus"],
)
def test_three_js_puts_the_vertices_of_an_exported_clip_in_the_same_places(renderer, tmp_path, names):
    shares = np.array([0.0, 0.3, 0.8])
    rigs = [open_rig(corpus(f"rigs/{name}") if "." in name else name) for name in names]
    tables, posings = [], []
    for number, rig in enumerate(rigs):
        document, path = taught(rig), tmp_path / f"{number}.glb"
        export_document(document, path)
        tables.append(bake(document.plan()))
        posings.append(Posing(path, read_model(path).clips[-1].name, tuple(shares * tables[-1].duration_s)))

    for rig, table, judged in zip(rigs, tables, three_poses(*posings), strict=True):
        ours = np.array([renderer.skinned_positions_m(figure_of(rig, table.pose_at(share))) for share in shares])
        assert np.abs(ours[1] - ours[0]).max() > 0.02 * rig.size
        assert np.linalg.norm(ours - np.concatenate(judged.vertices, axis=1), axis=-1).max() < 1e-4 * rig.size
