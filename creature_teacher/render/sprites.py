"""Draws a sprite sheet."""

import io
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import moderngl
import numpy as np
from PIL import Image

from creature_teacher import progress
from creature_teacher.controls.placement import Placement
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.sprites.atlas import Animation, atlas_of
from creature_teacher.formats.sprites.clips import SpriteClip, sprite_clips
from creature_teacher.formats.sprites.layout import Cell, Layout, cell_around, laid_out
from creature_teacher.formats.sprites.options import ATLAS_SUFFIX, SHEET_SUFFIX, SpriteOptions
from creature_teacher.maths.arrays import Floats
from creature_teacher.render.context import headless_context
from creature_teacher.render.filming import posed_figure, released_by
from creature_teacher.render.framing import camera_axes
from creature_teacher.render.renderer import Renderer
from creature_teacher.render.target import Target
from creature_teacher.studio.view.scene import Eye, Figure

# On top of multisampling, which smooths neither textures nor the edges of a mask.
_SUPERSAMPLING = 2
_EYE_DISTANCES = 20  # in the creature's depths: so far that highlights do not depend on where in the cell they are


def sprite_files(document: Document, path: Path, options: SpriteOptions) -> dict[Path, bytes]:
    """The sheet and its atlas. Nothing is written. It makes a context of its own."""
    try:
        if path.suffix.lower() != SHEET_SUFFIX:
            raise InputError(f"a sprite sheet's name must end in {SHEET_SUFFIX}")
        with progress.part(0.0, 0.1):
            clips = sprite_clips(document, options)
        with ExitStack() as made:
            ctx = released_by(made, headless_context())
            sprites = _Sprites(ctx, released_by(made, Renderer(ctx)), document, clips, options)
            with progress.part(0.1, 0.2):
                cell = sprites.measured()
            layout = laid_out(cell, [clip.count for clip in clips for _ in range(options.directions)])
            with progress.part(0.2, 0.95):
                sheet = sprites.drawn(layout)
    except InputError as error:
        raise error.about(path) from None
    encoded = io.BytesIO()
    sheet.save(encoded, "PNG")
    atlas = atlas_of(path.name, sprites.animations(), layout, options.above_deg)
    return {path: encoded.getvalue(), path.with_suffix(ATLAS_SUFFIX): atlas}


class _Sprites:
    """The creature stands with its pivot, the ground under its middle, at the room's origin, and faces +Z."""

    def __init__(
        self,
        ctx: moderngl.Context,
        renderer: Renderer,
        document: Document,
        clips: list[SpriteClip],
        options: SpriteOptions,
    ) -> None:
        self._ctx, self._renderer, self._document, self._clips, self._options = ctx, renderer, document, clips, options
        rig = document.rig
        sized, pivot = Placement.within_reach(rig), np.array([rig.middle[0], rig.floor_y, rig.middle[2]])
        self._placement = Placement.about(pivot, np.zeros(3), sized.yaw, sized.scale)
        above_rad = np.radians(options.above_deg)
        self._axes = np.array([camera_axes(around_rad, above_rad) for around_rad in options.around_rad.values()])
        self._frames = [(clip, frame) for clip in clips for frame in range(clip.count)]
        self._depth_m = 0.0

    def measured(self) -> Cell:
        """By every vertex that is shown, in every frame, from every direction."""
        meshes, hidden = self._document.rig.model.meshes, self._document.hidden_meshes
        shown = np.repeat([mesh.node not in hidden for mesh in meshes], [len(mesh.positions) for mesh in meshes])
        if not shown.any():
            raise InputError("all of its meshes are hidden, so there is nothing to draw")
        axes, low_m, high_m = self._axes.reshape(-1, 3).astype(np.float32), np.zeros(3), np.zeros(3)
        for clip, frame in progress.over(self._frames):
            points_m = self._renderer.skinned_positions_m(self._figure(clip, frame))[shown]
            seen_m = (axes @ np.nan_to_num(points_m, posinf=0, neginf=0).T).reshape(len(self._axes), 3, -1)
            low_m, high_m = np.minimum(low_m, seen_m.min((0, 2))), np.maximum(high_m, seen_m.max((0, 2)))
        if not (high_m - low_m)[:2].any():
            raise InputError("it has no size in these clips, so there is nothing to draw")
        self._depth_m = float((high_m - low_m).max())
        return cell_around(low_m / self._placement.scale, high_m / self._placement.scale, self._options)

    def drawn(self, layout: Layout) -> Image.Image:
        sheet, eyes = Image.new("RGBA", layout.size_px), [self._eye(axes, layout.cell) for axes in self._axes]
        width, height = layout.cell.size_px
        with ExitStack() as made:
            target = released_by(made, Target(self._ctx, (_SUPERSAMPLING * width, _SUPERSAMPLING * height)))
            first = 0
            for clip, frame in progress.over(self._frames):
                self._renderer.prepare_alone(self._figure(clip, frame))
                for direction, eye in enumerate(eyes):
                    self._renderer.draw_alone(eye, target)
                    # "RGBa" is Pillow's name for premultiplied alpha. A PNG's is straight.
                    large = Image.frombytes("RGBa", target.size_px, target.read(4).tobytes())
                    corner_px = layout.corners_px[first + direction * clip.count + frame]
                    sheet.paste(large.reduce(_SUPERSAMPLING).convert("RGBA"), corner_px)
                first += len(eyes) * clip.count * (frame == clip.count - 1)
        return sheet

    def animations(self) -> list[Animation]:
        found, placement = [], self._placement
        for clip in self._clips:
            velocity = placement.room_from_model[:3, :3] @ clip.table.travel[-1] / (placement.scale * clip.duration_s)
            for facing, (right, up, _) in zip(self._options.around_rad, self._axes @ velocity, strict=True):
                name = f"{clip.name}_{facing}" if self._options.directions > 1 else clip.name
                found.append(Animation(name, clip, facing, (float(right), -float(up))))
        return found

    def _figure(self, clip: SpriteClip, frame: int) -> Figure:
        figure = posed_figure(self._document.rig, self._placement, clip.table.poses[frame])
        return replace(figure, hidden_meshes=self._document.hidden_meshes)

    def _eye(self, axes: Floats, cell: Cell) -> Eye:
        """Orthographic."""
        (width, height), (pivot_x, pivot_y) = cell.size_px, cell.pivot_px
        per_m, distance_m = cell.pixels_per_unit / self._placement.scale, _EYE_DISTANCES * self._depth_m
        eye_from_room = np.eye(4)
        eye_from_room[:3, :3], eye_from_room[2, 3] = axes, -distance_m
        clip_from_eye = np.diag([2 * per_m / width, 2 * per_m / height, -0.5 / self._depth_m, 1])
        clip_from_eye[:3, 3] = 2 * pivot_x / width - 1, 1 - 2 * pivot_y / height, -0.5 * _EYE_DISTANCES
        return Eye(eye_from_room, clip_from_eye)
