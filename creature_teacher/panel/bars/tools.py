"""How the hands work, and where the creature stands: a rail beside the scene, or a tab in a headset."""

import math
from typing import Any

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.menus import action_item, menu
from creature_teacher.panel.toolkit.panes import packed
from creature_teacher.panel.toolkit.sliders import Span, slide
from creature_teacher.panel.toolkit.text import header
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import beside, button, choice, fill, press, share

RAIL_WIDTH = 62.0
_TILE_HEIGHT = 46.0
_NARROWEST_WITH_MODES = 957
_KINDS = ("turn", "reach", "wave")
_PASSES = {
    "move": (icons.ICON_FA_UP_DOWN_LEFT_RIGHT, "A drag moves the selection across the view."),
    "roll": (icons.ICON_FA_ROTATE, "A drag rolls the selection about its own length."),
    "depth": (icons.ICON_FA_UP_RIGHT_AND_DOWN_LEFT_FROM_CENTER, "A drag moves the selection towards you and away."),
}
_SWITCHES = {  # each is a field of Tools, and the action that flips it
    "precise": ("Precise", icons.ICON_FA_CROSSHAIRS),
    "scaling": ("Scale", icons.ICON_FA_MAXIMIZE),
    "turn_body": ("Tilt body", icons.ICON_FA_ARROWS_SPIN),
    "once": ("Play once", icons.ICON_FA_ARROW_RIGHT_TO_BRACKET),
}
_AXES = {None: "Free", "sideways": "Sideways", "up": "Up", "forward": "Forward"}
_VIEWS = {"front": "Front", "side": "Side", "top": "Top", "all": "Fit"}
_PLACINGS = (
    ("turn_creature", math.pi / 8, "left", "Spin left", icons.ICON_FA_ROTATE_LEFT),
    ("turn_creature", -math.pi / 8, "right", "Spin right", icons.ICON_FA_ROTATE_RIGHT),
    ("resize_creature", 0.8, "smaller", "Smaller", icons.ICON_FA_MAGNIFYING_GLASS_MINUS),
    ("resize_creature", 1.25, "larger", "Larger", icons.ICON_FA_MAGNIFYING_GLASS_PLUS),
)
_CURSOR_CM = Span(-10, 20, "{:.0f} cm", 1, neutral=0)


def rail(ui: Ui, tallest: float) -> None:
    """Where the window is low, the tiles lose their labels."""
    labelled = tallest >= 9 * (_TILE_HEIGHT + 2) + 24
    width, height = (RAIL_WIDTH, _TILE_HEIGHT) if labelled else (ui.sizes.row + 4, ui.sizes.row)

    def tile(do: str, label: str, icon: str, on: bool, tip: str | None = None, **fields: str) -> None:
        button(
            ui, do, fields, label=label * labelled, icon=icon, on=on, tip=tip, look="tile", width=width, height=height
        )

    with packed():
        for name, (icon, tip) in _PASSES.items():
            tile("drag_pass", name.capitalize(), icon, ui.shell.drag_pass == name, tip, name=name)
        _rule(width)
        _axis_menu(ui, labelled, width, height)
        for do, (label, icon) in _SWITCHES.items():
            tile(do, label, icon, getattr(ui.state.tools, do))
        _rule(width)
        tile("latch", "Latch", icons.ICON_FA_HAND_POINTER, ui.shell.latch)


def _rule(width: float) -> None:
    at = imgui.get_cursor_screen_pos()
    fill((at.x + 6, at.y + 2, at.x + width - 6, at.y + 3), theme.HOVER, 0)
    imgui.dummy(ImVec2(width, 5))


def _axis_menu(ui: Ui, labelled: bool, width: float, height: float) -> None:
    axis, about = ui.state.tools.axis, ("lock_axis", None)
    label, icon = _AXES[axis] if axis else "Axis", icons.ICON_FA_ARROWS_LEFT_RIGHT_TO_LINE
    tip = "Keeps a drag to one of the creature's own axes."
    opening = press(
        ui,
        "lock_axis",
        label * labelled,
        icon=icon,
        width=width,
        height=height,
        look="tile",
        on=bool(axis),
        about=about,
        tip=tip,
    )
    with menu(ui, "lock_axis", opening, 150) as is_open:
        for option, name in _AXES.items() if is_open else ():
            action_item(ui, "lock_axis", {"axis": option}, label=name, on=option == axis)


def has_room_for_modes(ui: Ui) -> bool:
    """Over the scene, where they show whichever tab is open."""
    return ui.width >= _NARROWEST_WITH_MODES


