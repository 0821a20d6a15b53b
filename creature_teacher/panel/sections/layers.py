"""The Layers tab: what has been taught in the current clip, newest first."""

from dataclasses import dataclass

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.motion.clips.clip import STANCE_ID, Layer
from creature_teacher.motion.clips.once import Once
from creature_teacher.motion.clips.ratios import SLOWER_CYCLES, fits, ratio_label
from creature_teacher.motion.clips.timing import time_at
from creature_teacher.motion.layers.keyed import keyable
from creature_teacher.motion.layers.performed import Performed
from creature_teacher.panel.dialogs.naming import Naming
from creature_teacher.panel.sections import moves
from creature_teacher.panel.sections.clips import clip_switcher
from creature_teacher.panel.sections.details import layer_details
from creature_teacher.panel.sections.parts import selection_line
from creature_teacher.panel.sections.refining import key_poses
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.menus import action_item, item, menu, pick
from creature_teacher.panel.toolkit.panes import card, packed
from creature_teacher.panel.toolkit.sliders import SHARE, Span, slider
from creature_teacher.panel.toolkit.text import header, note, paragraph, write
from creature_teacher.panel.toolkit.times import FRAME_S, time_slide, time_words, within_clip
from creature_teacher.panel.toolkit.typing_in import TextField
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, applies, beside, button, caption, press, room, toggle
from creature_teacher.studio.actions.layers import MOST_STRENGTH, origin_of

_STRENGTH = Span(0, MOST_STRENGTH, neutral=1)
_PHASE = Span(0, 1, neutral=0.5)
_REPEATS = (1, 2, 3, 4, 5, 6, 8, 12, 16)


@dataclass
class _Opened:
    layer_id: int | None = None
    newest_id: int | None = None  # as last seen: a newer layer opens by itself
    folded: bool = False  # its controls are put away, to see more of the list
    scrolled_to: int | None = None


def open_layer(ui: Ui) -> Layer | None:
    opened, layers = ui.kept(_Opened), ui.state.clip.layers
    if not layers:
        return None
    if opened.newest_id != layers[-1].id:
        opened.layer_id = opened.newest_id = layers[-1].id
        opened.folded = False
    return next((layer for layer in reversed(layers) if layer.id == opened.layer_id), layers[-1])


def show_layer(ui: Ui, layer: Layer) -> None:
    opened = ui.kept(_Opened)
    opened.layer_id, opened.folded = layer.id, False


def section(ui: Ui) -> None:
    clip_switcher(ui)
    selection_line(ui)
    header(ui, "Layers")
    clip, opened = ui.state.clip, open_layer(ui)
    if not clip.layers and ui.state.lesson_step is not None:
        return note(ui, "Each movement that you keep appears here.")
    if not clip.layers:
        return _first_steps(ui)
    playing, line = {layer.id for layer in clip.playing_layers()}, ImVec2(1, ui.sizes.row)
    for layer in reversed(clip.layers):
        if layer is opened:
            _card(ui, layer, layer.id in playing)
        elif imgui.is_rect_visible(line):
            _line(ui, layer, layer.id in playing, is_open=False)
        else:
            imgui.dummy(line)
    return None


def _card(ui: Ui, layer: Layer, plays: bool) -> None:
    opened = ui.kept(_Opened)
    if opened.scrolled_to != layer.id and layer.id == opened.newest_id:
        imgui.set_scroll_y(0)
    opened.scrolled_to = layer.id
    with card():
        _line(ui, layer, plays, is_open=True)
        if not opened.folded:
            _details(ui, layer)


