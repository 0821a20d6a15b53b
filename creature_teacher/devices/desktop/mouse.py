"""The mouse as both hands. Nothing here needs a middle button, or the wheel in mid-drag."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from creature_teacher.controls.frame import Action, Frame, Hand
from creature_teacher.controls.pointer import AWAY, PointerButton, PointerMove, Scroll
from creature_teacher.devices.desktop.camera import Camera
from creature_teacher.devices.desktop.drag import TeachingDrag
from creature_teacher.maths.arrays import Floats, vec3
from creature_teacher.studio import counting_in
from creature_teacher.studio.actions.requests import DragPass
from creature_teacher.studio.state import State

_CLICK_PX = 4.0
_DOUBLE_CLICK_S = 0.35
_HOLD_S = 0.4  # a press that stays put for this long takes hold, where there is a count-in to wait for
_ORBIT_PX_A_NOTCH = 30.0

Doing = Literal["pressed", "pressed twice", "teach", "latched", "sweep", "orbit", "pan", "spent"]


@dataclass(frozen=True)
class Stage:
    """What the mouse needs to know of what is on screen."""

    state: State
    part_at: Callable[[Hand], int | None]
    handle_m: Callable[[], Floats]
    on_panel: Callable[[float, float], bool]
    held: frozenset[str]  # keys


class Mouse:
    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self.drag_pass: DragPass = "move"
        self.latch = False
        self.drag: TeachingDrag | None = None
        self._doing: Doing | None = None
        self._button = 0
        self._at_px = self._pressed_px = (AWAY.x_px, AWAY.y_px)
        self._pressed_part: int | None = None
        self._pressed_s = self._last_click_s = -math.inf
        self._actions: list[Action] = []

    def afresh(self) -> "Mouse":
        """Where this one is, with no drag under way."""
        mouse = Mouse(self.camera)
        mouse._at_px = self._at_px
        return mouse

    @property
    def busy(self) -> bool:
        """While it is, the panel hears nothing of the pointer."""
        return self._doing is not None

    def frame(self, t_s: float, stage: Stage) -> Frame:
        selecting: Hand | None
        if self._doing == "pressed" and t_s - self._pressed_s > _HOLD_S and self._awaits_count_in(stage.state):
            self._begin_drag(stage)
        if self.drag is not None:
            selecting, moving = self.drag.hands()
        else:
            points = self._doing == "sweep" or (self._doing in (None, "pressed") and self._over_scene(stage))
            selecting = self._pointer(pinch=self._doing == "sweep") if points else None
            moving = Hand(vec3(self.camera.position_m), remote=True)
        left, right = (selecting, moving) if stage.state.dominant == "right" else (moving, selecting)
        actions, self._actions = tuple(self._actions), []
        return Frame(t_s, left, right, self.camera.head, actions=actions)

    def follow_studio(self, state: State) -> None:
        """A gesture that the studio has dropped, or would not begin, ends the drag too."""
        if self.drag is not None and state.gesture is None and state.pinch_is_spent:
            self.drag, self._doing = None, None if self._doing == "latched" else "spent"

    def move(self, event: PointerMove, stage: Stage) -> bool:
        """True if a drag is beginning: step a frame from the place of the press, then give it the event again."""
        if self._doing == "latched" and event == AWAY:  # It has left the window; the hand waits where it was.
            return False
        x_px, y_px = event.x_px - self._at_px[0], event.y_px - self._at_px[1]
        if self._doing in ("pressed", "pressed twice"):
            drags = math.dist(self._pressed_px, (event.x_px, event.y_px)) > _CLICK_PX
            if drags:
                self._begin_drag(stage)
            return drags
        self._at_px = (event.x_px, event.y_px)
        if self.drag is not None:
            held: DragPass | None = "roll" if "Ctrl" in stage.held else "depth" if "Shift" in stage.held else None
            self.drag.move(x_px, y_px, held or self.drag_pass)
        elif self._doing == "orbit":
            self.camera.orbit(x_px, y_px)
        elif self._doing == "pan":
            self.camera.pan(x_px, y_px)
        return False

    def scroll(self, event: Scroll, stage: Stage) -> None:
        if self.drag is not None:
            self.drag.push(event.y)
        elif self._over_scene(stage):
            self.camera.zoom(event.y)
            self.camera.orbit(event.x * _ORBIT_PX_A_NOTCH, 0)

    def button(self, event: PointerButton, t_s: float, stage: Stage) -> None:
        if event.down and self.drag is not None:
            if event.button != 0:
                self._actions.append({"do": "cancel"})
            self._button = event.button if self._doing == "latched" else self._button
            self.drag, self._doing = None, "spent"
        elif event.down and self._doing is None and self._over_scene(stage):
            self._button, self._doing = event.button, self._pressed(event.button, t_s, stage)
        elif not event.down and event.button == self._button and self._doing not in (None, "latched"):
            clicked, self.drag, self._doing = self._doing == "pressed", None, None
            if clicked:
                self._clicked(t_s, stage)

    def _pressed(self, button: int, t_s: float, stage: Stage) -> Doing:
        if button != 0 or "Alt" in stage.held:
            return "pan" if button == 2 or "Shift" in stage.held else "orbit"
        if mode := stage.state.skeleton_mode:
            return "sweep" if mode.takes_press else "orbit"
        again = t_s - self._last_click_s < _DOUBLE_CLICK_S and math.dist(self._pressed_px, self._at_px) <= _CLICK_PX
        if again and self._pressed_part is not None:
            self._actions.append({"do": "select_limb", "part": self._pressed_part, "add": "Shift" in stage.held})
            return "spent" if "Shift" in stage.held else "pressed twice"
        self._pressed_px, self._pressed_part, self._pressed_s = self._at_px, stage.part_at(self._pointer()), t_s
        if "Shift" in stage.held:
            self._last_click_s = t_s
            return "sweep"
        return "pressed"

    def _awaits_count_in(self, state: State) -> bool:
        return counting_in.is_offered(state) and bool(
            state.selected or state.tools.morphs or self._pressed_part is not None
        )

    def _begin_drag(self, stage: Stage) -> None:
        part, morphs = self._pressed_part, stage.state.tools.morphs
        if self._doing == "pressed" and self._is_fresh(part, stage.state) and not morphs:
            self._actions.append({"do": "select", "parts": [part]})
            self._pressed_part = None  # The drag itself begins a frame later, once the handle is on this part.
        elif stage.state.selected or morphs:
            self.drag, self._doing = TeachingDrag(self.camera, self._at_px, stage.handle_m()), "teach"
        else:
            self._doing = "orbit"

    def _clicked(self, t_s: float, stage: Stage) -> None:
        part, state = self._pressed_part, stage.state
        self._last_click_s = t_s
        if self.latch and (state.tools.morphs or (state.selected and not self._is_fresh(part, state))):
            self.drag, self._doing = TeachingDrag(self.camera, self._at_px, stage.handle_m()), "latched"
        elif part is not None or state.retake is None:  # A stray click must not take a retake's parts away.
            self._actions.append({"do": "select", "parts": [] if part is None else [part]})

    @staticmethod
    def _is_fresh(part: int | None, state: State) -> bool:
        """Whether taking hold here should first select the part. A retake keeps its own selection."""
        return part is not None and part not in state.selected and state.retake is None

    def _pointer(self, pinch: bool = False) -> Hand:
        return Hand(vec3(self.camera.position_m), pinch, aim=vec3(self.camera.ray(*self._at_px)), remote=True)

    def _over_scene(self, stage: Stage) -> bool:
        (x, y), (width, height) = self._at_px, self.camera.size_px
        return 0 <= x < width and 0 <= y < height and not stage.on_panel(x, y)
