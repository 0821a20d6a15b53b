"""How a clip goes over the ground, and when its feet are down: known for a gait, and found for a file's own clip."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import transforms
from creature_teacher.maths.arcs import along_arc
from creature_teacher.maths.arrays import Bools, Floats, length, unit
from creature_teacher.model.clips import SampledClip, sample_clip
from creature_teacher.motion.evaluation.base import Base
from creature_teacher.motion.evaluation.sampling import Sampling
from creature_teacher.motion.gaits.stepping import Stepping
from creature_teacher.motion.ik.footprints import FootTracks, footfall_samples
from creature_teacher.motion.ik.legs import Legs, legs_of

_SAMPLES_A_SECOND, _FEWEST_A_SECOND = 60, 30  # A long clip gets the fewer, which still catch a runner's footfalls.
_FEWEST_SAMPLES, _USUAL_MOST = 48, 600
_LOWEST_SHARES = (0.1, 0.3)  # A runner's foot is down only briefly, but a walker's toes may dip lower as they swing.
_LEAST_SWEEP = 0.2  # this and the other lengths are shares of a leg's length
_LOW = 0.04
_CLOSES = 0.2
_NEAR_FLOOR = 0.2
_SWAY = 0.1  # of the travel: a node that ends this near none or all of it has none or all


@dataclass(frozen=True)
class Contact:
    foot: int  # the leg's last part
    down: float  # a share of the period
    lasts: float


@dataclass(frozen=True, eq=False)
class Travel:
    """Steady, in model space. A point of the creature is over the ground where `at` and a turn about the model's origin
    by `heading_at` take it."""

    period_beats: float = 1.0
    each_period: Floats = field(default_factory=lambda: np.zeros(3))  # of the origin, were it not to turn
    contacts: tuple[Contact, ...] = ()
    keyed: tuple[tuple[int, float], ...] = ()  # the nodes on which the file keys it, each with its share
    turn_rad: float = 0.0  # to the left, in each period

    @staticmethod
    def of_gait(legs: Legs, stepping: Stepping) -> "Travel":
        stride = stepping.stride
        downs = (stride.landings + stepping.start) % 1
        contacts = zip(legs.last_parts.tolist(), downs.tolist(), stride.on_ground.tolist(), strict=True)
        found = tuple(Contact(*contact) for contact in contacts)
        return Travel(stepping.period_beats, stride.travel, found, turn_rad=stride.turn_rad)

    def with_tracks(self, tracks: Sequence[FootTracks], span_beats: float) -> "Travel":
        """Of a loop in which some feet go by these tracks instead, which are all for one speed."""
        timed = [(contact, 0.0, self.period_beats) for contact in self.contacts]
        each_beat = self.each_period / self.period_beats
        for track in tracks:
            timed = [each for each in timed if each[0].foot not in track.prints.feet]
            timed += [(Contact(*fall), track.start_beats, track.period_beats) for fall in track.prints.footfalls()]
            each_beat = np.array(track.prints.travel) / track.period_beats if any(track.prints.travel) else each_beat
        contacts = tuple(
            Contact(each.foot, (start + (each.down + lap) * period) / span_beats % 1, each.lasts * period / span_beats)
            for each, start, period in timed
            for lap in range(round(span_beats / period))
        )
        on_the_spot = not contacts and not any(any(track.prints.travel) for track in tracks)
        return replace(
            self, period_beats=span_beats, each_period=each_beat * span_beats * (not on_the_spot), contacts=contacts
        )

    def at(self, beats: Floats) -> Floats:
        return along_arc(self.each_period, self.turn_rad, beats / self.period_beats)

    def heading_at(self, beats: Floats) -> Floats:
        return self.turn_rad * beats / self.period_beats


def in_place(rig: Rig, base: Base, travel: Travel, beats: Floats) -> Base:
    """The base poses without the travel that is keyed into them, taken from the very nodes that carry it."""
    gone, parts, translation = travel.at(beats), base.parts.copy(), base.nodes.translation.copy()
    parts.shift[:, rig.parts.root] -= gone
    for node, share in travel.keyed:
        parent = rig.skeleton.parents[node]
        parent_from_model = np.eye(4) if parent < 0 else transforms.invert(base.model_from_node[:, parent])
        translation[:, node] -= share * (parent_from_model[..., :3, :3] @ gone[..., None])[..., 0]
    nodes = replace(base.nodes, translation=translation)
    return Base(nodes, rig.skeleton.model_from_node(nodes), parts, at_rest=False)


def travel_in(rig: Rig, clip: SampledClip) -> Sampling[Travel]:
    """Of a clip that lasts one beat."""
    legs, ends = legs_of(rig), _posed_at(rig, clip, rig.parts.nodes, np.array([0.0, 1.0]))
    keyed = _keyed_travel(rig, ends)
    carried = Travel(each_period=keyed, keyed=_carriers(rig, clip, keyed) if keyed.any() else ())
    if legs is None:
        return Sampling(np.zeros(1), lambda rows: rows, lambda _: carried)
    most = max(_USUAL_MOST, clip.duration_s * _FEWEST_A_SECOND)
    shares = np.linspace(0, 1, int(np.clip(clip.duration_s * _SAMPLES_A_SECOND, _FEWEST_SAMPLES, most)) + 1)
    return Sampling(
        shares,
        lambda some: transforms.apply(_posed_at(rig, clip, tuple(legs.last_parts.tolist()), some), legs.soles),
        lambda soles: replace(
            _found(rig, legs, ends, keyed, soles - shares[:, None, None] * keyed), keyed=carried.keyed
        ),
    )


def _found(rig: Rig, legs: Legs, ends: Floats, keyed: Floats, soles: Floats) -> Travel:
    soles = soles / legs.lengths[:, None]
    heights = (soles[1:, :, 1] + soles[:-1, :, 1]) / 2 - legs.soles[:, 1] / legs.lengths
    velocities = np.diff(soles, axis=0) * (len(soles) - 1) * legs.lengths[:, None] * (1, 0, 1)
    floors = np.quantile(heights, 0.1, axis=0)
    lifts = heights.max(0) - floors
    low = (heights < floors + np.maximum(_LOW, 0.15 * lifts)) & (floors < _NEAR_FLOOR)
    hips = transforms.apply(ends[:, [rig.parts.nodes.index(hip) for hip in legs.chains.bones[:, 0]]], legs.hips).mean(1)
    closes = length(hips[1] - hips[0]) < _CLOSES * legs.lengths.mean()
    travel = keyed if keyed.any() or not closes else _treadmill(legs, velocities, heights, low)
    # Artists' planted feet slide a little, so any low foot that goes back under the body counts as down.
    down = low & (velocities @ travel < -0.5 * (travel @ travel)) if travel.any() else heights < floors + _LOW
    down &= floors < _NEAR_FLOOR
    contacts = [Contact(foot, *run) for leg, foot in enumerate(legs.last_parts.tolist()) for run in _runs(down[:, leg])]
    return Travel(1.0, travel, tuple(contacts))


def _posed_at(rig: Rig, clip: SampledClip, nodes: tuple[int, ...], shares: Floats) -> Floats:
    """What takes each of these nodes from rest to its place, at shares of the clip."""
    skeleton = rig.skeleton
    model_from_node = skeleton.model_from_node(sample_clip(skeleton, clip, shares * clip.duration_s), nodes)
    return model_from_node @ transforms.invert(skeleton.model_from_rest_node[list(nodes)])


def _keyed_travel(rig: Rig, ends: Floats) -> Floats:
    """How far the clip ends from where it began, if it ends in the same pose: a fall is not travel."""
    first, last = transforms.apply(ends, rig.parts.anchors[list(rig.parts.nodes)])
    moved = np.median(last - first, axis=0) * (1, 0, 1)
    distance = float(length(moved)[0])
    alike = np.quantile(length(last - first - moved), 0.8) < 0.15 * distance
    return moved if alike and distance > 0.02 * rig.size else np.zeros(3)


def _carriers(rig: Rig, clip: SampledClip, keyed: Floats) -> tuple[tuple[int, float], ...]:
    """The share of the travel that each node adds to its parent's. It may be the armature, the root or the hips."""
    skeleton = rig.skeleton
    first, last = skeleton.model_from_node(sample_clip(skeleton, clip, np.array([0.0, clip.duration_s])))[..., :3, 3]
    shares = (last - first) @ keyed / (keyed @ keyed)
    shares = np.where(np.abs(shares - shares.round()) < _SWAY, shares.round(), shares)
    shares[rig.parts.owners >= 0] = 1
    added = shares - np.append(shares, 0)[skeleton.parents]
    return tuple((node, float(added[node])) for node in np.flatnonzero(np.abs(added) > 1e-6).tolist())


