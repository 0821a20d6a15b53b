"""Markers on the ruler, and the button that adds one."""

from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.motion.clips.clip import Clip, Marker
from creature_teacher.panel.dialogs.naming import Naming
from creature_teacher.panel.timeline.axis import Axis, handle
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.menus import action_item, item, menu
from creature_teacher.panel.toolkit.text import fitted, write
from creature_teacher.panel.toolkit.typing_in import TextField
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import fill, press

_SUGGESTIONS = ("Hit", "Sound", "Effect", "Launch", "Land")
_WIDEST_NAME = 110


def add_button(ui: Ui, label: str, width: float, height: float) -> None:
    about = ("add_marker", None)
    if press(ui, "add_marker", label, icon=icons.ICON_FA_FLAG, width=width, height=height, look="quiet", about=about):
        at_s = ui.state.playhead.time_s  # It may play on behind the dialog.
        ui.memory.dialog = Naming(
            "Name the marker",
            TextField(_SUGGESTIONS[0]),
            lambda later, name: later.send("add_marker", name=name, at_s=at_s),
            _SUGGESTIONS,
        )


def shown_beats(clip: Clip, marker: Marker) -> float:
    return marker.beats % clip.span_beats if clip.loops else marker.beats


def flags(ui: Ui, axis: Axis, lane: Box, named: bool) -> None:
    """Each flies to the right of its moment, as far as the next."""
    clip, (_, top, _, bottom), size = ui.state.clip, lane, ui.sizes.small_font - 1
    places = [axis.x_at(shown_beats(clip, marker)) for marker in clip.markers]
    for index, (marker, x) in enumerate(zip(clip.markers, places, strict=True)):
        if not axis.left - 1 <= x <= axis.right + 1:
            continue
        free = min([_WIDEST_NAME, *(other - x - 12 for other in places if other > x)])
        width = max(fitted(ui, marker.name, free, size)[1] + 10 if named and free > size else 0, ui.sizes.row / 3)
        left = x if x + width < axis.right + 8 else x - width
        tip = f"The marker {marker.name}. Drag it, or click it to rename or delete it."
        box = (left - 2, top, left + width, bottom)
        held = handle(ui, axis, f"marker:{index}", box, shown_beats(clip, marker), tip)
        if held.dragged_to_s is not None:
            at_s = min(max(held.dragged_to_s, 0.0), clip.duration_s - 1e-6 * clip.loops)
            ui.send("move_marker", marker=index, at_s=at_s, drag=ui.memory.drag)
        ink = theme.WHITE if held.lit else theme.MARKER
        fill((left, top + 1, left + width, bottom - 1), ink, 3)
        fill((x - 1, top - 3, x + 1, bottom), ink, 0)
        if width > ui.sizes.row / 3:
            write(ui, marker.name, left + 5, (top + bottom) / 2, theme.WELL, free, size=size)
        _menu(ui, index, marker, held.clicked)


def _menu(ui: Ui, index: int, marker: Marker, opening: bool) -> None:
    with menu(ui, f"marker {index}", opening, 170) as is_open:
        if not is_open:
            return
        if item(ui, f"rename_marker:{index}", "Rename…", icon=icons.ICON_FA_PEN):
            ui.memory.dialog = Naming(
                "Name the marker",
                TextField(marker.name),
                lambda later, name: later.send("rename_marker", marker=index, name=name),
                _SUGGESTIONS,
            )
        action_item(ui, "delete_marker", {"marker": index}, label="Delete", icon=icons.ICON_FA_TRASH_CAN)
