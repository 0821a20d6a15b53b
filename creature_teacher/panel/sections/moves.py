"""Bring to life, the style of the move set, and Go limp."""

from dataclasses import dataclass, field
from typing import get_args

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from creature_teacher.document.move_set import has_step_to_share, made_moves
from creature_teacher.motion.clips.names import as_played
from creature_teacher.motion.moves.style import MoveName
from creature_teacher.motion.moves.suitability import weapon_of, weapons_of
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.menus import action_item, dropdown, menu
from creature_teacher.panel.toolkit.panes import packed
from creature_teacher.panel.toolkit.sliders import Span, slide
from creature_teacher.panel.toolkit.text import note
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, applies, beside, button, fold, press, room, share
from creature_teacher.studio.actions.moves import physique_in

_STYLE = Span(-1, 1, "{:+.1f}", 0.1, neutral=0)
_SLIDERS = {
    "light": ("Light", "From heavy, slow and deep, to light and quick."),
    "lively": ("Lively", "From calm and small, to lively and large."),
    "sneaking": ("Sneaking", "From proud, with head and tail high, to sneaking low."),
}


@dataclass
class _Dragged:
    """The set is made afresh when a slider is let go, as that takes a moment. Until then its value is held here."""

    values: dict[str, float] = field(default_factory=dict)
    unsent: str | None = None


def bring_to_life(ui: Ui, width: float = FILL) -> None:
    look = "plain" if made_moves(ui.state.document) else "primary"
    button(ui, "bring_to_life", icon=icons.ICON_FA_WAND_MAGIC_SPARKLES, width=width, look=look)


def filling(ui: Ui) -> None:
    """For an empty clip that has been given a move's name."""
    clip = ui.state.clip
    for move in get_args(MoveName):
        if not (clip.layers or clip.base) and as_played(clip.name) == as_played(move):
            button(
                ui,
                "add_move",
                {"move": move},
                label=f"Make the {move} for me",
                key="fill_move",
                width=FILL,
                look="primary",
            )


def making(ui: Ui) -> None:
    """The whole set, or one move of it."""
    bring_to_life(ui, share(2))
    beside()
    opening = press(ui, "menu:moves", "Add a move", icon=icons.ICON_FA_ANGLE_DOWN, width=room(), tip="Makes one move.")
    with menu(ui, "moves", opening, 170) as is_open:
        if is_open:
            for move in sorted(get_args(MoveName), key=lambda move: not applies(ui, ("add_move", {"move": move}))):
                action_item(ui, "add_move", {"move": move}, label=move.replace("Turn", "Turn ").capitalize())


def style(ui: Ui) -> None:
    if not made_moves(ui.state.document) or not fold(ui, "move_set", "Move set", tip="Colours all of its moves."):
        return
    chosen, dragged, body = ui.state.document.move_set.style, ui.kept(_Dragged), physique_in(ui.state)
    with packed(2):
        for name, (label, tip) in _SLIDERS.items():
            value = slide(
                ui, f"move_style:{name}", label, dragged.values.get(name, getattr(chosen, name)), _STYLE, tip=tip
            )
            if value is not None:
                dragged.values[name], dragged.unsent = value, name
    if dragged.unsent and not imgui.is_any_item_active():
        ui.send("move_style", **{dragged.unsent: dragged.values[dragged.unsent]})
        dragged.unsent = None
    elif not dragged.unsent and ui.shell.busy is None:
        dragged.values.clear()
    if len(weapons := weapons_of(body)) > 1:
        options = {weapon: weapon.capitalize() for weapon in weapons}
        dropdown(ui, "move_style", "attack", weapon_of(body, chosen), options, label="Attack with", key="attack_with")
    if has_step_to_share(ui.state.document):
        button(ui, "share_step", label="Use this step in every gait", width=FILL)


def going_limp(ui: Ui) -> None:
    state = ui.state
    what = "The selected parts fall" if state.selected else "The whole body falls"
    note(ui, f"{what} from the playhead on. Retake the layer to knock it over by hand.", theme.DIM)
    if press(ui, "go_limp", "Go limp here", icon=icons.ICON_FA_PERSON_FALLING, width=FILL, about=("go_limp", None)):
        ui.send("go_limp", at_s=round(state.playhead.time_s, 4))
