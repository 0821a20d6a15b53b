"""What each part of a scene puts on which pixels."""

from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.errors import InputError
from creature_teacher.render.renderer import Renderer, Sheet
from creature_teacher.render.screen import show
from creature_teacher.render.target import Target
from creature_teacher.studio.view.scene import Ball, Cursor, Eye, Ground, Label, Line
from tests.render.stage import EYE, FOREARM, SIZE_PX, UPPER_ARM, at, scene_of
from tests.support.gl import gl  # noqa: F401
from tests.support.gltf_builder import ARMATURE, ELBOW, POSITIONS, TRIANGLES, Arm, picture, translation
from tests.support.taught import arm_rig

RED, GREEN, BLUE = (1.0, 0.0, 0.0, 1.0), (0.0, 1.0, 0.0, 1.0), (0.0, 0.0, 1.0, 1.0)
UNLIT = {"KHR_materials_unlit": {}}


@pytest.fixture(scope="module")
def ctx(gl):  # noqa: F811
    return gl


@pytest.fixture(scope="module")
def draw(ctx):
    renderer, target = Renderer(ctx), Target(ctx, SIZE_PX)

    def draw(scene, eye=EYE, **extras):
        renderer.prepare(scene)
        renderer.draw(eye, target, **extras)
        assert ctx.error == "GL_NO_ERROR"
        return target.read()

    return draw


@pytest.fixture(scope="module")
def rig():
    return arm_rig()


@pytest.fixture(scope="module")
def empty(draw, rig):
    return draw(scene_of(rig, hidden=rig.parts.members))


def painted(colour=(1, 1, 1, 1), image=None, arm=None, metallic=0, **fields):
    arm = arm or Arm()
    layer = {"baseColorFactor": colour, "metallicFactor": metallic, "roughnessFactor": 0.2}
    if image:
        layer["baseColorTexture"] = arm.texture(image)
    arm.material(pbrMetallicRoughness=layer, **fields)
    return arm_rig(arm)


def close(pixel, expected, within=2):
    return np.abs(np.subtract(pixel, expected)).max() <= within


def test_linear_colour_is_encoded_and_a_texture_keeps_its_bytes(draw):
    assert close(at(draw(scene_of(painted((0.5, 0.2, 0.0, 1), extensions=UNLIT))), FOREARM), (188, 124, 0))
    textured = painted(image=picture(colour=(200, 90, 30)), extensions=UNLIT)
    assert close(at(draw(scene_of(textured)), FOREARM), (200, 90, 30))


def test_vertex_colours_multiply_the_material(draw):
    arm = Arm()
    arm.set("COLOR_0", np.where(POSITIONS[:, 1:2] > 1, [1.0, 0.5, 0], [0, 0, 1.0]))
    shown = draw(scene_of(painted((0.5, 1, 1, 1), arm=arm, extensions=UNLIT)))
    assert close(at(shown, FOREARM), (188, 188, 0)) and close(at(shown, UPPER_ARM), (0, 0, 255))


def test_an_image_that_does_not_decode_leaves_plain_colour(draw):
    rig = painted(GREEN, picture("JPEG", size=(64, 64)), extensions=UNLIT)
    (mesh,) = rig.model.meshes
    cut_short = replace(mesh.material.texture, encoded=mesh.material.texture.encoded[:-40])
    meshes = (replace(mesh, material=replace(mesh.material, texture=cut_short)),)
    assert close(at(draw(scene_of(replace(rig, model=replace(rig.model, meshes=meshes)))), FOREARM), (0, 255, 0))


def test_an_image_wider_than_is_uploaded_is_shrunk(draw):
    rig = painted(image=picture(colour=(200, 90, 30, 0), size=(16384, 2)), extensions=UNLIT)
    assert close(at(draw(scene_of(rig)), FOREARM), (200, 90, 30))


@pytest.mark.parametrize(
    ("mode", "alpha", "shows"), [("OPAQUE", 0, 1), ("MASK", 0.4, 0), ("MASK", 0.6, 1), ("BLEND", 0.5, 0.5)]
)
def test_alpha_modes(draw, empty, mode, alpha, shows):
    shown = draw(scene_of(painted((1, 1, 1, alpha), alphaMode=mode, extensions=UNLIT)))
    assert close(at(shown, FOREARM), 255 * shows + at(empty, FOREARM) * (1 - shows))


