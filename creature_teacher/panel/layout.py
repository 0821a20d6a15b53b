"""Where everything goes: around the scene on the desktop, and in one column in a headset."""

from imgui_bundle import ImVec2, imgui

from creature_teacher.panel.bars import messages, tools
from creature_teacher.panel.bars.top_bar import top_bar
from creature_teacher.panel.dialogs import help as help_dialog
from creature_teacher.panel.dialogs import question
from creature_teacher.panel.dialogs.keypad import keypad
from creature_teacher.panel.dialogs.modal import close_modal
from creature_teacher.panel.sections import driving
from creature_teacher.panel.tabs import tabs
from creature_teacher.panel.timeline import timeline
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.panes import floating, pane
from creature_teacher.panel.toolkit.text import measure, note
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import room

_SIDE_WIDTH = 336
_LESSON_HEIGHT = 104
_MARGIN = 10
_TRANSPORT_HEIGHT = 42
_BARS_SHARE = 0.18  # of the window's height


def build(ui: Ui) -> Box:
    """Gives the part of the texture that is left for the creature."""
    free = _headset(ui) if ui.shell.in_headset else _desktop(ui)
    if ui.shell.question is not None:
        question.ask(ui, ui.shell.question)
    elif ui.memory.dialog is not None:
        ui.memory.dialog(ui)
    elif ui.memory.typing is not None and ui.shell.in_headset:
        keypad(ui, ui.memory.typing)
    elif ui.shell.show_help:
        help_dialog.show(ui)
    else:
        close_modal(ui)
    return free


def _is_teaching(ui: Ui) -> bool:
    return not driving.is_driving(ui.state) and ui.state.borrowing is None and ui.state.skeleton_mode is None


def _desktop(ui: Ui) -> Box:
    top, side, hints_top = 42, max(ui.width - _SIDE_WIDTH, 1), ui.height - 28
    teaching = _is_teaching(ui)
    bars_height = round(ui.height * _BARS_SHARE) if teaching and timeline.shows_bars(ui) else 0
    bottom = hints_top - _TRANSPORT_HEIGHT * teaching - bars_height
    with pane(ui, "top", (0, 0, ui.width, top), (8, 7), colour=theme.WELL):
        top_bar(ui)
    tabs(ui, (side, top, ui.width, hints_top))
    with pane(ui, "hints", (0, hints_top, ui.width, ui.height), (0, 0), colour=theme.WELL):
        messages.hints(ui, (_MARGIN, hints_top, ui.width - _MARGIN, ui.height))
    if teaching:
        with pane(ui, "timeline", (0, bottom, side, hints_top), (8, 7)):
            if bars_height:
                timeline.bars_page(ui, (8, bottom + 6, side - 8, bottom + bars_height + 2))
            imgui.set_cursor_screen_pos(ImVec2(8, bottom + bars_height + 5))
            timeline.transport(ui, 32)
        with floating(ui, "rail", (_MARGIN, top + _MARGIN), (0, 0), (4, 4)):
            tools.rail(ui, bottom - top - 2 * _MARGIN)
            beside_rail = imgui.get_window_width() + 2 * _MARGIN
        if tools.has_room_for_modes(ui):
            with floating(ui, "modes", (beside_rail, top + _MARGIN), (0, 0), (3, 3)):
                tools.modes(ui)
    if teaching or ui.state.skeleton_mode is not None:
        with floating(ui, "views", (side - _MARGIN, top + _MARGIN), (1, 0), (3, 3)):
            tools.views(ui)
    _over_the_scene(ui, (0, top, side, bottom))
    return (0, top, side, bottom - _LESSON_HEIGHT * (ui.state.lesson_step is not None))


def _over_the_scene(ui: Ui, free: Box) -> None:
    """Messages pile up from the bottom. Presses go through those that hold no button."""
    state, shell = ui.state, ui.shell
    x, y, widest = free[2] / 2, free[3] - _MARGIN, min(max(free[2] - 2 * tools.RAIL_WIDTH - 80, 160), 620)
    if state.lesson_step is not None:
        with floating(ui, "lesson", (x, y), (0.5, 1), (16, 14), width=min(widest, 540)):
            messages.lesson(ui, state.lesson_step)
            y -= imgui.get_window_height() + theme.GAP
    if messages.status_words(ui):
        offers = messages.offered(ui) is not None
        with floating(ui, "status", (x, y), (0.5, 1), (12, 6 if offers else 9), solid=offers):
            messages.status(ui, widest)
            y -= imgui.get_window_height() + theme.GAP
    if shell.notice is not None:
        with floating(ui, "notice", (x, y), (0.5, 1), (12, 10), solid=False):
            messages.notice(ui, shell.notice, widest)
            y -= imgui.get_window_height() + theme.GAP
    if shell.busy is not None:
        with floating(ui, "busy", (x, y), (0.5, 1), (14, 11)):
            messages.progress(ui, *shell.busy, min(max(measure(ui, shell.busy[0]) + 100, 280), widest))
    if shell.frame_ms is not None:
        with floating(ui, "frames", (free[2] - _MARGIN, free[1] + 52), (1, 0), (10, 8), width=215, solid=False):
            messages.frame_time(ui, shell.frame_ms)


def _headset(ui: Ui) -> Box:
    width, top, footer_top = ui.width, 48.0, ui.height - 48
    status_top = footer_top - 52
    bottom = status_top - 50 * _is_teaching(ui)
    with pane(ui, "top", (0, 0, width, top), (6, 6), colour=theme.WELL):
        top_bar(ui)
    if ui.state.lesson_step is not None:
        with pane(ui, "lesson card", (0, top, width, top := top + _LESSON_HEIGHT), (14, 10), colour=theme.CHOSEN):
            messages.lesson(ui, ui.state.lesson_step)
    tabs(ui, (0, top, width, bottom))
    if bottom < status_top:
        with pane(ui, "timeline", (0, bottom, width, status_top), (6, 6), colour=theme.CARD):
            timeline.transport(ui, 38)
    _headset_footer(ui, status_top, footer_top)
    return (0, 0, width, ui.height)


def _headset_footer(ui: Ui, top: float, middle: float) -> None:
    """A message, over the hints or the help for what is pointed at. A long message takes both places."""
    shell, width = ui.shell, ui.width
    words = messages.status_words(ui) if shell.notice is None else shell.notice.text
    has_button = shell.notice is None and messages.offered(ui) is not None
    is_long = "\n" in words or measure(ui, words) > (1.1 if has_button else 1.7) * width
    with pane(ui, "status line", (0, top, width, ui.height if is_long else middle), (12, 8)):
        if shell.busy is not None:
            messages.progress(ui, *shell.busy, room())
        elif shell.notice is not None:
            messages.notice(ui, shell.notice, room())
        else:
            messages.status(ui, room())
    if is_long:
        return
    with pane(ui, "hints", (0, middle, width, ui.height), (12, 8), colour=theme.WELL):
        if ui.tip is not None:
            note(ui, ui.tip.text)
        elif shell.frame_ms is not None:
            note(ui, messages.frame_time_words(shell.frame_ms), theme.TEXT)
        else:
            messages.hints(ui, (_MARGIN, middle, width - _MARGIN, ui.height))
