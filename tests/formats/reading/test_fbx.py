"""FBX files, through the real child process."""

import codecs
import random

import numpy as np
import pytest
from numpy.testing import assert_allclose

from creature_teacher.errors import InputError
from creature_teacher.formats.fbx import launch
from creature_teacher.formats.fbx.polygons import triangulate
from creature_teacher.formats.files import images
from creature_teacher.formats.models.reading import model_from_glb, open_rig, read_model
from tests.support.fbx_builder import ELBOW, MESH, POINTS, SHAPE_CHANNEL, FbxArm
from tests.support.gltf_builder import picture, posed, require_sound
from tests.support.needs import corpus

METRES = POINTS / 100


def require_points(found, expected):
    distances = np.linalg.norm(found[:, None] - expected, axis=2)
    assert distances.min(0).max() < 1e-4 and distances.min(1).max() < 1e-4, found


def test_skin_takes_shapes_and_materials_arrive_in_metres(tmp_path):
    arm = FbxArm(material_properties={"TransparentColor": (1, 1, 1), "TransparencyFactor": 0.25}).weighted()
    arm.take("Bend", ELBOW, "Lcl Rotation", "Z", {0: 0.0, 4: 360.0}, played_s=(1, 3))
    arm.blend_shape(0, [0, -40.0, 0], percent=0)
    arm.take("Bulge", SHAPE_CHANNEL, "DeformPercent", "DeformPercent", {0: 0.0, 1: 100.0}, played_s=(0, 1))
    model = require_sound(read_model(arm.write(tmp_path / "bras articulé.FBX")))
    require_points(posed(model), METRES)
    assert [(clip.name, clip.duration_s) for clip in model.clips] == [("Bend", 2), ("Bulge", 1)] and not model.warnings
    require_points(posed(model, 0), [*METRES[[0, 1, 2, 5]], [-1, 1.2, 0], [-1, 0.8, 0]])
    require_points(posed(model, 1), [*METRES[[0, 1, 2, 5]], [-0.2, 0, 0], [0.2, 0, 0]])
    require_points(posed(model, 0.5, clip=1), [[0, -0.2, 0], *METRES[1:]])
    mesh = model.meshes[0]
    assert_allclose(mesh.material.colour, [0.2, 0.4, 0.6, 0.75])
    assert_allclose(mesh.uvs, mesh.positions[:, :2] / 2 * [1, -1] + [0, 1], atol=1e-6)
    assert_allclose(model.skeleton.rest.scale, 1)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (
            {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1, "UnitScaleFactor": 2.54},
            METRES[:, [0, 2, 1]] * [2.54, 0, -2.54],
        ),
        ({"CoordAxisSign": -1}, METRES * [-1, 1, 1]),
    ],
    ids=["z-up-inches", "left-handed"],
)
def test_other_units_and_axes(tmp_path, settings, expected):
    model = read_model(FbxArm(**settings).weighted().write(tmp_path / "arm.fbx"))
    require_points(posed(model), expected)
    mesh = model.meshes[0]
    a, b, c = mesh.positions[mesh.triangles.T]
    assert ((np.cross(b - a, c - a) * mesh.normals[mesh.triangles[:, 0]]).sum(1) > 0).all()


def test_a_rigid_part_turns_about_its_pivot_and_keeps_its_geometric_offset(tmp_path):
    arm = FbxArm(skinned=False, mesh_properties={"RotationPivot": (0, 200, 0), "GeometricTranslation": (50, 0, 0)})
    arm.take("Swing", MESH, "Lcl Rotation", "Z", {0: 0.0, 1: 180.0}, played_s=(0, 1))
    model = read_model(arm.write(tmp_path / "arm.fbx"))
    placed = METRES + np.array([0.5, 0, 0])
    require_points(posed(model), placed)
    require_points(posed(model, 1), np.array([0, 4, 0]) - placed)
    assert_allclose(model.skeleton.model_from_rest_node[model.meshes[0].node, :3, 3], [0, 2, 0], atol=1e-6)


