"""Draws a prepared scene for both eyes, and hands the pictures to the headset."""

from collections.abc import Sequence

import moderngl

from creature_teacher.devices.headset.protocol import Headset
from creature_teacher.maths.arrays import Floats
from creature_teacher.render.renderer import Renderer, Sheet
from creature_teacher.render.target import Target


class Stereo:
    def __init__(self, ctx: moderngl.Context, headset: Headset) -> None:
        self._headset = headset
        self.targets = (Target(ctx, headset.eye_size_px), Target(ctx, headset.eye_size_px))

    def draw(self, renderer: Renderer, room_from_head: Floats, sheets: Sequence[Sheet] = ()) -> None:
        renderer.draw_stereo(room_from_head, self._headset.lenses, self.targets, sheets)

    def submit(self) -> None:
        self._headset.submit([target.texture.glo for target in self.targets])

    def release(self) -> None:
        for target in self.targets:
            target.release()
