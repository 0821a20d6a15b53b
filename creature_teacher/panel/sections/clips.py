"""The Clips tab: the person's clips, the stance, and the file's own."""

import re

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.document.document import Document
from creature_teacher.motion.clips.clip import LONGEST_CLIP_S, SHORTEST_CLIP_S, STANCE_ID, Clip
from creature_teacher.panel.dialogs.naming import LOOP_NAMES, ONE_SHOT_NAMES, naming_clip
from creature_teacher.panel.sections import moves
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.menus import dropdown, pick
from creature_teacher.panel.toolkit.panes import card, packed
from creature_teacher.panel.toolkit.sliders import Span, slider
from creature_teacher.panel.toolkit.text import header, note
from creature_teacher.panel.toolkit.times import time_slide, time_words
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, beside, button, fold, press, room, segments, share, toggle

_UNNAMED = re.compile(r"Clip( \d+)?")
_LENGTH = Span(0.2, 12, "{:.2f} s", 0.05, logarithmic=True, typed=(SHORTEST_CLIP_S, LONGEST_CLIP_S))
_SPEED = Span(0.25, 4, "{:.2f}×", 0.05, neutral=1, logarithmic=True, typed=(0.05, 20))
_ONE_SHOT = "Starts a clip that plays once and keeps each gesture as performed, for a jump or an attack."
_STANCE = "A pose that lies under every clip you teach. Lower a T-posed character's arms here, once."


@derived
def _names(document: Document) -> dict[int, str]:
    clips = (*(clip for clip in document.clips if not clip.imported), document.stance)
    return {clip.id: clip.name for clip in (*clips, *(clip for clip in document.clips if clip.imported))}


@derived
def _bases(rig: Rig) -> dict[int | None, str]:
    return {None: "The stance", **{index: source.name or "Unnamed" for index, source in enumerate(rig.model.clips)}}


def _icon(clip: Clip) -> str:
    if clip.id == STANCE_ID:
        return icons.ICON_FA_PERSON
    return icons.ICON_FA_FILM if clip.imported else icons.ICON_FA_REPEAT if clip.loops else icons.ICON_FA_BOLT


def clip_switcher(ui: Ui) -> None:
    """The current clip, on one line."""
    clip, width = ui.state.clip, room() - 2 * (ui.sizes.row + theme.GAP)
    tip = "The clip that you are teaching."
    for clip_id in pick(ui, "clip", clip.id, _names(ui.state.document), width=width, icon=_icon(clip), tip=tip):
        ui.send("switch_clip", clip=clip_id)
    beside()
    _rename_button(ui, clip, "", None)
    beside()
    button(ui, "new_clip", label="", icon=icons.ICON_FA_CIRCLE_PLUS)


def section(ui: Ui) -> None:
    document, width = ui.state.document, share(2)
    moves.making(ui)
    button(
        ui, "new_clip", label="New loop", icon=icons.ICON_FA_REPEAT, width=width, tip="Starts an empty looping clip."
    )
    beside()
    button(
        ui,
        "new_clip",
        {"loops": False},
        label="New one-shot",
        icon=icons.ICON_FA_BOLT,
        width=width,
        key="new_one_shot",
        tip=_ONE_SHOT,
    )
    button(ui, "choose_source", label="Borrow motion…", icon=icons.ICON_FA_PEOPLE_ARROWS, width=FILL)
    moves.style(ui)
    header(ui, "Your clips")
    _list(ui, [*(clip for clip in document.clips if not clip.imported), document.stance])
    imported = [clip for clip in document.clips if clip.imported]
    if imported and fold(ui, "imported", "From the file", start_open=True, aside=str(len(imported))):
        _list(ui, imported)


def _list(ui: Ui, clips: list[Clip]) -> None:
    line = ImVec2(1, ui.sizes.row)
    for clip in clips:
        if clip.id == ui.state.clip.id:
            with card():
                _line(ui, clip)
                _details(ui, clip)
        elif imgui.is_rect_visible(line):
            _line(ui, clip)
        else:
            imgui.dummy(line)


def _line(ui: Ui, clip: Clip) -> None:
    is_stance, is_empty = clip.id == STANCE_ID, not clip.layers and clip.base is None
    aside = "shared pose" if is_stance else "empty" if is_empty else time_words(ui, clip.duration_s)
    on, tip = clip.id == ui.state.clip.id, _STANCE if is_stance else None
    if press(
        ui,
        f"switch_clip:{clip.id}",
        clip.name or "Unnamed",
        icon=_icon(clip),
        aside=aside,
        width=FILL,
        look="row",
        on=on,
        tip=tip,
    ):
        ui.send("switch_clip", clip=clip.id)


def _details(ui: Ui, clip: Clip) -> None:
    if clip.id == STANCE_ID:
        note(ui, _STANCE)
        return
    with packed(2):
        toggle(ui, "looping", clip.loops)
        slider(ui, "set_speed", "speed", clip.speed, _SPEED)
        if (seconds := time_slide(ui, "length", "Length", clip.duration_s, _LENGTH, ("length", {}))) is not None:
            ui.send("length", seconds=seconds, drag=ui.memory.drag)
    own = ui.state.rig.model.clip_indices
    if clip.base is not None and clip.base not in own:
        note(ui, f"Its base is the borrowed {clip.base.name.rpartition('|')[2]}.")
    elif own:
        dropdown(ui, "base", "source", own.get(clip.base), _bases(ui.state.rig))
    width = (room() - ui.sizes.row - 2 * theme.GAP) / 2
    _rename_button(ui, clip, "Rename", width)
    beside()
    button(ui, "duplicate_clip", label="Duplicate", icon=icons.ICON_FA_CLONE, width=width)
    beside()
    button(ui, "delete_clip", label="", icon=icons.ICON_FA_TRASH_CAN)
    # What comes and goes lies last, so that it moves no other button.
    if _UNNAMED.fullmatch(clip.name):
        note(ui, "Give it the name that your game will use:")
        names = LOOP_NAMES if clip.loops else ONE_SHOT_NAMES
        for name in segments(ui, "suggest", None, {name: name for name in names}):
            ui.send("rename_clip", name=name)
    moves.filling(ui)
    if clip.set_beats is not None or clip.trim:
        button(ui, "length", label="Let the layers set the length", key="length:auto", width=FILL)


def _rename_button(ui: Ui, clip: Clip, label: str, width: float | None) -> None:
    about = ("rename_clip", {"clip": clip.id})
    if press(ui, "rename_clip", label, icon=icons.ICON_FA_PEN, width=width, about=about):
        ui.memory.dialog = naming_clip(clip)
