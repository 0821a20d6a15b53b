"""The natural stance: on or off, and how much of each of its layers."""

from creature_teacher.motion.clips.clip import STANCE_ID
from creature_teacher.panel.toolkit.sliders import Span, slider
from creature_teacher.panel.toolkit.text import note
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, beside, button, fold, share, toggle
from creature_teacher.studio.actions.body.stance import MOST_STRENGTH, natural_postures

_STRENGTH = Span(0, MOST_STRENGTH, neutral=1)


def stance_section(ui: Ui) -> None:
    postures = natural_postures(ui.state)
    is_on = any(not posture.muted for posture in postures)
    if not fold(ui, "stance", "Stance", aside="natural" if is_on else "as modelled"):
        return
    toggle(ui, "natural_stance", is_on)
    if is_on:
        for posture in postures:
            strength, which = 0.0 if posture.muted else posture.strength, {"name": posture.name}
            slider(
                ui,
                "tune_stance",
                "strength",
                strength,
                _STRENGTH,
                which,
                label=posture.name,
                key=f"stance:{posture.id}",
            )
        width = share(2)
        tip = "Opens the stance, where any limb that you drag stays so in every taught clip."
        button(ui, "switch_clip", {"clip": STANCE_ID}, label="Pose by hand", key="pose_stance", width=width, tip=tip)
        beside()
        button(ui, "find_stance", label="Find again", width=width)
    else:
        note(ui, "Wings folded, arms down, tail hanging, mouth shut. The first gait or move turns it on.")
    if ui.state.anatomy.wings:
        button(ui, "spread_wings", label="Spread the wings in this clip", width=FILL)
