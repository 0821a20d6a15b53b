"""Geometry, compression, materials and clips, each in its less common forms."""

import sys

import DracoPy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from creature_teacher.errors import InputError
from creature_teacher.formats.gltf.container import pack_glb, unpack_glb
from creature_teacher.formats.models.reading import read_model, rig_from_glb
from tests.support.gltf_builder import (
    ARMATURE,
    BENT,
    ELBOW,
    FOREARM,
    NORMALS,
    POSITIONS,
    SHOULDER,
    SKIN,
    TRIANGLES,
    UVS,
    Arm,
    data_uri,
    picture,
    posed,
)
from tests.support.needs import need


@pytest.fixture
def arm():
    return Arm()


@pytest.fixture
def meshopt():
    try:
        import meshoptimizer
    except ImportError:
        need(False, "the meshopt extra")
    return meshoptimizer


def compress_view(arm, accessor, encoded, stride, extension="EXT_meshopt_compression", **settings):
    count = arm.gltf_json["accessors"][accessor]["count"]
    span = {"buffer": 0, "byteOffset": arm.add_bytes(encoded), "byteLength": len(encoded), "byteStride": stride}
    fallback = arm.add("buffers", {"byteLength": count * stride, "extensions": {extension: {"fallback": True}}})
    settings = span | {"count": count, "mode": "ATTRIBUTES"} | settings
    view = {"buffer": fallback, "byteLength": count * stride, "extensions": {extension: settings}}
    arm.gltf_json["accessors"][accessor]["bufferView"] = arm.add("bufferViews", view)


def test_quantised_positions_are_scaled_by_their_bind_matrices(arm):
    stored = np.rint(np.column_stack([POSITIONS / 2, np.zeros(16)]) * 32767).astype(np.int16)
    arm.set("POSITION", stored, type="VEC3", normalized=True)
    arm.gltf_json["bufferViews"][-1]["byteStride"] = 8
    arm.nodes[ELBOW]["translation"] = [0, 0, 0]
    arm.bind([np.diag([2.0, 2, 2, 1])] * 2)
    assert_allclose(posed(arm.model()), POSITIONS, atol=1e-4)


def test_sparse_values_replace_those_of_the_base_view(arm):
    arm.gltf_json["accessors"][arm.attributes["POSITION"]]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": arm.add_view(np.uint16([15]).tobytes()), "componentType": 5123},
        "values": {"bufferView": arm.add_view(np.float32([5, 6, 7]).tobytes())},
    }
    assert_allclose(posed(arm.model()), [*POSITIONS[:15], [5, 6, 7]], atol=1e-6)


@pytest.mark.parametrize(("mode", "expected"), [(5, [[0, 1, 2], [1, 3, 2]]), (6, [[1, 2, 0], [2, 3, 0]])])
def test_strips_and_fans_keep_their_winding(arm, mode, expected):
    arm.primitive |= {"mode": mode, "indices": arm.accessor(np.uint8([0, 1, 2, 3]))}
    assert arm.model().meshes[0].triangles.tolist() == expected


def test_vertices_that_no_triangle_uses_are_left_out(arm):
    arm.primitive["indices"] = arm.accessor(TRIANGLES[-8:].ravel())
    mesh = arm.model().meshes[0]
    assert_allclose(mesh.positions[mesh.triangles], POSITIONS[TRIANGLES[-8:]], atol=1e-6)


def test_a_mesh_without_normals_is_flat_shaded_outwards(arm):
    del arm.attributes["NORMAL"]
    mesh = arm.model().meshes[0]
    assert_allclose(mesh.normals[mesh.triangles[0]], [[1, 0, 0]] * 3, atol=1e-6)


def test_zero_and_overlong_normals_are_mended(arm):
    arm.set("NORMAL", NORMALS * np.where(FOREARM, 0, 3)[:, None])
    assert ((arm.model().meshes[0].normals * NORMALS).sum(1) > 0.9).all()


def test_morph_targets_rest_at_the_nodes_weights_and_are_animated(arm):
    arm.primitive["targets"] = [{"POSITION": arm.accessor(np.tile(way, (16, 1)))} for way in np.eye(3)[:2]]
    arm.gltf_json["meshes"][0]["weights"] = [1, 1]
    arm.nodes[SKIN]["weights"] = [0.5, 0]
    arm.clip([0, 0, 0.25, 1], node=SKIN, path="weights")
    model = arm.model()
    assert_allclose(posed(model) - POSITIONS, [[0.5, 0, 0]] * 16, atol=1e-6)
    assert_allclose(posed(model, 1) - POSITIONS, [[0.25, 1, 0]] * 16, atol=1e-6)


