"""Which nodes are body parts, and which part each piece of mesh belongs to."""

from collections import defaultdict

import numpy as np

from creature_teacher.anatomy.names import named_side, named_twist, without_side
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Bools, Floats, Ints, cross, length
from creature_teacher.model.hierarchy import nearest_above, total_below
from creature_teacher.model.model import Model

# Automatic weighting leaves traces on helper bones. A joint needs a firm hold on some vertex to count as deforming,
# though any hold will do for one in the middle of a limb.
_FIRM_WEIGHT = 0.15
_FAINT_WEIGHT = 0.01


def find_members(model: Model) -> tuple[Bools, Ints]:
    """Whether each node is a part (N,), and the part that each binding belongs to (B,), or -1."""
    parents = model.skeleton.parents
    nodes = np.arange(len(parents))
    joints = np.isin(nodes, list(model.skeleton.joints))
    rigid = np.isin(nodes, [mesh.node for mesh in model.meshes if not mesh.skinned and len(mesh.triangles)])
    hold = _strongest_holds(model)
    hold[~joints] = 0  # vertices with no weights are bound to the mesh's own node, which nothing animates
    holders = _holders(model, rigid, joints)
    members = np.isin(nodes, holders[rigid | (hold >= _FIRM_WEIGHT)])
    members |= (hold >= _FAINT_WEIGHT) & (nearest_above(parents, members) >= 0) & (total_below(parents, members) > 0)
    members |= _lone_twins(model, members, joints)
    bare = _bones_behind_twists(model, members, joints)
    members = (members | bare) & ~_twist_bones(model, members | bare, bare)
    if members.sum() < 2:  # with so little to go by, offer everything that could move
        holders = np.where(joints[holders], holders, nodes)
        members = joints | (rigid & (holders == nodes))
    members &= model.skeleton.model_from_rest_node[:, :3, :3].any((1, 2))  # a scale of zero is how props are hidden
    if members.sum() < (1 if joints.any() else 2):
        raise InputError('it has no skeleton and no separate parts to pose; the command "rig" fits a skeleton to it')
    owners = np.where(members, nodes, nearest_above(parents, members))
    return members, owners[holders[model.binding_nodes]]


def _lone_twins(model: Model, members: Bools, joints: Bools) -> Bools:
    """(N,) limb joints that automatic weighting left bare on one side only."""
    names = model.skeleton.names
    sided = [node for node in np.flatnonzero(joints).tolist() if named_side(names[node])]
    wanted = {(without_side(names[node]), -named_side(names[node])) for node in sided if members[node]}
    found = [node for node in sided if (without_side(names[node]), named_side(names[node])) in wanted]
    return np.isin(np.arange(len(names)), found) & (total_below(model.skeleton.parents, members) > 0)


def _bones_behind_twists(model: Model, members: Bools, joints: Bools) -> Bools:
    """(N,) unweighted thighs and arms, whose skin is bound to twist bones that lie along them."""
    parents, anchors = model.skeleton.parents, model.skeleton.model_from_rest_node[:, :3, 3]
    found = np.zeros(len(parents), bool)
    bearing = joints & (total_below(parents, members) > 0)
    forks = np.bincount(parents[bearing & (parents >= 0)], minlength=len(parents))
    # The top of the skeleton may also lie in line with its children, but it bears most of the creature.
    inside = (nearest_above(parents, members) >= 0) | (total_below(parents, members) < 0.4 * members.sum())
    for bone in np.flatnonzero(joints & ~members & inside & (forks > 1) & (forks < 6)).tolist():
        children = np.flatnonzero(bearing & (parents == bone))
        offsets = anchors[children] - anchors[bone]
        run = offsets[length(offsets).argmax()]
        astray = length(cross(offsets, run))[:, 0] > 0.05 * (run @ run)
        found[bone] = run.any() and not astray.any() and (offsets @ run > -0.05 * (run @ run)).all()
    return found


