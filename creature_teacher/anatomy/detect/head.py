"""Which part is the head, and which the jaw."""

import numpy as np

from creature_teacher.anatomy.measures import Measures
from creature_teacher.maths.arrays import UP, Floats, cross, unit

# Lengths are shares of the creature's size.
_SOLID_AREA = 0.01  # of all the skin: a part with less is a whisker or a tip, and says nothing of where the head is
_HEIGHT_LEADS = 0.7  # how much being high counts beside being ahead: a biped's head is only high
_SHOULDER_LIMB = 0.22  # a pair that reaches farther is arms, wings or legs, and not ears
_LONGEST_HEAD = 0.15
_FORK_BONUS = 2.0  # a head bears ears and a jaw, or ends the line; a neck bone has just one child
_SWELLING = 0.6  # of the bulkiest part's radius
_LONE_HEAD_AREA = 0.04  # of all the skin: on a body with no pairs, a head must be this big to be told from a lip
_STALK_AREA = 0.15  # of a trunk that is all one piece: less than this on top of it is an aerial or a hat

_JAW_AREAS = (0.03, 0.55)  # of the head's skin: less is a tongue or a lip, and more is the face
_JAW_AHEAD = 0.2  # cosine: a jaw runs forward from its hinge, however far it gapes
_JAW_BELOW = 0.08  # of the head's radius: how far under the line through the face a jaw's skin lies
_JAW_MOST_JOINTS = (
    8  # from the head to the hinge: farther along is a trunk or a tongue, and a long chain is slow to try
)
_JAW_OFF_MIDDLE = 0.25  # of the head's radius


def midline(measures: Measures, paired: frozenset[int], top: int) -> list[int]:
    """The part, and all that ride on it through parts with no twin."""
    parts = [top]
    for part in parts:
        parts.extend(child for child in measures.tree.children[part] if child not in paired)
    return parts


def find_head(measures: Measures, paired: frozenset[int], forward: Floats) -> int:
    """The part named so, or else the bulkiest near the front and top end of the midline; perhaps the root."""
    tree, areas = measures.tree, measures.skin.areas
    middle = midline(measures, paired, tree.root)
    named = [part for part in middle if "head" in measures.roles([part])]
    if named:
        return named[0]
    solid = [part for part in middle if areas[part] >= _SOLID_AREA * areas.sum()] or middle
    leads = measures.centres @ (forward + _HEIGHT_LEADS * UP)
    way = tree.lineage(max(solid, key=lambda part: leads[part]))
    # Ears, horns and jaws may lead, but the way stops short of the shoulders, where the big limbs start.
    candidates: list[int] = []
    for part in way:
        limbs = [child for child in tree.children[part] if child in paired]
        if candidates and any(measures.reaches[limb] > _SHOULDER_LIMB * measures.size for limb in limbs):
            break
        if candidates and (part == tree.root or leads[part] < leads[way[0]] - _LONGEST_HEAD * measures.size):
            break
        candidates.append(part)
    head = max(candidates, key=lambda part: areas[part] * (_FORK_BONUS if len(tree.children[part]) != 1 else 1))
    if tree.carriers[head] in candidates and _ends_neck(measures, int(tree.carriers[head]), head):
        head = int(tree.carriers[head])
    return head if _is_head_sized(measures, paired, head, forward) else tree.root


def _ends_neck(measures: Measures, carrier: int, part: int) -> bool:
    """Whether the body already swells at the carrier, so that the part is only a crown or a face on that head."""
    radii, neck = measures.tree.radii, measures.tree.carriers[carrier]
    on_top = unit(measures.tree.anchors[part] - measures.tree.anchors[carrier]) @ UP > np.sqrt(0.5)
    return bool(on_top and neck >= 0 and radii[carrier] > max(radii[neck], _SWELLING * radii[part]))