def test_vertex_colours_gain_an_alpha(arm):
    arm.set("COLOR_0", np.tile(np.uint8([255, 51, 0]), (16, 1)), normalized=True)
    assert_allclose(arm.model().meshes[0].colours[3], [1, 0.2, 0, 1], atol=1e-6)


def test_only_the_default_scene_is_shown(arm):
    other = arm.add("nodes", {"mesh": 0})
    arm.gltf_json |= {"scenes": [{"nodes": [other]}, *arm.gltf_json["scenes"]], "scene": 1}
    arm.child(ARMATURE, mesh=0, extensions={"KHR_node_visibility": {"visible": False}})
    assert [mesh.node for mesh in arm.model().meshes] == [SKIN]


def test_a_file_with_no_scene_shows_every_mesh(arm):
    del arm.gltf_json["scenes"], arm.gltf_json["scene"]
    assert_allclose(posed(arm.model()), POSITIONS, atol=1e-6)


def test_draco_keeps_joints_weights_and_colours(arm):
    influences = {1: np.outer(FOREARM, [1, 0, 0, 0]).astype(np.uint8), 2: np.float32([[1, 0, 0, 0]] * 16)}
    influences[3] = colours = np.uint16([[65535, 13107, 0, 65535]] * 16)  # as Blender writes them
    arm.set("COLOR_0", colours, normalized=True)
    encoded = DracoPy.encode(POSITIONS, TRIANGLES, quantization_bits=20, generic_attributes=influences)
    ids = {"POSITION": DracoPy.decode(encoded).get_attribute_by_type(0)["unique_id"], "JOINTS_0": 1, "WEIGHTS_0": 2}
    ids["COLOR_0"] = 3
    arm.primitive["attributes"] = {name: arm.attributes[name] for name in ids}
    for index in (arm.primitive["indices"], *arm.primitive["attributes"].values()):
        del arm.gltf_json["accessors"][index]["bufferView"]
    arm.primitive["extensions"] = {
        "KHR_draco_mesh_compression": {"bufferView": arm.add_view(encoded), "attributes": ids}
    }
    arm.bend()
    assert_allclose(np.unique(posed(arm.model(), 1).round(3), axis=0), np.unique(BENT.round(3), axis=0), atol=1e-6)
    assert_allclose(np.unique(arm.model().meshes[0].colours, axis=0), [[1, 0.2, 0, 1]], atol=1e-6)


@pytest.mark.parametrize("extension", ["EXT_meshopt_compression", "KHR_meshopt_compression"])
def test_meshopt_stays_compressed_when_buffers_are_merged(arm, meshopt, extension, tmp_path):
    compress_view(arm, 0, meshopt.encode_vertex_buffer(POSITIONS.astype(np.float32)), 12, extension)
    compress_view(
        arm, 1, meshopt.encode_index_buffer(TRIANGLES.ravel().astype(np.uint32)), 2, extension, mode="TRIANGLES"
    )
    # Put the data last, behind the fallbacks and a stray buffer, so that every reference has to move.
    arm.add("buffers", {"byteLength": len(arm.binary), "uri": data_uri(bytes(arm.binary))})
    for view in arm.gltf_json["bufferViews"]:
        view.get("extensions", {}).get(extension, view)["buffer"] = 3
    arm.gltf_json["buffers"][0] = {"byteLength": 5}
    (tmp_path / "arm.glb").write_bytes(pack_glb(arm.gltf_json, b"stray"))
    model = read_model(tmp_path / "arm.glb")
    assert_allclose(posed(model), POSITIONS, atol=1e-6)
    assert_allclose(np.sort(model.meshes[0].triangles), np.sort(TRIANGLES))
    gltf_json = unpack_glb(model.source_glb)[0]
    assert [view["buffer"] for view in gltf_json["bufferViews"][-2:]] == [1, 2] and len(gltf_json["buffers"]) == 3


