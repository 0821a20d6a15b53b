"""The frame that all dialogs share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from imgui_bundle import ImVec2, imgui

from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.text import measure, title
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import Look, beside, fill, press, room

_W = imgui.WindowFlags_
_FLAGS = (_W.no_title_bar | _W.no_resize | _W.no_move | _W.no_nav | _W.no_background | _W.always_auto_resize).value
_MARGIN, _PADDING = 10, 18


@contextmanager
def modal(ui: Ui, name: str, heading: str, width: float) -> Iterator[None]:
    """In the middle, over a veil. `width` is for the desktop: in a headset it fills the panel."""
    if ui.memory.modal != name or not imgui.is_popup_open(name):
        imgui.open_popup(name)
    ui.memory.modal = name
    width = min(ui.width if ui.shell.in_headset else width, max(ui.width - 2 * _MARGIN, 1))
    imgui.set_next_window_pos(ImVec2(ui.width / 2, ui.height / 2), 0, ImVec2(0.5, 0.5))
    imgui.set_next_window_size_constraints(ImVec2(width, 0), ImVec2(width, max(ui.height - 2 * _MARGIN, 1)))
    imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(_PADDING, _PADDING))
    is_open = imgui.begin_popup_modal(name, None, _FLAGS)[0]
    imgui.pop_style_var()
    at, size, draw = imgui.get_window_pos(), imgui.get_window_size(), imgui.get_window_draw_list()
    box = (at.x, at.y, at.x + size.x, at.y + size.y)
    draw.push_clip_rect_full_screen()
    fill((0, 0, ui.width, ui.height), theme.VEIL, 0)
    fill((box[0] - 1, box[1] - 1, box[2] + 1, box[3] + 1), theme.HOVER, 11)
    fill(box, theme.PANE, 10)
    draw.pop_clip_rect()
    ui.placed = {"page": box}
    if heading:
        title(ui, heading)
        imgui.dummy(ImVec2(1, 2))
    yield
    if is_open:
        imgui.end_popup()


def close_modal(ui: Ui) -> None:
    if ui.memory.modal is not None and imgui.is_popup_open(ui.memory.modal):
        imgui.internal.close_popup_to_level(0, True)
    ui.memory.modal = None


def pressed(key: imgui.Key) -> bool:
    """Whether the key went down, and is for the dialog rather than for a menu or a typed number in it."""
    return imgui.is_key_pressed(key, False) and not imgui.is_popup_open("", imgui.PopupFlags_.any_popup_id)


def answered(ui: Ui, choices: Sequence[tuple[str, str]], *, ready: bool = True) -> int | None:
    """A line of (key, label) buttons at the right. Enter is the first, which needs `ready`, and Esc is the last."""
    imgui.dummy(ImVec2(1, 4))
    fair = (room() - theme.GAP * (len(choices) - 1)) / len(choices)
    widths = [min(max(measure(ui, label) + 28, 6 * ui.sizes.font), fair) for _, label in choices]
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + room() - sum(widths) - theme.GAP * (len(choices) - 1))
    answer = len(choices) - 1 if pressed(imgui.Key.escape) else 0 if ready and pressed(imgui.Key.enter) else None
    for index, ((key, label), width) in enumerate(zip(choices, widths, strict=True)):
        if index:
            beside()
        look: Look = "plain" if index else "primary"
        if press(ui, key, label, width=width, height=ui.sizes.row + 4, look=look, enabled=ready or index > 0):
            answer = index
    return answer
