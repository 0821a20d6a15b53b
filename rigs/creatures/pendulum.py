"""The lesson's pendulum: a chick that hangs from a stand. One limb."""

import numpy as np

from rigs.face import add_eye, line, spot
from rigs.fields import ball, beyond
from rigs.figure import Figure, Finish
from rigs.shapes import bead, curve, loft, pillow, tube

TEAL, MINT, BRASS, YELLOW, CREAM, CORAL = "#1f9c9c", "#bfeee0", "#e9b455", "#ffcb2e", "#fff3c4", "#ff7a4d"
PIVOT = (0, 0.84, 0.04)


def build() -> Figure:
    figure = Figure()
    figure.chain(None, {"Stand": (0, 0.03, -0.04), "Pendulum": PIVOT})
    _stand(figure)
    figure.add(tube([PIVOT, (0, 0.6, 0.04), (0, 0.37, 0.04)], 0.011, BRASS, sides=12), "Pendulum", Finish.BRASS)
    figure.add(bead(PIVOT, (0.05, 0.05, 0.024), BRASS, sides=24), "Pendulum", Finish.BRASS)
    figure.add(bead((0, 0.84, 0.06), (0.026, 0.026, 0.016), CORAL), "Pendulum", Finish.GLOSS)
    _chick(figure)
    return figure


def _stand(figure: Figure) -> None:
    profile = [(0, 0), (0.9, 0), (0.96, 0), (0.99, 0.007), (1, 0.02), (0.99, 0.034), (0.96, 0.044), (0.9, 0.05)]
    radius, height = np.array([*profile, (0.8, 0.052), (0, 0.052)]).T[:, :, None]
    turn = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    rings = np.stack([0.3 * radius * np.cos(turn), height + 0 * turn, 0.2 * radius * np.sin(turn) - 0.04], axis=-1)
    figure.add(loft(rings, TEAL).marked(beyond((0, 0.049, 0), (0, 1, 0)), MINT), "Stand", Finish.GLOSS)
    # The frame stands behind the chick, which can therefore swing all the way round.
    leg = curve([(0.185, 0.06, -0.13), (0.215, 0.3, -0.13), (0.16, 0.6, -0.13), (0, 0.84, -0.13)], 24)
    figure.add(tube(leg, (0.027, 0.021, 0.02), TEAL, sides=16), "Stand", Finish.GLOSS)
    figure.add(bead((0.185, 0.056, -0.125), (0.043, 0.022, 0.043), BRASS), "Stand", Finish.BRASS)
    figure.add(bead((0, 0.84, -0.13), (0.066, 0.066, 0.042), TEAL, sides=28), "Stand", Finish.GLOSS)
    figure.add(bead((0, 0.92, -0.13), 0.023, BRASS), "Stand", Finish.BRASS)
    figure.add(tube([(0, 0.84, -0.12), (0, 0.84, 0.015)], 0.016, BRASS, sides=12), "Stand", Finish.BRASS)


def _chick(figure: Figure) -> None:
    body = ball((0, 0.26, 0.04), (0.128, 0.12, 0.112))
    skin = bead((0, 0.26, 0.04), (0.128, 0.12, 0.112), YELLOW, sides=64)
    skin = skin.marked(ball((0, 0.155, 0.13), (0.085, 0.066, 0.08)), CREAM)
    skin = skin.airbrushed(ball(spot(body, (0.085, 0.24, 0))[0], 0.018), "#ff8a66", 0.012)
    figure.add(skin, "Pendulum")
    feathers = [
        (0.105, 0.27),
        (0.15, 0.262),
        (0.185, 0.235),
        (0.168, 0.222),
        (0.168, 0.198),
        (0.145, 0.195),
        (0.1, 0.205),
    ]
    wing = pillow(curve([(x, y, 0.04) for x, y in feathers], 37), (0.125, 0.232, 0.04), (0, 0, 0.026), YELLOW)
    figure.add(wing.airbrushed(ball((0.185, 0.21, 0.04), 0.04), "#ffa41f", 0.035), "Pendulum")
    point, normal = spot(body, (0.053, 0.28, 0))
    add_eye(figure, "Pendulum", point - 0.003 * normal, normal, (0.029, 0.033, 0.013), "#b8672a")
    figure.add(line(body, [(0.04, 0.325, 0), (0.054, 0.328, 0), (0.068, 0.322, 0)], 0.003, "#c9781c"), "Pendulum")
    figure.add(bead((0, 0.254, 0.152), (0.023, 0.012, 0.026), CORAL), "Pendulum", Finish.GLOSS)
    figure.add(bead((0, 0.242, 0.148), (0.016, 0.009, 0.019), "#e85a38"), "Pendulum", Finish.GLOSS)
    figure.add(bead((0.052, 0.156, 0.098), (0.023, 0.012, 0.03), CORAL, (0.3, 0.1, 1)), "Pendulum", Finish.GLOSS)
    figure.add(bead((0, 0.378, 0.04), (0.036, 0.017, 0.036), BRASS, sides=20), "Pendulum", Finish.BRASS)
