"""No jump, no stuck pinch, no traceback and no lost work, whatever the hardware does."""

import numpy as np
import openvr
import pytest

from creature_teacher.motion.clips.curve import OFFSET

pytestmark = pytest.mark.vr
ASIDE_M = np.linspace((0, 0, 0), (0.12, 0, 0), 8)


def out_of_sight(stand_in, on):
    stand_in.track(stand_in.hand("right").pose, valid=not on)


def rotation_only(stand_in, on):
    result = openvr.TrackingResult_Fallback_RotationOnly if on else openvr.TrackingResult_Running_OK
    stand_in.track(stand_in.hand("right").pose, result)


def head_lost(stand_in, on):
    stand_in.track(stand_in.world.head, valid=not on)


def asleep(stand_in, on):
    stand_in.connect("right", not on)


def swapped(stand_in, on):
    if on:
        stand_in.use_controllers("oculus_touch")


def dashboard(stand_in, on):
    stand_in.world.dashboard = on
    stand_in.send(openvr.VREvent_DashboardActivated if on else openvr.VREvent_DashboardDeactivated)


def unfocused(stand_in, on):
    stand_in.world.wait_error = openvr.VRCompositorError_DoNotHaveFocus * on


def input_failing(stand_in, on):
    stand_in.world.input_error = openvr.VRInputError_IPCError * on


def unknown_code(stand_in, on):
    stand_in.world.input_error = 9999 * on


LOST_SIGHT = (out_of_sight, rotation_only, head_lost, unfocused)
LOST_TRUST = (asleep, swapped, dashboard, input_failing, unknown_code)


@pytest.mark.parametrize("fault", [*LOST_SIGHT, *LOST_TRUST])
def test_a_fault_drops_the_gesture_and_a_held_trigger_waits_to_be_let_go(visit, stand_in, fault):
    with visit() as visitor:
        selected = visitor.select("Pendulum").state.selected
        placement = visitor.state.placement
        # Held right through a long fault; then seeming to be let go, a frame before a brief one.
        for pull, frames in ((1, 20), (0, 1)):
            assert visitor.trigger("right", 1).trace(ASIDE_M).state.gesture is not None
            visitor.trigger("right", pull, frames=1)
            fault(stand_in, True)
            visitor.frames(frames)
            fault(stand_in, False)
            visitor.trace(-ASIDE_M).rest(0.4)
            assert (visitor.state.gesture, visitor.state.clip.layers) == (None, ())
            assert visitor.state.last_frame.right.pinch is False
            visitor.trigger("right", 0)
        assert (visitor.state.selected, visitor.state.placement) == (selected, placement)
        assert len(visitor.perform(ASIDE_M).state.clip.layers) == 1
        assert visitor.loop.station.in_room and visitor.loop.dialogue.notice is None


def test_a_brief_loss_of_sight_is_bridged_without_a_jump(visit, stand_in):
    with visit() as visitor:
        gesture = visitor.select("Pendulum").trigger("right", 1).trace(ASIDE_M).state.gesture
        held, home_m = gesture.sample[OFFSET].copy(), visitor.at_m["right"]
        for fault in LOST_SIGHT:
            fault(stand_in, True)
            visitor.move("right", (5, 5, 5), frames=5)
            fault(stand_in, False)
            assert visitor.move("right", home_m, frames=2).state.gesture is gesture
            assert gesture.sample[OFFSET] == pytest.approx(held)
        assert len(visitor.trigger("right", 0).state.clip.layers) == 1


def test_what_is_held_when_the_dashboard_closes_does_nothing(visit, stand_in):
    with visit() as visitor:
        before = visitor.select("Pendulum").perform(ASIDE_M).trigger("left", 1).state
        dashboard(stand_in, True)
        for side, held in (("left", "a/click"), ("right", "grip/click"), ("right", "trigger/pull")):
            stand_in.push(side, held)
        visitor.trigger("left", 0, frames=1)
        dashboard(stand_in, False)
        after = visitor.trace(ASIDE_M).state
        assert (after.document, after.selected, after.placement) == (before.document, before.selected, before.placement)
        assert after.gesture is None


def test_a_fault_neither_clicks_a_button_nor_moves_a_slider(visit, stand_in):
    with visit() as visitor:
        visitor.select("Pendulum").perform(ASIDE_M).click("tab:tools")
        for key in ("undo", "cursor_offset"):
            visitor.point_at(key).trigger("right", 1)
            settings = visitor.loop.preferences.settings
            asleep(stand_in, True)
            visitor.frames(3)
            asleep(stand_in, False)
            visitor.frames(3).trigger("right", 0, frames=4)
            assert visitor.loop.preferences.settings == settings
            assert len(visitor.state.clip.layers) == 1
        assert not visitor.click("undo").state.clip.layers


@pytest.mark.parametrize(
    ("field", "code", "told"),
    [
        (None, None, "SteamVR has closed"),
        ("wait_error", openvr.VRCompositorError_RequestFailed, "stopped answering (VRCompositorError_RequestFailed)"),
        ("submit_error", 9999, "stopped answering (VRCompositorError 9999)"),
        ("submit_error", openvr.VRCompositorError_TextureIsOnWrongDevice, "graphics card"),
    ],
)
def test_when_steamvr_goes_the_work_goes_on_at_the_desktop(visit, stand_in, monkeypatch, field, code, told):
    monkeypatch.setattr("creature_teacher.devices.steamvr.compositor._FAILED_FRAME_S", 0.0)
    with visit() as visitor:
        loop, taught = visitor.loop, visitor.select("Pendulum").perform(ASIDE_M).state.document
        visitor.trigger("right", 1).trace(ASIDE_M)
        if field is None:
            stand_in.send(openvr.VREvent_ProcessQuit)  # of some other program
            assert visitor.frames().loop.station.in_room
            stand_in.send(openvr.VREvent_Quit)
        else:
            setattr(stand_in.world, field, code)
        visitor.until(lambda: not loop.station.in_room).frames(2)
        assert told in loop.dialogue.notice.text
        assert (stand_in.world.connected, stand_in.world.quit_acknowledged) == (False, field is None)
        assert (visitor.state.document, visitor.state.gesture) == (taught, None)
        assert visitor.state.selected


def test_a_passing_failure_and_a_bad_binding_do_not_end_the_session(visit, stand_in):
    with visit() as visitor:
        stand_in.world.wait_error = openvr.VRCompositorError_RequestFailed
        visitor.frames(5)
        stand_in.world.wait_error, submits = 0, stand_in.world.submits
        stand_in.send(openvr.VREvent_Input_BindingLoadFailed)
        visitor.frames(2)
        assert stand_in.world.submits == submits + 4
        assert "bindings" in visitor.loop.dialogue.notice.text