def _twist_bones(model: Model, members: Bools, bare: Bools) -> Bools:
    """(N,) joints that only roll a limb's skin. Picking that skin should give the bone that swings the whole limb."""
    skeleton, parents = model.skeleton, model.skeleton.parents
    anchors, below = skeleton.model_from_rest_node[:, :3, 3], total_below(parents, members)
    named = np.array([named_twist(name) for name in skeleton.names]) & (parents >= 0)
    tops = named & (total_below(parents, members & ~named) == 0) & members[parents] & (below[parents] > below + 1)
    for bone in np.flatnonzero(bare).tolist():
        children = np.flatnonzero((parents == bone) & (below > 0))
        steps = length(anchors[children] - anchors[bone])[:, 0]
        tops[children[(steps < 0.9 * steps.max()) & (below[children] <= 3)]] = True
    return tops | (nearest_above(parents, tops) >= 0)


def _strongest_holds(model: Model) -> Floats:
    """(N,) the greatest skin weight that each node has on any vertex; 1 where it is some vertex's heaviest."""
    hold = np.zeros(len(model.skeleton.parents), np.float32)
    for mesh in model.meshes:
        if mesh.skinned and len(mesh.triangles):
            nodes = model.binding_nodes[mesh.bindings]
            np.maximum.at(hold, nodes.ravel(), mesh.weights.ravel())
            hold[nodes[:, 0]] = 1
    return hold


def _holders(model: Model, rigid: Bools, joints: Bools) -> Ints:
    """(N,) the joint or pivot that each leaf's mesh belongs to; any other node holds its own."""
    parents, origins = model.skeleton.parents, model.skeleton.rest.translation
    holders = np.arange(len(parents))
    moved = moved_by_clips(model)
    leaves = total_below(parents, rigid | joints) == 1
    # Converters slip a stand-in under each real bone, to keep the bone's scale from its children.
    stand_ins = joints & leaves & ~moved & ~origins.any(1) & (parents >= 0) & (moved & ~joints)[parents]
    holders[stand_ins] = parents[stand_ins]
    leaves &= rigid & ~joints
    shown_on: dict[int, list[int]] = defaultdict(list)
    for node in np.flatnonzero(rigid & (parents >= 0)).tolist():
        shown_on[int(parents[node])].append(node)
    for pivot, shown in shown_on.items():
        # Meshes side by side, each about an origin of its own, are limbs in a group and not one limb's pieces.
        one_piece = bool((origins[shown] == origins[shown[0]]).all())
        if not rigid[pivot] and leaves[shown].all() and not moved[shown].any() and one_piece:
            holders[shown] = pivot
    held = np.isin(np.arange(len(parents)), holders[rigid])
    loads = held & ~joints & ~moved & (total_below(parents, held | joints) == 1)
    moved |= _pivots_in_series(parents, held, loads, origins)
    bearers = nearest_above(parents, held | joints | moved)
    loads &= bearers >= 0
    # A joint bears any number of props. A bare pivot that turns is a bone too, unless it bears the whole creature.
    counts = np.bincount(bearers[loads], minlength=len(parents))
    is_bone = joints | (moved & ~held & ((counts == 1) | (counts < 0.5 * held.sum())))
    return np.where(leaves & (loads & is_bone[bearers])[holders], bearers[holders], holders)


def _pivots_in_series(parents: Ints, held: Bools, loads: Bools, origins: Floats) -> Bools:
    """(N,) bare nodes that are bones though no skin lists them and no clip turns them: each bears one piece, and
    hangs from another such, some way off, or has one hanging from it. Mere groups share their origin."""
    bearing = ~held & (np.bincount(parents[loads & (parents >= 0)], minlength=len(parents)) == 1)
    linked = bearing & (parents >= 0) & bearing[parents] & origins.any(1)
    return linked | np.isin(np.arange(len(parents)), parents[linked])


def moved_by_clips(model: Model) -> Bools:
    """(N,) whether one of the file's own clips turns each node."""
    moved = np.zeros(len(model.skeleton.parents), bool)
    for clip in (clip for clip in model.clips if not clip.taught):
        for track in clip.tracks:
            if track.path == "rotation" and not moved[track.node]:
                values = track.values[:, 1] if track.interpolation == "CUBICSPLINE" else track.values
                moved[track.node] = len(values) > 1 and np.ptp(np.abs(values), axis=0).max() > 1e-3
    return moved
