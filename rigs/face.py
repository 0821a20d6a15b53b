"""The eyes and drawn lines that the creatures share."""

import numpy as np
from numpy.typing import ArrayLike

from rigs.fields import Array, Field, beyond, first_hit, gradient, unit, vector
from rigs.figure import Figure, Finish, Skin
from rigs.shapes import bead, curve, facing, tube
from rigs.surface import Surface

INK = "#21141f"


def add_eye(figure: Figure, skin: Skin | str, centre: Array, gaze: ArrayLike, radii: ArrayLike, iris: str) -> None:
    """A glossy dome: a dark rim, an iris that glows from below, a wide pupil and two highlights."""
    frame, size = facing(gaze), vector(radii)

    def disc(across: float, up: float, radius: float) -> Field:
        return lambda points: (
            np.linalg.norm(((points - centre) @ frame.T / size)[:, :2] - [across, up], axis=1) - radius
        )

    dome = bead(centre, size, iris, gaze, sides=24).within(beyond(centre - 0.6 * size[2] * frame[2], gaze))
    dome = dome.airbrushed(beyond(centre + 0.1 * size[1] * frame[1], frame[1]), INK, 0.8 * size[1])
    dome = dome.marked(lambda points: -disc(0, 0, 0.89)(points), INK).marked(disc(-0.05, 0.08, 0.62), INK)
    figure.add(dome, skin, Finish.GLOSS)
    for across, up, radius in (0.16, 0.42, 0.27), (-0.34, -0.26, 0.12):
        on_dome = np.array([across, up, np.sqrt(1 - across**2 - up**2)])
        glint = vector([radius, radius, 0.25 * radius]) * size[0]
        towards = (on_dome / size) @ frame
        figure.add(bead(centre + (on_dome * size) @ frame, glint, "#ffffff", towards, sides=12), skin, Finish.GLINT)


def spot(shape: Field, target: ArrayLike, side: ArrayLike = (0, 0, 1)) -> tuple[Array, Array]:
    """The point of the shape that covers the target as seen from one side, and the normal there."""
    point = first_hit(shape, target, side)
    return point, unit(gradient(shape, point))


def line(shape: Field, knots: ArrayLike, radii: ArrayLike, colour: str = INK, side: ArrayLike = (0, 0, 1)) -> Surface:
    """A raised stroke on the shape, drawn through the knots as seen from one side."""
    return tube(first_hit(shape, curve(knots, 3 * len(vector(knots))), side), radii, colour, sides=6)
