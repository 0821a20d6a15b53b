"""Getting things out of the way. None of it changes an export."""

from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.studio.actions.editing import select
from creature_teacher.studio.actions.fields import Parts
from creature_teacher.studio.actions.needs import selection, unless
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.state import State


@action("Hide", "Selection")
def hide(state: State, parts: Parts, on: bool = True) -> State:
    """Hides parts that are in the way, or shows them again. The export does not change."""
    document = replace(state.document, hidden=_switched(state.document.hidden, parts, on))
    return select(state.with_document(document), tuple(state.selected))


@action("Hide the selection", "Selection", "H", needs=selection)
def hide_selection(state: State) -> State:
    """Hides the selected parts and all that they carry, such as a wing, or an arm with its shield."""
    parts = tuple(each for part in state.selected for each in state.rig.parts.carried_by(part))
    return hide(state, parts).saying("Hidden while you work. The export does not change.", "show_all")


@action("Hide a mesh", "Selection")
def hide_mesh(state: State, node: int, on: bool = True) -> State:
    """Hides the mesh on a node, or shows it again, along with the parts that move nothing else."""
    rig, document = state.rig, state.document
    if all(mesh.node != node for mesh in rig.model.meshes):
        raise InputError(f"node {node} has no mesh")
    meshes = _switched(document.hidden_meshes, (node,), on)
    own = _parts_under(rig, frozenset({node}))
    if on:
        own -= _parts_under(rig, frozenset(mesh.node for mesh in rig.model.meshes) - meshes)
    return hide(state.with_document(replace(document, hidden_meshes=meshes)), tuple(own), on)


def _parts_under(rig: Rig, nodes: frozenset[int]) -> frozenset[int]:
    heaviest = (rig.binding_parts[mesh.bindings[:, 0]] for mesh in rig.model.meshes if mesh.node in nodes)
    return rig.parts.members.intersection(part for parts in heaviest for part in np.unique(parts).tolist())


_some_hidden = unless(lambda state: state.document.hidden or state.document.hidden_meshes, "Nothing is hidden.")


@action("Show all", "Selection", "Shift+H", needs=_some_hidden)
def show_all(state: State) -> State:
    """Shows every hidden part and mesh again."""
    return state.with_document(replace(state.document, hidden=frozenset(), hidden_meshes=frozenset()))


@action("Lock", "Selection")
def lock(state: State, parts: Parts, on: bool = True) -> State:
    """Keeps parts from being selected, or frees them. The export does not change."""
    document = replace(state.document, locked=_switched(state.document.locked, parts, on))
    return select(state.with_document(document), tuple(state.selected))


def _switched(members: frozenset[int], others: tuple[int, ...], on: bool) -> frozenset[int]:
    return members.union(others) if on else members.difference(others)
