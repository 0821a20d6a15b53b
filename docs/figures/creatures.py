"""Draws docs/images/creatures.webp: a portrait of each built-in creature."""

from pathlib import Path

import moderngl
import numpy as np
from PIL import Image

from creature_teacher.formats.models.reading import open_rig
from creature_teacher.maths import quat
from creature_teacher.render.context import headless_context
from creature_teacher.render.renderer import Renderer
from creature_teacher.render.target import Target
from creature_teacher.studio.view.scene import Eye, Figure, Ground, Scene, perspective

FIELD_OF_VIEW_RAD = 0.4
PORTRAITS = {  # the tile's left, top, width and height; the creature's turn; the height looked at and the distance
    "fox": ((0, 0, 494, 400), -0.62, 0.34, 2.35),
    "skull": ((500, 0, 594, 400), -0.25, 0.46, 2.7),
    "pendulum": ((0, 406, 260, 320), -0.3, 0.44, 2.8),
    "roach": ((266, 406, 411, 320), -0.6, 0.23, 2.15),
    "fish": ((683, 406, 411, 320), -0.9, 0.37, 1.9),
}


def portrait(ctx: moderngl.Context, renderer: Renderer, name: str) -> Image.Image:
    (_, _, width, height), yaw_rad, height_m, distance_m = PORTRAITS[name]
    rig = open_rig(name)
    at_rest = rig.model.skin_matrices(rig.skeleton.model_from_rest_node)
    renderer.prepare(Scene(Figure(rig, np.eye(4), at_rest, np.zeros(0)), Ground((0, 0, 0), 0.9, 0.1)))
    view = quat.mul(quat.from_rotvec(np.array([0.2, 0, 0])), quat.about_y(yaw_rad))
    eye_from_room = np.eye(4)
    eye_from_room[:3, :3] = quat.rotate(view, np.eye(3)).T
    eye_from_room[:3, 3] = quat.rotate(view, np.array([0, -height_m, 0.03])) - [0, 0, distance_m]
    target = Target(ctx, (2 * width, 2 * height))
    renderer.draw(Eye(eye_from_room, perspective(FIELD_OF_VIEW_RAD, width / height, 0.1, 20)), target)
    return Image.fromarray(target.read()).reduce(2)


def main() -> None:
    ctx = headless_context()
    renderer, sheet = Renderer(ctx), Image.new("RGB", (1094, 726), "white")
    for name, (tile, *_) in PORTRAITS.items():
        sheet.paste(portrait(ctx, renderer, name), tile[:2])
    sheet.save(Path(__file__).parents[1] / "images" / "creatures.webp", quality=92)


if __name__ == "__main__":
    main()
