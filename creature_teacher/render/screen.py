"""Copies a texture to the window."""

from weakref import WeakKeyDictionary

import moderngl

from creature_teacher.render.resources import Quad, Resources, blend_premultiplied

_quads: WeakKeyDictionary[moderngl.Context, Quad] = WeakKeyDictionary()


def show(ctx: moderngl.Context, texture: moderngl.Texture, viewport_px: tuple[int, int, int, int], blend: bool) -> None:
    """Stretches it over (left, bottom, width, height) of the bound framebuffer. Blending takes premultiplied alpha."""
    if ctx not in _quads:
        _quads[ctx] = Quad(Resources(ctx), "screen.vert", "screen.frag")
    ctx.enable_only(moderngl.BLEND if blend else moderngl.NOTHING)
    blend_premultiplied(ctx)
    whole, ctx.viewport = ctx.viewport, viewport_px
    texture.use(0)
    _quads[ctx].draw()
    ctx.viewport = whole