def test_metal_is_not_black_and_emitted_light_adds(draw):
    assert at(draw(scene_of(painted(metallic=1))), FOREARM).min() > 120
    red, green, _ = at(draw(scene_of(painted((0, 0, 0, 1), emissiveFactor=[0.5, 0, 0]))), FOREARM)
    assert red >= 188 and green < 70


@pytest.mark.parametrize("double_sided", [False, True])
def test_a_back_face_shows_only_if_double_sided(draw, empty, double_sided):
    arm = Arm()
    arm.primitive["indices"] = arm.add_accessor(TRIANGLES[(POSITIONS[TRIANGLES, 2] < 0).all(1)].ravel())
    shown = draw(scene_of(painted(RED, arm=arm, doubleSided=double_sided, extensions=UNLIT)))
    assert close(at(shown, FOREARM), (255, 0, 0) if double_sided else at(empty, FOREARM))


@pytest.mark.parametrize("scale", [(-1, 1, 1), (1, 1, -1), (1e-6,) * 3, (1e6,) * 3])
def test_mirroring_and_units_do_not_change_a_symmetric_creature(draw, rig, scale):
    arm = Arm()
    arm.nodes[ARMATURE]["scale"] = scale
    shown = draw(scene_of(arm_rig(arm), room_from_model=np.diag([*(1 / np.abs(scale)), 1])))
    assert close(shown.astype(int), draw(scene_of(rig)), within=4)


def test_a_clip_that_mirrors_a_creature_does_not_turn_it_inside_out(draw, rig):
    arm = Arm()
    arm.clip([[1, 1, 1], [-1, 1, 1]], node=ARMATURE, path="scale")
    mirrored = scene_of(arm_rig(arm))
    figure = replace(mirrored.figure, skin_matrices=np.diag([-1, 1, 1, 1]) @ mirrored.figure.skin_matrices)
    assert close(draw(replace(mirrored, figure=figure)).astype(int), draw(scene_of(rig)), within=4)


def test_edges_are_antialiased(draw, empty):
    shown = draw(scene_of(painted(RED, extensions=UNLIT)))[..., 0]
    assert ((shown > empty[..., 0] + 30) & (shown < 225)).sum() > 50


def test_a_tint_follows_the_weights_and_goes_when_it_is_taken_away(draw, rig):
    plain = draw(scene_of(rig))
    tints = {ELBOW: BLUE}
    tinted = draw(scene_of(rig, tints=tints))
    reds = [at(tinted, (0, y, 0.1))[0] for y in (0.3, 1.0, 1.7)]
    assert reds[0] == at(plain, UPPER_ARM)[0] and reds[0] - 30 > reds[1] > reds[2] + 30
    assert at(tinted, FOREARM)[2] > 200
    assert np.array_equal(draw(scene_of(rig)), plain)


def test_a_hidden_part_is_not_drawn(draw, rig, empty):
    shown = draw(scene_of(rig, hidden=frozenset({ELBOW})))
    assert close(at(shown, FOREARM), at(empty, FOREARM)) and at(shown, UPPER_ARM).min() > 150


def test_a_hidden_mesh_is_not_drawn_until_it_is_shown_again(draw, rig, empty):
    assert np.array_equal(draw(scene_of(rig, hidden_meshes=frozenset({rig.model.meshes[0].node}))), empty)
    assert at(draw(scene_of(rig)), FOREARM).min() > 150


def test_a_ghost_loses_its_texture_and_does_not_depend_on_the_order_of_triangles(draw):
    backwards = Arm()
    backwards.primitive["indices"] = backwards.add_accessor(TRIANGLES[::-1].ravel())
    red = draw(scene_of(painted(image=picture(), doubleSided=True), ghost=1.0))
    assert close(red.astype(int), draw(scene_of(painted(GREEN, arm=backwards, doubleSided=True), ghost=1.0)))


