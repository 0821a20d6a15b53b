"""Draws docs/images/move-set.webp: all that Bring to life gives the fox.

With a model and pairs such as `Attack=Bite`, it draws each of our moves over the file's own clip instead:
`python -m docs.figures.moves fox.glb sheet.png Attack=Bite Death=Death`.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from creature_teacher.document.document import Document
from creature_teacher.document.move_set import brought_to_life, with_move
from creature_teacher.formats.opening import open_file
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.names import matching
from creature_teacher.motion.evaluation.baking import bake
from creature_teacher.render.filming import film

TILE_PX, COLUMNS = (200, 150), 3
SECONDS, FPS = 3.2, 20


def labelled(picture: Image.Image, words: str) -> Image.Image:
    ImageDraw.Draw(picture).text((8, 6), words, "#dde3ee", ImageFont.load_default(13))
    return picture


def tile_frames(document: Document, clip: Clip) -> list[Image.Image]:
    """A loop is fitted a whole number of times into the picture's own. A one-shot plays as often as it fits."""
    table, count = bake(document.plan(clip)), round(SECONDS * FPS)
    laps = max(round(SECONDS / table.duration_s) if clip.loops else int(SECONDS / table.duration_s), 1)
    drawn = count // laps if clip.loops else round(table.duration_s * FPS) + 1
    pictures = film(document.rig, table, drawn, (2 * TILE_PX[0], 2 * TILE_PX[1]))
    tiles = [labelled(Image.fromarray(picture).reduce(2), clip.name) for picture in pictures]
    if clip.loops:
        return [tiles[frame * laps * drawn // count % drawn] for frame in range(count)]
    return [tiles[min(frame % -(-count // laps), drawn - 1)] for frame in range(count)]


def move_set() -> None:
    document = brought_to_life(open_file("fox")).document
    (width, height), frames = TILE_PX, []
    for tiles in zip(*(tile_frames(document, clip) for clip in document.clips), strict=True):
        frames.append(Image.new("RGB", (COLUMNS * width, -(-len(tiles) // COLUMNS) * height)))
        for index, tile in enumerate(tiles):
            frames[-1].paste(tile, (index % COLUMNS * width, index // COLUMNS * height))
    path = Path(__file__).parents[1] / "images" / "move-set.webp"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 // FPS, loop=0, quality=65, method=6)


def beside_the_artists(model: str, out: str, *pairs: str) -> None:
    document, rows = open_file(model), []
    for move, _, own in (pair.partition("=") for pair in pairs):
        ours = with_move(document, move)
        theirs = document.clips[matching(own, [clip.name for clip in document.clips])[0]]
        for clip, words in ((ours.clip, f"{move}, generated"), (theirs, f"{own}, the file's")):
            strip = np.hstack(film(document.rig, bake(ours.plan(clip)), 9, TILE_PX, "side"))
            rows.append(labelled(Image.fromarray(strip), words))
    Image.fromarray(np.vstack(rows)).save(out)


if __name__ == "__main__":
    if sys.argv[1:]:
        beside_the_artists(*sys.argv[1:])
    else:
        move_set()
