"""The footfall chart: a row for each leg, with a bar where its foot is down."""

from dataclasses import dataclass

from imgui_bundle import imgui

from creature_teacher.anatomy.anatomy import Anatomy, Leg
from creature_teacher.motion.gaits.gait import MOST_GAIN, Gait
from creature_teacher.motion.gaits.settings import ON_GROUND_LIMITS
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.panes import packed
from creature_teacher.panel.toolkit.sliders import SHARE, Span, slider
from creature_teacher.panel.toolkit.text import note
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import CAPTION_EMS, FILL, area, beside, explain, fill, fold, press

GAIN = Span(0, 2, neutral=1, typed=(0, MOST_GAIN))
_HELP = "Drag a bar to move the footfall, or its right end to keep the foot down for longer."


@dataclass
class _Chart:
    leg: int = 0  # the chosen row
    by_end: bool = False  # the drag holds the bar's end, not the bar
    pressed_at: float = 0.0  # this and the next are shares of the cycle
    began_as: float = 0.0


def leg_name(anatomy: Anatomy, leg: Leg) -> str:
    rows = max(each.row for each in anatomy.legs) + 1
    names = {1: ["foot"], 2: ["front", "hind"], 3: ["front", "middle", "hind"]}.get(rows)
    return f"{leg.side[0].upper()} {names[leg.row] if names else leg.row + 1}"


def footfall_chart(ui: Ui, gait: Gait) -> None:
    anatomy, chart = ui.state.anatomy, ui.kept(_Chart)
    landings, on_ground = gait.timing(anatomy)
    height = round(ui.sizes.row * 0.85)
    with packed():
        for index, leg in enumerate(anatomy.legs):
            name, width = leg_name(anatomy, leg), round(ui.sizes.font * CAPTION_EMS)
            if press(ui, f"leg:{index}", name, width=width, height=height, look="row", on=index == chart.leg):
                chart.leg = index
            beside()
            box, hovered, _ = area(ui, f"footfall:{index}", FILL, height)
            landing, lasts = float(landings[index]), float(on_ground[index])
            if imgui.is_item_active():
                _drag(ui, chart, index, box, landing, lasts)
            elif hovered:
                explain(ui, f"footfall:{index}", box, None, tip=_HELP)
            colour = theme.ACCENT_HOVER if leg.side == "left" else theme.faded(theme.ORANGE, 0.8)
            _paint(box, landing, lasts, colour, hovered)
    note(ui, "Bars show when each foot is down. Drag them.")


def _drag(ui: Ui, chart: _Chart, index: int, box: Box, landing: float, lasts: float) -> None:
    width = box[2] - box[0]
    at, foot = (imgui.get_mouse_pos().x - box[0]) / width, ui.state.anatomy.legs[index].parts[-1]
    if imgui.is_item_activated():
        ui.begin_drag()
        from_end = (at - landing - lasts + 0.5) % 1 - 0.5
        chart.leg, chart.by_end = index, abs(from_end) * width < 0.4 * ui.sizes.row
        chart.pressed_at, chart.began_as = at, lasts if chart.by_end else landing
    if abs(at - chart.pressed_at) < 0.005 and chart.began_as in (landing, lasts):
        return
    value = round(chart.began_as + at - chart.pressed_at, 2)
    if chart.by_end:
        value = min(max(value, ON_GROUND_LIMITS[0]), ON_GROUND_LIMITS[1])
        if value != lasts:
            ui.send("tune_leg", leg=foot, on_ground=value, drag=ui.memory.drag)
    elif value % 1 != landing:
        ui.send("tune_leg", leg=foot, phase=value % 1, drag=ui.memory.drag)


def _paint(box: Box, landing: float, lasts: float, colour: int, hovered: bool) -> None:
    left, top, right, bottom = box
    width = right - left
    fill(box, theme.WELL, 3)
    for quarter in (0.25, 0.5, 0.75):
        fill((left + quarter * width, top, left + quarter * width + 1, bottom), theme.LINE, 0)
    for start in (landing, landing - 1):  # What runs past the end of the cycle comes in again at its start.
        if start + lasts > 0:
            fill((left + max(start, 0) * width, top + 3, left + min(start + lasts, 1) * width, bottom - 3), colour, 3)
    end = left + max(((landing + lasts) % 1 or 1) * width, 6)
    fill((end - 6, top + 6, end - 3, bottom - 6), theme.WHITE if hovered else theme.faded(theme.WHITE, 0.6), 1.5)


def leg_sliders(ui: Ui, gait: Gait) -> None:
    """For the leg that was last touched on the chart."""
    anatomy = ui.state.anatomy
    index = min(ui.kept(_Chart).leg, len(anatomy.legs) - 1)
    leg = anatomy.legs[index]
    if not fold(ui, "leg", "This leg", aside=leg_name(anatomy, leg)):
        return
    landings, on_ground = gait.timing(anatomy)
    tuning = gait.tuning(leg.parts[-1])
    for field, label, value, span in (
        ("phase", "Lands at", float(landings[index]), SHARE),
        ("on_ground", "Stays down", float(on_ground[index]), Span(*ON_GROUND_LIMITS)),
        ("stride", "Stride", tuning.stride, GAIN),
        ("lift", "Lift", tuning.lift, GAIN),
    ):
        slider(ui, "tune_leg", field, value, span, {"leg": leg.parts[-1]}, label=label, key=f"leg_{field}")
