"""A creature under construction. Only its left half is described; the right is the mirror image."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum

import numpy as np
from numpy.typing import ArrayLike

from rigs.fields import Array, beyond, ramp, unit, vector
from rigs.surface import Surface

Skin = Callable[[Array], dict[str, Array]]
"""Gives each joint's weight at some points."""


class Finish(Enum):
    """Roughness, metalness and glow."""

    SATIN = (0.55, 0.0, 0.0)
    GLOSS = (0.25, 0.0, 0.0)
    BRASS = (0.35, 0.4, 0.0)
    GLINT = (0.3, 0.0, 1.0)


@dataclass(frozen=True)
class Joint:
    parent: str | None
    position: Array


@dataclass(frozen=True)
class Piece:
    surface: Surface
    skin: Skin
    finish: Finish


@dataclass
class Figure:
    joints: dict[str, Joint] = field(default_factory=dict)
    pieces: list[Piece] = field(default_factory=list)

    def chain(self, parent: str | None, positions: Mapping[str, ArrayLike]) -> None:
        """Adds joints, each the child of the one before. A chain named ".L" gets its ".R" twin."""
        for name, position in positions.items():
            self.joints[name] = Joint(parent, vector(position))
            parent = name
        for name in positions:
            if twin(name) != name:
                joint = self.joints[name]
                self.joints[twin(name)] = Joint(joint.parent and twin(joint.parent), joint.position * [-1, 1, 1])

    def add(self, surface: Surface, skin: Skin | str, finish: Finish = Finish.SATIN) -> None:
        """Adds what lies left of the middle. A joint's name for a skin binds it rigidly."""
        left_half = surface.within(beyond((0, 0, 0), (1, 0, 0)))
        self.pieces.append(Piece(left_half, rigid(skin) if isinstance(skin, str) else skin, finish))


def twin(name: str) -> str:
    """The joint that a left or middle joint mirrors to."""
    return name[:-1] + "R" if name.endswith(".L") else name


def rigid(joint: str) -> Skin:
    return lambda points: {joint: np.ones(len(points))}


def mixed(base: Skin, other: Skin, share: Callable[[Array], Array]) -> Skin:
    """`other` takes over from `base` where `share` rises to 1."""

    def weights(points: Array) -> dict[str, Array]:
        taken = share(points)
        result: dict[str, Array] = {name: weight * (1 - taken) for name, weight in base(points).items()}
        for name, weight in other(points).items():
            result[name] = result.get(name, 0) + weight * taken
        return result

    return weights


def along(positions: Mapping[str, ArrayLike], softness: float) -> Skin:
    """Weights for a chain: each joint takes over across the plane that halves its bend, within `softness` of it."""
    names, places = list(positions), np.array(list(positions.values()), dtype=float)
    bones = unit(np.diff(places, axis=0))
    normals = unit(bones + np.vstack([bones[1:], bones[-1:]]))

    def past(place: Array, normal: Array) -> Callable[[Array], Array]:
        return lambda points: ramp((points - place) @ normal, -softness, softness)

    skin = rigid(names[-1])
    for k in reversed(range(len(bones))):
        skin = mixed(rigid(names[k]), skin, past(places[k + 1], normals[k]))
    return skin