def _treadmill(legs: Legs, velocities: Floats, heights: Floats, low: Bools) -> Floats:
    """The travel that would keep low feet still, if nearly all legs step: far, and all one way while lowest."""
    for share in _LOWEST_SHARES:
        levels = np.quantile(heights, share, axis=0)
        lowest = low & (heights <= levels)
        pushes = (velocities * lowest[..., None]).sum(0) / np.maximum(lowest.sum(0), 1)[:, None]
        onward = -unit(pushes.sum(0))
        speeds = velocities @ onward
        sweeps = np.ptp(speeds.cumsum(0), axis=0) / len(speeds)
        stepping = -pushes @ onward > np.maximum(0.25 * speeds.std(0), 0.9 * length(pushes)[:, 0])
        stepping &= (sweeps > _LEAST_SWEEP * legs.lengths) & (np.ptp(heights, axis=0) > _LOW / 2)
        if stepping.mean() > 0.7:
            return _against(legs, velocities[low & (speeds < 0) & stepping & (heights < levels + _LOW)])
    return np.zeros(3)


def _against(legs: Legs, velocities: Floats) -> Floats:
    """Opposite to the typical one of these velocities, and along one of the creature's axes if it nearly is."""
    travel = unit(-velocities.mean(0))
    forward = np.array(legs.anatomy.forward)
    for axis in (forward, np.array(legs.anatomy.leftward)):
        if abs(travel @ axis) > 0.98:
            travel = axis * np.sign(travel @ axis)
    return travel * np.median(-velocities @ travel)


def _runs(down: Bools) -> list[tuple[float, float]]:
    """The start and length of each stretch, as shares of a cycle. Flickers are dropped; a foot that stays has none."""
    count = len(down)
    around = (np.arange(count)[:, None] + np.arange(-3, 4)) % count
    widened = down[around].sum(1) > 0
    down = (~widened)[around].sum(1) == 0
    runs = [(int(samples[0]) / count, len(samples) / count) for samples in footfall_samples(down)]
    return [run for run in runs if run[1] > 0.4 * max(lasts for _, lasts in runs)]