def test_the_selection_is_more_opaque_than_the_rest_of_a_ghost(ctx, draw, rig):
    tints = {ELBOW: (0, 0, 1, 0.7)}
    behind = Sheet(ctx.texture((1, 1), 4, b"\xff\0\0\xff"), translation(-2, -1, -1) @ np.diag([4, 4, 1, 1]))
    scene = scene_of(rig, ghost=1.0, tints=tints)
    with_sheet, without = draw(scene, sheets=[behind]), draw(scene)
    through = [(at(with_sheet, point) - at(without, point))[0] for point in (FOREARM, UPPER_ARM)]
    assert through[0] < 40 and through[1] > 100


def test_a_cursor_inside_a_ghost_is_dimmed_but_seen(draw, rig):
    greens = []
    for cursors in ((), (Cursor((0, 1, 0), 0.08, GREEN),), (Cursor((0, 1, 0.3), 0.08, GREEN),)):
        red, green, _ = at(draw(scene_of(rig, ghost=1.0, cursors=cursors)), (0, 1, 0))
        greens.append(green - red)
    assert greens[0] + 15 < greens[1] < greens[2] - 15


def test_a_ring_fills_clockwise_from_the_top(draw, rig):
    shown = draw(scene_of(rig, hidden=rig.parts.members, cursors=(Cursor((0, 1, 0), 0.6, RED, progress=0.3),)))
    around = [at(shown, (0.87 * np.sin(angle), 1 + 0.87 * np.cos(angle), 0)) for angle in (0.8, 2.5, 5.5)]
    assert [red > 200 and green < 80 for red, green, _ in around] == [True, False, False]


def test_a_ball_is_where_it_is_put(draw, rig):
    red, green, _ = at(draw(scene_of(rig, balls=(Ball((0.7, 1.6, 0), 0.1, RED),))), (0.7, 1.6, 0))
    assert red > 220 and green < 110


@pytest.mark.parametrize("on_top", [False, True])
def test_only_a_line_on_top_is_seen_through_the_creature(draw, rig, on_top):
    line = Line(np.array([(-1, 1, -0.5), (1, 1, -0.5)]), RED, 40, on_top=on_top)
    shown = draw(scene_of(rig, lines=(line,)))
    assert close(at(shown, (0.8, 1, -0.5)), (255, 0, 0))
    assert close(at(shown, (0, 1, -0.5)), (255, 0, 0)) == on_top


def test_a_translucent_line_has_its_width_and_no_beads_at_its_joints(draw, rig, empty):
    points = np.linspace((-1, 1, 1), (1, 1, 1), 5000)[np.r_[0:2000:250, 2000:4200, 4200:5000:37]]
    shown = draw(scene_of(rig, hidden=rig.parts.members, lines=(Line(points, (1, 0, 0, 0.5), 45),)))
    cover = (shown[..., 0].astype(int) - empty[..., 0]) / (255 - empty[..., 0])
    assert np.allclose(cover[:, 2:-2].sum(0), 0.5 * 45 * SIZE_PX[1] / 720, rtol=0.15)


def test_a_trail_fades_and_a_line_from_behind_the_eye_stays_on_its_side(draw, rig, empty):
    trail = Line(np.linspace((-1, 0.2, 0), (1, 0.2, 0), 9), RED, 30, fades=True)
    ray = Line(np.array([(0.3, 1.3, 9.0), (0.3, 1.3, 0.0)]), GREEN, 30)
    nothing = Line(np.zeros((0, 3)), BLUE)
    shown = draw(scene_of(rig, hidden=rig.parts.members, lines=(trail, nothing, ray)))
    assert at(shown, (-0.9, 0.2, 0))[0] < 70 and at(shown, (0.9, 0.2, 0))[0] > 230
    assert close(at(shown, (0.3, 1.3, 2.0)), (0, 255, 0)) and np.array_equal(shown[:80, :60], empty[:80, :60])


def test_a_label_sits_above_its_point_at_a_constant_size_however_many_came_before(draw, rig, empty):
    def covered(*labels):
        return np.argwhere((draw(scene_of(rig, hidden=rig.parts.members, labels=labels)) != empty).any(-1))

    near = covered(Label((0, 1, 2), "Loop 1.0 s"))
    assert near[:, 0].max() < 64 and abs(near[:, 1].mean() - 63.5) < 1
    covered(*(Label((0, 1, 0), f"{number}\n%é") for number in range(70)))
    assert np.array_equal(covered(Label((0, 1, -9), "Loop 1.0 s")), near)
    assert not len(covered(Label((0, 1, 5), "behind the eye"), Label((0, 1, 0), "")))


