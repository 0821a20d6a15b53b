"""Words in the room. Each text is set once, and kept while it is among the most recently shown."""

from functools import cache
from typing import TYPE_CHECKING, Any

import moderngl

from creature_teacher.render.resources import Quad, Resources
from creature_teacher.studio.view.scene import Label

if TYPE_CHECKING:
    from PIL.Image import Image

_PLATE_PX, _LETTERS_PX, _MARGIN_PX = 64, 36, 22
_MOST_LETTERS = 80
_MOST_KEPT = 64


class Labels:
    def __init__(self, resources: Resources) -> None:
        self._ctx = resources.ctx
        self.quad = Quad(resources, "label.vert", "label.frag")
        self._textures: dict[str, moderngl.Texture] = {}  # the least recently shown first
        self._shown: list[moderngl.Texture] = []

    def prepare(self, labels: tuple[Label, ...]) -> list[float]:
        """Returns their rows, as label.vert reads them."""
        rows: list[float] = []
        self._shown = []
        for label in labels:
            if label.text:
                self._shown.append(texture := self._texture(label.text))
                rows += (*label.position_m, texture.width / _PLATE_PX, *label.colour)
        while len(self._textures) > _MOST_KEPT + len(labels):
            self._textures.pop(next(iter(self._textures))).release()
        return rows

    def draw(self) -> None:
        for number, texture in enumerate(self._shown):
            texture.use(0)
            self.quad.draw(number)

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


def _typeset(text: str) -> "Image":
    """Two channels: the letters, and a rounded plate behind them."""
    from PIL import Image, ImageDraw

    text = " ".join(text.split())
    text = text if len(text) <= _MOST_LETTERS else f"{text[: _MOST_LETTERS - 3]}..."
    size = (round(_font().getlength(text)) + 2 * _MARGIN_PX, _PLATE_PX)
    letters, plate = Image.new("L", size), Image.new("L", size)
    ImageDraw.Draw(letters).text((size[0] / 2, size[1] / 2), text, 255, _font(), anchor="mm")
    ImageDraw.Draw(plate).rounded_rectangle((3, 3, size[0] - 4, size[1] - 4), _MARGIN_PX - 4, 255)
    return Image.merge("LA", (letters, plate))


@cache
def _font() -> Any:
    from PIL import ImageFont

    return ImageFont.load_default(_LETTERS_PX)
