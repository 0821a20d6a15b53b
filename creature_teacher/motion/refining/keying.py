"""Chooses a layer's key poses, and edits them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import TypeVar

import numpy as np

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.maths.arrays import Floats, length
from creature_teacher.maths.interpolation import Spacing, ValueSpline
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.curve import OFFSET
from creature_teacher.motion.clips.deltas import DeltaSpline, deltas_between
from creature_teacher.motion.clips.effects import LOG_SCALE, ROTVEC, SHIFT
from creature_teacher.motion.clips.timing import beats_at, times_at
from creature_teacher.motion.layers.keyed import Key, Keyed
from creature_teacher.motion.layers.performed import Performed, Swing
from creature_teacher.motion.layers.pose_runs import PoseRun

Kind = TypeVar("Kind", bound=Keyed)

_FEW_KEYS = 8  # up to here keys are added one at a time, and the needless ones sought afterwards
_CLOSEST = 0.005  # of the run: how near a key can be dragged to its neighbour


@dataclass(frozen=True, eq=False)
class _Motion:
    samples: Floats  # evenly spaced
    closed: bool
    spline: Callable[[Spacing, Floats], DeltaSpline | ValueSpline]
    distances: Callable[[Floats, Floats], Floats]  # between samples, in model units

    @property
    def phases(self) -> Floats:
        return np.linspace(0, 1, len(self.samples), endpoint=not self.closed)

    def errors(self, chosen: list[int]) -> Floats:
        spline = self.spline(Spacing(self.phases[chosen], self.closed), self.samples[chosen])
        errors = self.distances(spline.at(self.phases), self.samples)
        errors[chosen] = 0
        return errors

    def farthest_from(self, sample: int) -> tuple[int, float]:
        distances = self.distances(np.broadcast_to(self.samples[sample], self.samples.shape), self.samples)
        return int(distances.argmax()), float(distances.max())


def reduced(tree: PartTree, layer: Kind, tolerance: float) -> Kind | None:
    """With keys that keep it within the tolerance, a share of the way between its extremes; None if it is still."""
    motion = _motion_of(layer, tree)
    one, _ = motion.farthest_from(0)
    other, size = motion.farthest_from(one)
    if one == other or size < 1e-7 * float(np.ptp(tree.tips, axis=0).max()):
        return None
    first = sorted((one, other)) if motion.closed else [0, len(motion.samples) - 1]
    keys = tuple(Key(sample, float(motion.phases[sample])) for sample in _chosen(motion, first, tolerance * size))
    return replace(layer, keys=keys, tolerance=tolerance)


def _chosen(motion: _Motion, first: list[int], allowed: float) -> list[int]:
    chosen = first
    while (errors := motion.errors(chosen)).max() > allowed:
        worst = [int(errors.argmax())]
        if len(chosen) >= _FEW_KEYS:
            gaps = np.split(np.arange(len(errors)), chosen)
            worst = [int(gap[errors[gap].argmax()]) for gap in gaps if len(gap) and errors[gap].max() > allowed]
        chosen = sorted({*chosen, *worst})
    for sample in chosen if len(chosen) <= _FEW_KEYS else ():
        fewer = [kept for kept in chosen if kept != sample]
        if sample not in first and motion.errors(fewer).max() <= allowed:
            chosen = fewer
    return chosen


@singledispatch
def _motion_of(layer: Keyed, tree: PartTree) -> _Motion:
    """What each kind interpolates between its keys."""
    raise NotImplementedError


@_motion_of.register
def _(layer: PoseRun, tree: PartTree) -> _Motion:
    return _of_deltas(layer, tree, layer.moved, layer.deltas[:-1] if layer.closed else layer.deltas)


@_motion_of.register
def _(layer: Swing, tree: PartTree) -> _Motion:
    samples = layer.curve.smoothed(layer.smoothing).samples
    deltas = np.stack([grip.deltas(samples) for grip in layer.grips], axis=1)
    return _of_deltas(layer, tree, tuple(grip.parts[0] for grip in layer.grips), deltas)


@_motion_of.register
def _(layer: Performed, tree: PartTree) -> _Motion:
    samples = layer.curve.smoothed(layer.smoothing).samples
    weights = np.full(samples.shape[1], _levers(tree, tuple(grip.parts[0] for grip in layer.grips)).max(initial=0))
    weights[OFFSET] = 1
    return _Motion(
        samples,
        layer.is_closed,
        lambda spacing, keys: ValueSpline(spacing, keys, layer.interpolation),
        lambda ones, others: length((ones - others) * weights)[:, 0],
    )


def _of_deltas(layer: Keyed, tree: PartTree, parts: tuple[int, ...], deltas: Floats) -> _Motion:
    method, closed = layer.interpolation, layer.is_closed
    levers = _levers(tree, parts)

    def distances(ones: Floats, others: Floats) -> Floats:
        change = deltas_between(ones, others)
        swept = (length(change[..., ROTVEC]) + np.abs(change[..., LOG_SCALE])) * levers + length(change[..., SHIFT])
        return swept.max((1, 2))

    return _Motion(deltas, closed, lambda spacing, keys: DeltaSpline(spacing, keys, method), distances)


def _levers(tree: PartTree, parts: tuple[int, ...]) -> Floats:
    """(P, 1): how far from each part's anchor the farthest tip that it carries is."""
    return np.array([[length(tree.tips[tree.carried_by(part)] - tree.anchors[part]).max()] for part in parts])


def key_times_s(clip: Clip, layer: Keyed) -> Floats:
    """When each key is first struck."""
    start, lasts = layer.run_in(clip)
    beats = start + layer.spacing.phases * lasts
    if layer.is_closed:
        beats %= lasts
    return times_at(clip, beats % clip.span_beats if clip.loops and beats.max() > clip.span_beats else beats)


def with_key_moved(clip: Clip, layer: Kind, index: int, time_s: float) -> Kind:
    """As near that time as it can come without passing its neighbours."""
    start, lasts = layer.run_in(clip)
    phases = layer.spacing.phases
    wanted = (float(beats_at(clip, np.array([time_s]))[0]) - start) / lasts
    if layer.is_closed or (clip.loops and start + lasts > clip.span_beats):
        lap = 1.0 if layer.is_closed else clip.span_beats / lasts
        wanted += lap * round((phases[index] - wanted) / lap)
    before, after = (phases[-1] - 1, phases[0] + 1) if layer.is_closed else (-_CLOSEST, 1 + _CLOSEST)
    earlier, now, later = np.concatenate([[before], phases, [after]])[index : index + 3]
    phases[index] = np.clip(wanted, min(earlier + _CLOSEST, now), max(later - _CLOSEST, now))
    phases = phases - np.floor(phases[0]) if layer.is_closed else np.clip(phases, 0, 1)
    return replace(layer, keys=tuple(map(Key, (key.sample for key in layer.keys), phases.tolist())))
