"""Draws docs/images/gallery.webp: what each scripted recording teaches."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from creature_teacher.motion.evaluation.baking import bake
from creature_teacher.render.filming import film
from creature_teacher.shell.replaying import replayed

DOCS = Path(__file__).parents[1]
NAMES = ("fox-idle", "fox-walk", "fox-trot", "roach-scuttle", "fish-swim", "skull-fly")
TILE_PX = (280, 210)
SECONDS, FPS = 2.4, 20


def tile_frames(name: str) -> list[Image.Image]:
    """Each clip is fitted a whole number of times into the picture's own loop."""
    state, _ = replayed(DOCS.parent / "recordings" / f"{name}.jsonl.gz", print)
    table = bake(state.plan)
    count, laps = round(SECONDS * FPS), max(round(SECONDS / table.duration_s), 1)
    pictures = film(state.rig, table, count, (2 * TILE_PX[0], 2 * TILE_PX[1]))
    tiles = [Image.fromarray(pictures[frame * laps % count]).reduce(2) for frame in range(count)]
    for tile in tiles:
        ImageDraw.Draw(tile).text((10, 8), name, "#dde3ee", ImageFont.load_default(14))
    return tiles


def main() -> None:
    width, height = TILE_PX
    frames = []
    for tiles in zip(*map(tile_frames, NAMES), strict=True):
        frames.append(Image.new("RGB", (3 * width, 2 * height)))
        for index, tile in enumerate(tiles):
            frames[-1].paste(tile, (index % 3 * width, index // 3 * height))
    path = DOCS / "images" / "gallery.webp"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 // FPS, loop=0, quality=70, method=6)


if __name__ == "__main__":
    main()
