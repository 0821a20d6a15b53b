"""The page that takes the tabs' place while borrowing, and the fold that makes a loop of a take."""

from __future__ import annotations

from pathlib import PurePath
from typing import TYPE_CHECKING

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.motion.clips.clip import Clip
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.menus import pick
from creature_teacher.panel.toolkit.panes import pane
from creature_teacher.panel.toolkit.text import note, write
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import FILL, beside, button, choice, fill, fold, press, room, share
from creature_teacher.studio.borrowing import Borrowing
from creature_teacher.studio.view.borrow_presenter import limb_colour

if TYPE_CHECKING:  # Retargeting is loaded when something is first borrowed.
    from creature_teacher.motion.retarget.body import BodyLimb
    from creature_teacher.motion.retarget.matching import Basis, Match

_BASES: dict[Basis, str] = {
    "names": "Matched by the names of the bones.",
    "shape": "Matched joint for joint.",
    "humanoid map": "Matched through the VRM humanoid map.",
    "anatomy": "Matched by anatomy.",
}
_SCREEN_GAMMA = 2.2


def page(ui: Ui, borrowing: Borrowing, box: Box) -> None:
    """The list scrolls between a heading and the two ways out."""
    left, top, right, bottom = box
    row, padding = ui.sizes.row, (theme.PADDING, 8)
    list_top, list_bottom = top + 2 * row + 16, bottom - row - 16
    with pane(ui, "borrow heading", (left, top, right, list_top), (theme.PADDING, 4)):
        at = imgui.get_cursor_screen_pos()
        write(ui, f"Borrow from {PurePath(borrowing.source.path).name}", at.x, at.y + row / 2, theme.TEXT, room())
        imgui.dummy(ImVec2(1, row))
        choice(ui, "show_pairs", "on", borrowing.shows_pairs, {False: "Clips", True: "Pairs"})
    ui.placed.setdefault("page", (left, list_top, right, list_bottom))
    with pane(ui, f"borrow {borrowing.shows_pairs}", (left, list_top, right, list_bottom), padding, scrolls=True):
        if fault := borrowing.preview.fault:
            note(ui, f"{fault[0].upper()}{fault[1:]}.", theme.ORANGE)
        (_pairs if borrowing.shows_pairs else _clips)(ui, borrowing)
    with pane(ui, "borrow answer", (left, list_bottom, right, bottom), padding, colour=theme.CARD):
        count, width = len(borrowing.ticked), share(2)
        button(
            ui,
            "borrow",
            label=f"Borrow {count} clip{'s' * (count > 1)}" if count else None,
            width=width,
            look="primary",
        )
        beside()
        button(ui, "stop_borrowing", width=width)


def looping(ui: Ui) -> None:
    note(ui, "Finds the best cycle in a long take, closes it, and takes out its drift and heading. The take is kept.")
    width = share(2)
    button(ui, "make_loop", label="Best cycle", icon=icons.ICON_FA_REPEAT, width=width)
    beside()
    fields, tip = {"around_s": ui.state.playhead.time_s}, "The best cycle that holds the moment at the playhead."
    button(ui, "make_loop", fields, label="At the playhead", key="make_loop:here", width=width, tip=tip)


def _clips(ui: Ui, borrowing: Borrowing) -> None:
    clips = borrowing.source.document.moving_clips
    if len(clips) > 1:
        _tick(ui, None, len(borrowing.ticked) == len(clips))
        at = imgui.get_cursor_screen_pos()
        write(
            ui,
            "Click a clip to see it, and tick it to keep it.",
            at.x + 8,
            at.y + ui.sizes.row / 2,
            theme.DIM,
            room() - 8,
            0,
            ui.sizes.small_font,
        )
        imgui.dummy(ImVec2(1, ui.sizes.row))
    for clip in clips:
        if imgui.is_rect_visible(line := ImVec2(1, ui.sizes.row)):
            _clip_line(ui, borrowing, clip)
        else:
            imgui.dummy(line)


def _tick(ui: Ui, clip_id: int | None, on: bool) -> None:
    icon, ink = (icons.ICON_FA_SQUARE_CHECK, theme.ACCENT) if on else (icons.ICON_FA_SQUARE, theme.FAINT)
    key, tip = f"tick_borrowed:{clip_id or 'all'}", None if clip_id else "Ticks all the clips, or none."
    button(
        ui,
        "tick_borrowed",
        {"clip": clip_id, "on": not on},
        label="",
        key=key,
        icon=icon,
        ink=ink,
        look="quiet",
        tip=tip,
    )
    beside(2)


def _clip_line(ui: Ui, borrowing: Borrowing, clip: Clip) -> None:
    _tick(ui, clip.id, clip.id in borrowing.ticked)
    name, icon = clip.name.rpartition("|")[2] or "Unnamed", icons.ICON_FA_REPEAT if clip.loops else icons.ICON_FA_BOLT
    aside, on = f"{clip.duration_s:.2f} s", clip.id == borrowing.shown
    if press(ui, f"preview_borrowed:{clip.id}", name, icon=icon, aside=aside, width=FILL, look="row", on=on):
        ui.send("preview_borrowed", clip=clip.id)


def _pairs(ui: Ui, borrowing: Borrowing) -> None:
    match = borrowing.match
    note(ui, "The skeletons are the same, so the motion is exact." if match.exact else _BASES[match.basis])
    small = match.target.of_kind("other")
    for limb in match.target.limbs[1:]:
        if limb not in small:
            _pair_line(ui, match, limb)
    if small and fold(ui, "small limbs", "Ears, fingers and the like", aside=str(len(small))):
        for limb in small:
            _pair_line(ui, match, limb)


def _pair_line(ui: Ui, match: Match, limb: BodyLimb) -> None:
    at, width, row = imgui.get_cursor_screen_pos(), 0.46 * room(), ui.sizes.row
    other = match.pairs.get(limb)
    linear = limb_colour(match, other)[:3] if other else None
    ink = imgui.get_color_u32([*(light ** (1 / _SCREEN_GAMMA) for light in linear), 1.0]) if linear else theme.RAISED
    fill((at.x, at.y + 0.25 * row, at.x + 0.5 * row, at.y + 0.75 * row), ink, row / 4)
    write(ui, match.target.label(limb), at.x + 0.5 * row + 6, at.y + row / 2, theme.TEXT, width - 0.5 * row - 8)
    imgui.dummy(ImVec2(width, row))
    beside(0)
    options: dict[int | None, str] = {None: "Left out"}
    options |= {each.key: match.source.label(each) for each in match.source.limbs[1:]}
    tip = "The source's limb that this one follows."
    for key in pick(ui, f"pair_limb:{limb.key}", other.key if other else None, options, tip=tip):
        ui.send("pair_limb", limb=limb.key, follows=key)
