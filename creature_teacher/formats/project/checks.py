"""Checks that a stored project, whose types are right, is one that the studio can work on."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.rig import PartLayout, Rig
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import quoted
from creature_teacher.formats.files.limits import MAX_CLIP_S
from creature_teacher.model.clips import Track
from creature_teacher.model.model import Model
from creature_teacher.model.skeleton import Skeleton
from creature_teacher.motion.clips.clip import STANCE_ID, Clip, Layer

MAX_LAYERS = 4096  # in one clip
MAX_BEATS = 100_000
_SPEEDS = (1e-3, 1e3)
_SHORTEST_S = 1e-4
_TRIAL_SHARES = np.array([0.0, 0.37, 1.0])


def require_fitting(model: Model, layout: PartLayout) -> None:
    tree, count = layout.parts, len(model.skeleton.parents)
    shapes = (tree.carriers.shape, tree.radii.shape, tree.anchors.shape, tree.tips.shape, layout.binding_parts.shape)
    wanted = ((count,), (count,), (count, 3), (count, 3), model.binding_nodes.shape)
    nodes_exist = all(0 <= node < count for node in (*tree.nodes, *layout.scenery))
    _require(shapes == wanted and len(tree.names) == count and nodes_exist, "its parts are those of another model")
    _require(len(tree.members) == len(tree.nodes) > 0 and tree.carriers[tree.root] == -1, "its parts are not a tree")
    place = {part: index for index, part in enumerate(tree.nodes)}
    carried = all(place.get(int(tree.carriers[part]), count) < place[part] for part in tree.nodes[1:])
    _require(carried, "its parts are not a tree")
    _require_parts(tree, {*tree.carriers.tolist(), *layout.binding_parts.tolist()} - {-1}, "its list of parts")
    _require((tree.tips != tree.anchors).any(-1)[list(tree.nodes)].all(), "a part of it has no length")
    _require_anatomy(tree, layout.anatomy)
    if layout.rest is not None:
        fits = all(values.shape == vars(model.skeleton.rest)[name].shape for name, values in vars(layout.rest).items())
        _require(fits, "its rest pose is that of another model")


def require_sense(document: Document) -> None:
    require_structure(document)
    for clip in (document.stance, *document.clips):
        if not clip.untouched:
            _try_out(document, clip)


def require_structure(document: Document) -> None:
    rig, clips = document.rig, (document.stance, *document.clips)
    ids = [clip.id for clip in clips]
    _require(document.clips, "it has no clips")
    _require(document.stance.id == STANCE_ID and len(set(ids)) == len(ids), "its clips' ids are not unique")
    _require(document.current in ids, "its current clip is not there")
    every_id = ids + [layer.id for clip in clips for layer in clip.layers]
    _require(min(every_id) >= 0 and max(every_id) < document.next_id, "its ids are out of range")
    _require_parts(rig.parts, document.hidden | document.locked, "its list of hidden and locked parts")
    _require_anatomy(rig.parts, rig.anatomy)
    for clip in clips:
        _require_clip(rig, clip, f"the clip {quoted(clip.name)}")


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise InputError(f"it is damaged: {fault}")


def _require_parts(tree: PartTree, parts: Iterable[int], owner: str) -> None:
    _require(tree.members.issuperset(parts), f"{owner} names a part that the creature does not have")


def _require_anatomy(tree: PartTree, anatomy: Anatomy) -> None:
    _require(abs(math.hypot(*anatomy.forward) - 1) < 1e-3, "its anatomy has no forward direction")
    for parts in (*anatomy.pairs, *(leg.parts for leg in anatomy.legs), *(chain.parts for chain in anatomy.chains)):
        _require(parts, "its anatomy has a limb with no parts")
        _require_parts(tree, parts, "its anatomy")
    _require(all(tree.root not in leg.parts for leg in anatomy.legs), "its anatomy has the main body in a leg")


def _require_clip(rig: Rig, clip: Clip, name: str) -> None:
    _require(clip.base or not clip.imported, f"{name} lies on a clip that the model does not have")
    span = clip.base_span
    _require(span is None or (span.start_s <= span.end_s and span.closing_s >= 0), f"time runs backwards in {name}")
    if clip.base is not None and clip.base not in rig.model.clip_indices:
        _require(all(_fits(rig.skeleton, track) for track in clip.base.tracks), f"{name} has keys that do not fit")
    _require(len(clip.layers) <= MAX_LAYERS, f"{name} has more than {MAX_LAYERS:,} layers")
    older: set[int] = set()
    for layer in clip.layers:
        label = f"the layer {quoted(layer.name)} of {name}"
        _require(layer.id not in older, f"{label} has the id of another")
        _require(older.issuperset(layer.sources), f"{label} is derived from a layer that does not come before it")
        _require_layer(rig, layer, label)
        older.add(layer.id)
    _require(_SPEEDS[0] <= clip.speed <= _SPEEDS[1], f"{name} has a speed that cannot be played")
    _require(clip.cycle_s >= _SHORTEST_S and (clip.set_beats is None or clip.set_beats > 0), f"{name} has no length")
    bounded = clip.span_beats <= MAX_BEATS and clip.span_beats * clip.cycle_s <= MAX_CLIP_S
    _require(bounded, f"{name} lasts longer than the limit of {MAX_CLIP_S / 3600:g} hours")
    knots = [(0.0, 0.0), *clip.warp, (1.0, 1.0)]
    _require(all(a <= c and b <= d for (a, b), (c, d) in pairwise(knots)), f"time runs backwards in {name}")


def _fits(skeleton: Skeleton, track: Track) -> bool:
    start, stop = skeleton.morph_spans.get(track.node, (0, 0))
    width = {"weights": stop - start, "rotation": 4}.get(track.path, 3)
    shape = (*track.times_s.shape, *(3,) * (track.interpolation == "CUBICSPLINE"), width)
    in_order = track.times_s.ndim == 1 and bool((np.diff(track.times_s) >= 0).all())
    return 0 <= track.node < len(skeleton.parents) and in_order and track.values.shape == shape and all(shape)


def _require_layer(rig: Rig, layer: Layer, label: str) -> None:
    _require(0 < layer.repeats <= MAX_BEATS and 0 < layer.cycles <= MAX_BEATS, f"{label} has an impossible ratio")
    _require_parts(rig.parts, layer.named_parts, label)


def _try_out(document: Document, clip: Clip) -> None:
    """Numbers that are each in range may still multiply past it. Muted layers are tried too."""
    if len(clip.playing_layers()) < len(clip.layers):
        clip = replace(clip, layers=tuple(replace(layer, muted=False, solo=False) for layer in clip.layers))
    with np.errstate(all="ignore"):
        plan, times_s = document.plan(clip), _TRIAL_SHARES * clip.duration_s
        pose = plan.nodes_at(times_s)
        results = (pose.translation, pose.rotation, pose.scale, pose.morph, plan.travel_at(times_s))
        playable = all(np.isfinite(values.astype(np.float32)).all() for values in results)
    _require(playable, f"the clip {quoted(clip.name)} cannot be played")
