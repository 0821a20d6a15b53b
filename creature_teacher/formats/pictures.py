"""Encodes frames as a PNG, or as a GIF or WebP that loops for ever."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from creature_teacher.errors import InputError
from creature_teacher.formats.files.writing import write_atomically

Pixels = NDArray[np.uint8]  # (H, W, 3) sRGB, the top row first

ANIMATED_SUFFIXES = (".gif", ".webp")
PICTURE_SUFFIXES = (".png", *ANIMATED_SUFFIXES)
_PALETTE_FRAMES = 8
_COLOURS = 255  # Pillow takes the last to mark what a frame leaves unchanged


def picture_suffix(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix not in PICTURE_SUFFIXES:
        raise InputError(f"a picture's name must end in one of {', '.join(PICTURE_SUFFIXES)}", path)
    return suffix


def write_picture(path: Path, frames: Sequence[Pixels], duration_s: float = 1.0) -> None:
    """A PNG shows the frames side by side. The other kinds spread them evenly over the duration."""
    suffix, encoded = picture_suffix(path), io.BytesIO()
    if suffix == ".png":
        Image.fromarray(np.hstack(frames)).save(encoded, "PNG")
    elif suffix == ".gif":
        first, *rest = _on_one_palette(frames)
        delays_ms = _delays_ms(len(frames), duration_s, tick_ms=10)
        first.save(encoded, "GIF", save_all=True, append_images=rest, duration=delays_ms, loop=0, disposal=1)
    else:
        first, *rest = map(Image.fromarray, frames)
        delays_ms = _delays_ms(len(frames), duration_s, tick_ms=1)
        first.save(encoded, "WEBP", save_all=True, append_images=rest, duration=delays_ms, loop=0, quality=90, method=3)
    write_atomically(path, encoded.getvalue())


def _delays_ms(count: int, duration_s: float, tick_ms: int) -> list[int]:
    """Rounds when each frame starts rather than how long it lasts, so that the loop keeps its tempo."""
    starts = np.round(np.linspace(0, 1000 * duration_s / tick_ms, count + 1)).astype(int)
    return (np.diff(starts) * tick_ms).tolist()


def _on_one_palette(frames: Sequence[Pixels]) -> list[Image.Image]:
    """Each colour becomes its nearest in every frame, so nothing flickers and what is still costs no bytes.

    Pillow's own mapping looks at six bits a channel, which turns a dark gradient into bands.
    """
    palette = _palette(frames)
    nearest = np.full(1 << 24, _COLOURS, np.uint8)
    images = []
    for frame in frames:
        codes = _codes(frame)
        new = np.unique(codes[nearest[codes] == _COLOURS])
        nearest[new] = ((palette**2).sum(1) - 2 * _colours(new).astype(np.float32) @ palette.T).argmin(1)
        images.append(Image.fromarray(nearest[codes]))
        images[-1].putpalette(palette.astype(np.uint8).tobytes())
    return images


def _palette(frames: Sequence[Pixels]) -> NDArray[np.float32]:
    """Colours count by the square root of their area, or the backdrop would take every entry."""
    sampled = frames[:: -(-len(frames) // _PALETTE_FRAMES)]
    codes, counts = np.unique([_codes(frame) for frame in sampled], return_counts=True)
    swatch = Image.fromarray(_colours(np.repeat(codes, np.sqrt(counts).astype(int)))[None])
    # Pillow's `kmeans` is how few colours may still be changing entry when it stops refining.
    chosen = swatch.quantize(_COLOURS, Image.Quantize.MEDIANCUT, kmeans=len(codes) // 50 + 1)
    return np.array(chosen.getpalette(), np.float32).reshape(-1, 3)[:_COLOURS]


def _codes(frame: Pixels) -> NDArray[np.int32]:
    wide = frame.astype(np.int32)
    return wide[..., 0] << 16 | wide[..., 1] << 8 | wide[..., 2]


def _colours(codes: NDArray[np.int32]) -> Pixels:
    return np.stack([codes >> 16, codes >> 8 & 255, codes & 255], -1).astype(np.uint8)
