"""Each map of a material, through real GL, on a card that faces the eye."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from creature_teacher.render.renderer import Renderer
from creature_teacher.render.target import Target
from creature_teacher.studio.view.scene import Eye
from tests.render.stage import EYE, at, figure_of, scene_of
from tests.support.gl import gl  # noqa: F401
from tests.support.gltf_builder import ARMATURE, SHOULDER, Arm, picture, translation
from tests.support.taught import arm_rig

CORNERS = np.array([[-1.0, 0, 0], [1, 0, 0], [1, 2, 0], [-1, 2, 0]])
UVS = np.array([[0.0, 1], [1, 1], [1, 0], [0, 0]])
MIDDLE, LEFT, RIGHT, TOP, BOTTOM = (0, 1, 0), (-0.5, 1, 0), (0.5, 1, 0), (0, 1.5, 0), (0, 0.5, 0)
BEHIND = Eye(translation(0, -1, -3) @ np.diag([-1, 1, -1, 1]), EYE.clip_from_eye)
MAPS = ("baseColorTexture", "emissiveTexture", "normalTexture", "metallicRoughnessTexture", "occlusionTexture")
UNLIT = {"KHR_materials_unlit": {}}


@pytest.fixture(scope="module")
def draw(gl):  # noqa: F811
    renderer, target = Renderer(gl), Target(gl, (32, 32))

    def draw(card, eye=EYE, **fields):
        renderer.prepare(scene_of(arm_rig(card) if isinstance(card, Arm) else card, **fields))
        renderer.draw(eye, target)
        assert gl.error == "GL_NO_ERROR"
        return target.read().astype(int)

    return draw


def card(normal=(0, 0, 1.0), uvs=UVS, maps=None, use=None, layer=None, corners=CORNERS, **material):
    arm, count = Arm(), len(corners)
    arm.attributes["POSITION"] = arm.add_accessor(corners, bounds=True)
    arm.primitive["indices"] = arm.add_accessor(np.array([0, 1, 2, 0, 2, 3], np.uint16))
    arm.set("NORMAL", np.tile(normal, (count, 1)))
    arm.set("TEXCOORD_0", uvs)
    arm.set("JOINTS_0", np.zeros((count, 4), np.uint8))
    arm.set("WEIGHTS_0", np.tile([1.0, 0, 0, 0], (count, 1)))
    layer = {"baseColorFactor": [0.5, 0.3, 0.1, 1], "metallicFactor": 0, "roughnessFactor": 0.6} | (layer or {})
    for name, image in (maps or {}).items():
        (layer if name.startswith(("base", "metal")) else material)[name] = arm.texture(image) | (use or {})
    arm.material(pbrMetallicRoughness=layer, **material)
    return arm


def halves(left, right):
    encoded = io.BytesIO()
    Image.fromarray(np.array([[left] * 8 + [right] * 8] * 2, np.uint8)).save(encoded, "PNG")
    return encoded.getvalue()


def bumps(*normal):
    return {"normalTexture": picture(colour=tuple(round(127.5 * (each + 1)) for each in normal))}


def differ(a, b):
    return np.abs(a - b).max()


@pytest.mark.parametrize("normal", [(0.6, 0, 0.8), (-0.6, 0, 0.8), (0, 0.6, 0.8), (0, -0.6, 0.8)])
@pytest.mark.parametrize("eye", [EYE, BEHIND], ids=["front", "back"])
def test_a_normal_map_lights_a_surface_as_if_it_leant_that_way(draw, normal, eye):
    mapped = draw(card(maps=bumps(*normal), doubleSided=True), eye)
    assert differ(mapped, draw(card(normal, doubleSided=True), eye)) <= 2
    assert differ(mapped, draw(card(doubleSided=True), eye)) > 4


def test_a_normal_map_follows_mirrored_coordinates_and_has_a_scale(draw):
    mirrored = card(uvs=UVS * (-1, 1), maps=bumps(0.48, 0.36, 0.8))
    assert differ(draw(mirrored), draw(card((-0.48, 0.36, 0.8)))) <= 2
    halved = card(maps=bumps(0, 0.8, 0.6), use={"scale": 0.5})
    assert differ(draw(halved), draw(card((0, 0.4, 0.6)))) <= 2


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("moved", [{}, {"rotation": [0, 0, 0.26, 0.966]}, {"scale": [-1, 1, 1]}])
def test_the_files_tangents_are_used_and_move_with_the_skin(draw, side, moved):
    mapped, leaning = card(maps=bumps(0.48, 0.36, 0.8)), card((-0.36 * side, 0.48, 0.8))
    mapped.set("TANGENT", np.tile([0, 1.0, 0, side], (4, 1)))
    for each in (mapped, leaning):
        each.nodes[SHOULDER if "rotation" in moved else ARMATURE] |= moved
    assert differ(draw(mapped), draw(leaning)) <= 2


def test_tangents_that_are_unusable_are_done_without(draw):
    empty, dangling = card(maps=bumps(0.6, 0, 0.8)), card(maps=bumps(0.6, 0, 0.8))
    empty.set("TANGENT", np.tile([0, np.nan, 0, 1], (4, 1)))
    dangling.attributes["TANGENT"] = 999
    assert all(differ(draw(each), draw(card((0.6, 0, 0.8)))) <= 2 for each in (empty, dangling))


def test_green_is_roughness_and_blue_is_metal_and_both_multiply_their_factors(draw):
    def lit(texel, metallic=1.0, roughness=1.0):
        maps = {"metallicRoughnessTexture": picture(colour=texel)} if texel else {}
        facing_the_key = (-0.25, 0.39, 0.89)
        return draw(card(facing_the_key, maps=maps, layer={"metallicFactor": metallic, "roughnessFactor": roughness}))

    assert differ(lit((9, 128, 0), roughness=0.6), lit(None, 0, 0.3)) <= 2 < differ(lit(None, 0, 0.3), lit(None, 0))
    assert differ(lit((9, 255, 128)), lit((200, 255, 255), metallic=0.5)) <= 2
    assert at(lit((0, 255, 255)), MIDDLE)[0] < at(lit((0, 255, 0)), MIDDLE)[0] - 30


def test_occlusion_is_red_dims_only_the_surroundings_and_has_a_strength(draw):
    def lit(texel, **use):
        return at(draw(card(maps={"occlusionTexture": picture(colour=texel)}, use=use)), MIDDLE)[0]

    assert lit((255, 0, 0)) == lit((0, 0, 0), strength=0) == at(draw(card()), MIDDLE)[0]
    assert lit((255, 0, 0)) - 15 > lit((0, 255, 255)) > 100
    assert abs(lit((0, 0, 0), strength=0.5) - lit((128, 0, 0))) <= 1


def test_an_emissive_map_is_srgb_and_multiplies_its_factor(draw):
    mapped = card(maps={"emissiveTexture": picture(colour=(188, 0, 188))}, emissiveFactor=[0.2, 1, 0.8])
    assert differ(draw(mapped), draw(card(emissiveFactor=[0.1, 0, 0.4]))) <= 1


@pytest.mark.parametrize("name", MAPS)
def test_each_map_has_its_own_coordinates_and_transform(draw, name):
    def drawn(image, **use):
        maps = dict.fromkeys(MAPS, picture(colour=(200, 150, 220))) | {name: image}
        arm = card(maps=maps, layer={"metallicFactor": 0.5}, emissiveFactor=[0.1, 0.1, 0.1])
        arm.set("TEXCOORD_1", UVS[:, ::-1])
        material = arm.gltf_json["materials"][0]
        (material | material["pbrMetallicRoughness"])[name].update(use)
        return draw(arm)

    dark, bright = (0, 60, 140), (255, 230, 255 * (name != "metallicRoughnessTexture"))
    plain, image = {texel: drawn(picture(colour=texel)) for texel in (dark, bright)}, halves(dark, bright)
    assert differ(at(plain[dark], MIDDLE), at(plain[bright], MIDDLE)) > 8
    shifted = {"KHR_texture_transform": {"offset": [0.5, 0]}}
    for use, places in (({}, (LEFT, RIGHT)), ({"extensions": shifted}, (RIGHT, LEFT))):
        shown = drawn(image, **use)
        assert all(differ(at(shown, p), at(plain[t], p)) <= 1 for t, p in zip(plain, places, strict=True))
    # Swapping the axes also turns a normal map's bumps, so only its pattern is compared.
    shown = drawn(image, texCoord=1)
    assert differ(at(shown, TOP), at(shown, BOTTOM)) > 8
    assert name == "normalTexture" or differ(at(shown, TOP), at(plain[dark], TOP)) <= 1


@pytest.mark.parametrize(("wrap", "reds"), [(10497, "RBRB"), (33648, "RBBR"), (33071, "RBBB")])
def test_a_texture_repeats_mirrors_or_clamps(draw, wrap, reds):
    maps, layer = {"baseColorTexture": halves((255, 0, 0), (0, 0, 255))}, {"baseColorFactor": [1, 1, 1, 1]}
    arm = card(uvs=UVS * (2, 1), maps=maps, layer=layer, extensions=UNLIT)
    arm.gltf_json["textures"][0]["sampler"] = arm.add("samplers", {"wrapS": wrap})
    shown = draw(arm)
    assert "".join("RGB"[at(shown, (x, 1, 0)).argmax()] for x in (-0.75, -0.25, 0.25, 0.75)) == reds


@pytest.mark.parametrize("fault", ["missing", "undecodable", "no coordinates"])
def test_maps_that_cannot_be_used_leave_a_plain_surface_that_is_neither_metal_nor_glowing(draw, fault):
    image = "absent.png" if fault == "missing" else picture("JPEG", size=(64, 64))
    layer = {"metallicFactor": 1, "roughnessFactor": 1}
    arm = card(maps=dict.fromkeys(MAPS, image), layer=layer, emissiveFactor=[1, 1, 1])
    if fault == "no coordinates":
        del arm.attributes["TEXCOORD_0"]
    rig = arm_rig(arm)
    if fault == "undecodable":
        (mesh,) = rig.model.meshes
        cut = {key: replace(each, encoded=image[:-40]) for key, each in vars(mesh.material).items() if "texture" in key}
        meshes = (replace(mesh, material=replace(mesh.material, **cut)),)
        rig = replace(rig, model=replace(rig.model, meshes=meshes))
    assert differ(draw(rig), draw(card(layer={"metallicFactor": 0.1, "roughnessFactor": 0.7}))) <= 8


def test_a_ghost_shows_no_maps(draw):
    mapped = card(maps=dict.fromkeys(MAPS, picture(colour=(20, 200, 220))), emissiveFactor=[1, 1, 1])
    assert differ(draw(mapped, ghost=1.0), draw(card(), ghost=1.0)) <= 1


@pytest.mark.parametrize(("mode", "shares"), [("OPAQUE", (1, 1)), ("MASK", (0, 1)), ("BLEND", (0.2, 0.8))])
def test_the_alpha_of_a_texture(gl, mode, shares):  # noqa: F811
    arm = card(maps={"baseColorTexture": halves((255, 255, 255, 51), (255, 255, 255, 204))}, alphaMode=mode)
    renderer, target = Renderer(gl), Target(gl, (32, 32))
    renderer.prepare_alone(figure_of(arm_rig(arm)))
    renderer.draw_alone(EYE, target)
    shown = target.read(4)
    assert [at(shown, place)[3] for place in (LEFT, RIGHT)] == pytest.approx(255 * np.array(shares), abs=1)
    assert not shown[0, 0].any()


@pytest.mark.parametrize(("eye", "nearest"), [(EYE, 0), (BEHIND, 2)])
def test_the_nearest_of_two_panes_is_blended_last(draw, eye, nearest):
    pane = {"alphaMode": "BLEND", "doubleSided": True, "extensions": UNLIT}
    arm = card(corners=CORNERS + np.array([0, 0, 0.2]), layer={"baseColorFactor": [1, 0, 0, 0.8]}, **pane)
    blue = arm.add("materials", {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 0.8]}, **pane})
    attributes = arm.attributes | {"POSITION": arm.add_accessor(CORNERS, bounds=True)}
    arm.gltf_json["meshes"][0]["primitives"].append(arm.primitive | {"material": blue, "attributes": attributes})
    pixel = at(draw(arm, eye), MIDDLE, eye)
    assert pixel[nearest] > 200 and 35 < pixel[2 - nearest] < 55


def test_only_the_shaders_that_a_scene_needs_are_compiled_but_a_room_compiles_all_at_once(gl, monkeypatch):  # noqa: F811
    compiled, program = [], gl.program
    monkeypatch.setattr(gl, "program", lambda **parts: compiled.append(parts["vertex_shader"]) or program(**parts))
    renderer, target = Renderer(gl), Target(gl, (8, 8))

    def frame(arm, **fields):
        renderer.prepare(scene_of(arm_rig(arm), **fields))
        renderer.draw(EYE, target)
        return len(compiled)

    assert frame(card()) == 6 and not any("#define COLOUR_MAP" in source for source in compiled)
    assert frame(card(), room=True) == frame(card(maps=bumps(0, 0, 1), alphaMode="BLEND"), room=True, ghost=0.5)


def test_two_renderers_take_turns_on_one_context(gl, draw):  # noqa: F811
    red, blue = (arm_rig(card(maps={"baseColorTexture": picture(colour=c)})) for c in ((255, 0, 0), (0, 0, 255)))
    before, other = draw(red), Renderer(gl)
    other.prepare(scene_of(blue, ghost=0.5))
    other.draw(EYE, Target(gl, (8, 8)))
    assert np.array_equal(draw(red), before)
