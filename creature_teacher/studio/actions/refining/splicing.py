"""Parts' motion taken from another clip."""

import functools
from dataclasses import replace

from creature_teacher.document.document import Document
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.gaits.gait import Gait
from creature_teacher.motion.layers.pose_runs import Splice
from creature_teacher.motion.refining.splicing import displaced, spliced
from creature_teacher.studio.actions.clips import named_clip
from creature_teacher.studio.actions.needs import layer_of_kind, playable, unless
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.state import Refusal, State


def chosen_parts(state: State) -> tuple[int, ...]:
    """The selection, rootward first."""
    return tuple(part for part in state.rig.parts.nodes if part in state.selected)


def other_clip(state: State, clip_id: int | None, name: str | None) -> Clip:
    """A clip with motion, other than the current one, by its number or its name."""
    other = named_clip(state, clip_id, name)
    if other is state.clip:
        raise Refusal("Choose another clip than this one.")
    if other not in state.document.moving_clips:
        raise Refusal(f"{other.name} has no motion.")
    return other


def feet_held(state: State, clip: Clip, parts: tuple[int, ...]) -> Clip:
    """On the ground, if new motion on these parts would otherwise move the feet of the file's clip."""
    bearing = {part for leg in state.anatomy.legs for part in state.rig.parts.lineage(leg.parts[-1])}
    return clip if clip.base is None or bearing.isdisjoint(parts) else replace(clip, grounded=True)


def _with_splice(
    document: Document, replaced: tuple[int, ...], donor: Clip, parts: tuple[int, ...], layer_id: int
) -> tuple[Clip, Splice]:
    clip = functools.reduce(Clip.without_layer, replaced, document.clip)
    layer = spliced(document.plan(clip), document.plan(donor), parts, layer_id)
    return clip if clip.has_cycle else replace(clip, cycle_s=donor.duration_s * clip.speed), layer


@action(
    "Splice",
    "Splicing",
    needs=unless(lambda state: state.selected, "Select the parts that should take the other clip's motion."),
)
def splice(state: State, clip: int | None = None, name: str | None = None) -> State:
    """Copies the selected parts' motion from another clip, fitted to this clip's cycle at the best phase."""
    host, donor, parts = playable(state), other_clip(state, clip, name), chosen_parts(state)
    in_legs = {part for leg in state.anatomy.legs for part in leg.parts}
    if host.newest(Gait, playing=True):
        parts = tuple(part for part in parts if part not in in_legs)
        if not parts:
            raise Refusal("The gait plants those feet. Mute it to give the legs another clip's motion.")
    old = displaced(host, state.anatomy, frozenset(parts))
    # Trying one donor after another should leave one layer, not a pile of muted ones.
    tried = [layer for layer in host.layers_of(Splice) if layer in old and layer.moved == parts]
    muted = [layer for layer in old if layer not in tried]
    replaced, new_id = tuple(layer.id for layer in tried), state.document.next_id
    host, new = state.playback.long("Splicing", _with_splice, state.document, replaced, donor, parts, new_id)
    for layer in muted:  # Only now, as they help to find the phase.
        host = host.with_layer(replace(layer, muted=True, solo=False))
    status = f"Spliced {new.name}." + (f" Muted {', '.join(layer.name for layer in muted)}." if muted else "")
    if not in_legs.isdisjoint(parts):
        status += " Those feet now step as they did there."
    host = replace(host, grounded=True) if new.footprints else host
    return state.with_clip(feet_held(state, host, parts).with_layer(new)).saying(status)


def _with_donor(state: State, layer: int | None) -> Splice:
    chosen = state.layer(layer)
    old = layer_of_kind(state, Splice, chosen.id, f"{chosen.name} is not a splice.")
    if all(clip.id != old.donor for clip in state.document.clips):
        raise Refusal("Its donor has been deleted, or is in another project. The splice keeps its copy.")
    return old


@action("Take it again", "Splicing", needs=_with_donor)
def refresh_splice(state: State, layer: int | None = None) -> State:
    """Copies a splice's motion afresh, after its donor has been edited, and fits it again."""
    old = _with_donor(state, layer)
    donor = other_clip(state, old.donor, None)
    host, new = state.playback.long("Splicing", _with_splice, state.document, (old.id,), donor, old.moved, old.id)
    new = replace(new, name=old.name, muted=old.muted, solo=old.solo, strength=old.strength, once=old.once)
    return state.with_clip(replace(state.clip, cycle_s=host.cycle_s).with_layer(new))