def modes(ui: Ui) -> None:
    """What the next gesture makes."""
    tools = ui.state.tools
    for kind in _KINDS:
        _kind_button(ui, kind, f"mode:{kind}", look="quiet")
        beside(2)
    beside(10)
    if tools.morphs:
        tip = "Gestures perform this morph target. Click, or select a part, to leave it."
        style: dict[str, Any] = {"icon": icons.ICON_FA_XMARK, "width": 130, "on": True, "tip": tip}
        button(ui, "select_morph", label=tools.morphs[0], key="mode:morph", **style)
    elif ui.state.anatomy.pairs:
        mirrors, icon = tools.mirror_phase is not None, icons.ICON_FA_LEFT_RIGHT
        button(ui, "live_mirror", label="Both sides", icon=icon, key="mode:both", look="quiet", on=mirrors)
        if mirrors:
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 3)
            _side_timing(ui)


def next_gesture(ui: Ui) -> None:
    """The modes as lines of a tab: in a headset, or in a narrow window."""
    has_sides = bool(ui.state.anatomy.pairs)
    width = share(len(_KINDS) + has_sides)
    for index, kind in enumerate(_KINDS):
        if index:
            beside()
        _kind_button(ui, kind, f"tool:{kind}", width=width)
    if has_sides:
        beside()
        button(ui, "live_mirror", label="Both sides", width=width, on=ui.state.tools.mirror_phase is not None)
    if ui.state.tools.mirror_phase is not None:
        _side_timing(ui)


def _kind_button(ui: Ui, kind: str, key: str, **style: Any) -> None:
    now = ui.state.tools.kind
    if kind != "turn":
        button(ui, kind, {"on": True}, key=key, on=now == kind, **style)
    elif press(ui, key, "Swing", on=now == kind, tip="The selection swings as one piece.", **style) and now != kind:
        ui.send(now, on=False)


def _side_timing(ui: Ui) -> None:
    options = {0.0: "Together", 0.5: "Alternately"}
    choice(ui, "live_mirror", "phase", ui.state.tools.mirror_phase, options, key="live_phase")


def views(ui: Ui) -> None:
    for name, label in _VIEWS.items():
        button(ui, "view", {"name": name}, label=label, look="quiet")
        beside(0)
    opening = press(
        ui, "menu:room", icon=icons.ICON_FA_ELLIPSIS, look="quiet", tip="Spin or resize the creature, to work on it."
    )
    with menu(ui, "room", opening, 190) as is_open:
        for do, by, name, label, icon in _PLACINGS if is_open else ():
            action_item(ui, do, {"by": by}, label=label, icon=icon, key=f"{do}:{name}")


def headset_section(ui: Ui) -> None:
    tools, height = ui.state.tools, ui.sizes.row * 1.55
    next_gesture(ui)
    switches = _SWITCHES | {"both_hands": ("Both hands", icons.ICON_FA_HANDS)}
    width = share(len(switches))
    for do, (label, icon) in switches.items():
        _backed(width, height)
        button(ui, do, label=label, icon=icon, on=getattr(tools, do), look="tile", width=width, height=height)
        beside()
    imgui.new_line()
    choice(ui, "lock_axis", "axis", tools.axis, _AXES, label="Axis")
    choice(ui, "dominant", "side", ui.state.dominant, {"left": "Left hand", "right": "Right hand"}, label="Move with")
    offset_cm = slide(
        ui, "cursor_offset", "Cursors", ui.shell.cursor_offset_m * 100, _CURSOR_CM, about=("cursor_offset", None)
    )
    if offset_cm is not None:
        ui.send("cursor_offset", metres=offset_cm / 100)
    header(ui, "The creature in the room")
    width = share(len(_PLACINGS))
    for do, by, name, label, icon in _PLACINGS:
        _backed(width, height)
        button(ui, do, {"by": by}, label=label, icon=icon, key=f"{do}:{name}", look="tile", width=width, height=height)
        beside()
    imgui.new_line()
    width = share(2)
    button(ui, "recentre", icon=icons.ICON_FA_ARROWS_TO_DOT, width=width)
    beside()
    button(ui, "headset", label="Back to the desktop", icon=icons.ICON_FA_DESKTOP, width=width)


def _backed(width: float, height: float) -> None:
    at = imgui.get_cursor_screen_pos()
    fill((at.x, at.y, at.x + width, at.y + height), theme.CARD)
