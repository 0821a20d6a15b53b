"""The window while the headset is in use: one eye's view, and the panel beside it for whoever is at the desk."""

import moderngl

from creature_teacher.controls.frame import Action
from creature_teacher.controls.pointer import KeyPress, PanelEvent, PointerMove
from creature_teacher.devices.desktop.window import Window
from creature_teacher.devices.headset import board
from creature_teacher.render.screen import show

# Slower than any monitor, so that a driver which forces vertical sync never makes the headset wait for one.
_SHORTEST_FRAME_S = 1 / 31
_ZOOM = 1.15  # crops the lens's black corners
_MOST_PANEL_SHARE = 0.4
_BEHIND_PANEL = (0.05, 0.055, 0.07, 1.0)


class MirrorWindow:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._drawn_s = self._polled_s = -_SHORTEST_FRAME_S
        self._is_drawn = False

    def poll(self, now_s: float) -> tuple[list[PanelEvent], list[Action]]:
        """The mouse and keyboard still work the panel, so that a question can be answered without the headset."""
        if now_s - self._polled_s < _SHORTEST_FRAME_S:  # No answer could be seen sooner, and asking is a system call.
            return [], []
        self._polled_s, events = now_s, self._window.poll()
        actions: list[Action] = [{"do": "headset", "on": False}] if KeyPress("F11", True) in events else []
        return [self._on_panel(event) if isinstance(event, PointerMove) else event for event in events], actions

    def draw(self, eye: moderngl.Texture, panel: moderngl.Texture, now_s: float) -> None:
        if now_s - self._drawn_s < _SHORTEST_FRAME_S or not all(self._window.size_px):
            return
        self._drawn_s, self._is_drawn = now_s, True
        ctx, height = self._window.ctx, self._window.size_px[1]
        left, top, panel_width, panel_height = self._panel_box_px()
        zoom = _ZOOM * max(left / eye.width, height / eye.height)
        eye_width, eye_height = round(zoom * eye.width), round(zoom * eye.height)
        ctx.screen.use()
        show(ctx, eye, ((left - eye_width) // 2, (height - eye_height) // 2, eye_width, eye_height), blend=False)
        ctx.screen.clear(*_BEHIND_PANEL, viewport=(left, 0, panel_width, height))
        show(ctx, panel, (left, height - top - panel_height, panel_width, panel_height), blend=True)

    def present(self) -> None:
        if self._is_drawn:
            self._is_drawn = False
            self._window.swap()

    def _panel_box_px(self) -> tuple[int, int, int, int]:
        """Left, top, width and height."""
        width, height = self._window.size_px
        zoom = min(height / board.SIZE_PX[1], _MOST_PANEL_SHARE * width / board.SIZE_PX[0])
        panel_width, panel_height = (max(round(zoom * side), 1) for side in board.SIZE_PX)
        return width - panel_width, (height - panel_height) // 2, panel_width, panel_height

    def _on_panel(self, move: PointerMove) -> PointerMove:
        left, top, width, _ = self._panel_box_px()
        zoom = width / board.SIZE_PX[0]
        return PointerMove((move.x_px - left) / zoom, (move.y_px - top) / zoom)
