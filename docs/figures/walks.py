"""Draws docs/images/gaits.webp: the step of the scripted fox walk, in three patterns."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from creature_teacher.motion.evaluation.baking import bake
from creature_teacher.render.filming import film
from creature_teacher.shell.replaying import replayed
from creature_teacher.studio.actions.table import perform

DOCS = Path(__file__).parents[1]
GAINS = {"walk": 1.0, "trot": 1.2, "gallop": 1.4}
FRAMES, TILE_PX = 6, (190, 150)


def main() -> None:
    state, _ = replayed(DOCS.parent / "recordings" / "fox-walk.jsonl.gz", print)
    width, height = TILE_PX
    sheet = Image.new("RGB", (FRAMES * width, len(GAINS) * height))
    for row, (pattern, gain) in enumerate(GAINS.items()):
        state, _ = perform(state, {"do": "gait", "pattern": pattern})
        state, _ = perform(state, {"do": "tune_gait", "stride": gain, "lift": gain})
        pictures = film(state.rig, bake(state.plan), FRAMES, (2 * width, 2 * height), "side")
        for column, picture in enumerate(pictures):
            sheet.paste(Image.fromarray(picture).reduce(2), (column * width, row * height))
        ImageDraw.Draw(sheet).text((8, row * height + 6), pattern, "#dde3ee", ImageFont.load_default(14))
    sheet.save(DOCS / "images" / "gaits.webp", quality=85, method=6)


if __name__ == "__main__":
    main()
