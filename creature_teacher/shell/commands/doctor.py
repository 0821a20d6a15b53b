"""`doctor`: what a bug report needs to know about OpenGL, SteamVR, the controllers and frame timing."""

import platform
import time
from collections.abc import Callable
from contextlib import ExitStack
from importlib.metadata import PackageNotFoundError, version

import moderngl
import numpy as np

from creature_teacher.devices import steamvr
from creature_teacher.devices.headset.protocol import Headset, HeadsetLost, Reading
from creature_teacher.devices.headset.wearer import Wearer
from creature_teacher.errors import InputError
from creature_teacher.formats.opening import open_file
from creature_teacher.render.context import headless_context
from creature_teacher.render.renderer import Renderer
from creature_teacher.render.target import Target
from creature_teacher.shell.stations.stereo import Stereo
from creature_teacher.shell.terminal import printable
from creature_teacher.studio.state import State
from creature_teacher.studio.view.presenter import Presenter
from creature_teacher.studio.view.scene import Eye, Scene, perspective

_PACKAGES = ("creature-teacher", "numpy", "moderngl", "glfw", "imgui-bundle", "openvr")
_MOST_FRAMES, _MOST_TIMING_S = 180, 2.0
_WINDOW_PX, _DESKTOP_PX = (320, 180), (1280, 720)


def run() -> int:
    """Whatever is missing is a finding, not a failure."""
    _say("System", f"{platform.platform()}, Python {platform.python_version()}")
    _say("Packages", ", ".join(map(_with_version, _PACKAGES)))
    with ExitStack() as stack:
        ctx, in_window = _report_opengl(stack)
        _report_steamvr(ctx if in_window else None)
        if ctx is not None:
            _say("Desktop frames", _time_desktop(ctx))
    return 0


def _say(subject: str, finding: str) -> None:
    print(printable(f"{subject + ':':<16}{finding}"), flush=True)  # A driver may crash on the next step.


def _with_version(package: str) -> str:
    try:
        return f"{package} {version(package)}"
    except PackageNotFoundError:
        return f"{package} not installed"


def _report_opengl(stack: ExitStack) -> tuple[moderngl.Context | None, bool]:
    """The context, and whether it is a window's, which is the only kind that SteamVR takes pictures from."""
    try:
        from creature_teacher.devices.desktop.window import Window

        window = Window("Creature Teacher doctor", _WINDOW_PX)
        stack.callback(window.close)
        ctx, in_window = window.ctx, True
        _say("Window", "opens")
    except (InputError, ImportError) as no_window:
        _say("Window", str(no_window))
        try:
            ctx, in_window = headless_context(), False
        except InputError as error:
            _say("OpenGL", str(error))
            return None, False
        stack.callback(ctx.release)
    about = ", ".join(ctx.info[key] for key in ("GL_VERSION", "GL_RENDERER", "GL_VENDOR"))
    _say("OpenGL", f"{about}; up to {ctx.max_samples} samples a pixel")
    return ctx, in_window


def _report_steamvr(ctx: moderngl.Context | None) -> None:
    try:
        session = steamvr.connect(insist=True)
    except InputError as error:
        return _say("SteamVR", str(error))
    from creature_teacher.devices.steamvr import report

    try:
        for line in report.runtime_lines(session):
            _say(*line)
        _say("Headset frames", _time_headset(session, ctx))
        for line in report.controller_lines(session):
            _say(*line)
    except (HeadsetLost, InputError) as error:
        _say("Headset frames", str(error))
    finally:
        for warning in session.take_warnings():
            _say("Warning", warning)
        session.close()
    return None


def _sample_scene(room: bool) -> Scene:
    state = State.opening(open_file("fox"))
    return Presenter(state).scene(state, 0.0, room)


def _next_reading(headset: Headset) -> Reading:
    headset.wait()
    return headset.read()


def _time_headset(headset: Headset, ctx: moderngl.Context | None) -> str:
    if ctx is None:
        return f"{_timed(lambda: _next_reading(headset))}, with nothing drawn"
    renderer, stereo, scene = Renderer(ctx), Stereo(ctx, headset), _sample_scene(room=True)
    untracked = Wearer().room_from_head

    def frame() -> None:
        room_from_head = _next_reading(headset).room_from_head
        renderer.prepare(scene)
        stereo.draw(renderer, untracked if room_from_head is None else room_from_head)
        stereo.submit()

    return f"{_timed(frame)}, drawing the fox for both eyes"


def _time_desktop(ctx: moderngl.Context) -> str:
    renderer, target, scene = Renderer(ctx), Target(ctx, _DESKTOP_PX), _sample_scene(room=False)
    eye_from_room = np.eye(4)
    eye_from_room[:3, 3] = (0.0, -1.2, -0.6)
    eye = Eye(eye_from_room, perspective(0.8, _DESKTOP_PX[0] / _DESKTOP_PX[1], 0.05, 50.0))

    def frame() -> None:
        renderer.prepare(scene)
        renderer.draw(eye, target)
        ctx.finish()

    return f"{_timed(frame)}, drawing the fox at {_DESKTOP_PX[0]}x{_DESKTOP_PX[1]}"


def _timed(frame: Callable[[], object]) -> str:
    frame()  # The first compiles shaders.
    times_s = [time.perf_counter()]
    while len(times_s) <= _MOST_FRAMES and times_s[-1] - times_s[0] < _MOST_TIMING_S:
        frame()
        times_s.append(time.perf_counter())
    frames_ms = 1000 * np.diff(times_s)
    return f"median {np.median(frames_ms):.1f} ms, worst {frames_ms.max():.1f} ms over {len(frames_ms)}"
