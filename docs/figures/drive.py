"""Draws docs/images/drive.webp: the trotting fox under three controllers, after the stick swings a quarter turn."""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from creature_teacher.controls.frame import Frame, Stick
from creature_teacher.devices.desktop.camera import Camera
from creature_teacher.formats.files.bundled import bundled
from creature_teacher.render.context import headless_context
from creature_teacher.render.renderer import Renderer
from creature_teacher.render.target import Target
from creature_teacher.shell.replaying import replayed
from creature_teacher.studio.state import State
from creature_teacher.studio.step import step
from creature_teacher.studio.view.drive_presenter import DrivePresenter
from creature_teacher.studio.view.scene import Scene

TILE_PX, RATE_HZ, RUN_UP = (220, 190), 30, 60
CONTROLLERS = ("Switch", "Blend", "MoveTree")
SHOWN = (-1, 1, 5, 12, 36)  # frames after the stick moves


def scenes(state: State, controller: str, camera: Camera) -> Iterator[Scene]:
    presenter = DrivePresenter()
    start = ({"do": "drive_controller", "name": controller.lower()}, {"do": "drive", "on": True})
    for frame in range(-RUN_UP, SHOWN[-1] + 1):
        stick, actions = Stick(1, 0) if frame < 0 else Stick(0, -1), start if frame == -RUN_UP else ()
        state = step(state, Frame((frame + RUN_UP) / RATE_HZ, head=camera.head, stick=stick, actions=actions))[0]
        assert state.drive is not None
        scene = presenter.scene(state, state.drive, room=False)
        if frame in SHOWN:
            yield scene


def main() -> None:
    taught = replayed(bundled("recordings", "fox-trot.jsonl.gz"), print)[0]
    state, camera, (width, height) = State.opening(taught.document), Camera(), TILE_PX
    camera.size_px, camera.free_area_px = TILE_PX, (0, 0, width, height)
    camera.greet(state)
    camera.pitch = 0.5
    ctx = headless_context()
    renderer, target = Renderer(ctx), Target(ctx, TILE_PX)
    sheet = Image.new("RGB", (width * len(SHOWN), height * len(CONTROLLERS)))
    for row, controller in enumerate(CONTROLLERS):
        for column, scene in enumerate(scenes(state, controller, camera)):
            renderer.prepare(scene)
            renderer.draw(camera.eye(), target)
            sheet.paste(Image.fromarray(target.read()), (column * width, row * height))
            words = f"{SHOWN[column] / RATE_HZ:.2f} s" if column else controller
            ImageDraw.Draw(sheet).text((column * width + 8, row * height + 6), words, font=ImageFont.load_default(15))
    sheet.save(Path(__file__).parents[1] / "images" / "drive.webp", quality=90)


if __name__ == "__main__":
    main()
