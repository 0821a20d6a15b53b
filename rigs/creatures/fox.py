"""A fox cub, with four jointed legs, a spine, ears and a brush."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from rigs.face import INK, add_eye, line, spot
from rigs.fields import Array, Field, ball, beyond, blend, both_sides, carve, limb, ramp, unit, vector
from rigs.figure import Figure, Finish, Skin, along, mixed, rigid
from rigs.shapes import bead, curve, facing, pillow, sculpt, tube

ORANGE, RUST, CREAM, SOOT = "#f8802a", "#dd5a1c", "#fff4e2", "#462a29"
SPINE = {
    "Hips": (0, 0.32, -0.15),
    "Spine": (0, 0.32, -0.05),
    "Chest": (0, 0.32, 0.06),
    "Neck": (0, 0.375, 0.16),
    "Head": (0, 0.46, 0.205),
}
TAIL = {"Tail1": (0, 0.345, -0.21), "Tail2": (0, 0.35, -0.31), "Tail3": (0, 0.385, -0.41), "TailTip": (0, 0.45, -0.495)}
FRONT = {"FrontThigh.L": (0.06, 0.3, 0.155), "FrontShin.L": (0.064, 0.19, 0.075), "FrontPaw.L": (0.064, 0.04, 0.12)}
HIND = {
    "HindThigh.L": (0.062, 0.31, -0.165),
    "HindShin.L": (0.072, 0.205, -0.11),
    "HindFoot.L": (0.072, 0.115, -0.195),
    "HindPaw.L": (0.072, 0.036, -0.18),
}
EAR = vector((0.08, 0.6, 0.22))


def build() -> Figure:
    figure = Figure()
    figure.chain(None, SPINE)
    figure.chain("Head", {"Ear.L": EAR})
    figure.chain("Chest", FRONT)
    figure.chain("Hips", HIND)
    figure.chain("Hips", TAIL)
    _body(figure)
    _head(figure)
    _ear(figure)
    _tail(figure)
    return figure


def _paw(ankle: Array) -> Field:
    pad = ball((ankle[0], 0.016, ankle[2] + 0.014), (0.032, 0.028, 0.043))
    return carve(0.012, pad, beyond((0, 0, 0), (0, -1, 0)))


def _body(figure: Figure) -> None:
    barrel = limb((0, 0.308, 0.095), (0, 0.312, -0.135), 0.093, 0.08)
    ruff = blend(0.03, ball((0, 0.355, 0.176), 0.072), limb((0, 0.33, 0.195), (0, 0.275, 0.215), 0.048, 0.014))
    trunk = blend(0.05, barrel, limb((0, 0.34, 0.125), (0, 0.47, 0.205), 0.066, 0.058), ruff)
    front, hind = _front_leg(), _hind_leg()
    shape = blend(0.045, trunk, both_sides(front), both_sides(hind))
    coat = sculpt(shape, (0, -0.015, -0.26), (0.14, 0.55, 0.29), 0.01, ORANGE)
    coat = coat.airbrushed(beyond((0, 0.39, -0.05), (0, 1, -0.4)), RUST, 0.06, 0.7)
    bib = blend(0.03, ball((0, 0.385, 0.245), (0.075, 0.155, 0.09)), ball((0, 0.22, 0.06), (0.019, 0.055, 0.2)))
    coat = coat.marked(bib, CREAM).marked(beyond((0, 0.118, 0.1), (0, -1, 0.08)), SOOT)

    def with_leg(body: Skin, joints: Mapping[str, ArrayLike], leg: Field, other_leg: Field) -> Skin:
        def share(points: Array) -> Array:
            nearer = ramp(np.minimum(trunk(points), other_leg(points)) - leg(points), -0.04, 0.045)
            return nearer * ramp(points[:, 0], 0, 0.024) * ramp(points[:, 1], 0.38, 0.25)

        return mixed(body, along(joints, 0.03), share)

    skin = with_leg(with_leg(along(SPINE, 0.055), FRONT, front, hind), HIND, hind, front)
    figure.add(coat.shaded(shape, 0.04, "#e0b09c"), skin)


def _front_leg() -> Field:
    shoulder, elbow, wrist = vector(list(FRONT.values()))
    upper = limb(shoulder - (0.012, 0, 0.035), elbow + vector((0, 0, 0.008)), 0.05, 0.033)
    return blend(0.012, upper, limb(elbow + vector((0, -0.01, 0.008)), wrist, 0.032, 0.024), _paw(wrist))


def _hind_leg() -> Field:
    hip, knee, hock, ankle = vector(list(HIND.values()))
    haunch = limb(hip + vector((-0.01, -0.03, 0.018)), knee + vector((0, 0.005, -0.012)), 0.06, 0.041)
    shank = limb(knee + vector((0, 0, -0.015)), hock, 0.038, 0.024)
    return blend(0.012, haunch, shank, limb(hock, ankle, 0.024, 0.023), _paw(ankle))


def _head(figure: Figure) -> None:
    cheek = ball((0.06, 0.49, 0.245), (0.068, 0.058, 0.068))
    tufts = blend(
        0.012,
        limb((0.09, 0.505, 0.23), (0.162, 0.503, 0.205), 0.042, 0.009),
        limb((0.085, 0.48, 0.23), (0.142, 0.46, 0.21), 0.038, 0.009),
    )
    muzzle = limb((0, 0.488, 0.3), (0, 0.486, 0.372), 0.052, 0.026)
    shape = blend(0.03, ball((0, 0.535, 0.24), (0.124, 0.11, 0.11)), both_sides(blend(0.02, cheek, tufts)), muzzle)
    coat = sculpt(shape, (0, 0.4, 0.11), (0.19, 0.66, 0.43), 0.0085, ORANGE)
    coat = coat.airbrushed(beyond((0, 0.63, 0.22), (0, 1, -0.4)), RUST, 0.06, 0.6)

    def mask(points: Array) -> Array:
        x, y, z = points.T
        return y - 0.496 - 0.028 * ramp(x, 0.035, 0.11) + 0.1 * ramp(z, 0.21, 0.12)

    coat = coat.marked(mask, CREAM)
    figure.add(coat.airbrushed(ball(spot(shape, (0.09, 0.495, 0.3))[0], 0.015), "#ffb09c", 0.014, 0.8), "Head")
    point, normal = spot(shape, (0.06, 0.545, 0.3))
    add_eye(figure, "Head", point - 0.005 * normal, normal + vector((0, -0.05, 0.1)), (0.03, 0.035, 0.016), "#e08a26")
    point, normal = spot(shape, (0.05, 0.598, 0.3))
    figure.add(bead(point, (0.014, 0.009, 0.003), CREAM, normal, sides=12), "Head")
    figure.add(bead((0, 0.5, 0.392), (0.018, 0.013, 0.014), INK), "Head", Finish.GLOSS)
    smile = [(0, 0.479, 0.3), (0.011, 0.472, 0.3), (0.025, 0.473, 0.3), (0.037, 0.483, 0.3)]
    figure.add(line(shape, smile, (0.002, 0.0022, 0.0016)), "Head")
    figure.add(line(shape, [(0, 0.49, 0.3), smile[0]], 0.002), "Head")


def _ear(figure: Figure) -> None:
    """Drawn flat and upright at the origin, then cupped and set on the head."""
    edge = curve([(0.045, -0.035, 0), (0.056, 0.025, 0), (0.038, 0.085, 0), (0.006, 0.135, 0)], 14)
    ear = pillow(np.vstack([edge, edge[::-1] * [-1, 1, 1]]), (0, 0.02, 0), (0, 0, 0.017), ORANGE, rings=7)

    def lining(points: Array) -> Array:
        x, y, z = points.T
        return np.maximum(np.hypot(x, 0.004) - 0.04 * (1 - ((y - 0.015) / 0.092) ** 2), -z)

    ear = ear.marked(beyond((0, 0.085, 0), (0, 1, -0.9)), SOOT).marked(lining, CREAM)
    ear = ear.airbrushed(ball((0, 0.03, 0.022), (0.018, 0.035, 0.018)), "#f8a596", 0.012)
    up = unit((0.48, 1, 0))
    out = unit(np.cross((1, 0, -0.3), up))
    frame = np.array([np.cross(up, out), up, out])
    ear = ear.bent(lambda points: EAR + (points + (8 * points[:, :1] ** 2 - 0.012) * [0, 0, 1]) @ frame)
    figure.add(ear, mixed(rigid("Head"), rigid("Ear.L"), lambda points: ramp((points - EAR) @ up, -0.015, 0.035)))


def _tail(figure: Figure) -> None:
    path = curve([*TAIL.values(), (0, 0.555, -0.545)], 26)
    brush = tube(path, (0.04, 0.056, 0.08, 0.09, 0.08, 0.053, 0.008), ORANGE, sides=28)
    brush = brush.airbrushed(beyond((0, 0, -0.27), (0, 0, 1)), RUST, 0.12, 0.6)
    frame = facing(path[20] - path[14])

    def zigzag(points: Array) -> Array:
        across, up, out = frame @ (points - path[15]).T
        return 0.012 * np.arccos(np.cos(7 * np.arctan2(across, up))) - out

    figure.add(brush.marked(zigzag, CREAM), along({"Hips": SPINE["Hips"]} | TAIL, 0.055))
