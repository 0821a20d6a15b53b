"""The Export dialog's choices for a sprite sheet."""

from dataclasses import dataclass

from creature_teacher.formats.sprites.options import DIRECTION_COUNTS, SpriteOptions
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import caption, segments

_USUAL = SpriteOptions()
_DIRECTIONS = {count: str(count) for count in DIRECTION_COUNTS}
_ELEVATIONS = {0: "Level", 30: "30°", 60: "60°", 90: "Top"}
_SIZES = {size: f"{size} px" for size in (32, 64, 128, 256)}
_RATES = {rate: f"{rate} fps" for rate in (8, 12, 24, 30)}


@dataclass
class SpriteSettings:
    directions: int = _USUAL.directions
    size_px: int = _USUAL.size_px
    fps: int = _USUAL.fps
    elevation_deg: float | None = None  # until one is chosen, it suits the directions


def sprite_options(ui: Ui, settings: SpriteSettings) -> None:
    caption(ui, "Directions")
    for directions in segments(ui, "directions", settings.directions, _DIRECTIONS):
        settings.directions = directions
    above_deg = round(SpriteOptions(**vars(settings)).above_deg)
    caption(ui, "Camera")
    for elevation_deg in segments(ui, "elevation", above_deg, _ELEVATIONS):
        settings.elevation_deg = elevation_deg
    caption(ui, "Size")
    for size_px in segments(ui, "size", settings.size_px, _SIZES):
        settings.size_px = size_px
    caption(ui, "Frame rate")
    for fps in segments(ui, "fps", settings.fps, _RATES):
        settings.fps = fps
