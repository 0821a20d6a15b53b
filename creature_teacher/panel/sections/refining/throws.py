"""A ball's release and aim."""

from dataclasses import dataclass

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from creature_teacher.motion.clips.clip import Layer
from creature_teacher.motion.layers.throw import MOST_SCALE, Throw
from creature_teacher.motion.refining.flight import Flight, flight_of, gravity_for, throws_of
from creature_teacher.motion.refining.plausibility import hint_for, style_of
from creature_teacher.panel.sections.details import layer_details
from creature_teacher.panel.sections.refining.marks import mark
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.sliders import Span, slider
from creature_teacher.panel.toolkit.text import note
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import FILL, button, choice, fold, segments, switch
from creature_teacher.studio.actions.refining.throwing import Means

_BALL_YELLOW = theme.colour(0xDDF03C)
_MEANS: dict[Means, str] = {"warp": "Warp", "horizontal": "Horizontal", "vertical": "Vertical"}
_STYLES = {"overarm": "Overarm", "underarm": "Underarm"}
_SCALE = Span(0, 2, neutral=1, typed=(0, MOST_SCALE))


@dataclass
class _Aiming:
    by: Means = "warp"


def _flight(ui: Ui, throw: Throw) -> Flight:
    return flight_of(ui.state.plan, throw)


def section(ui: Ui, layer: Layer | None) -> None:
    state = ui.state
    throws = state.clip.layers_of(Throw)
    if throws:
        _aiming(next((throw for throw in throws if throw is layer), throws[-1]), ui)
    else:
        note(ui, "Teach a throwing movement, then select the part that holds the ball.")
    label = "Hold another" if throws else None
    button(ui, "hold_ball", label=label, icon=icons.ICON_FA_BASEBALL, width=FILL)


@layer_details.register
def _aiming(throw: Throw, ui: Ui) -> None:
    flight, which, kept, size = _flight(ui, throw), {"layer": throw.id}, ui.kept(_Aiming), ui.state.rig.size
    tip = "Lets go where the part is fastest. Drag the ball on the timeline to choose another moment."
    if switch(ui, f"release_ball:{throw.id}", "Release at top speed", throw.release_beats is None, tip=tip):
        ui.send("release_ball", time_s=flight.release_s if throw.release_beats is None else None, **which)
    shown = "{:.2f} m" if size < 3 else "{:.1f} m" if size < 30 else "{:.0f}"
    span = Span(size / 20, size * 20, shown, size / 500, logarithmic=True, typed=(1e-6, 1e6))
    slider(
        ui, "aim_ball", "distance", flight.distance, span, {"by": kept.by, **which}, label="Distance", key="aim_ball"
    )
    note(ui, "Aim by warping the throw, or by scaling one component of the ball's velocity:")
    for means in segments(ui, "aim_by", kept.by, _MEANS):
        kept.by = means
    if hint := hint_for(flight):
        note(ui, hint, theme.ORANGE)
    if fold(ui, "ball", "The ball"):
        for component, scale in (("horizontal", throw.horizontal), ("vertical", throw.vertical)):
            slider(ui, "tune_ball", component, scale, _SCALE, which, label=component.title(), key=component)
        usual = gravity_for(ui.state.rig)
        span = Span(usual / 10, usual * 3, "{:.3g}", usual / 100, usual, logarithmic=True)
        slider(ui, "tune_ball", "gravity", throw.gravity, span, which, label="Gravity", key="gravity")
        choice(ui, "tune_ball", "style", style_of(flight), _STYLES, which, label="Judge as", key="style")


def marks(ui: Ui, lane: Box) -> None:
    draw = imgui.get_window_draw_list()
    for throw in throws_of(ui.state.clip):
        held = mark(ui, f"release:{throw.id}", lane, _flight(ui, throw).release_s, "The ball's release. Drag it.")
        if held.dragged_to_s is not None:
            ui.send("release_ball", time_s=held.dragged_to_s, layer=throw.id, drag=ui.memory.drag)
        draw.add_circle_filled(held.centre, held.radius + 0.5, theme.WELL)
        draw.add_circle_filled(held.centre, held.radius - 1, _BALL_YELLOW)
