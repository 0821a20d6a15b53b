"""A friendly roach. Fifteen limbs: a head, two antennae and six legs of two segments."""

import numpy as np

from rigs.face import add_eye, line, spot
from rigs.fields import Array, ball, beyond, blend, both_sides, carve, unit, vector
from rigs.figure import Figure, Finish
from rigs.shapes import bead, curve, sculpt, tube

SHELL, AMBER, DARK, TAN, CREAM = "#b9491d", "#f7a033", "#6b2f20", "#ffcf8a", "#ffe6b5"
LEGS = {  # hip, knee and sole
    "Front": ((0.075, 0.16, 0.11), (0.195, 0.165, 0.175), (0.265, 0, 0.235)),
    "Middle": ((0.09, 0.155, 0), (0.24, 0.16, 0), (0.335, 0, 0)),
    "Hind": ((0.085, 0.155, -0.11), (0.23, 0.165, -0.195), (0.315, 0, -0.275)),
}
ANTENNA = [(0.042, 0.345, 0.27), (0.07, 0.45, 0.275), (0.135, 0.535, 0.32), (0.205, 0.54, 0.39)]


def build() -> Figure:
    figure = Figure()
    figure.chain(None, {"Body": (0, 0.19, 0), "Head": (0, 0.23, 0.18)})
    figure.chain("Head", {"Antenna.L": ANTENNA[0]})
    _body(figure)
    _head(figure)
    for name, places in LEGS.items():
        _leg(figure, name, *vector(places))
    return figure


def _body(figure: Figure) -> None:
    belly = bead((0, 0.18, -0.07), (0.125, 0.075, 0.27), TAN, sides=28)
    belly = belly.marked(lambda points: np.cos(points[:, 2] * 2 * np.pi / 0.16) + 0.3, "#cf8748")
    figure.add(belly, "Body")
    wing_cases = both_sides(ball((0.045, 0.2, -0.1), (0.128, 0.142, 0.28)), 0.012)
    dome = carve(0.04, wing_cases, beyond((0, 0.175, 0), (0, -1, 0)))
    shell = sculpt(dome, (0, 0.16, -0.4), (0.19, 0.36, 0.2), 0.0115, SHELL)
    shell = shell.airbrushed(ball((0, 0.3, 0.08), 0.16), "#8c3018", 0.16)
    shell = shell.airbrushed(beyond((0, 0, -0.36), (0, 0, -1)), AMBER, 0.16)
    shell = shell.marked(beyond((0, 0.197, 0), (0, -1, 0)), AMBER).marked(beyond((0.003, 0, 0), (-1, 0, 0)), DARK)
    for x, z, radius in (0.085, -0.04, 0.03), (0.08, -0.14, 0.024), (0.068, -0.225, 0.017):
        shell = shell.marked(ball(spot(dome, (x, 0.25, z), (0, 1, 0))[0], radius), CREAM)
    figure.add(shell, "Body", Finish.GLOSS)
    shield = bead((0, 0.24, 0.115), (0.148, 0.108, 0.1), DARK, (0, -0.15, 1), sides=32)
    figure.add(shield.marked(beyond((0, 0.24, 0.155), (0, -0.15, 1)), AMBER), "Body", Finish.GLOSS)
    cercus = curve([(0.035, 0.17, -0.3), (0.055, 0.17, -0.37), (0.085, 0.19, -0.42)], 6)
    figure.add(tube(cercus, (0.014, 0.005), DARK, sides=8), "Body")


def _head(figure: Figure) -> None:
    cheeks = both_sides(ball((0.045, 0.225, 0.28), (0.072, 0.06, 0.07)))
    shape = blend(0.03, ball((0, 0.255, 0.265), (0.12, 0.108, 0.104)), cheeks)
    skin = sculpt(shape, (0, 0.13, 0.15), (0.14, 0.38, 0.39), 0.01, TAN)
    skin = skin.airbrushed(beyond((0, 0.3, 0.3), (0, 1, -0.6)), AMBER, 0.07)
    skin = skin.marked(beyond((0, 0.335, 0.335), (0, 1, -1)), SHELL)
    skin = skin.airbrushed(ball(spot(shape, (0.085, 0.212, 0.3))[0], 0.016), "#ff8a6b", 0.014)
    figure.add(skin, "Head")
    point, normal = spot(shape, (0.052, 0.265, 0.3))
    add_eye(figure, "Head", point - 0.007 * normal, normal, (0.036, 0.041, 0.02), "#7fd043")
    smile = [(-0.032, 0.21, 0.3), (-0.018, 0.198, 0.3), (0, 0.194, 0.3), (0.018, 0.198, 0.3), (0.032, 0.21, 0.3)]
    figure.add(line(shape, smile, (0.0025, 0.004, 0.0025)), "Head")
    figure.add(bead(ANTENNA[0], 0.018, DARK, sides=12), "Head", Finish.GLOSS)
    figure.add(tube(curve(ANTENNA, 16), (0.0095, 0.006), DARK, sides=8), "Antenna.L", Finish.GLOSS)
    figure.add(bead(ANTENNA[-1], 0.02, AMBER), "Antenna.L", Finish.GLOSS)


def _leg(figure: Figure, name: str, hip: Array, knee: Array, sole: Array) -> None:
    thigh, shin = f"{name}Thigh.L", f"{name}Shin.L"
    figure.chain("Body", {thigh: hip, shin: knee})
    figure.add(tube(np.linspace(hip, knee, 6), (0.022, 0.027, 0.016), SHELL, sides=12), thigh, Finish.GLOSS)
    figure.add(bead(knee, 0.023, AMBER, sides=12), shin, Finish.GLOSS)
    outward = (sole - knee) * [1, 0, 1]
    foot = sole + vector((0, 0.019, 0))
    path = curve([knee, (knee + foot) / 2 + 0.09 * outward, foot - 0.06 * outward], 7)
    figure.add(tube(path, (0.015, 0.018, 0.012, 0.01), DARK), shin, Finish.GLOSS)
    for start in path[2], path[3]:
        spur = np.linspace(start, start + 0.03 * unit(outward) + (0, 0.002, 0), 2)
        figure.add(tube(spur, (0.009, 0.002), DARK, sides=6), shin, Finish.GLOSS)
    figure.add(bead(foot, (0.022, 0.019, 0.03), AMBER, outward), shin, Finish.GLOSS)
