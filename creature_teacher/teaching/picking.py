"""Which part a hand or a ray means. Everything is in model space."""

from functools import cached_property

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import TINY, Bools, Floats, Ints, unit

_FORGIVENESS = 0.012  # of the creature's size: how far a ray that hits nothing may pass from a part
_CROWD = 128  # cores around one bone


def _dots(a: Floats, b: Floats) -> Floats:
    return np.einsum("...i,...i->...", a, b)


def _norms(vectors: Floats) -> Floats:
    return np.sqrt(_dots(vectors, vectors))


def _from_segment(points: Floats, start: Floats, end: Floats) -> Floats:
    """The vector to each point from the nearest place on the segment."""
    offsets, span = points - start, end - start
    return offsets - np.clip(offsets @ span / max(float(span @ span), TINY), 0, 1)[..., None] * span


def _disc_distances(offsets: Floats, normals: Floats, radii: Floats) -> Floats:
    """From points at these offsets to the discs."""
    height = _dots(offsets, normals) ** 2
    beside = np.sqrt(np.maximum(_dots(offsets, offsets) - height, 0)) - radii
    return np.sqrt(height + np.maximum(beside, 0) ** 2)


class Picker:
    """Queries on one pose. `posed_from_rest` (N, 4, 4) moves each node's skin from rest into that pose."""

    def __init__(self, rig: Rig, posed_from_rest: Floats, excluded: frozenset[int] = frozenset()) -> None:
        self._surface = surface = rig.surface
        self._size = rig.size
        self._matrices = posed_from_rest
        self._patches = np.arange(len(surface.patch_parts))
        self._core_rows = np.arange(len(surface.core_parts))
        if excluded:
            allowed = np.ones(len(posed_from_rest), bool)
            allowed[list(excluded)] = False
            self._patches = self._patches[allowed[surface.patch_parts]]
            self._core_rows = self._core_rows[allowed[surface.core_parts]]
        self._parts = surface.patch_parts[self._patches]
        self._centres, self._scales = self._posed(self._parts, surface.patch_centres.take(self._patches, 0))
        self._radii = surface.patch_radii[self._patches] * self._scales

    def nearest(self, point: Floats) -> tuple[int, float] | None:
        """The part nearest the point and the distance to its skin, which is 0 inside it."""
        core_parts, cores, core_radii = self._cores
        if not len(cores):
            return None
        to_cores = _norms(cores - point)
        part, least = core_parts[to_cores.argmin()], to_cores.min()
        distance = (to_cores - core_radii).min()
        to_patches = _norms(self._centres - point)
        near = to_patches - self._radii <= (to_patches + self._radii).min(initial=least)
        if near.any():
            parts, points, normals, radii = self._discs(near)
            to_points = _norms(points - point)
            patch, disc = divmod(int(to_points.argmin()), points.shape[1])
            if to_points[patch, disc] < least:
                part = parts[patch]
            to_disc = _disc_distances(points[patch, disc] - point, normals[patch, disc], radii[patch, 0])
            distance = min(distance, to_disc)
        return int(part), max(float(distance), 0.0)

    def at_rest(self, part: int, point: Floats) -> Floats:
        """Where a point that the part carries in this pose lies at rest."""
        return transforms.apply(transforms.invert(self._matrices[part]), point)

    def may_be_within(self, point: Floats, distance: float) -> bool:
        """False only if all skin is farther than this. It is much quicker than `nearest`."""
        lowest, highest = self._bounds
        return bool(((point >= lowest - distance) & (point <= highest + distance)).all())

    def swept(self, start: Floats, end: Floats, radius: float) -> list[int]:
        """Every part that a ball touches on its way from `start` to `end`, in the order of their nodes."""
        core_parts, cores, core_radii = self._cores
        inside = core_parts[_norms(_from_segment(cores, start, end)) <= radius + core_radii]
        near = _norms(_from_segment(self._centres, start, end)) <= radius + self._radii
        parts, points, normals, radii = self._discs(near)
        touched = (_disc_distances(_from_segment(points, start, end), normals, 0.7 * radii) <= radius).any(1)
        return sorted(
            {*inside.tolist(), *parts[touched].tolist(), *self._pierced(parts, points, normals, radii, start, end)}
        )

    def pointed(self, origin: Floats, direction: Floats) -> tuple[int, float] | None:
        """The first part that the ray hits, or else one that it only just misses, and how far away that is."""
        direction = unit(np.asarray(direction, float))
        slack = _FORGIVENESS * self._size
        offsets = self._centres - origin
        ahead = offsets @ direction
        near = (_dots(offsets, offsets) - ahead**2 <= (self._radii + slack) ** 2) & (ahead > -self._radii)
        if not near.any():
            return None
        parts, points, normals, radii = self._discs(near)
        offsets = points - origin
        depths, misses = _crossings(offsets, normals, direction)
        hit = (misses <= radii) & (depths > 0)
        if hit.any():
            # Discs overlap, so of those in the front layer the one hit nearest its centre is what is seen.
            front = depths[hit].min()
            misses = np.where(hit & (depths <= front + 0.5 * radii), misses, np.inf)
        else:
            depths = offsets @ direction
            misses = _norms(offsets - depths[..., None] * direction)
            misses[(depths <= 0) | (misses > slack + 0.5 * radii)] = np.inf
        patch, disc = divmod(int(misses.argmin()), points.shape[1])
        return (int(parts[patch]), float(depths[patch, disc])) if np.isfinite(misses[patch, disc]) else None

    @staticmethod
    def _pierced(parts: Ints, points: Floats, normals: Floats, radii: Floats, start: Floats, end: Floats) -> list[int]:
        depths, misses = _crossings(points - start, normals, unit(end - start))
        crossed = (misses <= radii) & (depths > 0) & (depths <= np.linalg.norm(end - start))
        return parts[crossed.any(1)].tolist()

    def _posed(self, parts: Ints, points: Floats) -> tuple[Floats, Floats]:
        """Where each part takes its point, and how much it has grown."""
        matrices = self._matrices.take(parts, 0)
        linear = matrices[:, :3, :3]
        scales = np.sqrt(np.einsum("nij,nij->n", linear, linear) / 3)
        return np.einsum("nij,nj->ni", linear, points) + matrices[:, :3, 3], scales

    @cached_property
    def _cores(self) -> tuple[Ints, Floats, Floats]:
        surface, rows = self._surface, self._core_rows
        parts = surface.core_parts[rows]
        cores, scales = self._posed(parts, surface.cores.take(rows, 0))
        return parts, cores, surface.core_radii[rows] * scales

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        _, cores, core_radii = self._cores
        centres, radii = np.vstack([self._centres, cores]), np.append(self._radii, core_radii)[:, None]
        return (centres - radii).min(0, initial=np.inf), (centres + radii).max(0, initial=-np.inf)

    def _discs(self, chosen: Bools) -> tuple[Ints, Floats, Floats, Floats]:
        """For the chosen patches, posed: parts (g,), centres and normals (g, discs, 3), and radii (g, 1)."""
        surface, patches, parts = self._surface, self._patches[chosen], self._parts[chosen]
        matrices, scales = self._matrices.take(parts, 0), self._scales[chosen, None]
        linear = np.ascontiguousarray(matrices[:, :3, :3].transpose(0, 2, 1))
        points = surface.points.take(patches, 0) @ linear + matrices[:, None, :3, 3]
        normals = surface.normals.take(patches, 0) @ (linear / np.maximum(scales, TINY)[..., None])
        return parts, points, normals, surface.disc_radii[patches, None] * scales


