"""The tabs, and the page that the chosen one shows."""

from collections.abc import Callable
from dataclasses import dataclass

from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.panel.bars import tools
from creature_teacher.panel.sections import body, borrowing, clips, driving, layers, parts, refine
from creature_teacher.panel.timeline import timeline
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.panes import pane
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import beside, press, room


@dataclass(frozen=True)
class Tab:
    icon: str
    tip: str
    page: Callable[[Ui], None]


_TABS = {
    "layers": Tab(icons.ICON_FA_LAYER_GROUP, "What you have taught in this clip.", layers.section),
    "tools": Tab(icons.ICON_FA_HAND, "How your hands work, and where the creature stands.", tools.headset_section),
    "body": Tab(icons.ICON_FA_PAW, "Walks, the face, and what the body is.", body.section),
    "clips": Tab(icons.ICON_FA_FILM, "Your clips, and the file's own.", clips.section),
    "parts": Tab(icons.ICON_FA_SITEMAP, "Find and hide parts and meshes, and edit the skeleton.", parts.section),
    "refine": Tab(
        icons.ICON_FA_SLIDERS,
        "Key poses, timing, throws and splicing.",
        lambda ui: refine.section(ui, layers.open_layer(ui)),
    ),
    "drive": Tab(icons.ICON_FA_GAMEPAD, "Steer the creature like a game character.", driving.section),
}


@dataclass
class _Driving:
    was: bool = False
    tab_before: str = "drive"


def tabs(ui: Ui, box: Box) -> None:
    if ui.state.borrowing is not None:
        ui.memory.tab = "clips"  # where the borrowed clips will be
        borrowing.page(ui, ui.state.borrowing, box)
        return
    memory, (left, top, right, bottom) = ui.memory, box
    names = [name for name in _TABS if name != "tools" or ui.shell.in_headset]
    drives, before = driving.is_driving(ui.state), ui.kept(_Driving)
    if drives and not before.was:
        before.tab_before, memory.tab = memory.tab, "drive"
    elif before.was and not drives and memory.tab == "drive":
        memory.tab = before.tab_before
    before.was = drives
    parts.follow_skeleton_mode(ui)
    memory.tab = memory.tab if memory.tab in names else names[0]
    bars_cover = ui.shell.in_headset and timeline.shows_bars(ui) and not drives  # There is no room for both.
    height = 46 if not ui.shell.in_headset else 50
    with pane(ui, "tabs", (left, top, right, top + height + 10), (8, 5)):
        width = (room() - 2 * (len(names) - 1)) / len(names)
        for name in names:
            tab, on = _TABS[name], name == memory.tab and not bars_cover
            ends_drive = drives and name not in ("drive", "tools")
            ink = None if on else theme.DIM
            if press(
                ui,
                f"tab:{name}",
                name.capitalize(),
                icon=tab.icon,
                width=width,
                height=height,
                look="tile",
                on=on,
                ink=ink,
                tip=f"{tab.tip} Ends the test drive." if ends_drive else tab.tip,
            ):
                memory.tab = name
                if ends_drive:
                    ui.send("drive", on=False)
                if bars_cover:
                    timeline.put_bars_away(ui)
            beside(2)
    page = (left, top + height + 10, right, bottom)
    if bars_cover:
        with pane(ui, "bars page", page, (8, 4)):
            timeline.bars_page(ui, (left + 8, page[1] + 4, right - 4, bottom - 4))
        return
    ui.placed.setdefault("page", page)
    with pane(ui, f"page {memory.tab}", page, (theme.PADDING, 8), scrolls=True):
        _TABS[memory.tab].page(ui)
