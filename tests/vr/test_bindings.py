"""Each controller's default bindings, and the strictness of the runtime that judges them."""

import json
from contextlib import closing

import openvr
import pytest

from creature_teacher.devices import steamvr
from creature_teacher.devices.steamvr.controllers import MANIFESTS
from creature_teacher.devices.steamvr.session import APPLICATION_KEY
from tests.support.steamvr import manifests

pytestmark = pytest.mark.vr
ACTIONS = MANIFESTS / "actions.json"
EVERY_CONTROLLER = pytest.mark.parametrize("kind", manifests.CONTROLLERS)


def next_reading(session):
    session.wait()
    return session.read()


def physical(name, kind):
    """From the help's words, such as "Left stick click" or "X", to a hand and one of its inputs."""
    words = name.lower().split()
    if len(words) == 1:
        return "left" if name in "XY" else "right", f"{words[0]}/click"
    inputs = {
        "stick": "thumbstick" if kind == "knuckles" else "joystick",
        "pad": "trackpad",
        "menu": "application_menu",
    }
    return words[0], f"{inputs.get(words[1], words[1])}/click"


@EVERY_CONTROLLER
def test_bindings_name_real_inputs_and_leave_out_only_optional_actions(kind):
    action_set, types, files = manifests.read_actions(ACTIONS)
    assert files.keys() == manifests.CONTROLLERS.keys() | manifests.BARE_HANDS.keys()
    bound = manifests.read_bindings(files[kind], kind, action_set, types)
    optional = {
        entry["name"] for entry in json.loads(ACTIONS.read_text())["actions"] if entry["requirement"] == "optional"
    }
    assert types.keys() - {action for action, _, _ in bound} <= optional
    assert len({(side, name) for _, side, name in bound}) == len(bound)
    assert json.loads(files[kind].read_text())["app_key"] == APPLICATION_KEY


@EVERY_CONTROLLER
def test_each_control_does_what_the_help_says(stand_in, kind):
    stand_in.use_controllers(kind)
    stick = next(
        name for name in ("thumbstick", "joystick", "trackpad") if f"input/{name}" in manifests.CONTROLLERS[kind]
    )
    with closing(steamvr.connect(insist=True)) as session:
        next_reading(session)
        assert {"undo", "redo", "accept", "recentre"} <= session.button_names.keys()
        for button, name in session.button_names.items():
            stand_in.push(*physical(name, kind))
            assert next_reading(session).buttons == {button}
            stand_in.push(*physical(name, kind), 0)
        for side, pull in (("left", 0.25), ("right", 0.75)):
            stand_in.push(side, "trigger/pull", pull)
            stand_in.push(side, "grip/click")
            stand_in.push(side, f"{stick}/position", pull, -0.5)
            stand_in.move_hand(side, (pull, 1, 2), (1, 0, 0))
            controller = next_reading(session).controllers[side]
            assert (controller.trigger, controller.grip, controller.stick) == (pull, True, (pull, -0.5))
            assert (controller.tip.origin_m, controller.tip.aim) == ((pull, 1, 2), (1, 0, 0))
            session.vibrate(side, 0.1, 100, 1)
            assert stand_in.hand(side).vibrations == 1


def test_a_controller_with_no_tip_is_followed_by_its_raw_pose(stand_in):
    stand_in.lacking = {"pose/tip"}
    with closing(steamvr.connect(insist=True)) as session:
        assert next_reading(session).controllers["left"].tip.origin_m == pytest.approx((-0.3, 0.9, 0))


def test_the_stand_in_rejects_misuse(stand_in, display):
    from creature_teacher.devices.desktop.window import Window

    def rejected(call, *arguments):
        with pytest.raises(openvr.error_code.OpenVRError):
            call(*arguments)
        (complaint,) = stand_in.take_complaints()
        return complaint

    def texture(made):
        return openvr.Texture_t(made.glo, openvr.TextureType_OpenGL, openvr.ColorSpace_Gamma)

    with closing(Window("misuse", (32, 32))) as window:
        system, size_px = openvr.init(openvr.VRApplication_Scene), tuple(stand_in.world.eye_size_px)
        try:
            inputs, compositor = openvr.VRInput(), openvr.VRCompositor()
            system.pollNextEvent(openvr.VREvent_t())
            assert "before the action manifest" in stand_in.take_complaints()[0]
            assert "not absolute" in rejected(inputs.setActionManifestPath, "manifests/actions.json")
            inputs.setActionManifestPath(str(ACTIONS))
            assert "not in the manifest" in rejected(inputs.getActionHandle, "/actions/studio/in/fly")
            assert "no set is active" in rejected(inputs.updateActionState, [])
            assert "before waiting" in rejected(compositor.submit, 0, texture(window.ctx.texture(size_px, 4)))
            compositor.waitGetPoses([], None)
            assert "not RGBA8" in rejected(compositor.submit, 0, texture(window.ctx.texture(size_px, 4, dtype="f2")))
            assert "single-sample" in rejected(compositor.submit, 1, texture(window.ctx.texture(size_px, 4, samples=4)))
            assert "twice" in rejected(compositor.submit, 0, texture(window.ctx.texture(size_px, 4)))
        finally:
            openvr.shutdown()
