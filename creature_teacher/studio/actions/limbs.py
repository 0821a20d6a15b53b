"""Reach, wave, mirror and follow-through: ways to get a whole limb, or two, from one gesture."""

import math
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from creature_teacher.motion.clips.clip import Layer
from creature_teacher.motion.gaits.gait import Gait
from creature_teacher.motion.layers.follow_through import FollowThrough
from creature_teacher.motion.layers.mirror import Mirror
from creature_teacher.motion.layers.pose_runs import BaseKeys, Splice
from creature_teacher.motion.layers.reach import Reach
from creature_teacher.motion.layers.throw import Throw
from creature_teacher.motion.layers.trailing import free_to_trail
from creature_teacher.motion.layers.wave import MOST_DELAY, Wave
from creature_teacher.studio.actions.clips import playable
from creature_teacher.studio.actions.fields import Parts, Share, Within
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.actions.tools import flipped, with_tools
from creature_teacher.studio.state import Refusal, State

Kind = TypeVar("Kind", bound=Layer)


def layer_of_kind(state: State, kind: type[Kind], layer_id: int | None, otherwise: str) -> Kind:
    """The named layer, or else the newest of this kind."""
    layers = state.clip.layers if layer_id is None else (state.layer(layer_id),)
    for layer in reversed(layers):
        if isinstance(layer, kind):
            return layer
    raise Refusal(otherwise)


def given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _with_tool(state: State, kind: str, on: bool | None, status: str) -> State:
    if flipped(state.tools.kind == kind, on):
        return with_tools(state, kind=kind).saying(status)
    return with_tools(state, kind="turn").saying("") if state.tools.kind == kind else state


@action("Reach", "Limbs", "R")
def reach(state: State, on: bool | None = None) -> State:
    """Lets the hand guide the selection's tip, such as a foot, while the joints behind it bend to follow."""
    return _with_tool(state, "reach", on, "Reach: your hand guides the tip. For a walk, draw a foot's step twice.")


@action("Joint limit", "Limbs")
def joint_limit(
    state: State, angle: Annotated[float, Within(0, math.pi)] | None = None, layer: int | None = None
) -> State:
    """Keeps each joint of a reach within an angle, in radians, of its pose. With none, the joints are free."""
    old = layer_of_kind(state, Reach, layer, "Joint limits are for layers taught with Reach.")
    return state.with_layer(replace(old, limit_rad=angle))


@action("Wave", "Limbs", "V")
def wave(state: State, on: bool | None = None) -> State:
    """Lets a gesture travel along the selection as a wave, for tails, fish, snakes and wings."""
    return _with_tool(state, "wave", on, "Wave: select a tail, a wing or a whole fish, and swing it.")


@action("Shape the wave", "Limbs")
def tune_wave(
    state: State,
    delay: Annotated[float, Within(-MOST_DELAY, MOST_DELAY)] | None = None,
    growth: Share | None = None,
    layer: int | None = None,
) -> State:
    """Sets how many periods the far end lags by, and how much wider it swings than the start."""
    old = layer_of_kind(state, Wave, layer, "Teach a wave first: switch Wave on, and swing a chain.")
    return state.with_layer(replace(old, **given(delay=delay, growth=growth)))


@action("Mirror", "Limbs", "M")
def mirror(state: State, phase: Share | None = None, layer: int | None = None) -> State:
    """Copies a layer to the other side, later by a share of its period: 0 for wings, 0.5 for arms."""
    source = state.layer(layer)
    mirrors = (each for each in state.clip.layers if isinstance(each, Mirror) and source.id in (each.id, each.source))
    if (old := next(mirrors, None)) is not None:
        if phase is None:
            raise Refusal("That layer is mirrored already. Change the mirror's phase, or delete it.")
        return state.with_layer(replace(old, phase=phase))
    if isinstance(source, Gait):
        raise Refusal("A gait moves both sides already.")
    if isinstance(source, Splice | BaseKeys | Throw):
        raise Refusal(f"{source.name} cannot be mirrored. Select the other side and do the same there.")
    if all(state.anatomy.opposite(part) in source.parts for part in source.parts):
        raise Refusal(f"{source.name} has no other side. If it should, pair its parts under Anatomy.")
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


@action("Follow through", "Limbs")
def follow_through(state: State, parts: Parts | None = None) -> State:
    """Lets the selection trail the body on springs: a tail, ears or a cape. With no selection, the tails."""
    tree, clip = state.rig.parts, playable(state)
    tails = [part for chain in state.anatomy.chains if chain.kind == "tail" for part in chain.parts]
    chosen = sorted(set(parts or state.selected or tails))
    chain = tuple(free_to_trail(tree, state.anatomy, chosen))
    if not chain:
        raise Refusal("Select a tail, ears or a cape first. Legs, and what carries them, cannot trail.")
    if any(isinstance(layer, FollowThrough) and layer.chain == chain for layer in clip.layers):
        raise Refusal("Those parts follow through already.")
    name = f"{tree.names[tree.connected(chain)[0][0]]} trailing"
    after = state.with_layer(FollowThrough(id=state.document.next_id, name=name, chain=chain))
    return after.saying("It trails the body now." if clip.has_cycle else "It will trail once the body moves.")


@action("Shape the springs", "Limbs")
def tune_springs(
    state: State,
    stiffness: Share | None = None,
    damping: Share | None = None,
    air: Share | None = None,
    layer: int | None = None,
) -> State:
    """Sets how closely a trailing chain keeps up, how soon it calms, and how much the air holds it back."""
    old = layer_of_kind(state, FollowThrough, layer, "Select a tail, ears or a cape, and choose Follow through first.")
    return state.with_layer(replace(old, **given(stiffness=stiffness, damping=damping, drag=air)))
