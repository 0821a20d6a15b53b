"""Files, undo, and the ways out: to the headset and to help."""

from pathlib import PurePath

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.panel.dialogs.export import export_dialog
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.menus import action_item, menu
from creature_teacher.panel.toolkit.text import header, measure, note, write
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import beside, button, press, room

_CREATURE_ICONS = {
    "pendulum": icons.ICON_FA_CLOCK,
    "skull": icons.ICON_FA_SKULL,
    "roach": icons.ICON_FA_BUG,
    "fox": icons.ICON_FA_PAW,
    "fish": icons.ICON_FA_FISH,
}
_MOST_WARNINGS = 30


def top_bar(ui: Ui) -> None:
    _open_menu(ui)
    beside(2)
    button(ui, "save", icon=icons.ICON_FA_FLOPPY_DISK, look="quiet", ink=theme.ORANGE if ui.shell.unsaved else None)
    beside(2 if ui.shell.in_headset else 14)
    _undo_and_redo(ui)
    beside()
    _title_and_right_end(ui)


def _open_menu(ui: Ui) -> None:
    tip = "Your own model, a built-in creature or a recent file."
    opening = press(ui, "menu:open", "Open", icon=icons.ICON_FA_FOLDER_OPEN, look="quiet", tip=tip)
    with menu(ui, "open", opening, 320) as is_open:
        if not is_open:
            return
        action_item(ui, "open", label="Open a model or a project…", icon=icons.ICON_FA_FOLDER_OPEN)
        action_item(ui, "choose_source", label="Borrow motion…", icon=icons.ICON_FA_PEOPLE_ARROWS)
        action_item(ui, "save_as", label="Save as…", icon=icons.ICON_FA_FLOPPY_DISK)
        header(ui, "Built-in creatures")
        for name in ui.shell.built_in:
            icon = _CREATURE_ICONS.get(name, icons.ICON_FA_PAW)
            action_item(ui, "open", {"path": name}, label=name.capitalize(), icon=icon, tip=f"Opens the {name}.")
        if ui.shell.recent:
            header(ui, "Recent")
        for path in ui.shell.recent:
            name, folder = PurePath(path).name, PurePath(path).parent.name
            action_item(ui, "open", {"path": path}, label=name, icon=icons.ICON_FA_CUBE, aside=folder, tip=path)


def _undo_and_redo(ui: Ui) -> None:
    history = ui.state.history
    for do, steps, icon in (
        ("undo", history.past, icons.ICON_FA_ROTATE_LEFT),
        ("redo", history.future, icons.ICON_FA_ROTATE_RIGHT),
    ):
        label = "" if ui.shell.in_headset and do == "redo" else None
        button(ui, do, label=label, icon=icon, look="quiet", tip=steps[-1].label if steps else None)
        beside(2)


def _title_and_right_end(ui: Ui) -> None:
    shell, row, warnings = ui.shell, ui.sizes.row, ui.state.rig.model.warnings
    export_width, headset_width = measure(ui, "Export") + 2 * ui.sizes.font + 14, measure(ui, "Headset") + 42
    taken = export_width + row + 8 + (0 if shell.in_headset else headset_width + 2) + (row + 2) * bool(warnings)
    at, free = imgui.get_cursor_screen_pos(), max(room() - taken, 0)
    if not shell.in_headset and free > 60:
        x, y = at.x + free / 2, at.y + row / 2
        used = write(ui, f"{ui.state.clip.name or 'Unnamed'}  ·  {shell.title}", x, y, theme.DIM, free - 50, 0.5)
        if shell.unsaved:
            imgui.get_window_draw_list().add_circle_filled(ImVec2(x + used / 2 + 9, y + 1), 3, theme.ORANGE)
    imgui.set_cursor_screen_pos(ImVec2(at.x + free, at.y))
    if warnings:
        _warnings(ui, warnings)
        beside(2)
    if not shell.in_headset:
        button(ui, "headset", icon=icons.ICON_FA_VR_CARDBOARD, look="quiet", width=headset_width)
        beside(2)
    button(ui, "help", label="", icon=icons.ICON_FA_CIRCLE_QUESTION, look="quiet")
    beside(8)
    icon = icons.ICON_FA_FILE_EXPORT
    if press(ui, "export", "Export", icon=icon, width=export_width, look="primary", about=("export", None)):
        ui.memory.dialog = export_dialog


def _warnings(ui: Ui, warnings: tuple[str, ...]) -> None:
    tip = "The model opened, but something in it needs a look."
    opening = press(ui, "warnings", icon=icons.ICON_FA_TRIANGLE_EXCLAMATION, look="quiet", ink=theme.ORANGE, tip=tip)
    with menu(ui, "warnings", opening, 380) as is_open:
        if is_open:
            header(ui, "About this model")
            for warning in warnings[:_MOST_WARNINGS]:
                note(ui, warning[:1].upper() + warning[1:], theme.TEXT)
                imgui.dummy(ImVec2(1, 2))
