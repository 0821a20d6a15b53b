"""The Body tab: mirror, follow-through, the face, walking, the stance and anatomy."""

import math

from creature_teacher.motion.gaits.gait import Gait
from creature_teacher.motion.layers.follow_through import FollowThrough
from creature_teacher.motion.layers.reach import Reach
from creature_teacher.motion.layers.wave import Wave
from creature_teacher.panel.bars import tools
from creature_teacher.panel.sections.anatomy import anatomy_section
from creature_teacher.panel.sections.details import layer_details
from creature_teacher.panel.sections.face import face_fold
from creature_teacher.panel.sections.layers import open_layer
from creature_teacher.panel.sections.stance import stance_section
from creature_teacher.panel.sections.walking import walking_section
from creature_teacher.panel.toolkit.sliders import SHARE, Span, slide, slider
from creature_teacher.panel.toolkit.text import header
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, beside, button, fold, press, share, switch

_DEGREES = "{:.0f}°"
_FIRST_LIMIT_RAD = math.radians(45)


def section(ui: Ui) -> None:
    if not (ui.shell.in_headset or tools.has_room_for_modes(ui)):
        tools.next_gesture(ui)
    layer, width = open_layer(ui), share(2)
    button(ui, "mirror", {"layer": layer.id if layer else None}, label="Mirror the layer", key="mirror", width=width)
    beside()
    button(ui, "follow_through", width=width)
    face_fold(ui)
    if ui.state.anatomy.legs:
        walking_section(ui)
    header(ui, "In every clip")
    stance_section(ui)
    if fold(ui, "anatomy", "Anatomy", aside=f"{len(ui.state.anatomy.legs)} legs"):
        anatomy_section(ui)


@layer_details.register
def _(layer: Reach, ui: Ui) -> None:
    if ui.state.rig.parts.root not in layer.parts:  # The main body is only carried.
        _joint_limit(ui, layer)


@layer_details.register
def _(layer: Wave, ui: Ui) -> None:
    which = {"layer": layer.id}
    delay, growth = layer.settings(ui.state.rig.parts, ui.state.anatomy)
    slider(ui, "tune_wave", "delay", delay, Span(-1, 2, neutral=0), which, label="Delay", key="wave_delay")
    slider(ui, "tune_wave", "growth", growth, SHARE, which, label="Growth", key="wave_growth")


@layer_details.register
def _(layer: FollowThrough, ui: Ui) -> None:
    which = {"layer": layer.id}
    for field, value in (("stiffness", layer.stiffness), ("damping", layer.damping), ("air", layer.drag)):
        slider(ui, "tune_springs", field, value, SHARE, which, label=field.capitalize(), key=f"springs_{field}")


@layer_details.register
def _(layer: Gait, ui: Ui) -> None:
    if press(ui, "open_gait", "Pattern and footfalls", width=FILL):
        ui.memory.tab = "body"


def _joint_limit(ui: Ui, layer: Reach) -> None:
    about = ("joint_limit", {"layer": layer.id})
    if switch(ui, "joint_limit", "Joint limit", layer.limit_rad is not None, about=about):
        ui.send("joint_limit", angle=_FIRST_LIMIT_RAD if layer.limit_rad is None else None, layer=layer.id)
    if layer.limit_rad is not None:
        new = slide(ui, "joint_angle", "Within", math.degrees(layer.limit_rad), Span(0, 180, _DEGREES, 1), about=about)
        if new is not None:
            ui.send("joint_limit", angle=math.radians(new), layer=layer.id, drag=ui.memory.drag)
