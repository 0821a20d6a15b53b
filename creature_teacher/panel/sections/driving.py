"""The Drive tab: the test drive."""

from collections.abc import Callable
from typing import get_args

from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.document.document import Document, Role
from creature_teacher.drive.acts import ACT_ROLES, Act, found_acts
from creature_teacher.drive.controllers import ControllerName
from creature_teacher.drive.repertoire import Repertoire
from creature_teacher.drive.ride import Ride
from creature_teacher.drive.roles import Cast, found_roles
from creature_teacher.motion.clips.clip import STANCE_ID
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.menus import dropdown
from creature_teacher.panel.toolkit.text import header, note, write
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, area, beside, button, choice, fill, fold, share
from creature_teacher.studio.driving import repertoire_in
from creature_teacher.studio.state import State

_CONTROLLERS: dict[ControllerName, tuple[str, str]] = {
    "switch": ("Switch", "Changes clip and heading at once: the quickest, and it jerks."),
    "blend": ("Blend", "Crossfades in a third of a second, and can be interrupted."),
    "movetree": ("MoveTree", "Starts gradually and leans through wide turns: natural, but slow."),
    "nomotion": ("NoMotion", "Moves as Blend does, in a fixed pose: the game without animation."),
    "cape": ("Cape", "Blend, with live springs on follow-through chains, or else on tails, ears and capes."),
}
_ROLES: dict[Role, tuple[str, str]] = {  # the name, and what happens with no clip
    "stand": ("Stand", "the stance"),
    "walk": ("Walk", "Move, slower"),
    "move": ("Move", "it glides"),
    "jump": ("Jump", "a plain hop"),
    "turn_left": ("Turn left", "bend and lean"),
    "turn_right": ("Turn right", "bend and lean"),
}
_ACTS: dict[Role, tuple[str, str]] = {role: (role.capitalize(), "none") for role in ACT_ROLES}


def is_driving(state: State) -> bool:
    """While it is, the panel turns to this tab, puts the teaching tools away, and refreshes by the clock."""
    return state.drive is not None


def section(ui: Ui) -> None:
    """The whole tab."""
    ride, name = ui.state.drive, ui.state.drive_setup.controller_name
    label, icon = ("Back to teaching", icons.ICON_FA_HAND) if ride else ("Start the test drive", icons.ICON_FA_GAMEPAD)
    button(ui, "drive", label=label, icon=icon, width=FILL, look="primary")
    _acts(ui)
    header(ui, "Clips")
    _roles(ui, _ROLES, found_roles)
    if fold(ui, "act_roles", "Attack, death and flight"):
        _roles(ui, _ACTS, found_acts)
    if fold(ui, "controller", "Controller", aside=_CONTROLLERS[name][0]):
        _controllers(ui, name)
    if ride:
        header(ui, "Playing")
        _playing(ui, ride, repertoire_in(ui.state))


def _controllers(ui: Ui, name: ControllerName) -> None:
    choice(ui, "drive_controller", "name", name, {key: words[0] for key, words in _CONTROLLERS.items()}, columns=3)
    if name == "cape" and ui.state.drive and repertoire_in(ui.state).masses is None:
        note(ui, "Nothing here can trail yet. Give a chain Follow-through, under Body.")
    else:
        note(ui, _CONTROLLERS[name][1])


def _acts(ui: Ui) -> None:
    ride = ui.state.drive
    acts = [act for act in get_args(Act) if act != "fly" or ui.state.anatomy.wings]
    width = share(len(acts))
    for index, act in enumerate(acts):
        if index:
            beside()
        on = ride is not None and (ride.body.flying if act == "fly" else ride.body.track.behaviour == act)
        button(ui, "drive_act", {"act": act}, label=act.capitalize(), width=width, on=on)


def _roles(ui: Ui, roles: dict[Role, tuple[str, str]], finding: Callable[[Document], Cast]) -> None:
    state = ui.state
    found, chosen = state.playback.latest(finding, state.document), dict(state.document.roles)
    clips: dict[int | None, str] = {clip.id: clip.name for clip in state.document.clips}
    for role, (label, without) in roles.items():
        without = "Walk" if role == "move" and chosen.get("walk", "walk" in (found or ())) else without
        automatic = (
            "Auto" if found is None else f"Auto: {found[role].name.rpartition('|')[2] if role in found else without}"
        )
        options = {None: automatic, STANCE_ID: f"None: {without}", **clips}
        current = chosen.get(role) if chosen.get(role) in options else None
        dropdown(ui, "drive_role", "clip", current, options, {"role": role}, label=label)


def _playing(ui: Ui, ride: Ride, repertoire: Repertoire) -> None:
    """Each behaviour's weight as a bar, so that a transition can be seen."""
    (left, top, right, bottom), _, _ = area(ui, "drive_weights", FILL, ui.sizes.row)
    shown = [name for name in repertoire.motions if name in (("hover", "fly", "glide") if ride.body.flying else _ROLES)]
    width = (right - left + 6) / max(len(shown), 1)
    for index, behaviour in enumerate(shown):
        x, weight = left + index * width, ride.body.share_of(behaviour)
        fill((x, bottom - 4, x + width - 6, bottom), theme.RAISED, 2)
        if weight:
            fill((x, bottom - 4, x + (width - 6) * weight, bottom), theme.ACCENT, 2)
        ink = theme.TEXT if weight else theme.DIM
        write(ui, behaviour.capitalize(), x, (top + bottom) / 2 - 3, ink, width)
    note(ui, f"{ride.body.speed(repertoire):.2f} model units a second")
    gait: Role = "walk" if ride.body.track.behaviour == "walk" or "move" not in repertoire.cast else "move"
    if gait in repertoire.cast and gait not in repertoire.strides:
        note(ui, "No stride was found in the clip, so its speed is a guess.")
