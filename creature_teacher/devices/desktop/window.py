"""The window and its OpenGL context. It turns glfw's callbacks into a list of events."""

import os
import sys
import warnings
from typing import Any

# SteamVR and moderngl both need GLX, which XWayland gives; the choice must be made before glfw loads.
if os.environ.get("DISPLAY"):
    os.environ.setdefault("PYGLFW_LIBRARY_VARIANT", "x11")

import glfw
import moderngl

from creature_teacher.controls.pointer import AWAY, KeyPress, PanelEvent, PointerButton, PointerMove, Scroll, Text
from creature_teacher.errors import InputError

_DEFAULT_SIZE_PX = (1280, 720)
_SMALLEST_PX = (800, 480)  # below this the panel leaves the creature no room
_MOST_OF_WORK_AREA = 0.9  # leaves room for the frame and the title bar
_REPEATING = {"Left", "Right", ",", "."}
_KEY_NAMES: dict[int, str] = {
    **{code: chr(code) for code in range(glfw.KEY_APOSTROPHE, glfw.KEY_GRAVE_ACCENT + 1)},
    **{glfw.KEY_F1 + index: f"F{index + 1}" for index in range(12)},
    **{glfw.KEY_KP_0 + digit: str(digit) for digit in range(10)},
    **{
        getattr(glfw, f"KEY_{name.upper()}"): name
        for name in (
            "Space",
            "Escape",
            "Enter",
            "Tab",
            "Backspace",
            "Delete",
            "Left",
            "Right",
            "Up",
            "Down",
            "Home",
            "End",
        )
    },
    **{
        getattr(glfw, f"KEY_{side}_{key}"): name
        for side in ("LEFT", "RIGHT")
        # A Mac's Cmd does what Ctrl does elsewhere.
        for key, name in (("CONTROL", "Ctrl"), ("SUPER", "Ctrl"), ("SHIFT", "Shift"), ("ALT", "Alt"))
    },
    glfw.KEY_KP_ENTER: "Enter",
}


class NoDisplayError(InputError):
    """There is nowhere to open a window."""


