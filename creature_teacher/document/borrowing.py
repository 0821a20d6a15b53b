"""Adds the clips of one document to another, whatever their creatures."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from creature_teacher import progress
from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.document.document import Document
from creature_teacher.document.stance import with_natural_stance
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats, unit
from creature_teacher.model.clips import SampledClip
from creature_teacher.motion.clips.clip import LONGEST_CLIP_S, STANCE_ID, Clip, Marker
from creature_teacher.motion.clips.names import free_name, matching, without_loop_ending
from creature_teacher.motion.clips.timing import marker_times
from creature_teacher.motion.evaluation.nodes import with_travel
from creature_teacher.motion.layers.follow_through import FollowThrough
from creature_teacher.motion.layers.pose_runs import Splice
from creature_teacher.motion.retarget.keys import frame_times, in_runs, tracks_of
from creature_teacher.motion.retarget.layers import trailing_layers, with_layers_transferred
from creature_teacher.motion.retarget.looping import LoopSpan, best_cycle, closed_cycle
from creature_teacher.motion.retarget.matching import Match
from creature_teacher.motion.retarget.retargeting import Retargeting

_COMPARED_POSES = 7
_MOST_ASTRAY_RAD = (
    0.6  # on average: layers that point a limb so far from where retargeting does have lost their meaning
)


def clips_named(source: Document, names: Sequence[str] | None) -> tuple[Clip, ...]:
    """All that have motion, unless some are named."""
    offered = source.moving_clips
    for name in names or ():
        if not matching(name, [clip.name for clip in offered]):
            raise InputError(
                f"there is no clip called {name!r}; the clips are {', '.join(repr(c.name) for c in offered)}"
            )
    wanted = {place for name in names or () for place in matching(name, [clip.name for clip in offered])}
    return tuple(clip for place, clip in enumerate(offered) if names is None or place in wanted)


def with_borrowed(document: Document, source: Document, match: Match, clips: Sequence[Clip]) -> Document:
    """With these clips of the source after its own, and the first of them current."""
    match.require_likeness()
    for clip in clips:
        lasts_s = max(clip.duration_s, base.duration_s if (base := clip.played_base) else 0.0)
        if lasts_s > LONGEST_CLIP_S:
            raise InputError(f"the clip {clip.name!r} lasts {lasts_s:,.0f} s, and the limit is {LONGEST_CLIP_S:,.0f} s")
    stance = document.plan(document.stance).parts_at(np.zeros(1))[0] if document.stance.layers else None
    retargeting, first = Retargeting(match, stance), None
    for number, clip in enumerate(clips):
        with progress.part(number / len(clips), (number + 1) / len(clips)):
            document, borrowed = _borrowed(document, source, retargeting, clip)
        name = without_loop_ending(clip.name.rpartition("|")[2]) or "Clip"
        borrowed = replace(
            borrowed, id=document.next_id, name=free_name(name, _names(document)), imported=False, replaces=None
        )
        document, first = document.with_clip(borrowed), first or borrowed.id
    return replace(document, current=first or document.current)


def with_loop_of(document: Document, clip: Clip, around_s: float | None) -> tuple[Document, LoopSpan] | None:
    """With a new clip of this one's best cycle, made current. None if nothing moves. Springs stay layers."""
    springs = tuple(clip.layers_of(FollowThrough))
    take = as_sampled(
        document, replace(clip, loops=False, layers=tuple(each for each in clip.layers if each not in springs))
    )
    if (cycle := best_cycle(document.rig, take, around_s)) is None:
        return None
    name = free_name(f"{clip.name} cycle", _names(document))
    loop = Clip(id=document.next_id, name=name, layers=springs).on_base(
        closed_cycle(document.rig, replace(take, name=name), cycle)
    )
    return replace(document.with_clip(loop), current=loop.id), cycle


def as_sampled(document: Document, clip: Clip) -> SampledClip:
    """The clip as it plays. Only travel that was keyed into its base is keyed into this: a gait stays on the spot."""
    base = clip.played_base
    if base is not None and replace(clip, imported=True, markers=()).untouched:
        return replace(base, loops=clip.loops, span=None)
    plan, times_s = document.plan(clip), frame_times(clip.duration_s)
    runs = [plan.nodes_at(times_s[run]) for run in in_runs(len(times_s))]
    if plan.travel.keyed:
        travel = plan.travel_at(times_s)
        runs = [
            with_travel(document.rig, poses, travel[run])
            for poses, run in zip(runs, in_runs(len(times_s)), strict=True)
        ]
    return SampledClip(clip.name, clip.duration_s, tracks_of(document.rig, times_s, runs), loops=clip.loops)


def _names(document: Document) -> list[str]:
    return [clip.name for clip in document.clips]


def _borrowed(document: Document, source: Document, retargeting: Retargeting, clip: Clip) -> tuple[Document, Clip]:
    """As layers if they carry over and still mean the same, and else as a base. Layers need the stance under them."""
    match = retargeting.match
    base = retargeting(as_sampled(source, clip))
    markers = tuple(Marker(name, at_s / clip.duration_s) for name, at_s in marker_times(clip))
    baked = Clip(id=clip.id, name=clip.name, loops=clip.loops, markers=markers).on_base(base)
    layered = _without_donors(clip) if _is_same_rig(match) else with_layers_transferred(match, clip)
    if clip.layers and layered is not None and layered.layers:
        under = clip.played_base
        layered = replace(layered, base=under and retargeting(under), base_span=None)
        standing = with_natural_stance(document) if source.stance.layers and under is None else document
        if _astray_rad(standing, match, layered, baked) < _MOST_ASTRAY_RAD:
            return standing, layered
    return document, replace(baked, layers=trailing_layers(match, document.next_id + 1))


def _without_donors(clip: Clip) -> Clip:
    """A splice knows its donor by an id, which in another document is some other clip's."""
    for splice in clip.layers_of(Splice):
        clip = clip.with_layer(replace(splice, donor=STANCE_ID))
    return clip


def _is_same_rig(match: Match) -> bool:
    """Whether even the node numbers and the size are the same, so that a layer of any kind fits as it is."""
    same = match.same
    if same is None or not match.exact or not np.array_equal(same.source_nodes, same.target_nodes):
        return False
    return same.source.parts.nodes == same.target.parts.nodes and np.allclose(
        same.target_from_source, np.eye(4), atol=1e-4
    )


def _astray_rad(document: Document, match: Match, layered: Clip, baked: Clip) -> float:
    """Of the limb that differs most. Legs aside: each body takes a step in its own way."""
    tree = document.rig.parts

    def bars(clip: Clip) -> Floats:
        poses = document.plan(clip).parts_at(np.arange(_COMPARED_POSES) * clip.duration_s / _COMPARED_POSES)
        return unit((posed_from_rest(tree, poses)[..., :3, :3] @ (tree.tips - tree.anchors)[..., None])[..., 0])

    angles_rad = np.arccos(np.vecdot(bars(layered), bars(baked)).clip(-1, 1)).mean(0)
    limbs = [limb for limb in match.pairs if limb.kind in ("spine", "neck", "arm", "wing")]
    return max(float(angles_rad[list(limb.parts)].mean()) for limb in limbs)
