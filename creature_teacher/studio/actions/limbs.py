"""Reach, wave, mirror and follow-through: ways to get a whole limb, or two, from one gesture."""

import math
from dataclasses import replace
from typing import Annotated, Any

from creature_teacher.motion.clips.clip import Layer
from creature_teacher.motion.layers.follow_through import FollowThrough
from creature_teacher.motion.layers.mirror import Mirror
from creature_teacher.motion.layers.reach import Reach
from creature_teacher.motion.layers.trailing import free_to_trail
from creature_teacher.motion.layers.wave import MOST_DELAY, Wave
from creature_teacher.studio.actions.fields import Parts, Share, Within
from creature_teacher.studio.actions.needs import layer_of_kind, playable
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.actions.tools import flipped, with_tools
from creature_teacher.studio.state import Refusal, State


def given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _reach(state: State, layer: int | None) -> Reach:
    return layer_of_kind(state, Reach, layer, "Joint limits are for layers taught with Reach.")


def _ripple(state: State, layer: int | None) -> Wave:
    return layer_of_kind(state, Wave, layer, "Teach a ripple first: switch Ripple on, and swing a chain.")


def _trailing(state: State, layer: int | None) -> FollowThrough:
    return layer_of_kind(state, FollowThrough, layer, "Select a tail, ears or a cape, and choose Follow through first.")


def _with_tool(state: State, kind: str, on: bool | None, status: str) -> State:
    if flipped(state.tools.kind == kind, on):
        return with_tools(state, kind=kind).saying(status)
    return with_tools(state, kind="turn").saying("") if state.tools.kind == kind else state


@action("Reach", "Limbs", "R")
def reach(state: State, on: bool | None = None) -> State:
    """Lets the hand guide the selection's tip, such as a foot, while the joints behind it bend to follow."""
    return _with_tool(state, "reach", on, "Reach: your hand guides the tip. For a walk, draw a foot's step twice.")


@action("Joint limit", "Limbs", needs=_reach)
def joint_limit(
    state: State, angle: Annotated[float, Within(0, math.pi)] | None = None, layer: int | None = None
) -> State:
    """Keeps each joint of a reach within an angle, in radians, of its pose. With none, the joints are free."""
    old = _reach(state, layer)
    return state.with_layer(replace(old, limit_rad=angle))


@action("Ripple", "Limbs", "V")
def wave(state: State, on: bool | None = None) -> State:
    """Lets a gesture travel along the selection, for tails, fish, snakes and wings."""
    return _with_tool(state, "wave", on, "Ripple: select a tail, a wing or a whole fish, and swing it.")


@action("Shape the ripple", "Limbs", needs=_ripple)
def tune_wave(
    state: State,
    delay: Annotated[float, Within(-MOST_DELAY, MOST_DELAY)] | None = None,
    growth: Share | None = None,
    layer: int | None = None,
) -> State:
    """Sets how many periods the far end lags by, and how much wider it swings than the start."""
    old = _ripple(state, layer)
    return state.with_layer(replace(old, **given(delay=delay, growth=growth)))


def _mirror_of(state: State, source: Layer) -> Mirror | None:
    return next((each for each in state.clip.layers_of(Mirror) if source.id in (each.id, each.source)), None)


def _mirrorable(state: State, phase: float | None, layer: int | None) -> None:
    source = state.layer(layer)
    if _mirror_of(state, source) is not None:
        if phase is None:
            raise Refusal("That layer is mirrored already. Change the mirror's phase, or delete it.")
    elif not source.can_mirror:
        other = " Select the other side and do the same there." if source.parts else ""
        raise Refusal(f"{source.name} cannot be mirrored.{other}")
    elif all(state.anatomy.opposite(part) in source.parts for part in source.parts):
        raise Refusal(f"{source.name} has no other side. If it should, pair its parts under Anatomy.")


@action("Mirror", "Limbs", "M", needs=_mirrorable)
def mirror(state: State, phase: Share | None = None, layer: int | None = None) -> State:
    """Copies a layer to the other side, later by a share of its period: 0 for wings, 0.5 for arms."""
    source = state.layer(layer)
    if phase is not None and (old := _mirror_of(state, source)) is not None:
        return state.with_layer(replace(old, phase=phase))
    twin = Mirror(id=state.document.next_id, name=f"{source.name} mirrored", source=source.id, phase=phase or 0.0)
    return state.with_layer(twin).saying(f"Mirrored {source.name}.")


@action("Teach both sides", "Limbs", "Shift+M")
def live_mirror(state: State, on: bool | None = None, phase: Share | None = None) -> State:
    """Mirrors each gesture while it is taught, later by a share of its period. Giving a phase switches it on."""
    now = state.tools.mirror_phase
    if not flipped(now is not None and phase is None, on):
        return with_tools(state, mirror_phase=None)
    if not state.anatomy.pairs:
        raise Refusal("This creature has no left and right. If it should, pair its parts under Anatomy.")
    return with_tools(state, mirror_phase=(now or 0.0) if phase is None else phase)


def _to_trail(state: State, parts: Parts | None) -> tuple[int, ...]:
    clip = playable(state)
    tails = [part for chain in state.anatomy.chains if chain.kind == "tail" for part in chain.parts]
    chain = tuple(free_to_trail(state.rig.parts, state.anatomy, sorted(set(parts or state.selected or tails))))
    if not chain:
        raise Refusal("Select a tail, ears or a cape first. Legs, and what carries them, cannot trail.")
    if any(layer.chain == chain for layer in clip.layers_of(FollowThrough)):
        raise Refusal("Those parts follow through already.")
    return chain


@action("Follow through", "Limbs", needs=_to_trail)
def follow_through(state: State, parts: Parts | None = None) -> State:
    """Lets the selection trail the body on springs: a tail, ears or a cape. With no selection, the tails."""
    tree, clip, chain = state.rig.parts, state.clip, _to_trail(state, parts)
    name = f"{tree.names[tree.connected(chain)[0][0]]} trailing"
    after = state.with_layer(FollowThrough(id=state.document.next_id, name=name, chain=chain, collides=True))
    return after.saying("It trails the body now." if clip.has_cycle else "It will trail once the body moves.")


@action("Shape the springs", "Limbs", needs=_trailing)
def tune_springs(
    state: State,
    stiffness: Share | None = None,
    damping: Share | None = None,
    air: Share | None = None,
    layer: int | None = None,
) -> State:
    """Sets how closely a trailing chain keeps up, how soon it calms, and how much the air holds it back."""
    old = _trailing(state, layer)
    return state.with_layer(replace(old, **given(stiffness=stiffness, damping=damping, drag=air)))
