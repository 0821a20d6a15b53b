"""The Body tab's Walking section: the ground, the gait's pattern, and its settings."""

import math
from dataclasses import dataclass
from typing import get_args

from imgui_bundle import imgui

from creature_teacher.motion.gaits.gait import MOST_TURN_RAD, Gait
from creature_teacher.motion.gaits.patterns import Pattern
from creature_teacher.panel.sections.footfalls import GAIN, footfall_chart, leg_sliders
from creature_teacher.panel.toolkit.sliders import Span, slide, slider
from creature_teacher.panel.toolkit.text import header, note
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, button, choice, fold, switch, toggle
from creature_teacher.studio.actions.locomotion.ground_speed import GROUND_SPEED_LIMITS
from creature_teacher.studio.actions.table import why_not

_PATTERNS = {pattern: pattern.capitalize() for pattern in get_args(Pattern)}
_DEGREES = "{:.0f}°"
_TURNS = Span(-math.degrees(MOST_TURN_RAD), math.degrees(MOST_TURN_RAD), _DEGREES, step=5, neutral=0)
_HEADINGS = Span(-180, 180, _DEGREES, step=5, neutral=0)


def walking_section(ui: Ui) -> None:
    clip = ui.state.clip
    gait = clip.newest(Gait)
    header(ui, "Walking")
    toggle(ui, "ground", clip.grounded)
    choice(ui, "gait", "pattern", gait.pattern if gait else None, _PATTERNS, columns=4)
    if gait is None:
        _ground_speed(ui)
        how = "Click a gait. Then Draw a step, on its layer, makes it your own."
        note(ui, why_not(ui.state, {"do": "gait"}) or how)
        return
    _gains(ui, gait, {"stride": "Stride", "lift": "Lift"})
    _ground_speed(ui)
    footfall_chart(ui, gait)
    leg_sliders(ui, gait)
    if fold(ui, "gait_path", "Turns", aside=_path_words(gait)):
        _path(ui, gait)
    if fold(ui, "carriage", "Body and feet"):
        _body(ui, gait)


@dataclass
class _Dragged:
    speed: float | None = None  # setting it takes several plans, so that waits until the slider is let go


def _ground_speed(ui: Ui) -> None:
    """It reads the plan that is on show, which follows an edit within a few frames."""
    state, dragged, size = ui.state, ui.kept(_Dragged), ui.state.rig.size
    speed = dragged.speed or state.playback.shown_plan(state.document).ground_speed
    if not (speed or state.clip.newest(Gait)):
        return
    shown = "{:.2f}/s" if speed < 10 else "{:.0f}/s"
    span = Span(size / 20, size * 5, shown, size / 500, logarithmic=True, typed=GROUND_SPEED_LIMITS)
    dragged.speed = (
        slide(ui, "ground_speed", "Ground speed", speed, span, about=("ground_speed", None)) or dragged.speed
    )
    if dragged.speed and not imgui.is_mouse_down(0):
        ui.send("ground_speed", speed=dragged.speed)
        dragged.speed = None


def _path_words(gait: Gait) -> str:
    if not gait.turn_rad:
        return "on the spot" if gait.on_spot else "straight"
    return ("left" if gait.turn_rad > 0 else "right") + (", on the spot" if gait.on_spot else "")


def _path(ui: Ui, gait: Gait) -> None:
    tip = "How far it turns to its left in each cycle. Below 0 it turns right."
    if (new := slide(ui, "gait_turn", "Turn", math.degrees(gait.turn_rad), _TURNS, tip=tip)) is not None:
        ui.send("turn_gait", angle=math.radians(new), drag=ui.memory.drag)
    if switch(ui, "gait_on_spot", "On the spot", gait.on_spot, about=("turn_gait", None)):
        ui.send("turn_gait", on_spot=not gait.on_spot)
    tip = "Which way it steps, whichever way it faces: 90° is to its left, and 180° backwards."
    if (new := slide(ui, "gait_heading", "Direction", math.degrees(gait.heading_rad), _HEADINGS, tip=tip)) is not None:
        ui.send("tune_gait", heading=math.radians(new), drag=ui.memory.drag)


def _body(ui: Ui, gait: Gait) -> None:
    kinds = {chain.kind for chain in ui.state.anatomy.chains}
    _gains(ui, gait, {"foot_roll": "Foot roll", "bob": "Bob", "pitch": "Pitch", "sway": "Sway", "flex": "Spine"})
    if "neck" in kinds:
        _gains(ui, gait, {"nod": "Nod"})
    if "tail" in kinds:
        _gains(ui, gait, {"tail": "Tail"})
    if "arm" in kinds and len(ui.state.anatomy.legs) <= 2:
        _gains(ui, gait, {"arms": "Arms"})
    button(ui, "reset_gait", width=FILL)


def _gains(ui: Ui, gait: Gait, labels: dict[str, str]) -> None:
    for field, label in labels.items():
        slider(ui, "tune_gait", field, getattr(gait, field), GAIN, label=label, key=f"gait_{field}")
