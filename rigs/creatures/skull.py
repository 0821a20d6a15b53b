"""A painted sugar skull on bat wings. Six limbs: three to a wing."""

from itertools import pairwise

import numpy as np

from rigs.face import add_eye, line, spot
from rigs.fields import Array, Field, ball, blend, both_sides, carve, limb, ramp, vector
from rigs.figure import Figure, Finish, along, mixed, rigid
from rigs.shapes import bead, curve, pillow, sculpt, tube

BONE, SOCKET, VIOLET, PINK, TEAL, MARIGOLD = "#f8efdc", "#33204d", "#6a41b8", "#f0609e", "#27bdb4", "#ffb01f"
WING = {"Wing.L": (0.15, 0.56, -0.05), "WingMiddle.L": (0.29, 0.6, -0.05), "WingTip.L": (0.41, 0.72, -0.05)}


def build() -> Figure:
    figure = Figure()
    figure.chain(None, {"Skull": (0, 0.54, 0)})
    figure.chain("Skull", WING)
    _skull(figure)
    _wing(figure)
    return figure


def _skull(figure: Figure) -> None:
    cheeks = both_sides(ball((0.105, 0.475, 0.065), (0.054, 0.044, 0.062)))
    jaw = blend(0.02, ball((0, 0.44, 0.06), (0.1, 0.06, 0.088)), ball((0, 0.392, 0.062), (0.088, 0.044, 0.078)))
    solid = blend(0.055, ball((0, 0.58, 0), (0.185, 0.168, 0.168)), cheeks, jaw)
    socket = ball((0.076, 0.545, 0.165), (0.058, 0.062, 0.056))
    shape = carve(0.035, solid, both_sides(socket))
    bone = sculpt(shape, (0, 0.33, -0.18), (0.2, 0.76, 0.19), 0.009, BONE).shaded(shape, 0.03, "#d8bfae")
    bone = bone.marked(_from_the_front(ball((0.076, 0.545, 0), (0.055, 0.059, 0.055))), SOCKET)
    bone = bone.marked(_from_the_front(limb((0.009, 0.47, 0), (0, 0.49, 0), 0.0115, 0.004)), SOCKET)
    figure.add(bone.airbrushed(ball((0.122, 0.468, 0.115), 0.022), "#ff9db5", 0.018), "Skull")
    add_eye(figure, "Skull", vector((0.073, 0.543, 0.115)), (0.25, 0, 1), (0.044, 0.048, 0.028), "#3ff0dc")
    _grin(figure, shape)
    _decorate(figure, solid)


def _from_the_front(stencil: Field) -> Field:
    """Carries a shape drawn at z = 0 onto the face."""
    return lambda points: np.maximum(stencil(points * [1, 1, 0]), 0.06 - points[:, 2])


def _grin(figure: Figure, shape: Field) -> None:
    def at(x: float, rise: float = 0) -> tuple[float, float, float]:
        return x, 0.408 + 4.2 * x * x + rise, 0

    figure.add(line(shape, [at(x) for x in np.linspace(-0.082, 0.082, 7)], (0.003, 0.005, 0.003), SOCKET), "Skull")
    for x, reach in (0, 0.019), (0.029, 0.018), (0.056, 0.014):
        figure.add(line(shape, [at(x, reach), at(1.06 * x, -reach)], 0.0032, SOCKET), "Skull")


def _decorate(figure: Figure, solid: Field) -> None:
    for angle in np.radians([-8, 16, 40, 64, 88, 112]):
        point, normal = spot(solid, (0.076 + 0.068 * np.cos(angle), 0.546 + 0.076 * np.sin(angle), 0))
        figure.add(bead(point, (0.009, 0.009, 0.004), TEAL, normal, sides=12), "Skull", Finish.GLOSS)
    _flower(figure, *spot(solid, (0, 0.675, 0)), 0.016)
    _flower(figure, *spot(solid, (0, 0.62, 0), (0, 0, -1)), 0.022)
    leaf = [(0.052, 0.67, 0), (0.072, 0.668, 0), (0.092, 0.678, 0)]
    figure.add(line(solid, leaf, (0.002, 0.007, 0.002), MARIGOLD), "Skull", Finish.GLOSS)


def _flower(figure: Figure, heart: Array, normal: Array, petal_radius: float) -> None:
    up = np.cross(normal, (1, 0, 0))
    for angle in np.radians([0, 60, 120, 180]):
        point = heart + petal_radius * (1.6 * (np.sin(angle) * vector((1, 0, 0)) + np.cos(angle) * up) - 0.1 * normal)
        figure.add(bead(point, petal_radius * vector((1, 1, 0.4)), PINK, normal), "Skull", Finish.GLOSS)
    figure.add(bead(heart, petal_radius * vector((1, 1, 0.7)), MARIGOLD, normal), "Skull", Finish.GLOSS)


def _wing(figure: Figure) -> None:
    shoulder, elbow, wrist = vector(list(WING.values()))
    fingertips = vector([(0.7, 0.66, -0.05), (0.585, 0.455, -0.05), (0.385, 0.405, -0.05), (0.13, 0.49, -0.05)])
    arm = curve([shoulder - (0.02, 0, 0), elbow, wrist], 13)
    leading = curve([wrist, (0.565, 0.735, -0.05), fingertips[0]], 10)
    scallops = [curve([a, (a + b) / 2 + 0.18 * np.cross(b - a, (0, 0, 1)), b], 12)[1:] for a, b in pairwise(fingertips)]
    membrane = pillow(np.vstack([arm, leading[1:], *scallops]), (0.4, 0.57, -0.05), (0, 0, 0.006), PINK, rings=7)
    wing = membrane.airbrushed(ball(wrist, 0.14), "#9556dc", 0.16)
    wing += tube(arm, (0.028, 0.02, 0.018), VIOLET, sides=12) + tube(leading, (0.017, 0.013, 0.007), VIOLET)
    for tip in fingertips[1:3]:
        finger = curve([wrist, (wrist + tip) / 2 + 0.07 * np.cross((0, 0, 1), tip - wrist), tip], 10)
        wing += tube(finger, (0.014, 0.012, 0.006), VIOLET, sides=8)
    claw = wrist + curve([(0, 0, 0), (-0.002, 0.035, 0), (-0.02, 0.062, 0)], 6)
    wing += bead(wrist, 0.025, VIOLET) + tube(claw, (0.015, 0.011, 0.003), BONE)

    def billow(points: Array) -> Array:
        """Sweeps the trailing edge back, so that the wing shows from the side and from above too."""
        below_arm = 0.56 + 0.17 * ramp(points[:, 0], 0.15, 0.45) - points[:, 1]
        return points - (1.4 * below_arm**2)[:, None] * [0, 0, 1]

    # Joints hand over along x alone, so that a flap bends the membrane along its chord.
    arm_skin = along({name: (place[0], 0, 0) for name, place in WING.items()}, 0.07)
    figure.add(wing.bent(billow), mixed(rigid("Skull"), arm_skin, lambda points: ramp(points[:, 0], 0.12, 0.2)))
