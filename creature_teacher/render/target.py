"""What one eye's picture is drawn into."""

import moderngl
import numpy as np
from numpy.typing import NDArray

from creature_teacher.errors import InputError
from creature_teacher.render.resources import Resources


class Target:
    """`texture` holds the finished picture: RGBA8, sRGB-encoded, premultiplied, its bottom row first."""

    def __init__(self, ctx: moderngl.Context, size_px: tuple[int, int], samples: int = 4) -> None:
        most_px = ctx.info["GL_MAX_RENDERBUFFER_SIZE"]
        if not all(1 <= side <= most_px for side in size_px):
            raise InputError(f"a picture's sides must be from 1 to {most_px} pixels, not {size_px[0]}x{size_px[1]}")
        self.size_px = size_px
        self._resources = Resources(ctx)
        keep = self._resources.keep
        self.texture = keep(ctx.texture(size_px, 4))
        self.texture.repeat_x = self.texture.repeat_y = False
        self.framebuffer = keep(ctx.framebuffer([self.texture]))
        samples = min(samples, ctx.max_samples) if samples > 1 else 0
        self.canvas = keep(
            ctx.framebuffer(
                [keep(ctx.renderbuffer(size_px, 4, samples=samples))],
                keep(ctx.depth_renderbuffer(size_px, samples=samples)),
            )
        )

    def resolve(self) -> None:
        """From the canvas to the texture."""
        # Copying into the texture itself would change its format to one that SteamVR refuses.
        self._resources.ctx.copy_framebuffer(self.framebuffer, self.canvas)

    def read(self, channels: int = 3) -> NDArray[np.uint8]:
        """(H, W, channels), the top row first."""
        width, height = self.size_px
        rows = np.frombuffer(self.framebuffer.read(components=4), np.uint8).reshape(height, width, 4)
        return rows[::-1, :, :channels].copy()

    def release(self) -> None:
        self._resources.release()
