"""The Parts tab: a tree to search, select, hide and lock in."""

from collections.abc import Callable
from dataclasses import dataclass, field

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.panel.dialogs.naming import Naming
from creature_teacher.panel.sections import meshes
from creature_teacher.panel.sections.skeleton import skeleton_page
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.panes import packed, scrolling, visible_rows
from creature_teacher.panel.toolkit.text import note, write
from creature_teacher.panel.toolkit.typing_in import TextField, text_field
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import beside, button, press, room, segments

_INDENT = 11
_DEEPEST = 7
_SEVERAL = "Each click adds a part to the selection, or takes it out. Holding Ctrl or Shift does the same."


@dataclass
class _View:
    tree: PartTree | None = None
    search: str = ""
    folded: frozenset[int] = frozenset()
    adds: bool = False
    selected: frozenset[int] = field(default_factory=frozenset)  # as last shown, or as just clicked


def _rows(tree: PartTree, search: str, folded: frozenset[int]) -> list[tuple[int, int]]:
    """Parts with their depths. Only a fork indents, so that a tail of forty joints still fits."""
    if words := search.casefold().split():
        return [(part, 0) for part in tree.nodes if all(word in tree.names[part].casefold() for word in words)]
    rows, depths = [(tree.root, 0)], {tree.root: 0}
    for part in tree.nodes[1:]:
        carrier = int(tree.carriers[part])
        if carrier in depths and carrier not in folded:
            depths[part] = depths[carrier] + _heads_a_branch(tree, carrier)
            rows.append((part, depths[part]))
    return rows


def _heads_a_branch(tree: PartTree, part: int) -> bool:
    carrier = int(tree.carriers[part])
    is_first = carrier < 0 or len(tree.children[carrier]) > 1
    return len(tree.children[part]) > (0 if is_first else 1)


def selection_line(ui: Ui) -> None:
    """What is selected, on one line."""
    state, at, row = ui.state, imgui.get_cursor_screen_pos(), ui.sizes.row
    selected, tree = state.selected, state.rig.parts
    widths = [round(ui.sizes.font * letters) for letters in (3.2, 2.3, 3.3)]
    free = room() - sum(widths) - 6
    first = next((part for part in tree.nodes if part in selected), None) if selected else None
    if state.tools.morphs:
        write(ui, ", ".join(state.tools.morphs), at.x + 2, at.y + row / 2, theme.ACCENT, free)
    elif first is None:
        write(ui, "Nothing selected", at.x + 2, at.y + row / 2, theme.FAINT, free)
    else:
        more = f" +{len(selected) - 1}" if len(selected) > 1 else ""
        used = write(ui, tree.names[first], at.x + 2, at.y + row / 2, theme.ACCENT, free - 9 * len(more) - 4)
        write(ui, more, at.x + 2 + used, at.y + row / 2, theme.DIM)
    imgui.set_cursor_screen_pos(ImVec2(at.x + free + 2, at.y))
    limb = {"part": first, "add": True}
    button(
        ui, "select_limb", limb, label="Limb", key="select_limb", look="quiet", width=widths[0], enabled=bool(selected)
    )
    beside(2)
    button(ui, "select_all", label="All", look="quiet", width=widths[1])
    beside(2)
    tip = "Clears the selection."
    button(
        ui,
        "select",
        {"parts": []},
        label="None",
        key="select_none",
        look="quiet",
        width=widths[2],
        enabled=bool(selected),
        tip=tip,
    )


@dataclass
class _Page:
    name: str = "Parts"
    was_editing: bool = False


def follow_skeleton_mode(ui: Ui) -> None:
    """Editing the skeleton opens its page, and leaving the page ends the editing."""
    page, editing = ui.kept(_Page), ui.state.skeleton_mode is not None
    if editing and not page.was_editing:
        ui.memory.tab, page.name = "parts", "Skeleton"
    elif editing and (ui.memory.tab, page.name) != ("parts", "Skeleton"):
        ui.send("edit_skeleton", on=False)
    page.was_editing = editing


def section(ui: Ui) -> None:
    page = ui.kept(_Page)
    for name in segments(ui, "parts_page", page.name, {name: name for name in PAGES}):
        page.name = name
    PAGES[page.name](ui)