def _first_steps(ui: Ui) -> None:
    clip = ui.state.clip
    select, move = ("Click a part of the creature.", "Drag it.")
    if ui.shell.in_headset:
        select, move = "Select a part: pinch or pull the blue trigger on it.", "Take hold with the other hand and move."
    if clip.id == STANCE_ID:
        end = "Let go. The pose lies under every clip that you teach."
    elif clip.loops:
        end = "Do the same movement twice. When it turns green, let go: that is a loop."
    else:
        end = "Let go. The movement is kept as you performed it."
    with card(padding=12):
        if clip.base is not None:
            note(ui, "What you teach here is added to the file's clip.")
        for number, words in enumerate((select, move, end), 1):
            at, radius = imgui.get_cursor_screen_pos(), ui.sizes.font * 0.7
            done = number == 1 and bool(ui.state.selected)
            centre = ImVec2(at.x + radius, at.y + radius + 2)
            imgui.get_window_draw_list().add_circle_filled(centre, radius, theme.HOVER if done else theme.ACCENT_FILL)
            write(
                ui,
                icons.ICON_FA_CHECK if done else str(number),
                centre.x,
                centre.y,
                align=0.5,
                size=ui.sizes.small_font,
            )
            imgui.dummy(ImVec2(2 * radius, 2 * radius + 4))
            beside(10)
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + radius + 2 - ui.sizes.font / 2)
            paragraph(ui, words, theme.DIM if done else theme.TEXT)
    moves.filling(ui)
    if not any(each.layers for each in ui.state.document.clips) and clip.id != STANCE_ID:
        note(ui, "Or start from a whole set of moves:")
        moves.bring_to_life(ui)
    count = sum(each.imported for each in ui.state.document.clips)
    if count and clip.base is None:
        label, tip = f"The file's own clips ({count})", "Play them, or teach on top of one."
        if press(ui, "file_clips", label, icon=icons.ICON_FA_FILM, width=FILL, tip=tip):
            ui.memory.tab = "clips"


def _sort_of(ui: Ui, layer: Layer) -> tuple[str, str]:
    """An icon, and a word or a time."""
    clip = ui.state.clip
    if once := layer.once_in(clip):
        icon = icons.ICON_FA_PEN_NIB if once.peak else icons.ICON_FA_ARROW_RIGHT_TO_BRACKET
        return icon, f"at {time_words(ui, time_at(clip, once.peak_beats))}"
    if layer.sources or not layer.can_retake:
        return icons.ICON_FA_LINK if layer.sources else icons.ICON_FA_WAND_MAGIC_SPARKLES, layer.kind.replace("_", " ")
    if not layer.keeps_time:
        return icons.ICON_FA_THUMBTACK, "pose"
    return icons.ICON_FA_REPEAT, time_words(ui, layer.period_beats * clip.beat_s)


def _line(ui: Ui, layer: Layer, plays: bool, is_open: bool) -> None:
    icon, aside = _sort_of(ui, layer)
    which, row = {"layer": layer.id}, ui.sizes.row
    if not is_open:
        imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + 8)
    width, ink = room() - 2 * row - 4 - 8 * (not is_open), theme.TEXT if plays else theme.FAINT
    if press(ui, f"layer:{layer.id}", layer.name, icon=icon, aside=aside, width=width, look="row", ink=ink):
        opened = ui.kept(_Opened)
        opened.layer_id, opened.folded = layer.id, is_open and not opened.folded
    beside(2)
    eye = icons.ICON_FA_EYE_SLASH if layer.muted else icons.ICON_FA_EYE
    button(ui, "mute", which, label="", icon=eye, look="quiet", ink=theme.ORANGE if layer.muted else theme.DIM)
    beside(2)
    button(ui, "solo", which, label="S", width=row, look="quiet", on=layer.solo, ink=None if layer.solo else theme.DIM)


def _details(ui: Ui, layer: Layer) -> None:
    clip, which = ui.state.clip, {"layer": layer.id}
    with packed(2):
        slider(ui, "strength", "value", layer.strength, _STRENGTH, which)
        if once := layer.once_in(clip):
            _timing(ui, layer, once)
        elif origin_of(clip, layer).keeps_time:
            slider(ui, "phase", "value", layer.phase, _PHASE, which)
        for take in clip.layers_of(Performed):
            if take is layer and take.keeps_time:
                slider(ui, "smoothing", "value", take.smoothing, SHARE, which)
    if layer.is_loop:
        _ratio(ui, layer)
    layer_details(layer, ui)
    if (keyed := keyable(layer)) and keyed.keys:
        key_poses.editing(ui, keyed)
    if applies(ui, ("mirror", which)):
        button(ui, "mirror", which, label="Mirror to the other side", width=FILL)
    _buttons(ui, layer)


