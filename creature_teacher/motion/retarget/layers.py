"""Carries the layers of a taught clip to another creature, and adds follow-through where a limb follows nothing."""

from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.names import named_role
from creature_teacher.maths import quat
from creature_teacher.motion.clips.clip import Clip, Layer
from creature_teacher.motion.clips.transfer import Transfer
from creature_teacher.motion.layers.follow_through import FollowThrough
from creature_teacher.motion.retarget.body import Body, BodyLimb
from creature_teacher.motion.retarget.facing import facing_turn
from creature_teacher.motion.retarget.matching import Match
from creature_teacher.motion.retarget.turning import middles

_SLENDER = 5.0  # times its own radius: a shorter ear or horn is too stiff to trail


def with_layers_transferred(match: Match, clip: Clip) -> Clip | None:
    """None if one of them cannot be. A layer on a limb that nothing follows is left out."""
    transfer = _transfer(match)
    for layer in clip.layers:
        if layer.parts and not transfer.parts(layer.parts):
            clip = clip.without_layer(layer.id)
    layers = [layer.transferred(transfer) for layer in clip.layers]
    kept = tuple(layer for layer in layers if layer is not None)
    return replace(clip, layers=kept) if len(kept) == len(layers) else None


def trailing_layers(match: Match, first_id: int) -> tuple[Layer, ...]:
    """For tails, and for ears, hair and capes, that follow nothing."""
    body = match.target
    tails = [limb for limb in match.unpaired if limb.kind == "tail"]
    others = [limb for limb in match.unpaired if limb.kind == "other" and _is_loose(body, limb)]
    groups = (("Tail follows through", tails, 0.4), ("Loose parts follow through", others, 0.7))
    return tuple(
        FollowThrough(
            id=first_id + number,
            name=name,
            chain=tuple(p for limb in limbs for p in limb.parts),
            stiffness=stiffness,
            collides=True,
        )
        for number, (name, limbs, stiffness) in enumerate(groups)
        if limbs
    )


def _is_loose(body: Body, limb: BodyLimb) -> bool:
    tree = body.rig.parts
    role = named_role(tree.names[limb.key])
    on_trunk = body.limb_of[body.mount(limb)].kind in ("spine", "neck")
    slender = len(limb.parts) > 2 and body.span(limb) > _SLENDER * tree.radii[list(limb.parts)].max()
    return len(limb.parts) > 1 if role in ("trim", "fin") else on_trunk and slender and role is None and not limb.side


def _transfer(match: Match) -> Transfer:
    """Where several limbs follow one, the first on its side takes its layers: a gait spreads them from there."""
    source, target, same = match.source, match.target, match.same
    counterparts: dict[int, tuple[int, ...]] = {}
    ratios: dict[int, float] = {}
    for limb, other in sorted(match.pairs.items(), key=lambda pair: pair[0].side != pair[1].side):
        if other.key not in counterparts:
            counterparts |= _by_share(source, target, other.parts, limb.parts)
            counterparts |= _by_share(source, target, other.girdle, limb.girdle)
            ratios |= dict.fromkeys((*other.girdle, *other.parts), target.span(limb) / source.span(other))
    # Whatever moves the main body moves the whole creature, wherever along the spine that part is.
    root, tree = source.rig.parts.root, target.rig.parts
    counterparts[root] = tuple(tree.lineage(counterparts.get(root, (tree.root,))[-1])[::-1])
    ratios[root] = _size_ratio(match)
    legs_alike = len({other for _, other in match.legs}) == len(target.of_kind("leg")) == len(source.of_kind("leg"))
    if same is None:
        return Transfer(
            tree, counterparts, ratios, quat.to_matrix(quat.about_y(facing_turn(source.rig, target.rig))), legs_alike
        )
    scale, nodes = (
        float(np.linalg.norm(same.target_from_source[:3, 0])),
        zip(same.source_nodes.tolist(), same.target_nodes.tolist(), strict=True),
    )
    counterparts = {theirs: counterparts[ours] for theirs, ours in nodes if ours in counterparts}
    return Transfer(
        tree, counterparts, dict.fromkeys(counterparts, scale), same.target_from_source[:3, :3] / scale, legs_alike
    )


def _size_ratio(match: Match) -> float:
    if not (legs := match.legs):
        return match.target.rig.size / match.source.rig.size
    return sum(match.target.span(limb) for limb, _ in legs) / sum(match.source.span(other) for _, other in legs)


def _by_share(source: Body, target: Body, theirs: tuple[int, ...], ours: tuple[int, ...]) -> dict[int, tuple[int, ...]]:
    """Each of our parts goes to the nearest of theirs along the limb; one that gets none takes the nearest."""
    if not theirs or not ours:
        return {}
    if len(theirs) == len(ours):
        return {part: (other,) for part, other in zip(theirs, ours, strict=True)}
    apart = np.abs(middles(source.joints(theirs))[:, None] - middles(target.joints(ours)))
    nearest = apart.argmin(0)
    nearest[0], nearest[-1] = 0, len(theirs) - 1
    return {
        part: tuple(other for other, row in zip(ours, nearest, strict=True) if row == place)
        or (ours[apart[place].argmin()],)
        for place, part in enumerate(theirs)
    }
