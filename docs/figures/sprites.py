"""Draws docs/images/sprites.webp: a sheet of the fox, over a chequer that shows where it is transparent."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from creature_teacher.document.move_set import with_move
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.sprites.options import SpriteOptions
from creature_teacher.render.sprites import sprite_files

if __name__ == "__main__":
    fox = with_move(with_move(open_file("fox"), "Walk"), "Attack")
    options = SpriteOptions(directions=4, size_px=96, fps=10, clips=("Walk", "Attack"))
    sheet = Image.open(io.BytesIO(sprite_files(fox, Path("fox.png"), options)[Path("fox.png")]))
    rows, columns = np.indices(sheet.size[::-1]) // 8
    chequer = Image.fromarray((226 + 14 * ((rows + columns) % 2)).astype(np.uint8)).convert("RGBA")
    Image.alpha_composite(chequer, sheet).save(Path(__file__).parents[1] / "images" / "sprites.webp", quality=85)