def _tree(ui: Ui) -> None:
    tree = ui.state.rig.parts
    if ui.kept(_View).tree is not tree:
        ui.memory.kept[_View] = _View(tree)
    view = ui.kept(_View)
    _search(ui, view)
    selection_line(ui)
    meshes.hiding_buttons(ui)
    rows, height = ui.state.playback.remembered(_rows, tree, view.search, view.folded), ui.sizes.row - 2
    with scrolling(ui, "parts", 0, theme.WELL), packed(1):
        if not rows:
            note(ui, "No part has that in its name.")
        _follow_selection(ui, view, rows, height + 1)
        for index in visible_rows(len(rows), height + 1):
            _row(ui, view, *rows[index], height)


def _search(ui: Ui, view: _View) -> None:
    hint = f"Search {len(ui.state.rig.parts.nodes)} parts"
    width = room() - (ui.sizes.row + theme.GAP) * (2 if view.search else 1)
    had_search = bool(view.search)
    if not ui.shell.in_headset:
        view.search = text_field(ui, "search", view.search, hint, width=width)
    elif press(ui, "search", view.search or hint, icon=icons.ICON_FA_MAGNIFYING_GLASS, width=width):
        ui.memory.dialog = Naming(
            "Search the parts", TextField(view.search), lambda _, text: setattr(view, "search", text)
        )
    beside()
    if had_search:
        if press(ui, "search:clear", icon=icons.ICON_FA_XMARK, tip="Shows all the parts."):
            view.search = ""
        beside()
    view.adds ^= press(ui, "several", icon=icons.ICON_FA_LIST_CHECK, on=view.adds, tip=_SEVERAL)


def _follow_selection(ui: Ui, view: _View, rows: list[tuple[int, int]], pitch: float) -> None:
    """Scrolls to a part that has been selected on the creature, if none of those is in sight."""
    added, view.selected = ui.state.selected - view.selected, ui.state.selected
    places = [index * pitch for index, (part, _) in enumerate(rows) if part in added] if added else []
    top, height = imgui.get_scroll_y(), imgui.get_window_height()
    if places and not any(top - pitch < place < top + height for place in places):
        imgui.set_scroll_y(places[0] - height / 3)


def _row(ui: Ui, view: _View, part: int, depth: int, height: float) -> None:
    tree, document = ui.state.rig.parts, ui.state.document
    hidden, locked, folded = part in document.hidden, part in document.locked, part in view.folded and not view.search
    x = imgui.get_cursor_pos_x() + min(depth, _DEEPEST) * _INDENT
    arrow_width = 0 if view.search else height * (1 if ui.shell.in_headset else 0.7)
    if not view.search and _heads_a_branch(tree, part):
        imgui.set_cursor_pos_x(x)
        icon = icons.ICON_FA_CARET_RIGHT if folded else icons.ICON_FA_CARET_DOWN
        if press(ui, f"branch:{part}", icon=icon, width=arrow_width, height=height, look="quiet", ink=theme.DIM):
            view.folded ^= {part}
        beside(0)
    imgui.set_cursor_pos_x(x + arrow_width)
    on, ink = part in ui.state.selected, theme.FAINT if hidden or locked else None
    if press(
        ui, f"part:{part}", tree.names[part], width=room() - 2 * height, height=height, look="row", on=on, ink=ink
    ):
        _select(ui, view, part)
    for do, on, icon in (
        ("hide", hidden, icons.ICON_FA_EYE_SLASH if hidden else icons.ICON_FA_EYE),
        ("lock", locked, icons.ICON_FA_LOCK if locked else icons.ICON_FA_LOCK_OPEN),
    ):
        beside(0)
        ink = theme.ORANGE if on else theme.FAINT
        if press(ui, f"{do}:{part}", icon=icon, height=height, look="quiet", ink=ink, about=(do, None)):
            ui.send(do, parts=tree.carried_by(part) if folded else [part], on=not on)


def _select(ui: Ui, view: _View, part: int) -> None:
    io = imgui.get_io()
    adds = view.adds or io.key_ctrl or io.key_shift
    if io.mouse_clicked_last_count[0] == 2 and not adds:
        ui.send("select_limb", part=part)
    else:
        ui.send("select", parts=sorted(ui.state.selected ^ {part}) if adds else [part])


PAGES: dict[str, Callable[[Ui], None]] = {"Parts": _tree, "Meshes": meshes.page, "Skeleton": skeleton_page}
