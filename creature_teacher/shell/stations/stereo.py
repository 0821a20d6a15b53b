"""Draws a prepared scene for both eyes, and hands the pictures to the headset."""

from collections.abc import Sequence

import moderngl
import numpy as np

from creature_teacher.devices.headset.protocol import Headset
from creature_teacher.maths.arrays import Floats
from creature_teacher.render.renderer import Renderer, Sheet
from creature_teacher.render.target import Target
from creature_teacher.studio.view.scene import Eye


class Stereo:
    def __init__(self, ctx: moderngl.Context, headset: Headset) -> None:
        self._headset = headset
        self.targets = (Target(ctx, headset.eye_size_px), Target(ctx, headset.eye_size_px))

    def draw(self, renderer: Renderer, room_from_head: Floats, sheets: Sequence[Sheet] = ()) -> None:
        for lens, target in zip(self._headset.lenses, self.targets, strict=True):
            eye = Eye(np.linalg.inv(room_from_head @ lens.head_from_eye), lens.clip_from_eye)
            renderer.draw(eye, target, lens.hidden_area, sheets)

    def submit(self) -> None:
        self._headset.submit([target.texture.glo for target in self.targets])

    def release(self) -> None:
        for target in self.targets:
            target.release()
