"""Takes parts' motion from one clip for another."""

from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, vec3
from creature_teacher.motion.clips.clip import Clip, Layer
from creature_teacher.motion.clips.deltas import deltas_between, long_rotvecs, turned
from creature_teacher.motion.clips.ratios import nearest_ratio
from creature_teacher.motion.clips.timing import times_at
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.evaluation.sampling import Sampling
from creature_teacher.motion.ik.footprints import Footprints
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.motion.layers.pose_runs import Splice
from creature_teacher.motion.refining.capturing import as_loop, captured, frames_through, movement_at

_PHASES = 48
_LOW = 0.04  # of a leg's length
_MOST_HOST_SAMPLES = 193
_EASED = 0.2  # of the cycle, on each side of a seam that had to be made
_UNRELATED = 0.02  # a correlation that says nothing about phase


def spliced(host: Plan, donor: Plan, parts: tuple[int, ...], layer_id: int) -> Splice:
    """Repeating a whole number of times a cycle, at the best phase; in a one-shot, once from start to end."""
    clip, deltas = host.clip, captured(donor, parts)
    loop = as_loop(donor, deltas) if donor.clip.loops else None
    name = f"{host.rig.parts.names[parts[0]]} from {donor.clip.name}"
    layer = Splice(id=layer_id, name=name, donor=donor.clip.id, moved=parts, deltas=deltas, closed=False)
    layer = replace(layer, footprints=_footprints(donor, parts))
    if not clip.loops and loop is None:
        return layer
    layer = replace(layer, deltas=_closed(deltas if loop is None else loop, eased=loop is None), closed=True)
    if not clip.has_cycle:
        return layer
    repeats, cycles = nearest_ratio(clip, donor.clip.duration_s / clip.beat_s)
    if not clip.loops:
        cycles = 1  # More would lengthen it.
    return replace(layer, repeats=repeats, cycles=cycles, phase=_best_phase(host, donor, repeats, cycles))


def _footprints(donor: Plan, parts: tuple[int, ...]) -> Footprints | None:
    """Of the legs that are spliced from the hip down."""
    legs = legs_of(donor.rig)
    taken = [index for index, leg in enumerate(donor.anatomy.legs) if {leg.parts[0], leg.parts[-1]} <= set(parts)]
    if legs is None or not taken:
        return None

    def feet_at(times_s: Floats) -> Floats:
        posed = posed_from_rest(legs.tree, donor.parts_at(times_s))
        feet = legs.feet_in(posed)
        return np.concatenate([legs.soles_in(posed), feet.ankles, feet.rotations], axis=-1)

    times_s, duration_s = frames_through(donor), donor.clip.duration_s
    soles, ankles, rotations = np.split(Sampling(times_s, feet_at, lambda rows: rows).result(donor.rig), [3, 6], -1)
    # With no footfalls to go by, a foot is down where it is low.
    down = (soles - legs.soles)[..., 1] < (-np.inf if donor.footfalls() else _LOW * legs.lengths)
    for fall in donor.footfalls():
        down[:, legs.index_of[fall.foot]] |= (times_s - fall.down_s) % duration_s <= (
            fall.up_s - fall.down_s
        ) % duration_s
    turns = long_rotvecs(quat.continuous(rotations))
    samples = np.concatenate([soles, ankles, turns, 1.0 * down[..., None]], axis=-1)[:, taken]
    return Footprints(tuple(legs.last_parts[taken].tolist()), samples, vec3(donor.velocity * duration_s))


def _closed(deltas: Floats, eased: bool) -> Floats:
    """Ending where it begins, with the gap spread over the cycle; if `eased`, at the same velocity too."""
    frames = len(deltas) - 1
    shares = np.linspace(0, 1, frames + 1)[:, None, None]
    deltas = turned(deltas, shares * deltas_between(deltas[-1], deltas[0]))
    if not eased:
        return deltas
    jolt = (deltas_between(deltas[0], deltas[1]) - deltas_between(deltas[-2], deltas[-1])) * frames
    bump = shares * np.maximum(1 - shares / _EASED, 0) ** 2
    return turned(deltas, -jolt / 2 * (bump + bump[::-1]))


def _best_phase(host: Plan, donor: Plan, repeats: int, cycles: int) -> float:
    """The delay at which the two whole bodies move most alike, so that a tail keeps its timing against the legs."""
    count = min(_PHASES * repeats, _MOST_HOST_SAMPLES)
    ours = movement_at(host, times_at(host.clip, np.arange(count) * (cycles / count)))
    theirs = movement_at(donor, np.arange(_PHASES) * (donor.clip.duration_s / _PHASES))
    met = np.round(np.arange(count) * (repeats * _PHASES / count)).astype(int) - np.arange(_PHASES)[:, None]
    correlations = (ours @ theirs.T)[np.arange(count), met % _PHASES].mean(1)
    return int(correlations.argmax()) / _PHASES if np.ptp(correlations) > _UNRELATED else 0.0


def displaced(clip: Clip, anatomy: Anatomy, parts: frozenset[int]) -> list[Layer]:
    """The layers that move only these parts, and would otherwise play on top of a splice of them."""
    playing = (layer for layer in clip.layers if not layer.muted)
    return [layer for layer in playing if frozenset() < layer.moved_parts(clip, anatomy) <= parts]
