"""The one scale, cell and pivot of a sheet, and the place of each sprite on it."""

import math
from dataclasses import dataclass

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.formats.sprites.options import MOST_CELL_PX, SpriteOptions
from creature_teacher.maths.arrays import Floats

MOST_SHEET_PX = 8192
_PORTABLE_SHEET_PX = 4096  # what every phone takes
_MARGIN_PX = 1  # empty round each sprite, so that filtering takes nothing from its neighbour


@dataclass(frozen=True)
class Cell:
    size_px: tuple[int, int]
    pivot_px: tuple[int, int]  # from its top left corner
    pixels_per_unit: float


@dataclass(frozen=True)
class Layout:
    cell: Cell
    size_px: tuple[int, int]
    corners_px: list[tuple[int, int]]  # the top left of each sprite


def cell_around(low: Floats, high: Floats, options: SpriteOptions) -> Cell:
    """The smallest that holds the pivot and these bounds about it: rightward and upward, in the model's units."""
    before, after = np.maximum((-low[0], high[1]), 0), np.maximum((high[0], -low[1]), 0)
    # The pivot is put on a corner of a pixel, which may take one more.
    scale = options.pixels_per_unit or (options.size_px - 2 * _MARGIN_PX - 1) / float((before + after).max())
    if not scale * (before + after).max() <= MOST_CELL_PX:
        most = MOST_CELL_PX / (before + after).max()
        raise InputError(f"a sprite may be {MOST_CELL_PX:,} pixels a side, which is {most:.3g} for one of its units")
    pivot_px = np.ceil(scale * before).astype(int) + _MARGIN_PX
    size_px = pivot_px + np.ceil(scale * after).astype(int) + _MARGIN_PX
    if options.pixels_per_unit is None:
        size_px[(before + after).argmax()] = options.size_px
    return Cell((int(size_px[0]), int(size_px[1])), (int(pivot_px[0]), int(pivot_px[1])), scale)


def laid_out(cell: Cell, counts: list[int]) -> Layout:
    """A row for each animation if that fits any phone; otherwise one after another, as nearly square as can be."""
    (width, height), total = cell.size_px, sum(counts)
    if max(width * max(counts), height * len(counts)) <= _PORTABLE_SHEET_PX:
        columns, places = max(counts), [(row, column) for row, count in enumerate(counts) for column in range(count)]
    else:
        most_columns, most_rows = MOST_SHEET_PX // width, MOST_SHEET_PX // height
        if total > most_columns * most_rows:
            raise InputError(
                f"that is {total:,} sprites of {width}x{height} pixels, and a sheet of {MOST_SHEET_PX:,} a side holds "
                f"{most_columns * most_rows:,}. Choose a smaller size, fewer clips or directions, or a lower frame rate"
            )
        columns = min(max(math.ceil(math.sqrt(total * height / width)), math.ceil(total / most_rows)), most_columns)
        places = [divmod(index, columns) for index in range(total)]
    size_px = columns * width, (places[-1][0] + 1) * height
    return Layout(cell, size_px, [(column * width, row * height) for row, column in places])
