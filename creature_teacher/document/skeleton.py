"""Edits of a document's skeleton. Its clips and layers are carried over."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import UP, Floats, Vec3
from creature_teacher.model.clips import SampledClip
from creature_teacher.model.model import Model
from creature_teacher.motion.clips.clip import Clip, Layer
from creature_teacher.rigging.binding import with_fitted_skeleton
from creature_teacher.rigging.editing import edits
from creature_teacher.rigging.editing.naming import ChainKind
from creature_teacher.rigging.editing.nodes import shifted_clip
from creature_teacher.rigging.editing.rebuilding import rig_after_edit
from creature_teacher.rigging.editing.strokes import chains_along
from creature_teacher.rigging.editing.twins import joint_offsets


def with_joint_moved(document: Document, part: int, to: Vec3, mirror: bool) -> Document:
    return _with_model(document, edits.with_joints_moved(document.rig, joint_offsets(document.rig, part, to, mirror)))


def with_bones_split(document: Document, parts: tuple[int, ...]) -> Document:
    halves = {part: half for half, part in enumerate(parts, len(document.rig.skeleton.names))}
    after = _with_model(document, edits.with_bones_split(document.rig, parts))
    return _with_each_layer(after, lambda layer: layer.with_halves(halves))


def without_bones(document: Document, parts: tuple[int, ...]) -> Document:
    bases = (*document.rig.model.clips, *(clip.base for clip in document.clips if clip.base))
    keyed = {track.node for base in bases for track in base.tracks}
    gone = frozenset(parts)
    feet: dict[int, int] = {}
    for leg in document.rig.anatomy.legs:
        if left := [part for part in leg.parts if part not in gone]:
            feet |= dict.fromkeys(gone.intersection(leg.parts), left[-1])
    after = _with_model(document, edits.without_bones(document.rig, parts, keyed), gone)
    return _with_each_layer(after, lambda layer: layer.with_feet_replaced(feet).without_parts(gone))


def with_chain(
    document: Document, stroke: tuple[Vec3, ...], eye: Vec3 | None, kind: ChainKind, mirror: bool
) -> Document:
    body = edits.RestShape(document.rig)
    chains = chains_along(body, np.array(stroke), None if eye is None else np.array(eye), kind, mirror)
    model = edits.with_chains(body, chains)
    if model.skeleton.joints <= set(range(len(document.rig.skeleton.names))):
        raise InputError("no skin is nearer to that stroke than to the bones that are there")
    ends = dict(enumerate(np.vstack([chain.points[1:] for chain in chains]), len(document.rig.skeleton.names)))
    return _with_model(document, model, ends=ends)


def fitted_afresh(rig: Rig, up: Vec3 | None, forward: Vec3 | None) -> Document:
    """A new document: nothing that was taught to other bones would fit."""
    upward, ahead = UP if up is None else np.array(up), None if forward is None else np.array(forward)
    return Document.for_rig(build_rig(with_fitted_skeleton(rig.model, upward, ahead)))


def _with_each_layer(document: Document, changed: Callable[[Layer], Layer | None]) -> Document:
    """A layer of which nothing is left takes with it those that are derived from it."""

    def carried(clip: Clip) -> Clip:
        for layer in clip.layers:
            if any(each.id == layer.id for each in clip.layers):
                left = changed(layer)
                clip = clip.without_layer(layer.id) if left is None else clip.with_layer(left)
        return clip

    return replace(document, clips=tuple(map(carried, document.clips)), stance=carried(document.stance))


def _with_model(
    document: Document, model: Model, removed: frozenset[int] = frozenset(), ends: dict[int, Floats] | None = None
) -> Document:
    before = document.rig
    rig, count = rig_after_edit(before, model, removed, ends or {}), len(before.skeleton.names)
    shifts = model.skeleton.rest.translation[:count] - before.skeleton.rest.translation
    bases: dict[SampledClip | None, SampledClip] = {
        clip.base: shifted_clip(clip.base, shifts) for clip in document.clips if clip.base is not None
    }
    bases.update(zip(before.model.clips, model.clips, strict=True))

    return replace(
        document,
        rig=rig,
        clips=tuple(
            clip if bases.get(clip.base) is clip.base else replace(clip, base=bases[clip.base])
            for clip in document.clips
        ),
        hidden=document.hidden - removed,
        locked=document.locked - removed,
        stored_poses=tuple(
            np.pad(pose, ((0, len(model.skeleton.names) - count), (0, 0))) for pose in document.stored_poses
        ),
    )
