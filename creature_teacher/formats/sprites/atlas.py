"""The atlas: TexturePacker's JSON hash, with Aseprite's durations and tags and PixiJS's animations."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.sprites.clips import SpriteClip
from creature_teacher.formats.sprites.layout import Cell, Layout

_APP = "Creature Teacher"
_HEAD = f'{{\n "meta": {{\n  "app": "{_APP}"'.encode()


@dataclass(frozen=True, eq=False)
class Animation:
    """One clip from one direction."""

    name: str
    clip: SpriteClip
    facing: str
    velocity: tuple[float, float]  # over the ground, in model units a second: rightward and downward in the picture


def atlas_of(image_name: str, animations: list[Animation], layout: Layout, elevation_deg: float) -> bytes:
    """A frame's name is its number, which is how Phaser finds the frames of a tag."""
    cell = layout.cell
    frames: dict[str, Json] = {}
    tags, named = [], {}
    for animation in animations:
        clip, first = animation.clip, len(frames)
        tags.append(_tag(animation, first, cell))
        # Rounds when each frame starts rather than how long it lasts, so that a loop keeps its tempo.
        durations_ms = np.diff(np.round(1000 * clip.frame_s * np.arange(clip.count + 1))).astype(int).tolist()
        for number, duration_ms in enumerate(durations_ms, first):
            frames[str(number)] = _frame(layout.corners_px[number], cell, max(duration_ms, 1))
        for marker in tags[-1]["markers"]:
            frames[str(first + marker["frame"])].setdefault("markers", []).append(marker["name"])
        named[animation.name] = [str(number) for number in range(first, len(frames))]
    meta = {
        "app": _APP,
        "version": "1",
        "image": image_name,
        "format": "RGBA8888",
        "size": dict(zip("wh", layout.size_px, strict=True)),
        "scale": "1",
        "cell": dict(zip("wh", cell.size_px, strict=True)),
        "pivot": dict(zip("xy", cell.pivot_px, strict=True)),
        "pixelsPerUnit": cell.pixels_per_unit,
        "elevation": elevation_deg,
        "frameTags": tags,
    }
    return json.dumps({"meta": meta, "animations": named, "frames": frames}, indent=1).encode() + b"\n"


def is_our_atlas(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(2 * len(_HEAD)).replace(b"\r", b"").startswith(_HEAD)
    except OSError:
        return False


def _frame(corner_px: tuple[int, int], cell: Cell, duration_ms: int) -> Json:
    (x, y), (width, height) = corner_px, cell.size_px
    pivot = {"x": round(cell.pivot_px[0] / width, 6), "y": round(cell.pivot_px[1] / height, 6)}
    return {
        "frame": {"x": x, "y": y, "w": width, "h": height},
        "rotated": False,
        "trimmed": False,
        "spriteSourceSize": {"x": 0, "y": 0, "w": width, "h": height},
        "sourceSize": {"w": width, "h": height},
        "duration": duration_ms,
        "pivot": pivot,
        "anchor": pivot,
    }


def _tag(animation: Animation, first: int, cell: Cell) -> Json:
    clip, table = animation.clip, animation.clip.table
    markers = [
        {"name": name, "frame": round(at_s * table.fps) % clip.count, "time": round(at_s * table.fps * clip.frame_s, 4)}
        for name, at_s in table.markers
    ]
    x, y = (round(cell.pixels_per_unit * speed, 2) + 0.0 for speed in animation.velocity)
    return {
        "name": animation.name,
        "from": first,
        "to": first + clip.count - 1,
        "direction": "forward",
        **({} if table.loops else {"repeat": "1"}),
        "clip": clip.name,
        "facing": animation.facing,
        "loop": table.loops,
        "fps": round(1 / clip.frame_s, 4),
        "velocity": {"x": x, "y": y},
        "markers": markers,
    }