def test_the_shadow_lies_under_the_creature_and_the_grid_scrolls(draw, rig):
    ground = Ground((0.0, 0.0, 0.0), 2.0, 0.5)
    from_above = Eye(translation(0, 0, -5) @ np.eye(4)[[0, 2, 1, 3]] * [[1], [-1], [1], [1]], EYE.clip_from_eye)
    shown = draw(scene_of(rig, ground), from_above)
    bare, half, whole = (
        draw(scene_of(rig, replace(ground, scroll_m=(x, 0.0)), hidden=rig.parts.members), from_above).astype(int)
        for x in (0.0, 0.25, 0.5)
    )
    shade, clear = (0.3, 0, -0.24), (-0.3, 0, 0.24)
    assert at(shown, shade, from_above).sum() < 0.85 * at(bare, shade, from_above).sum()
    assert close(at(shown, clear, from_above), at(bare, clear, from_above))
    assert close(whole, bare) and not close(half, bare, within=6)


def test_a_room_has_its_horizon_at_eye_level(draw, rig):
    rows = draw(scene_of(rig, hidden=rig.parts.members, room=True)).mean((1, 2))
    assert abs(rows.argmax() - 64) <= 3 and rows[0] < rows[64] - 10 > rows[85]


def test_a_sheet_is_upright_unlit_and_hides_what_is_behind_it(ctx, draw, rig):
    texture = ctx.texture((1, 4), 4, bytes([200, 90, 30, 255] * 2 + [0] * 8))
    shown = draw(scene_of(rig), sheets=[Sheet(texture, translation(-0.5, 0, 0.2) @ np.diag([1, 2, 1, 1]))])
    assert close(at(shown, UPPER_ARM), (200, 90, 30))
    assert close(at(shown, FOREARM), at(draw(scene_of(rig)), FOREARM))


def test_the_hidden_area_is_black_and_the_rest_is_untouched(draw, rig):
    masked = draw(scene_of(rig), hidden_area=np.array([(0, 0), (0.4, 0), (0, 0.4)]))
    assert not masked[-20:, :20].any() and np.array_equal(masked[:60], draw(scene_of(rig))[:60])


def test_showing_copies_or_blends_within_the_viewport(ctx):
    window = Target(ctx, (8, 4), samples=1)
    window.framebuffer.use()
    show(ctx, ctx.texture((1, 1), 4, bytes([0, 0, 200, 255])), (0, 0, 8, 4), blend=False)
    show(ctx, ctx.texture((1, 1), 4, bytes([100, 0, 0, 128])), (4, 0, 4, 2), blend=True)
    shown = window.read()
    assert close(shown[:2], (0, 0, 200)) and close(shown[2:, :4], (0, 0, 200)) and close(shown[2:, 4:], (100, 0, 100))
    window.release()


def test_frames_make_no_gl_objects_and_a_new_rig_frees_the_last(ctx, rig, monkeypatch):
    made = []
    for name in ("buffer", "texture", "vertex_array", "framebuffer", "program"):
        make = getattr(ctx, name)
        monkeypatch.setattr(ctx, name, lambda *a, make=make, **k: made.append(make(*a, **k)) or made[-1])

    def alive():
        return sum(type(thing.mglo).__name__ != "InvalidObject" for thing in made)

    def frame(rig):
        renderer.prepare(scene_of(rig, ghost=0.5, labels=(Label((0, 1, 0), "Move"),), balls=(Ball((0, 1, 0), 1, RED),)))
        renderer.draw(EYE, target, np.eye(3)[:, :2])

    renderer, target = Renderer(ctx), Target(ctx, (16, 16))
    frame(rig)
    counts = len(made), alive()
    frame(rig)
    assert len(made) == counts[0]
    frame(arm_rig())
    assert alive() == counts[1]
    renderer.release()
    target.release()
    assert alive() == 0
    Target(ctx, (16, 16)).release()
    assert ctx.error == "GL_NO_ERROR"


def test_an_impossible_size_is_refused(ctx):
    with pytest.raises(InputError, match="sides must be"):
        Target(ctx, (10**6, 4))
