"""Key poses: choosing them, dragging them on the timeline, and storing poses to join."""

from dataclasses import dataclass
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from creature_teacher.motion.clips.clip import LONGEST_CLIP_S, SHORTEST_CLIP_S, Layer
from creature_teacher.motion.layers.keyed import Keyed, keyable
from creature_teacher.motion.layers.pose_runs import BaseKeys
from creature_teacher.motion.refining.keying import key_times_s
from creature_teacher.panel.sections.refining.marks import mark
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.sliders import Span, slider
from creature_teacher.panel.toolkit.text import note
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import FILL, beside, button, choice, room, share
from creature_teacher.studio.actions.refining.key_poses import LEAST_TOLERANCE, MOST_TOLERANCE, USUAL_TOLERANCE

_METHODS = {"lineuler": "LinEuler", "slerp": "Slerp", "squad": "Squad"}
_TOLERANCE = Span(LEAST_TOLERANCE, MOST_TOLERANCE, "{:.1%}", 0.005, USUAL_TOLERANCE, logarithmic=True)
_SECONDS = Span(0.2, 8, "{:.2f} s", 0.01, 1.0, logarithmic=True, typed=(SHORTEST_CLIP_S, LONGEST_CLIP_S))


@dataclass
class _Chosen:
    """The key last pressed. It is known by its sample, which stays when others are removed."""

    layer_id: int = -1
    sample: int = -1

    def index_in(self, layer: Keyed) -> int | None:
        found = (index for index, key in enumerate(layer.keys) if key.sample == self.sample)
        return next(found, None) if layer.id == self.layer_id else None


def reducing(ui: Ui, layer: Layer | None) -> None:
    has_base, icon = ui.state.clip.base is not None, icons.ICON_FA_DIAMOND
    if (keyed := keyable(layer)) and keyed.keys:
        editing(ui, keyed)
    elif keyed:
        note(ui, f"Keeps only a few poses of {keyed.name}, with smooth curves between them.")
        button(ui, "reduce_to_keys", {"layer": keyed.id}, icon=icon, width=FILL)
    elif not has_base:
        note(ui, "Open a layer that moves in the Layers tab, then reduce it here.")
    if has_base and layer not in ui.state.clip.layers_of(BaseKeys):
        note(ui, f"The file's own motion can be reduced, for {'the selected' if ui.state.selected else 'all'} parts.")
        button(ui, "reduce_base_to_keys", icon=icon, width=FILL)


def editing(ui: Ui, layer: Keyed) -> None:
    which, chosen = {"layer": layer.id}, ui.kept(_Chosen).index_in(layer)
    note(ui, f"{layer.name}: {len(layer.keys)} key poses. Drag or click them on the timeline.")
    if not layer.has_take:
        slider(ui, "pose_time", "seconds", layer.period_beats * ui.state.clip.beat_s, _SECONDS, which)
    else:
        slider(ui, "reduce_to_keys", "tolerance", layer.tolerance, _TOLERANCE, which, label="Tolerance")
    choice(ui, "interpolation", "method", layer.interpolation, _METHODS, which)
    fields, width = {"key": chosen, **which}, share(1 + layer.has_take)
    button(ui, "remove_key", fields, label="Remove key", key="remove_key", width=width)
    if layer.has_take:
        beside()
        button(ui, "clear_keys", which, width=width)


def marks(ui: Ui, layer: Keyed, lane: Box) -> None:
    chosen, draw = ui.kept(_Chosen), imgui.get_window_draw_list()
    clip = ui.state.clip
    for index, time_s in enumerate(ui.state.playback.remembered(key_times_s, clip, layer).tolist()):
        held = mark(ui, f"key:{index}", lane, time_s, "A key pose. Drag it, or click it to see it.")
        if held.pressed:
            chosen.layer_id, chosen.sample = layer.id, layer.keys[index].sample
        if held.dragged_to_s is not None:
            ui.send("move_key", key=index, time_s=held.dragged_to_s, layer=layer.id, drag=ui.memory.drag)
        elif held.pressed:
            ui.send("scrub", time_s=min(time_s, clip.duration_s))
        is_chosen = (chosen.layer_id, chosen.sample) == (layer.id, layer.keys[index].sample)
        draw.add_ngon_filled(held.centre, held.radius + 1.5, theme.WELL, 4)
        draw.add_ngon_filled(held.centre, held.radius, theme.WHITE if is_chosen or held.lit else theme.ORANGE, 4)


def storing(ui: Ui) -> None:
    count = len(ui.state.document.stored_poses)
    note(ui, "Pose the creature, or pause any clip, and store the pose. Join two or more into a clip.")
    width = room() - ui.sizes.row - theme.GAP
    button(ui, "store_pose", label=f"Store pose {count + 1}", icon=icons.ICON_FA_CAMERA, width=width)
    beside()
    button(ui, "forget_poses", label="", icon=icons.ICON_FA_TRASH_CAN, enabled=count > 0)
    style: dict[str, Any] = {"width": share(2), "look": "primary"}
    button(ui, "join_poses", {"loops": True}, label="Cycle", icon=icons.ICON_FA_REPEAT, **style)
    beside()
    button(ui, "join_poses", {"loops": False}, label="Transition", icon=icons.ICON_FA_ARROW_RIGHT, **style)
