import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.devices.desktop.camera import Camera
from creature_teacher.formats.project.archive import save_project
from creature_teacher.motion.clips.curve import CHANNELS, OFFSET, SPIN, Curve
from creature_teacher.motion.layers.performed import Grip, Swing
from creature_teacher.render.renderer import Renderer
from creature_teacher.render.target import Target
from creature_teacher.shell.cli import main
from creature_teacher.studio.state import State
from creature_teacher.studio.view.presenter import Presenter
from tests.support.lives import alive, performing, skin
from tests.support.panel_driver import context
from tests.support.performer import Performer, stroke


def one_shot(name="fox"):
    return Performer(name).act("looping", on=False)


def carried(person, offset=(0, 0, 0), spin=(0, 0, 0)):
    """The whole body, as two hands would hold it."""
    sample = np.zeros((1, CHANNELS))
    sample[:, OFFSET], sample[:, SPIN] = offset, spin
    grip = Grip((person.rig.parts.root,), (0, 0, 1), (0, 0, 0, 1), free=True)
    held = Swing(id=person.state.document.next_id, name="Body", grips=(grip,), curve=Curve(sample))
    return Performer(person.rig, person.state.document.with_clip(person.clip.with_layer(held)))


@pytest.mark.parametrize("side", [1, -1])
def test_a_limp_body_falls_the_way_it_is_pushed_and_rests_on_the_floor(side):
    points = skin(one_shot().act("go_limp", at_s=0, push=[side, 0, 0]).state.document, count=60)
    assert side * points[-1, :, 0].mean() > 0.1 and points[-1, :, 1].mean() < 0.5 * points[0, :, 1].mean()
    assert points[..., 1].min() > -0.04 and abs(points[-1, :, 1].min()) < 0.015
    assert np.abs(points[-1] - points[-2]).max() < 0.003


def test_it_goes_limp_in_mid_jump_with_the_speed_that_it_had():
    person = performing("fox", "Jump")
    times_s = np.array([0.3, 0.5, 0.6])
    before = person.plan.parts_at(times_s).shift[:, person.rig.parts.root, 1]
    after = person.act("go_limp", at_s=0.5).plan.parts_at(times_s).shift[:, person.rig.parts.root, 1]
    assert after[:2] == pytest.approx(before[:2]) and after[2] > after[1]
    assert skin(person.state.document)[-1, :, 1].mean() < 0.7 * skin(alive("fox"), "Idle")[0, :, 1].mean()


def test_a_limp_limb_hangs_from_a_body_that_carries_on():
    person = one_shot().select("Hips").perform(stroke((0, 0.3, 0.3), 1.0))
    tail, head = person.path_of("TailTip")[-1], person.plan.parts_at(np.array([0.8])).shift
    person.select("Tail1").act("go_limp", at_s=0)
    assert np.array_equal(
        person.plan.parts_at(np.array([0.8])).shift[:, person.rig.parts.root], head[:, person.rig.parts.root]
    )
    assert person.path_of("TailTip")[-1, 1] < tail[1] - 0.1
    assert np.abs(person.plan.parts_at(np.array([0.8])).shift[:, person.part("Tail1")]).max() < 0.01


def test_the_hands_speed_at_release_knocks_it_over():
    def ends_at(speed):
        person = one_shot().act("go_limp", at_s=0).act("retake")
        person.perform(np.outer(np.r_[[0] * 12, 1:10] / 60, (speed, 0, 0)))
        assert [layer.name for layer in person.clip.layers] == ["Go limp"] and person.state.knock is None
        assert len(person.state.history.past) == 3
        return skin(person.state.document)[-1, :, 0].mean() - speed * 9 / 60

    assert ends_at(2.0) > ends_at(0.5) + 0.15 and ends_at(-2.0) < -0.3


def test_a_gesture_adds_to_a_fall():
    person = performing("fox", "Death")
    lying = person.path_of("TailTip")[-1]
    person.select("Tail1").perform(stroke((0, 0.2, 0)))
    assert np.linalg.norm(person.path_of("TailTip")[-1] - lying) > 0.1


def test_a_body_that_starts_far_under_the_floor_is_not_fired_out_of_it():
    points = skin(carried(one_shot(), offset=(0, -5, 0)).act("go_limp", at_s=0).state.document)
    assert np.abs(points - points[0]).max() < 1.5


def test_a_loop_and_too_hard_a_push_are_refused():
    assert "plays once" in Performer("fox").act("go_limp").state.status
    assert "at most" in one_shot().act("go_limp", push=[99, 0, 0]).state.status


def test_a_saved_fall_exports_without_the_solver(tmp_path):
    save_project(tmp_path / "fish.creature", alive("fish"))
    script = "import sys; sys.modules['mujoco'] = None; from creature_teacher.shell.cli import main; sys.exit(main())"
    subprocess.run(
        [sys.executable, "-c", script, "export", tmp_path / "fish.creature", "-o", tmp_path / "a.glb"], check=True
    )


def test_a_body_rolled_on_its_side_lets_its_feet_go_and_lies_on_the_floor():
    person = carried(Performer("fox"), spin=(0, 0, 1.57)).act("ground")
    in_legs = [part for leg in person.rig.anatomy.legs for part in leg.parts]
    assert np.abs(person.plan.parts_at(np.zeros(1)).rotation[0, in_legs, :3]).max() < 0.02
    assert abs(skin(person.state.document)[..., 1].min()) < 0.01


def test_the_floor_holds_a_belly_and_a_tail_that_are_pressed_into_it():
    person = carried(Performer("fox"), offset=(0, -0.4, 0)).select("Tail1").perform(stroke((0, -0.5, 0.1)))
    document = person.act("ground").state.document
    in_legs = [part for leg in person.rig.anatomy.legs for part in leg.parts]
    assert skin(document)[:, ~np.isin(person.rig.outer_skin.owners, in_legs), 1].min() > -0.015
    assert skin(document, replace(document.clip, floor_holds=False))[..., 1].min() < -0.1


def test_skin_under_the_floor_is_marked_and_an_export_warns_of_it(tmp_path, capsys):
    def red_pixels(document):
        state, camera, ctx = State.opening(document), Camera(), context()
        camera.size_px, camera.free_area_px = (160, 120), (0, 0, 160, 120)
        camera.greet(state)
        with ctx:
            renderer, target = Renderer(ctx), Target(ctx, camera.size_px)
            renderer.prepare(Presenter(state).scene(state, 0.0))
            renderer.draw(camera.eye(), target)
            pixels = target.read().astype(int)
            renderer.release(), target.release()
        return (pixels[..., 0] > pixels[..., 1:3].max(2) + 140).sum()

    sunk = carried(Performer("roach"), offset=(0, -0.2, 0))
    assert red_pixels(sunk.state.document) > red_pixels(Performer("roach").state.document) + 20
    save_project(tmp_path / "sunk.creature", sunk.state.document)
    assert main(["export", str(tmp_path / "sunk.creature"), "-o", str(tmp_path / "sunk.glb")]) == 0
    assert "goes under the floor at 0.00 s, by 36% of the creature's height" in capsys.readouterr().err
