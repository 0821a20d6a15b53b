"""A plump reef fish, with a head, a long spine and side fins."""

import numpy as np
from numpy.typing import ArrayLike

from rigs.face import add_eye, line, spot
from rigs.fields import Array, Field, ball, beyond, blend, limb, ramp, unit, vector
from rigs.figure import Figure, Finish, Skin, along, mixed, rigid
from rigs.shapes import bead, curve, pillow, sculpt
from rigs.surface import Surface

BLUE, DEEP, PALE, YELLOW, ORANGE = "#22a9e0", "#1f55c4", "#b5fbf2", "#ffd53d", "#ff8f2b"
NAVY, WHITE = "#173a8c", "#ffffff"
BODY = (0, 0.4, 0.13)
SPINE = {
    "Spine1": (0, 0.4, 0.04),
    "Spine2": (0, 0.4, -0.04),
    "Spine3": (0, 0.4, -0.12),
    "Spine4": (0, 0.4, -0.2),
    "TailFin": (0, 0.4, -0.28),
    "TailTip": (0, 0.4, -0.37),
}
HEAD = (0, 0.4, 0.19)
FIN = vector((0.108, 0.355, 0.115))


def build() -> Figure:
    figure = Figure()
    figure.chain(None, {"Body": BODY, "Head": HEAD})
    figure.chain("Body", SPINE)
    figure.chain("Body", {"Fin.L": FIN})
    skin = along({"Head": (0, 0.4, 0.3), "Body": HEAD} | SPINE, 0.055)
    shape = _shape()
    figure.add(_scales(shape), skin, Finish.GLOSS)
    _face(figure, shape)
    _middle_fins(figure, skin)
    _side_fin(figure, skin)
    return figure


def _shape() -> Field:
    taper = limb((0, 0.4, 0.03), (0, 0.4, -0.285), 0.125, 0.032)

    def flattened(points: Array) -> Array:
        return taper(points * [1.5, 1, 1])

    return blend(0.08, ball((0, 0.4, 0.125), (0.12, 0.16, 0.205)), flattened)


def _scales(shape: Field) -> Surface:
    def behind(z: float) -> Field:
        return lambda points: points[:, 2] - z - 1.6 * (points[:, 1] - 0.4) ** 2

    def band(z: float, half_width: float) -> Field:
        return lambda points: np.abs(behind(z)(points)) - half_width

    body = sculpt(shape, (0, 0.21, -0.34), (0.15, 0.59, 0.36), 0.0115, BLUE)
    body = body.airbrushed(beyond((0, 0.52, 0), (0, 1, -0.2)), DEEP, 0.08)
    body = body.airbrushed(beyond((0, 0.31, 0.1), (0, -1, 0.25)), PALE, 0.045)
    for z, half_width in (0.1, 0.022), (-0.04, 0.019), (-0.16, 0.014):
        body = body.marked(band(z, half_width + 0.007), NAVY).marked(band(z, half_width), WHITE)
    body = body.marked(behind(-0.25), NAVY).marked(behind(-0.257), ORANGE)
    return body.airbrushed(ball(spot(shape, (0.07, 0.368, 0.25), (1, 0, 0.7))[0], 0.019), "#ff9db0", 0.016)


def _face(figure: Figure, shape: Field) -> None:
    point, normal = spot(shape, (0.06, 0.44, 0.262), (1, 0, 1))
    figure.add(bead(point - 0.01 * normal, (0.05, 0.053, 0.026), WHITE, normal, sides=28), "Head", Finish.GLOSS)
    gaze = normal + vector((-0.12, 0, 0.14))
    add_eye(figure, "Head", point + 0.005 * gaze + (-0.004, 0, 0.004), gaze, (0.038, 0.041, 0.019), "#ffb02e")
    smile = [(-0.036, 0.378, 0.3), (-0.02, 0.364, 0.3), (0, 0.36, 0.3), (0.02, 0.364, 0.3), (0.036, 0.378, 0.3)]
    figure.add(line(shape, smile, (0.003, 0.005, 0.003), NAVY), "Head")


def _middle_fins(figure: Figure, skin: Skin) -> None:
    def add(root: tuple[float, float], rim: list[tuple[float, float]], rays: int) -> None:
        figure.add(_fin((0, *root), [(0, y, z) for y, z in rim], (0.014, 0, 0), rays), skin)

    lobe = [(0.43, -0.28), (0.525, -0.37), (0.555, -0.475), (0.475, -0.475)]
    add((0.4, -0.28), [*lobe, (0.4, -0.445), *((0.8 - y, z) for y, z in reversed(lobe))], 14)
    add((0.47, 0.08), [(0.53, 0.21), (0.62, 0.15), (0.66, 0.04), (0.615, -0.06), (0.545, -0.145), (0.44, -0.15)], 10)
    add((0.345, -0.04), [(0.29, 0.01), (0.225, -0.055), (0.225, -0.135), (0.29, -0.165), (0.37, -0.15)], 6)


def _side_fin(figure: Figure, skin: Skin) -> None:
    out = unit((0.8, -0.25, -0.55))
    normal = unit(np.cross(out, (0.1, 0.85, -0.3)))
    rim = vector([(-0.01, 0.018), (0.07, 0.05), (0.145, 0.042), (0.15, -0.018), (0.085, -0.05), (-0.01, -0.018)])
    fin = _fin(FIN, FIN + rim @ [out, np.cross(normal, out)], 0.009 * normal, 7)
    figure.add(fin, mixed(skin, rigid("Fin.L"), lambda points: ramp((points - FIN) @ out, -0.015, 0.04)))


def _fin(root: ArrayLike, rim: ArrayLike, bulge: ArrayLike, rays: int) -> Surface:
    """A fan of rays from the root to a gently scalloped rim."""
    spokes = curve(rim, 4 * rays + 1) - vector(root)
    on_ray = np.arange(len(spokes)) % 4 == 0
    heel = -0.02 * unit(spokes.mean(axis=0))
    outline = vector(root) + np.vstack([spokes * np.where(on_ray, 0.975, 1)[:, None], heel])

    def ray_lines(points: Array) -> Array:
        offsets = points - vector(root)
        in_plane = unit(offsets - np.outer(offsets @ unit(bulge), unit(bulge)))
        return 1 - (in_plane @ unit(spokes[on_ray]).T).max(axis=1)

    fin = pillow(outline, root, bulge, YELLOW, rings=6).airbrushed(ray_lines, ORANGE, 1e-4)
    reach = float(np.linalg.norm(spokes, axis=1).max())
    return fin.airbrushed(ball(root, 0.4 * reach), ORANGE, 0.4 * reach)
