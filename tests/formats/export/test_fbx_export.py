"""Our FBX files, read back by ufbx."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import KDTree

from creature_teacher.document.document import Document
from creature_teacher.formats.export import ExportOptions, export_document, exported_files
from creature_teacher.formats.models.reading import read_model
from creature_teacher.maths import quat
from creature_teacher.maths.colour import srgb_from_linear
from tests.support.gltf_builder import (
    ARMATURE,
    ELBOW,
    POSITIONS,
    QUARTER_ABOUT_X,
    QUARTER_ABOUT_Z,
    UVS,
    Arm,
    picture,
    posed,
)
from tests.support.taught import arm_rig


def read_back(arm, folder, **options):
    export_document(Document.for_rig(arm_rig(arm)), folder / "a.fbx", ExportOptions(**options))
    return read_model(folder / "a.fbx")


def apart(ours, theirs):
    return max(KDTree(ours).query(theirs)[0].max(), KDTree(theirs).query(ours)[0].max())


def pixels(texture):
    return np.asarray(Image.open(io.BytesIO(texture.encoded)))


@pytest.mark.parametrize("engine", [None, "unreal"])
def test_an_awkward_rig_keeps_its_skin_and_morphs_and_loses_its_armatures_scale(tmp_path, engine):
    """Turned and shrunk, saved out of its bind pose, with a prop on a joint and two joints of one name."""
    arm = Arm()
    arm.nodes[ARMATURE] |= {"rotation": QUARTER_ABOUT_X, "scale": [0.01] * 3}
    arm.nodes[ELBOW] |= {"rotation": quat.about_y(0.5).tolist(), "scale": [1.5] * 3, "name": "Shoulder"}
    arm.child(ELBOW, name="a::b\0", mesh=0, translation=[0.5, 0, 0], scale=[0.2, 0.3, 0.2])
    arm.primitive["targets"] = [{"POSITION": arm.add_accessor(0.2 * POSITIONS, bounds=True)}]
    arm.gltf_json["meshes"][0] |= {"weights": [0.25], "extras": {"targetNames": ["Swell"]}}
    arm.bend(name="Bend")
    arm.clip([0, 1], node=3, path="weights", name="Grow")
    ours, theirs = arm.model(), read_back(arm, tmp_path, engine=engine)
    assert [clip.name for clip in theirs.clips] == ["Bend", "Grow"]
    assert [each.name for each in theirs.expressions] == ["Swell"]
    for clip, time_s in ((0, None), (0, 0.5), (0, 1.0), (1, 0.5)):
        assert apart(posed(ours, time_s, clip), posed(theirs, time_s, clip)) < 1e-6
    assert {"Shoulder", "Shoulder_2", "a__b_"} <= set(theirs.skeleton.names)
    if engine is None:
        assert np.allclose(theirs.skeleton.rest.scale[theirs.skeleton.names.index("Armature")], 1)


@pytest.mark.parametrize("axis", np.eye(3))
def test_whole_turns_play_rightly_between_frames(tmp_path, axis):
    arm = Arm()
    arm.nodes[ELBOW]["rotation"] = QUARTER_ABOUT_Z
    turns = quat.mul(np.array(QUARTER_ABOUT_Z), quat.from_rotvec(np.outer(np.arange(9) * np.pi / 2, axis)))
    arm.clip(turns, times=np.arange(9) / 4, name="Spin")
    ours, theirs = arm.model(), read_back(arm, tmp_path, fps=24)
    assert max(apart(posed(ours, time_s), posed(theirs, time_s)) for time_s in np.arange(0.01, 2, 0.07)) < 1e-3


def test_a_clip_that_ends_between_frames_keeps_its_length(tmp_path):
    arm = Arm()
    arm.bend(name="Bend", times=(0, 0.51))
    assert read_back(arm, tmp_path, fps=17).clips[0].duration_s == pytest.approx(0.51, abs=1e-5)


def test_a_model_with_vertex_colours_keeps_its_textures_tinted_by_their_factor(tmp_path):
    arm = Arm()
    arm.set("COLOR_0", np.tile([1.0, 0.5, 0.5], (len(POSITIONS), 1)))
    layer = {"baseColorTexture": arm.texture(picture(colour=(255, 255, 100, 9))), "baseColorFactor": [0.5, 1, 1, 1]}
    bumps = arm.texture(picture("JPEG"))
    arm.material(name="Hide", pbrMetallicRoughness=layer, normalTexture=bumps, alphaMode="MASK")
    (mesh,) = read_back(arm, tmp_path).meshes
    assert (mesh.material.name, mesh.material.alpha_mode) == ("Hide", "MASK")
    assert pixels(mesh.material.texture)[0, 0].tolist() == [188, 255, 100, 9]
    assert mesh.material.normal_texture.encoded == picture("JPEG")
    assert np.allclose(mesh.uvs, UVS[KDTree(POSITIONS).query(mesh.positions)[1]], atol=1e-6)


def test_vertex_colours_stay_and_for_an_engine_become_a_texture(tmp_path):
    arm, colours = Arm(), np.random.default_rng(0).uniform(0.2, 0.4, (len(POSITIONS), 3))
    arm.set("COLOR_0", colours)
    (plain,), (mesh,) = (read_back(arm, tmp_path, engine=engine).meshes for engine in (None, "unity"))
    assert np.allclose(plain.colours[:, :3], colours[KDTree(POSITIONS).query(plain.positions)[1]], atol=1e-5)
    texels = pixels(mesh.material.texture)
    across, down = (mesh.uvs * len(texels)).astype(int).T
    wanted = srgb_from_linear(colours[KDTree(POSITIONS).query(mesh.positions)[1]])
    assert mesh.colours is None and np.abs(texels[down, across] - 255 * wanted).max() < 0.51


def test_the_same_project_gives_the_same_bytes_under_any_name(tmp_path):
    arm = Arm().textured(picture())
    arm.bend(name="Bend")
    one, other = (exported_files(Document.for_rig(arm_rig(arm)), tmp_path / name) for name in ("a.fbx", "b.FBX"))
    assert list(one.values()) == list(other.values())
