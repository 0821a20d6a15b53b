"""A bare hand's press on the panel. It has no stick to scroll with, so it waits to see what the press is for."""

from typing import Literal

from creature_teacher.controls.pointer import PanelEvent, PointerButton, PointerMove, Scroll

_SLACK_PX = 40  # a finger slides a little as it pushes
_HOLD_S = 0.6
_PX_A_NOTCH = 175.0  # so that the page keeps pace with the finger
SCROLL_STEP_S = 1 / 31  # each scroll rebuilds the panel, so they are sent in steps


class Touch:
    """Lifted where it began, it clicks. Moved up or down it scrolls; moved sideways, or held still first, it drags."""

    def __init__(self, at: PointerMove) -> None:
        self.does: Literal["click", "scroll", "drag"] = "click"
        self._start, self._scrolled_to_px = at, at.y_px
        self._waited_s = 0.0

    def moved(self, at: PointerMove, elapsed_s: float) -> list[PanelEvent]:
        self._waited_s += elapsed_s
        if self.does == "drag":
            return [at]
        if self.does == "scroll":
            return self._scrolled(at.y_px) if self._waited_s >= SCROLL_STEP_S else []
        across_px, down_px = abs(at.x_px - self._start.x_px), abs(at.y_px - self._start.y_px)
        if down_px > max(across_px, _SLACK_PX):
            self.does = "scroll"
        elif across_px > _SLACK_PX or self._waited_s > _HOLD_S:
            self.does = "drag"
            return [self._start, PointerButton(0, True)]
        return []

    def lifted(self) -> list[PanelEvent]:
        if self.does == "click":
            return [self._start, PointerButton(0, True), PointerButton(0, False)]
        return [PointerButton(0, False)] if self.does == "drag" else []

    def _scrolled(self, y_px: float) -> list[PanelEvent]:
        notches = (y_px - self._scrolled_to_px) / _PX_A_NOTCH
        self._scrolled_to_px, self._waited_s = y_px, 0.0
        return [Scroll(0.0, notches)]
