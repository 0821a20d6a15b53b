"""The backdrop or the room, the ground, and the creature's shadow on it."""

from collections.abc import Callable

import moderngl

from creature_teacher.render.resources import Resources, blend_premultiplied

_SHADOW_PX = 256


class Surroundings:
    def __init__(self, resources: Resources) -> None:
        self._ctx = resources.ctx
        self._backdrop = resources.quad("backdrop.vert", "backdrop.frag")
        self._room = resources.quad("backdrop.vert", "room.frag")
        self._ground = resources.quad("ground.vert", "ground.frag")
        self._blur = resources.quad("screen.vert", "blur.frag")
        self._blur_texel = self._blur.program["texel"]
        self._shadow, self.shadow_framebuffer = _shadow_map(resources)
        self._half_blurred, self._half_blurred_framebuffer = _shadow_map(resources)

    def make_shadow(self, *casts: Callable[[], None]) -> None:
        self.shadow_framebuffer.use()
        self.shadow_framebuffer.clear()
        self._ctx.enable_only(moderngl.BLEND)
        self._ctx.blend_equation = moderngl.MAX, moderngl.MAX
        for cast in casts:
            cast()
        blend_premultiplied(self._ctx)
        self._ctx.enable_only(moderngl.NOTHING)
        for source, framebuffer, texel in (
            (self._shadow, self._half_blurred_framebuffer, (1 / _SHADOW_PX, 0.0)),
            (self._half_blurred, self.shadow_framebuffer, (0.0, 1 / _SHADOW_PX)),
        ):
            framebuffer.use()
            source.use(0)
            self._blur_texel.value = texel
            self._blur.render()

    def draw(self, room: bool) -> None:
        """The ground hides nothing: a limb that dips below it can still be seen and picked."""
        self._ctx.disable(moderngl.BLEND)
        (self._room if room else self._backdrop).render()
        self._ctx.enable(moderngl.BLEND)
        self._shadow.use(0)
        self._ground.render()


def _shadow_map(resources: Resources) -> tuple[moderngl.Texture, moderngl.Framebuffer]:
    texture = resources.keep(resources.ctx.texture((_SHADOW_PX, _SHADOW_PX), 2))
    texture.repeat_x = texture.repeat_y = False
    return texture, resources.keep(resources.ctx.framebuffer([texture]))
