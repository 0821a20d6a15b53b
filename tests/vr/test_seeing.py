"""The pictures that reach the compositor."""

import numpy as np
import pytest

from creature_teacher.devices.headset.board import SIZE_PX
from creature_teacher.render.target import Target
from creature_teacher.studio.view.scene import Eye, perspective
from tests.support.steamvr.stand_in import looking

pytestmark = pytest.mark.vr
CLEAR_OF_ALL_M = (-0.2, 1.68, -0.35)


@pytest.fixture
def eyes(stand_in):
    stand_in.world.eye_size_px[:] = (240, 260)
    stand_in.watch_eyes()
    return stand_in.eyes


def orange_middle_px(eye):
    red, _, blue = np.moveaxis(eye.astype(int), -1, 0)
    rows, columns = np.nonzero(red - blue > 25)
    return np.array([columns.mean(), rows.mean()]) + 0.5


def test_a_cursor_lands_on_its_pixel_in_each_eye_as_the_head_and_the_eye_distance_change(visit, stand_in, eyes):
    with visit(rasterise=True) as visitor:
        for head_m, gaze, apart_m in (((0, 1.6, 0), (0, 0.6, -1), 0.064), ((0.05, 1.55, 0.03), (-0.5, 0.9, -1), 0.08)):
            stand_in.move_head(head_m, gaze)
            stand_in.set_eye_distance(apart_m)
            for eye in (0, 1):
                # Pointing straight away from the eye, the controller's handle is in line with its cursor.
                eye_m = (stand_in.room_from_head @ stand_in.head_from_eyes[eye])[:3, 3]
                visitor.move("right", CLEAR_OF_ALL_M, CLEAR_OF_ALL_M - eye_m)
                wanted_px = stand_in.pixel_of(eye, CLEAR_OF_ALL_M)
                x, y = wanted_px.astype(int) - 15
                assert np.add(orange_middle_px(eyes[eye, y : y + 30, x : x + 30]), (x, y)) == pytest.approx(
                    wanted_px, abs=0.7
                )


def test_the_creature_has_the_desktops_colours_and_the_panel_is_upright(visit, stand_in, eyes):
    gaze = np.array([0.8, 0, 0.6])  # which way a person faces in their room must not matter
    stand_in.move_head((0, 1.6, 0), gaze)
    with visit("skull", rasterise=True) as visitor:
        loop, face_m = visitor.loop, visitor.state.placement.to_room(visitor.state.rig.bounds.mean(0))
        stand_in.move_head(face_m - 0.3 * gaze, gaze)
        visitor.frames()
        for eye in (0, 1):
            eye_m = (stand_in.room_from_head @ stand_in.head_from_eyes[eye])[:3, 3]
            desktop = bone_colour(desktop_picture(loop, visitor.state, looking(eye_m, gaze)))
            assert bone_colour(eyes[eye]) == pytest.approx(desktop, abs=3)

        left, top, _, bottom = loop.panel.box_px("export")
        assert top < SIZE_PX[1] / 8 and left > SIZE_PX[0] / 2
        button_m = np.array(visitor.board.point_m(left + 14, (top + bottom) / 2))
        stand_in.move_head(
            button_m + 0.12 * visitor.board.room_from_sheet[:3, 2], -visitor.board.room_from_sheet[:3, 2]
        )
        visitor.frames()
        texture = np.frombuffer(loop.panel.texture.read(), np.uint8).reshape(SIZE_PX[1], SIZE_PX[0], 4)[::-1]
        painted = texture[int((top + bottom) / 2), int(left + 14), :3].astype(int)
        assert painted[2] - painted[0] > 80
        for eye in (0, 1):
            x, y = stand_in.pixel_of(eye, button_m).astype(int)
            assert eyes[eye, y, x] == pytest.approx(painted, abs=3)


def desktop_picture(loop, state, room_from_eye):
    target = Target(loop.window.ctx, (200, 200))
    loop.renderer.prepare(loop.files.workspace.presenter.scene(state, 0.0))
    loop.renderer.draw(Eye(np.linalg.inv(room_from_eye), perspective(1.6, 1, 0.05, 50)), target)
    return target.read()


def bone_colour(picture):
    pale = picture[picture.min(-1) > 120]
    assert len(pale) > 500
    return np.median(pale, 0)


def test_only_what_is_hidden_either_way_up_is_masked(visit, stand_in, eyes):
    stand_in.set_hidden_area([[(0, 0), (0.4, 0), (0, 0.4)], [(0, 1), (0.2, 1), (0, 0.8)], [(1, 0), (0.7, 0), (1, 0.3)]])
    with visit(rasterise=True):
        rows, columns = np.indices(eyes.shape[1:3]) + 0.5
        reach = columns / 240 + np.minimum(rows, 260 - rows) / 260
        black = ~eyes.any(-1)
        assert black[:, reach < 0.19].all()
        assert not black[:, reach > 0.21].any()


def test_a_headset_with_no_mask_is_drawn_whole_and_mirrored_in_the_window(visit, stand_in, eyes):
    stand_in.set_hidden_area([])
    with visit("skull", rasterise=True, size_px=(320, 180)) as visitor:
        swaps, shown, window = [], [], visitor.loop.window

        def swap():
            swaps.append(stand_in.world.submits)
            shown.append(window.ctx.screen.read())
            _ = window.ctx.error  # moderngl leaves one when it reads a window

        window.swap = swap
        visitor.frames(6)
        assert eyes.any(-1).all()
        assert np.diff(swaps).tolist() == [4, 4]  # after both eyes, and slower than a monitor
        picture = np.frombuffer(shown[-1], np.uint8).reshape(180, 320, 3)[::-1].astype(int)
        assert (picture[90:, :192].min(-1) > 180).sum() > 50  # the skull, below eye level
        assert (picture[:40, 260:, 2] - picture[:40, 260:, 0] > 80).sum() > 50  # the panel's Export button