class Window:
    def __init__(self, title: str, size_px: tuple[int, int] | None = None) -> None:
        self._handle = _opened(title, size_px)
        self._title = title
        self._events: list[PanelEvent] = []
        self._dropped: list[str] = []
        glfw.make_context_current(self._handle)
        try:
            self.ctx = moderngl.create_context(require=330)
        except Exception as error:  # noqa: BLE001 (moderngl raises the bare class)
            glfw.terminate()
            raise _no_opengl(str(error)) from None
        self.wait_for_display(True)
        self._resized(None, *glfw.get_framebuffer_size(self._handle))
        glfw.set_framebuffer_size_callback(self._handle, self._resized)
        glfw.set_cursor_pos_callback(self._handle, self._moved)
        glfw.set_cursor_enter_callback(self._handle, self._entered)
        glfw.set_mouse_button_callback(self._handle, self._clicked)
        glfw.set_scroll_callback(self._handle, lambda _, x, y: self._events.append(Scroll(x, y)))
        glfw.set_key_callback(self._handle, self._keyed)
        glfw.set_char_callback(self._handle, lambda _, code: self._events.append(Text(chr(code))))
        # The binding's own wrapper takes every file name for UTF-8, and raises on one that is not.
        binding: Any = glfw
        self._drop_callback = binding._GLFWdropfun(self._received)
        binding._glfw.glfwSetDropCallback(self._handle, self._drop_callback)

    @property
    def scale(self) -> float:
        """For the panel: the system's own, or more in a tall window whose system reports none."""
        return max(glfw.get_window_content_scale(self._handle)[0], min(self.size_px[1] // 720, 3), 1.0)

    def wait_for_display(self, on: bool) -> None:
        """Off in a headset, whose compositor sets the pace."""
        glfw.swap_interval(int(on))

    def set_title(self, title: str) -> None:
        if title != self._title:
            glfw.set_window_title(
                self._handle, title.encode(errors="replace").decode()
            )  # A file's name may not be text.
            self._title = title

    def poll(self) -> list[PanelEvent]:
        glfw.poll_events()
        events, self._events = self._events, []
        return events

    def take_dropped_file(self) -> str | None:
        dropped, self._dropped = self._dropped, []
        return dropped[0] if dropped else None

    def take_close_request(self) -> bool:
        asked = bool(glfw.window_should_close(self._handle))
        if asked:
            glfw.set_window_should_close(self._handle, False)
        return asked

    def swap(self) -> None:
        glfw.swap_buffers(self._handle)

    def close(self) -> None:
        glfw.destroy_window(self._handle)
        glfw.terminate()

    def _resized(self, _: Any, width: int, height: int) -> None:
        """Kept, as asking waits for the display server. It is zero while the window is minimised."""
        self.size_px = (width, height)

    def _received(self, _: Any, count: int, paths: Any) -> None:
        self._dropped += [os.fsdecode(paths[index]) for index in range(count)]

    def _moved(self, _: Any, x: float, y: float) -> None:
        per_unit = self.size_px[0] / max(glfw.get_window_size(self._handle)[0], 1)
        self._events.append(PointerMove(x * per_unit, y * per_unit))

    def _entered(self, _: Any, entered: int) -> None:
        dragging = any(glfw.get_mouse_button(self._handle, button) for button in range(3))
        if not entered and not dragging:
            self._events.append(AWAY)

    def _clicked(self, _: Any, button: int, change: int, __: int) -> None:
        if button < 3:
            self._events.append(PointerButton(button, change == glfw.PRESS))

    def _keyed(self, _: Any, code: int, scancode: int, change: int, __: int) -> None:
        # Letters go by what is printed on the key, so that Ctrl+Z is undo on every Latin layout.
        printed = (glfw.get_key_name(code, scancode) or "") if 0 < code < glfw.KEY_WORLD_1 else ""
        name = printed.upper() if printed.isascii() and printed.isalpha() else _KEY_NAMES.get(code)
        if name and (change != glfw.REPEAT or name in _REPEATING):
            self._events.append(KeyPress(name, change != glfw.RELEASE))


def _opened(title: str, size_px: tuple[int, int] | None) -> Any:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise NoDisplayError("there is no display to open a window on")
    with warnings.catch_warnings(record=True) as faults:
        warnings.simplefilter("always")
        if not glfw.init():
            raise NoDisplayError(f"the display cannot be opened ({_last(faults)})")
        glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
        glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
        glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
        glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, True)
        glfw.window_hint(glfw.SCALE_TO_MONITOR, size_px is None)
        handle = glfw.create_window(*(size_px or _DEFAULT_SIZE_PX), title, None, None)
        if not handle:
            glfw.terminate()
            raise _no_opengl(_last(faults))
        if size_px is None:
            _fit_to_work_area(handle)
    return handle


def _fit_to_work_area(handle: Any) -> None:
    """With display scaling the usual size can be the whole screen's, which puts the title bar out of reach."""
    size = glfw.get_window_size(handle)
    smallest = [round(side * size[0] / _DEFAULT_SIZE_PX[0]) for side in _SMALLEST_PX]
    if monitor := glfw.get_primary_monitor():
        left, top, *area = glfw.get_monitor_workarea(monitor)
        fitted = [min(side, int(_MOST_OF_WORK_AREA * room)) or side for side, room in zip(size, area, strict=True)]
        if tuple(fitted) != tuple(size):
            glfw.set_window_size(handle, *fitted)
            if glfw.get_platform() != glfw.PLATFORM_WAYLAND:  # There the compositor places windows.
                glfw.set_window_pos(handle, left + (area[0] - fitted[0]) // 2, top + (area[1] - fitted[1]) // 2)
            smallest = list(map(min, smallest, fitted))
    glfw.set_window_size_limits(handle, smallest[0], smallest[1], glfw.DONT_CARE, glfw.DONT_CARE)


def _last(faults: list[warnings.WarningMessage]) -> str:
    return str(faults[-1].message).partition(" ")[2].removeprefix("b").strip("'\"") if faults else "no reason given"


def _no_opengl(reason: str) -> InputError:
    return InputError(f"the studio needs OpenGL 3.3, which did not start ({reason}). Update your graphics driver")
