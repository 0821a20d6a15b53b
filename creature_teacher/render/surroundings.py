"""The backdrop or the room, the ground, and the creature's shadow on it."""

from collections.abc import Callable, Iterable

import moderngl

from creature_teacher.render.bindings import SHADOW
from creature_teacher.render.resources import Quad, Resources, blend_premultiplied

_SHADOW_PX = 256


class Surroundings:
    def __init__(self, resources: Resources) -> None:
        self._ctx, self._bindings = resources.ctx, resources.bindings
        self._backdrop = Quad(resources, "backdrop.vert", "backdrop.frag")
        self._room = Quad(resources, "backdrop.vert", "room.frag")
        self._ground = Quad(resources, "ground.vert", "ground.frag")
        self._blur = Quad(resources, "blur.vert", "blur.frag")
        shadow, self.shadow_framebuffer = _shadow_map(resources)
        half_blurred, self._half_blurred_framebuffer = _shadow_map(resources)
        self._maps = shadow, half_blurred

    def make_shadow(self, casts: Iterable[Callable[[], None]]) -> None:
        """`shadow_framebuffer` must be bound."""
        ctx = self._ctx
        self.shadow_framebuffer.clear()
        ctx.enable_only(moderngl.BLEND)
        ctx.blend_equation = moderngl.MAX, moderngl.MAX
        for cast in casts:
            cast()
        blend_premultiplied(ctx)
        ctx.enable_only(moderngl.NOTHING)
        for direction, framebuffer in enumerate((self._half_blurred_framebuffer, self.shadow_framebuffer)):
            framebuffer.use()
            self._maps[direction].use(0)
            self._blur.draw(direction)

    def draw(self, room: bool) -> None:
        """The ground hides nothing: a limb that dips below it can still be seen and picked."""
        self._ctx.disable(moderngl.BLEND)
        (self._room if room else self._backdrop).draw()
        self._ctx.enable(moderngl.BLEND)
        self._bindings.textures(SHADOW, self._maps[:1])
        self._ground.draw()


def _shadow_map(resources: Resources) -> tuple[moderngl.Texture, moderngl.Framebuffer]:
    texture = resources.keep(resources.ctx.texture((_SHADOW_PX, _SHADOW_PX), 2))
    texture.repeat_x = texture.repeat_y = False
    return texture, resources.keep(resources.ctx.framebuffer([texture]))
