"""Between the clip's time and places across the timeline, and what can be dragged along it."""

from dataclasses import dataclass
from functools import cached_property

from imgui_bundle import ImVec2, imgui

from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import LONGEST_CLIP_S, Clip
from creature_teacher.motion.clips.timing import beat_at, time_at, times_at
from creature_teacher.motion.clips.trimming import content_beats
from creature_teacher.panel.toolkit.times import FRAME_S
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import area, explain

_SPARE = 0.12  # of a one-shot's length: room after it, to drag things into
_SLOP_POINTS = 3  # a click that wanders less than this moves nothing


@dataclass(frozen=True)
class Axis:
    """Even in the seconds of the clip that it was made for. It is asked in beats, which a trim does not shift."""

    clip: Clip
    first_s: float
    last_s: float
    left: float
    right: float

    def x_at(self, beats: float) -> float:
        return self.left + (time_at(self.clip, beats) - self.first_s) * self.points_a_second

    def xs_at(self, beats: Floats) -> Floats:
        return self.left + (times_at(self.clip, beats) - self.first_s) * self.points_a_second

    def beats_at(self, x: float) -> float:
        return beat_at(self.clip, self.first_s + (x - self.left) / self.points_a_second)

    def ends_of(self, clip: Clip) -> tuple[float, float]:
        return self.x_at(clip.first_beat), self.x_at(clip.first_beat + clip.span_beats)

    @cached_property
    def points_a_second(self) -> float:
        return max(self.right - self.left, 1) / (self.last_s - self.first_s)


@dataclass
class _Drag:
    axis: Axis | None = None  # held while it lasts, or the thing dragged would slide from under the pointer
    offset_beats: float = 0.0  # of the pointer from that thing
    x: float = 0.0  # of the pointer when it was last acted on


def axis_for(ui: Ui, left: float, right: float, roomy: bool) -> Axis:
    """A `roomy` one also shows what lies beyond a one-shot's ends."""
    clip, drag = ui.state.clip, ui.kept(_Drag)
    if drag.axis is not None and drag.axis.clip.id == clip.id and imgui.is_mouse_down(0):
        return drag.axis
    drag.axis = None
    if clip.loops or not roomy:
        return Axis(clip, 0.0, clip.duration_s, left, right)
    first_s, last_s = (time_at(clip, beats) for beats in content_beats(clip))
    first_s, last_s = min(first_s, 0.0), max(last_s, clip.duration_s)
    return Axis(clip, first_s, last_s + _SPARE * (last_s - first_s), left, right)


@dataclass(frozen=True)
class Handle:
    lit: bool
    held: bool
    pressed: bool
    clicked: bool  # let go without having been dragged
    dragged_to_s: float | None  # in the clip as it is now, on a frame


def handle(ui: Ui, axis: Axis, key: str, box: Box, beats: float, tip: str) -> Handle:
    """A place by which to drag something that is at these beats. The caller paints it. The first one made wins."""
    drag, x, clip = ui.kept(_Drag), imgui.get_mouse_pos().x, ui.state.clip
    imgui.set_cursor_screen_pos(ImVec2(box[0], box[1]))
    _, hovered, released = area(ui, key, box[2] - box[0], box[3] - box[1])
    if pressed := imgui.is_item_activated():
        ui.begin_drag()
        drag.axis, drag.offset_beats, drag.x = axis, axis.beats_at(x) - beats, x
    held, dragged_to_s = imgui.is_item_active(), None
    wandered = imgui.get_io().mouse_drag_max_distance_sqr[0] > _SLOP_POINTS**2
    if held and wandered and x != drag.x and abs(x) < 2 * ui.width:
        drag.x, wanted_s = x, time_at(clip, axis.beats_at(x) - drag.offset_beats)
        wanted_s = min(max(round(wanted_s / FRAME_S) * FRAME_S, -LONGEST_CLIP_S), LONGEST_CLIP_S)
        dragged_to_s = wanted_s if abs(wanted_s - time_at(clip, beats)) > 1e-6 else None
    elif hovered and not held:
        explain(ui, key, box, None, tip=tip)
    return Handle(hovered or held, held, pressed, released and not wandered, dragged_to_s)
