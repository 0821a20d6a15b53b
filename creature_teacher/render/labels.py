"""Words in the room. Each text is set once, and kept while it is among the most recently shown."""

from functools import cache

import moderngl
from PIL import Image, ImageDraw, ImageFont

from creature_teacher.render.resources import Resources
from creature_teacher.studio.view.scene import Label

_PLATE_PX, _LETTERS_PX, _MARGIN_PX = 64, 36, 22
_MOST_LETTERS = 80
_MOST_KEPT = 64


class Labels:
    def __init__(self, resources: Resources) -> None:
        self._ctx = resources.ctx
        self._quad = resources.quad("label.vert", "label.frag")
        self._anchor, self._colour = self._quad.program["anchor"], self._quad.program["colour"]
        self._textures: dict[str, moderngl.Texture] = {}  # the least recently shown first
        self._shown: list[tuple[Label, moderngl.Texture]] = []

    def prepare(self, labels: tuple[Label, ...]) -> None:
        self._shown = [(label, self._texture(label.text)) for label in labels if label.text]
        while len(self._textures) > max(_MOST_KEPT, len(labels)):
            self._textures.pop(next(iter(self._textures))).release()

    def draw(self) -> None:
        for label, texture in self._shown:
            texture.use(0)
            self._anchor.value = (*label.position_m, texture.width / texture.height)
            self._colour.value = label.colour
            self._quad.render()

    def release(self) -> None:
        while self._textures:
            self._textures.popitem()[1].release()

    def _texture(self, text: str) -> moderngl.Texture:
        texture = self._textures.pop(text, None)
        if texture is None:
            image = _typeset(text)
            texture = self._ctx.texture(image.size, 2, image.tobytes())
            texture.repeat_x = texture.repeat_y = False
            texture.build_mipmaps()
        self._textures[text] = texture
        return texture


def _typeset(text: str) -> Image.Image:
    """Two channels: the letters, and a rounded plate behind them."""
    text = " ".join(text.split())[:_MOST_LETTERS]
    size = (round(_font().getlength(text)) + 2 * _MARGIN_PX, _PLATE_PX)
    letters, plate = Image.new("L", size), Image.new("L", size)
    ImageDraw.Draw(letters).text((size[0] / 2, size[1] / 2), text, 255, _font(), anchor="mm")
    ImageDraw.Draw(plate).rounded_rectangle((3, 3, size[0] - 4, size[1] - 4), _MARGIN_PX - 4, 255)
    return Image.merge("LA", (letters, plate))


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(_LETTERS_PX)