@pytest.mark.parametrize(
    ("name", "stored", "attribute", "field", "expected"),
    [
        ("OCTAHEDRAL", np.int8([0, 127, 127, 0]), "NORMAL", "normals", [0, 1, 0]),
        ("COLOR", np.uint8([100, 20, 10, 255]), "COLOR_0", "colours", np.array([110, 110, 70, 255]) / 255),
    ],
)
def test_meshopt_filters(arm, meshopt, name, stored, attribute, field, expected):
    rows = np.tile(stored, (16, 1))
    arm.set(attribute, rows, normalized=True, type=f"VEC{len(expected)}")
    compress_view(arm, arm.attributes[attribute], meshopt.encode_vertex_buffer(rows), 4, filter=name)
    arm.gltf_json["bufferViews"][-1]["byteStride"] = 4
    assert_allclose(getattr(arm.model().meshes[0], field)[5], expected, atol=1e-6)


def test_meshopt_without_its_package_says_what_to_install(arm, monkeypatch):
    compress_view(arm, 0, b"compressed", 12)
    monkeypatch.setitem(sys.modules, "meshoptimizer", None)
    with pytest.raises(InputError, match=r"arm\.glb: .*pip install meshoptimizer"):
        arm.model()


def test_material_settings_and_sampler(arm):
    use = arm.texture(picture())
    arm.gltf_json["textures"][0]["sampler"] = arm.add("samplers", {"wrapT": 33071, "magFilter": 9728})
    arm.material(
        pbrMetallicRoughness={"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "baseColorTexture": use, "roughnessFactor": 0.5},
        emissiveFactor=[0.5, 0, 0],
        alphaMode="MASK",
        alphaCutoff=0.25,
        doubleSided=True,
        extensions={"KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    )
    found = arm.model().meshes[0].material
    assert (found.colour, found.roughness, found.emissive) == ((0.1, 0.2, 0.3, 0.4), 0.5, (2, 0, 0))
    assert (found.alpha_mode, found.alpha_cutoff, found.double_sided, found.unlit) == ("MASK", 0.25, True, True)
    assert (found.texture.encoded, found.texture.repeat, found.texture.nearest) == (picture(), (True, False), True)


def test_a_texture_transform_scales_then_turns_then_shifts_the_set_it_names(arm):
    arm.set("TEXCOORD_1", UVS[:, ::-1])
    transform = {"scale": [2, 3], "rotation": np.pi / 2, "offset": [0.5, 0], "texCoord": 1}
    use = arm.texture(picture()) | {"extensions": {"KHR_texture_transform": transform}}
    arm.material(pbrMetallicRoughness={"baseColorTexture": use})
    assert_allclose(arm.model().meshes[0].uvs, np.column_stack([0.5 + 3 * UVS[:, 0], -2 * UVS[:, 1]]), atol=1e-6)


def test_a_webp_texture_with_no_fallback(arm):
    arm.textured(picture("WEBP"))
    arm.gltf_json["textures"][0] = {"extensions": {"EXT_texture_webp": {"source": 0}}}
    model = arm.model()
    assert model.meshes[0].material.texture.encoded == picture("WEBP") and not model.warnings


def test_specular_glossiness_gives_its_diffuse(arm):
    layer = {"diffuseFactor": [1, 0.5, 0, 1], "diffuseTexture": arm.texture(picture("JPEG")), "glossinessFactor": 0.25}
    arm.material(extensions={"KHR_materials_pbrSpecularGlossiness": layer})
    found = arm.model().meshes[0].material
    assert (found.colour, found.metallic, found.roughness) == ((1, 0.5, 0, 1), 0, 0.75) and found.texture


def test_glass_can_be_seen_through(arm):
    arm.material(extensions={"KHR_materials_transmission": {"transmissionFactor": 1}})
    found = arm.model().meshes[0].material
    assert found.alpha_mode == "BLEND" and found.colour[3] < 0.5


def test_a_body_with_masked_glass_is_solid(arm):
    glass = {"transmissionFactor": 1, "transmissionTexture": arm.texture(picture())}
    arm.material(extensions={"KHR_materials_transmission": glass})
    assert arm.model().meshes[0].material.alpha_mode == "OPAQUE"


@pytest.mark.parametrize(("generator", "parts"), [("Blockbench 5.1 glTF exporter", 2), ("Another", 4)])
def test_a_blockbench_group_is_one_part_whatever_origins_its_cubes_have(arm, generator, parts):
    arm.gltf_json["asset"]["generator"] = generator
    arm.gltf_json["scenes"][0]["nodes"] = [ARMATURE]
    arm.nodes[SHOULDER]["translation"] = [0, 1, 0]
    for group in (SHOULDER, ELBOW):
        for x in (-0.1, 0.1):
            arm.child(group, mesh=0, translation=[x, 0, 0])
    assert len(rig_from_glb(arm.glb(), "mob.glb").parts.nodes) == parts


def test_step_and_cubic_clips(arm):
    arm.bend(interpolation="STEP")
    keys = np.zeros((6, 3))
    keys[2, 0] = 8  # leaves the first key at 8 a second, and comes back
    arm.clip(keys, node=SHOULDER, path="translation", interpolation="CUBICSPLINE")
    model = arm.model()
    assert_allclose(posed(model, 0.99), POSITIONS, atol=1e-6)
    assert_allclose(posed(model, 1), BENT, atol=1e-6)
    assert_allclose(posed(model, 0.5, clip=1) - POSITIONS, [[1, 0, 0]] * 16, atol=1e-6)


def test_clips_are_named_timed_and_known_as_ours(arm):
    arm.bend(times=(0.5, 2))
    arm.bend(name="Clip 1", extras={"creature_teacher": {}})
    arm.bend(name="Theirs", extras="creature_teacher")
    found = [(clip.name, clip.duration_s, clip.taught) for clip in arm.model().clips]
    assert found == [("Clip 1+", 2, False), ("Clip 1", 1, True), ("Theirs", 1, False)]


@pytest.mark.parametrize(("extension", "forward"), [("VRM", (0, 0, -1)), ("VRMC_vrm", (0, 0, 1)), ("OTHER", None)])
def test_vrm_says_which_way_it_faces(arm, extension, forward):
    arm.gltf_json["extensions"] = {extension: {}}
    assert arm.model().forward_hint == forward


FLAWS = {
    "texture is missing": lambda arm: arm.textured("gone.png"),
    "cannot be shown": lambda arm: arm.textured(b"\xabKTX 20\xbb" + bytes(40)),
    "settings are invalid": lambda arm: arm.material(alphaMode="SOMETIMES", emissiveFactor="red"),
    "joints that do not exist": lambda arm: (
        arm.set("JOINTS_0", np.uint8([[0, 99, 0, 0]] * 16)),
        arm.set("WEIGHTS_0", [[1, 0.5, 0, 0]] * 16),
    ),
    "vertices that do not exist": lambda arm: arm.primitive.update(
        indices=arm.accessor(np.append(TRIANGLES, np.uint16([0, 1, 99])))
    ),
    "no usable position": lambda arm: (arm.set("POSITION", [*POSITIONS[:15], [np.nan] * 3]),),
    "does not fit its mesh": lambda arm: arm.set("TEXCOORD_0", UVS[:3]),
    "channels are damaged": lambda arm: (arm.clip([[0, 0, 0, 1]]), arm.clip([[np.inf] * 4] * 2)),
    "points and lines": lambda arm: arm.gltf_json["meshes"][0]["primitives"].append(arm.primitive | {"mode": 1}),
    "kept but not shown": lambda arm: arm.gltf_json.update(extensionsRequired=["ACME_fur"]),
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flaw_gives_one_warning_and_a_usable_creature(arm, flaw):
    FLAWS[flaw](arm)
    model = arm.model()
    assert len(model.warnings) == 1 and flaw in model.warnings[0]
    assert_allclose(posed(model)[:15], POSITIONS[:15], atol=1e-6)


def test_many_missing_textures_are_one_warning_that_cannot_drive_the_terminal(arm):
    for number in range(9):
        arm.texture(f"\x1b[2J{number}.png")
    (warning,) = arm.model().warnings
    assert warning.endswith('("?[2J0.png", "?[2J1.png", "?[2J2.png" and 6 more)')


def test_one_rigid_mesh_is_told_what_it_lacks_but_two_are_a_creature(arm):
    del arm.nodes[SKIN]["skin"]
    with pytest.raises(InputError, match=r"no skeleton.*no separate parts.*fits a skeleton"):
        rig_from_glb(arm.glb(), "arm.glb")
    arm.nodes[ELBOW]["mesh"] = 0
    model = arm.model()
    assert model.binding_nodes.tolist() == [ELBOW, SKIN] and not model.warnings