def _timing(ui: Ui, layer: Layer, once: Once) -> None:
    """What its bar on the timeline shows, as numbers."""
    clip, which = ui.state.clip, {"layer": layer.id}
    start_s, at_s, end_s = (time_at(clip, beats) for beats in (once.start_beats, once.peak_beats, once.stop_beats))
    label = "Moment" if once.peak else "Starts at"
    if (
        new_s := time_slide(ui, f"starts:{layer.id}", label, at_s, within_clip(ui, 0.0), ("move_layer", which))
    ) is not None:
        ui.send("move_layer", start_s=new_s + start_s - at_s, **which, drag=ui.memory.drag)
    lasts_s = time_slide(
        ui, f"lasts:{layer.id}", "Lasts", end_s - start_s, within_clip(ui, 2 * FRAME_S), ("stretch_layer", which)
    )
    if lasts_s is not None:
        start_s = at_s - (once.peak or 0.0) * lasts_s
        ui.send("stretch_layer", start_s=start_s, end_s=start_s + lasts_s, **which, drag=ui.memory.drag)
    if not (clip.loops or once.peak):
        toggle(ui, "go_back", once.returns, which)


def _ratio(ui: Ui, layer: Layer) -> None:
    caption(ui, "Ratio")
    now = (layer.repeats, layer.cycles)
    ratios = {now, *((repeats, 1) for repeats in _REPEATS), *((1, cycles) for cycles in SLOWER_CYCLES)}
    if layer.cycles == 1:
        ratios = {ratio for ratio in ratios if ratio[1] == 1 or fits(ui.state.clip, ratio[1])}
    options = {f"{a}/{b}": ratio_label(a, b) for a, b in sorted(ratios, key=lambda ratio: ratio[0] / ratio[1])}
    for picked in pick(ui, f"ratio:{layer.id}", f"{now[0]}/{now[1]}", options, about=("ratio", {"layer": layer.id})):
        repeats, cycles = map(int, picked.split("/"))
        ui.send("ratio", repeats=repeats, cycles=cycles, layer=layer.id)


def _buttons(ui: Ui, layer: Layer) -> None:
    which, row = {"layer": layer.id}, ui.sizes.row
    origin = origin_of(ui.state.clip, layer)
    if ui.state.retake == origin.id:
        button(ui, "cancel", label="Keep the old take", icon=icons.ICON_FA_XMARK, width=FILL, on=True)
        return
    width = (room() - 2 * row - 3 * theme.GAP) / 2
    if origin.can_retake or not applies(ui, ("draw_step", which)):
        button(ui, "retake", which, icon=icons.ICON_FA_CIRCLE_DOT, width=width)
        beside()
        button(ui, "select_layer_parts", which, label="Select", icon=icons.ICON_FA_ARROW_POINTER, width=width)
    else:
        _draw_step(ui, layer, 2 * width + theme.GAP)
    beside()
    opening = press(ui, f"menu:layer:{layer.id}", icon=icons.ICON_FA_ELLIPSIS, tip="Rename it, or use its tempo.")
    with menu(ui, "layer", opening, 180) as is_open:
        if is_open:
            if item(ui, f"rename_layer:{layer.id}", "Rename…", icon=icons.ICON_FA_PEN):
                ui.memory.dialog = Naming(
                    "Name the layer", TextField(layer.name), lambda later, name: _rename(later, layer.id, name)
                )
            action_item(ui, "use_tempo", which, icon=icons.ICON_FA_STOPWATCH)
    beside()
    button(ui, "delete_layer", which, label="", icon=icons.ICON_FA_TRASH_CAN)


def _draw_step(ui: Ui, gait: Layer, width: float) -> None:
    """A mouse draws in the plane of the screen, and a step lies in the plane of the creature's side."""
    clicked = button(ui, "draw_step", {"layer": gait.id}, key="draw_step", icon=icons.ICON_FA_CIRCLE_DOT, width=width)
    if clicked and not ui.shell.in_headset:
        ui.send("view", name="side")


def _rename(ui: Ui, layer_id: int, name: str) -> None:
    if any(layer.id == layer_id for layer in ui.state.clip.layers):  # A controller's button can undo it meanwhile.
        ui.send("rename_layer", name=name, layer=layer_id)
