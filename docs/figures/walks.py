"""Draws docs/images/gaits.webp: the fox with the default step, in three patterns."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from creature_teacher.formats.opening import open_file
from creature_teacher.motion.evaluation.baking import bake
from creature_teacher.render.filming import film
from creature_teacher.studio.actions.table import perform
from creature_teacher.studio.state import State

DOCS = Path(__file__).parents[1]
PATTERNS = ("walk", "trot", "gallop")
FRAMES, TILE_PX = 6, (190, 150)


def main() -> None:
    state = State.opening(open_file("fox"))
    width, height = TILE_PX
    sheet = Image.new("RGB", (FRAMES * width, len(PATTERNS) * height))
    for row, pattern in enumerate(PATTERNS):
        state, _ = perform(state, {"do": "gait", "pattern": pattern})
        pictures = film(state.rig, bake(state.plan), FRAMES, (2 * width, 2 * height), "side")
        for column, picture in enumerate(pictures):
            sheet.paste(Image.fromarray(picture).reduce(2), (column * width, row * height))
        ImageDraw.Draw(sheet).text((8, row * height + 6), pattern, "#dde3ee", ImageFont.load_default(14))
    sheet.save(DOCS / "images" / "gaits.webp", quality=85, method=6)


if __name__ == "__main__":
    main()
