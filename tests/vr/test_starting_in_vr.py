"""Getting into the headset and out of it, and being told why not."""

import os
import shutil
import subprocess
import sys

import numpy as np
import openvr
import pytest

from creature_teacher.shell import launching
from creature_teacher.shell.cli import main
from tests.support.needs import need

pytestmark = pytest.mark.vr


@pytest.fixture
def no_steamvr(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    for name in ("VR_OVERRIDE", "VR_PATHREG_OVERRIDE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def no_window(monkeypatch):
    monkeypatch.setattr(launching, "Window", lambda *_: pytest.fail("a window opened"))


def test_insisting_with_no_steamvr_fails_before_any_window(no_steamvr, no_window, capsys, monkeypatch, tmp_path):
    # On Windows the loader asks the system for its folder, and would start the machine's own SteamVR.
    monkeypatch.setenv("VR_PATHREG_OVERRIDE", str(tmp_path / "openvrpaths.vrpath"))
    assert main(["fox", "--vr"]) == 2
    assert "SteamVR is not installed. Install it from Steam" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("field", "value", "told"),
    [
        ("present", False, "SteamVR finds no headset"),
        ("init_error", openvr.VRInitError_IPC_ConnectFailed, "Start it from Steam"),
        ("init_error", 98765, "VRInitError 98765"),
        ("missing_interface", openvr.IVRInput_Version.encode(), "Update it in Steam"),
        ("input_error", openvr.VRInputError_IPCError, "SteamVR cannot load the controls"),
    ],
)
def test_insisting_on_a_failing_steamvr_says_what_to_do(stand_in, no_window, capsys, monkeypatch, field, value, told):
    monkeypatch.setattr("creature_teacher.devices.steamvr.controllers.COLD_START_S", 0.2)
    setattr(stand_in.world, field, value)
    assert main(["fox", "--vr"]) == 2
    assert told in capsys.readouterr().err


def test_a_steamvr_that_is_still_starting_is_asked_again(visit, stand_in):
    stand_in.world.ipc_errors = 3
    with visit() as visitor:
        assert stand_in.world.ipc_errors == 0
        assert visitor.select("Pendulum").state.selected and visitor.loop.dialogue.notice is None


def test_with_no_flag_and_no_steamvr_the_desktop_opens_without_importing_openvr(no_steamvr, display):
    script = (
        "import sys; from creature_teacher.shell.launching import launched\n"
        "with launched('pendulum', size_px=(64, 64)) as loop: print(loop.station.in_room, 'openvr' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout == "False False\n"
    assert done.stderr.startswith("Opening on the desktop: SteamVR is not installed") and done.stderr.count("\n") == 1


def test_with_no_flag_a_headset_is_used_even_if_registering_fails(visit, stand_in):
    stand_in.world.application_error = openvr.VRApplicationError_IPCFailed
    with visit(headset=None) as visitor:
        assert visitor.loop.station.in_room
        assert "did not register" in visitor.loop.dialogue.notice.text


def test_f11_goes_both_ways_with_the_work_and_the_window_can_still_close(visit, stand_in, capsys):
    import glfw

    stand_in.world.present = False
    with visit(headset=None) as visitor:
        loop, window = visitor.loop, visitor.loop.window._handle
        assert "Opening on the desktop: SteamVR finds no headset" in capsys.readouterr().err
        visitor.until(pressed("F11", lambda: loop.dialogue.notice))
        assert not loop.station.in_room

        stand_in.world.present = True
        visitor.until(pressed("F11", lambda: loop.station.in_room)).frames(3)
        taught = visitor.select("Pendulum").perform(np.linspace((0, 0, 0), (0.1, 0, 0), 8)).state.document
        visitor.until(pressed("F11", lambda: not loop.station.in_room)).frames(2)
        assert not stand_in.world.connected
        visitor.until(pressed("F11", lambda: loop.station.in_room)).frames(3)
        assert visitor.state.document is taught and taught.clip.layers

        glfw.set_window_should_close(window, True)
        x_px, y_px = visitor.frames(5).loop.panel.locate("answer:Don't save")
        # The panel is 64 by 80 pixels, at the window's right.
        xdotool("mousemove", "--window", glfw.get_x11_window(window), 96 + x_px // 16, 5 + y_px // 16, "click", 1)
        visitor.until(lambda: loop.quitting)


def xdotool(*words):
    need(shutil.which("xdotool"), "xdotool")
    subprocess.run(["xdotool", *(word if isinstance(word, str) else str(int(word)) for word in words)], check=True)


def pressed(key, done):
    xdotool("mousemove", 20, 20, "key", key)
    return done


def doctor_report(capsys):
    assert main(["doctor"]) == 0
    return capsys.readouterr().out


def test_the_doctor_reports_a_working_headset(stand_in, display, capsys, monkeypatch):
    monkeypatch.setattr("creature_teacher.shell.commands.doctor._MOST_FRAMES", 2)
    stand_in.use_controllers("vive_controller")
    report = doctor_report(capsys)
    for finding in ("OpenGL:", "0.0.1 in", "96x108 an eye at 90 Hz, eyes 64 mm", "(vive_controller), default bindings"):
        assert finding in report
    assert "nothing gives cancel, precise\n" in report
    assert "over 2, drawing the fox for both eyes" in report
    assert stand_in.world.submits == 6


def test_the_doctor_reports_bare_hands(stand_in, display, capsys, monkeypatch):
    monkeypatch.setattr("creature_teacher.shell.commands.doctor._MOST_FRAMES", 2)
    stand_in.use_bare_hands()
    report = doctor_report(capsys)
    assert "left and right" in report and "default bindings included" in report and "nothing gives" not in report


def test_the_doctor_needs_no_display(stand_in, capsys, monkeypatch):
    monkeypatch.setattr("creature_teacher.shell.commands.doctor._MOST_FRAMES", 2)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    report = doctor_report(capsys)
    for finding in ("no display", "with nothing drawn", "every action is bound", "Desktop frames:"):
        assert finding in report


def test_the_doctor_needs_neither_opengl_nor_steamvr(no_steamvr, display):
    command, too_old = [sys.executable, "-m", "creature_teacher", "doctor"], {"MESA_GL_VERSION_OVERRIDE": "2.1"}
    report = subprocess.run(command, env=os.environ | too_old, capture_output=True, text=True, check=True).stdout
    assert "OpenGL 3.3 is not available" in report and "SteamVR is not installed" in report
