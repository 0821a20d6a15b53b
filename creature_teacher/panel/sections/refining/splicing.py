"""Donor clips, the most alike first."""

from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.document.document import Document
from creature_teacher.motion.layers.pose_runs import Splice
from creature_teacher.motion.refining.descriptors import descriptors_of, ranked_donors
from creature_teacher.panel.sections.details import layer_details
from creature_teacher.panel.toolkit.panes import packed
from creature_teacher.panel.toolkit.text import note
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, button


def _places(document: Document) -> tuple[int, dict[int, int]]:
    """The clip that the order is for, and each donor's place, by their ids."""
    described = {clip: descriptors_of(document.plan(clip)) for clip in document.moving_clips}
    donors = ranked_donors(described, document.clip)
    return document.current, {donor.clip.id: place for place, donor in enumerate(donors, 1)}


def section(ui: Ui) -> None:
    state = ui.state
    clips = state.document.moving_clips
    donors = [clip for clip in clips if clip is not state.clip]
    if not donors:
        note(ui, "Splicing takes parts' motion from another clip, and there is none yet.")
        return
    note(ui, "Click a clip to take the selected parts' motion from it." if state.selected else "Select some parts.")
    order: dict[int, int] = {}
    if state.clip in clips:
        host, places = state.playback.latest(_places, state.document) or (None, order)
        order = places if host == state.clip.id else {}
        note(ui, "The nearest to this clip in energy variance come first." if order else "Ranking them…")
    in_use = {layer.donor for layer in state.clip.layers_of(Splice, playing=True)}
    with packed(1):
        for donor in sorted(donors, key=lambda clip: order.get(clip.id, len(clips))):
            label = f"{order[donor.id]}.  {donor.name}" if donor.id in order else donor.name
            button(
                ui,
                "splice",
                {"clip": donor.id},
                label=label,
                aside=f"{donor.duration_s:.2f} s",
                width=FILL,
                look="row",
                on=donor.id in in_use,
            )


@layer_details.register
def _(layer: Splice, ui: Ui) -> None:
    button(ui, "refresh_splice", {"layer": layer.id}, icon=icons.ICON_FA_ROTATE, width=FILL)
