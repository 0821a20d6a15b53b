"""Donor clips, the most alike first."""

from dataclasses import dataclass, field

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.layers.pose_runs import Splice
from creature_teacher.motion.refining.descriptors import Descriptors, descriptors_of, ranked_donors
from creature_teacher.panel.sections.details import layer_details
from creature_teacher.panel.toolkit.panes import packed
from creature_teacher.panel.toolkit.text import note
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, button


@dataclass
class _Ranking:
    """Measuring a clip takes longer than a frame should, so one is done at each rebuild."""

    described: dict[Clip, Descriptors] = field(default_factory=dict)
    host: Clip | None = None  # that the order is for
    order: dict[int, int] = field(default_factory=dict)  # each donor's place, by its id

    def advance(self, ui: Ui, clips: list[Clip]) -> None:
        state = ui.state
        if imgui.is_any_item_active() or (self.host is state.clip and self.described.keys() == set(clips)):
            return
        self.described = {clip: self.described[clip] for clip in clips if clip in self.described}
        missing = [clip for clip in clips if clip not in self.described]
        goes_on = state.playhead.playing or ui.shell.in_headset  # Otherwise no more rebuilds may come.
        for clip in missing[:1] if goes_on else missing:
            self.described[clip] = descriptors_of(state.document.plan(clip))
        if len(self.described) == len(clips):
            donors = ranked_donors(self.described, state.clip)
            self.host, self.order = state.clip, {donor.clip.id: place for place, donor in enumerate(donors, 1)}


def section(ui: Ui) -> None:
    state, ranking = ui.state, ui.kept(_Ranking)
    clips = state.document.moving_clips
    donors = [clip for clip in clips if clip is not state.clip]
    if not donors:
        note(ui, "Splicing takes parts' motion from another clip, and there is none yet.")
        return
    note(ui, "Click a clip to take the selected parts' motion from it." if state.selected else "Select some parts.")
    order: dict[int, int] = {}
    if state.clip in clips:
        ranking.advance(ui, clips)
        order = ranking.order if ranking.host and ranking.host.id == state.clip.id else {}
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