def _is_head_sized(measures: Measures, paired: frozenset[int], head: int, forward: Floats) -> bool:
    tree, areas = measures.tree, measures.skin.areas
    if not paired:  # a snake or a worm: its root may be its head, and a cable has none
        ahead = (measures.centres[head] - measures.centres[tree.root]) @ forward > 0
        has_tail = len(tree.children[tree.root]) > 1 and measures.branch_areas[head] < areas.sum() / 2
        return bool(
            ahead and has_tail and measures.branch_areas[head] > max(_LONE_HEAD_AREA * areas.sum(), areas[tree.root])
        )
    on_top = unit(measures.centres[head] - measures.centres[tree.root]) @ UP > np.sqrt(0.5)
    is_stalk = tree.carriers[head] == tree.root and measures.branch_areas[head] < _STALK_AREA * areas[tree.root]
    return not (on_top and is_stalk)


def find_jaw(measures: Measures, paired: frozenset[int], head: int, forward: Floats, by_shape: bool) -> int | None:
    """The lower jaw: a branch on the midline that runs forward under the face. It may hang from the neck.

    Without `by_shape` only a name will do: what hangs under an insect's face is no jaw.
    """
    tree = measures.tree
    carrier = int(tree.carriers[head])
    near = midline(measures, paired, head)[1:]
    if carrier >= 0 and carrier != tree.root:
        near += [part for part in tree.children[carrier] if part != head and part not in paired]
    named = [part for part in near if "jaw" in measures.roles([part])]
    if named:
        return min(named, key=lambda part: len(tree.lineage(part)))
    face = [part for part in (head, *near) if _is_in_face(measures, head, part, forward)]
    if not by_shape or measures.skin.areas[face].sum() <= 0:
        return None
    close = {head, *tree.children[carrier]} if carrier >= 0 else {head}
    for _ in range(_JAW_MOST_JOINTS):
        close |= {child for part in close for child in tree.children[part]}
    depths = {
        part: _depth_under_face(measures, [*face, carrier] if tree.carriers[part] == carrier else face, part, forward)
        for part in face[1:]
        if part in close
    }
    found = [part for part, depth in depths.items() if depth > _JAW_BELOW]
    if not found:
        return None
    # The hinge is the last joint that still carries nearly all of the deepest branch.
    jaw = max(found, key=lambda part: depths[part] * measures.branch_areas[part])
    while measures.skin.areas[jaw] < _JAW_AREAS[0] * measures.branch_areas[jaw] and len(tree.children[jaw]) == 1:
        jaw = tree.children[jaw][0]
    return jaw


def _is_in_face(measures: Measures, head: int, part: int, forward: Floats) -> bool:
    """Leaves out the body behind a head that is the root, and a mane."""
    return part == head or bool((measures.branch_centres[part] - measures.tree.anchors[head]) @ forward > 0)


def _depth_under_face(measures: Measures, face: list[int], part: int, forward: Floats) -> float:
    """How far the branch's skin lies under the rest of the face, in head radii; 0 if it is not shaped like a jaw."""
    tree, areas = measures.tree, measures.skin.areas
    branch = tree.carried_by(part)
    share = areas[branch].sum() / areas[face].sum()
    in_branch = set(branch)
    upper = np.concatenate([measures.skin.held_by(other) for other in face if other not in in_branch])
    run = measures.branch_centres[part] - tree.anchors[part]
    if not _JAW_AREAS[0] < share < _JAW_AREAS[1] or unit(run) @ forward < _JAW_AHEAD or not len(upper):
        return 0.0
    radius = np.sqrt(areas[face].sum() / (4 * np.pi))
    offsets = upper - measures.branch_centres[part]
    leftward = cross(UP, forward)
    if abs(offsets.mean(0) @ leftward) > _JAW_OFF_MIDDLE * radius:
        return 0.0
    # A muzzle bone ends the face, with nothing over it; a jaw has the upper lip above its far end.
    along = unit(run - (run @ leftward) * leftward)
    over = offsets[offsets @ along > -np.linalg.norm(run) / 2]
    return float((over @ cross(along, leftward)).mean() / radius) if len(over) else 0.0