def test_a_targa_texture_is_found_by_name_and_stored_as_png(tmp_path):
    (tmp_path / "arm.fbm").mkdir()
    (tmp_path / "arm.fbm/skin.tga").write_bytes(picture("TGA", (9, 9, 9, 0)))
    arm = FbxArm().weighted().texture("D:\\work\\Skin.tga").texture("D:\\work\\Skin.tga", "TransparentColor")
    path = arm.write(tmp_path / "arm.fbx")
    path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\r", b"").replace(b"\n", b"\r\n"))
    material = read_model(path).meshes[0].material
    assert images.media_type(material.texture.encoded) == "image/png"
    assert (material.colour, material.alpha_mode) == ((1, 1, 1, 1), "MASK")


def test_flaws_are_told_once_and_again_from_a_project(tmp_path):
    model = read_model(FbxArm().texture("gone.png").write(tmp_path / "arm.fbx"))
    assert len(model.warnings) == 2 and "no weights" in model.warnings[0] and "gone.png" in model.warnings[1]
    assert model_from_glb(model.source_glb, "project").warnings == model.warnings
    require_points(posed(model), METRES)


def test_a_binary_file_gives_the_same_bytes_under_any_name(tmp_path):
    source = corpus("rigs/quaternius_dragon.fbx")
    (tmp_path / "other.fbx").write_bytes(source.read_bytes())
    model = require_sound(read_model(source))
    assert read_model(tmp_path / "other.fbx").source_glb == model.source_glb and len(model.clips) == 5
    (tmp_path / "half.fbx").write_bytes(source.read_bytes()[:400_000])
    with pytest.raises(InputError, match=r"half\.fbx: .*cut short"):
        read_model(tmp_path / "half.fbx")


@pytest.mark.parametrize(
    ("program", "cause"), [("import os; os._exit(139)", "crashed"), ("import time; time.sleep(60)", "had not finished")]
)
def test_a_reader_that_dies_or_hangs_is_a_message(tmp_path, monkeypatch, program, cause):
    monkeypatch.setattr(launch, "_WORKER", ("-c", program))
    if "sleep" in program:
        monkeypatch.setattr(launch, "_BASE_TIMEOUT_S", 0.1)
    with pytest.raises(InputError, match=rf"arm\.fbx: the FBX reader {cause}"):
        read_model(FbxArm().write(tmp_path / "arm.fbx"))


@pytest.mark.parametrize("seed", range(4))
def test_seeded_mutations_give_a_sound_rig_or_our_one_error(tmp_path, seed):
    path = FbxArm().weighted().write(tmp_path / "arm.fbx")
    fields, chance = path.read_text().split(","), random.Random(seed)
    for place in chance.sample([place for place, field in enumerate(fields) if field.lstrip("-")[:1].isdigit()], 3):
        fields[place] = chance.choice(["-1", "99999", "1e300", "0", "nan"])
    path.write_text(",".join(fields))
    try:
        require_sound(open_rig(path).model)
    except InputError as error:
        assert error.file in (path, str(path)) and "crashed" not in error.cause


@pytest.mark.parametrize("corners", [4, 5, 8, 21])
def test_triangles_cover_a_concave_polygon_exactly(corners):
    chance = np.random.default_rng(corners)
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    for _ in range(10):
        flat = np.column_stack([np.cos(angles), np.sin(angles)]) * chance.uniform(0.1, 1, (corners, 1))
        if corners == 4:
            flat[0] = 0.5 * flat[2]
        points = np.roll(np.column_stack([flat, np.zeros(corners)]), chance.integers(corners), axis=0)
        a, b, c = points[triangulate(points, np.array([[0, corners], [0, 2]]))[0].T]
        assert_allclose(np.abs(np.cross(b - a, c - a)).sum(), np.cross(points, np.roll(points, -1, axis=0)).sum())