def _crossings(offsets: Floats, normals: Floats, direction: Floats) -> tuple[Floats, Floats]:
    """How far along a ray it crosses the plane of each disc at these offsets, and how far from the disc's centre."""
    facing = normals @ direction
    edge_on = np.abs(facing) < 1e-6
    depths = np.where(edge_on, offsets @ direction, _dots(offsets, normals) / np.where(edge_on, 1.0, facing))
    return depths, _norms(depths[..., None] * direction - offsets)


def pick_point(rig: Rig, part: int) -> Floats:
    """A place in or on the part, at rest, that is as far as can be from every other part."""
    surface, own = rig.surface, rig.surface.core_rows[part]
    skin = surface.points[slice(*np.searchsorted(surface.patch_parts, (part, part + 1)))].reshape(-1, 3)
    bone = surface.cores[own]
    # On a chain of thousands the shortest bar runs through many parts, and no place along it is the part's own.
    if len(skin) and len(surface.core_balls.within(bone.mean(0), float(_norms(np.ptp(bone, axis=0))) / 2)) > _CROWD:
        bone = bone[:0]
    candidates = np.vstack([bone, skin[:: len(skin) // 48 + 1]])
    if len(own) == len(surface.cores):
        return candidates[0]
    middle = candidates.mean(0)
    offsets = candidates - middle
    spread = 2 * _norms(offsets).max()
    any_rival = own.start - 1 if own.start else own.stop
    cores = surface.core_balls.within(middle, float(_norms(surface.cores[any_rival] - middle)) + spread)
    cores = cores[surface.core_parts[cores] != part]
    to_cores = _norms(surface.cores[cores] - middle) - surface.core_radii[cores]
    reach = to_cores.min() + spread  # no candidate's nearest rival is farther from the middle
    cores, patches = cores[to_cores <= reach], surface.patch_balls.within(middle, reach)
    patches = patches[surface.patch_parts[patches] != part]
    rivals = np.vstack([surface.cores[cores], surface.points[patches].reshape(-1, 3)]) - middle
    gaps = np.sqrt(np.maximum(_dots(rivals, rivals) - 2 * offsets @ rivals.T + _dots(offsets, offsets)[:, None], 0))
    # Being inside another part's skin counts against a place, but less than lying on its skin or bone does.
    clear_of_flesh = (gaps[:, : len(cores)] - surface.core_radii[cores]).min(1)
    margins = gaps.min(1)
    return candidates[np.clip(clear_of_flesh, 0.2 * margins, margins).argmax()]
