"""Draws docs/images/parts.png: the parts, legs and chains found in three built-in creatures."""

import colorsys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from creature_teacher.anatomy.rig import Rig
from creature_teacher.formats.models.reading import open_rig
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, cross, unit

TILE = 880  # drawn at twice the final size, for smooth edges
COLOURS = {"leg": "#d1342b", "spine": "#7a3fc4", "neck": "#1d8a43", "tail": "#e07c00", "wing": "#1170c9"}


def draw_flesh(pen: ImageDraw.ImageDraw, rig: Rig, seen: Floats) -> None:
    corners = seen[rig.skin.triangles]
    lights = np.abs(unit(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))[:, 2])
    for face in np.argsort(corners[:, :, 2].mean(1)):
        hue = rig.skin.parts[rig.skin.triangles[face, 0], 0] * 0.382 % 1
        colour = tuple(int(255 * value) for value in colorsys.hsv_to_rgb(hue, 0.2, 0.76 + 0.22 * lights[face]))
        pen.polygon(corners[face, :, :2].ravel().tolist(), fill=colour)


def tile(name: str, yaw_rad: float, pitch_rad: float) -> Image.Image:
    rig, picture = open_rig(name), Image.new("RGB", (TILE, TILE), "white")
    pen, parts = ImageDraw.Draw(picture), rig.parts
    view = quat.mul(quat.from_rotvec(np.array([pitch_rad, 0, 0])), quat.about_y(yaw_rad))
    turned = quat.rotate(view, rig.skin.positions)
    middle, zoom = (turned.min(0) + turned.max(0)) / 2, 0.92 * TILE / np.ptp(turned[:, :2], axis=0).max()

    def on_screen(points: Floats) -> Floats:
        return (quat.rotate(view, points) - middle) * [zoom, -zoom, zoom] + TILE / 2

    draw_flesh(pen, rig, on_screen(rig.skin.positions))
    runs = [("leg", leg.parts, leg.sole) for leg in rig.anatomy.legs]
    runs += [(chain.kind, chain.parts, parts.tips[chain.parts[-1]]) for chain in rig.anatomy.chains]
    for kind, run, end in runs:
        joints, colour = on_screen(np.vstack([parts.anchors[list(run)], end]))[:, :2], COLOURS.get(kind, "grey")
        pen.line(joints.ravel().tolist(), fill=colour, width=7, joint="curve")
        for joint in joints[:-1].tolist():
            pen.circle(joint, 9, fill="white", outline=colour, width=5)
    return picture


def main() -> None:
    sheet = Image.new("RGB", (3 * TILE, TILE), "white")
    for column, view in enumerate([("fox", 1.2, 0.15), ("roach", 1.25, 1.05), ("skull", 0.2, 0.1)]):
        sheet.paste(tile(*view), (column * TILE, 0))
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(40)
    for column, (kind, colour) in enumerate(COLOURS.items()):
        pen.text((2 * TILE + 90 + 150 * column, TILE - 90), kind, fill=colour, font=font)
    sheet.reduce(2).save(Path(__file__).parents[1] / "images" / "parts.png", optimize=True)


if __name__ == "__main__":
    main()
