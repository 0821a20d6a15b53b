"""Pictures of a creature at rest or playing a baked clip, for the `render` command, tests and the manual."""

from contextlib import ExitStack
from dataclasses import replace

import moderngl
import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.controls.placement import Placement
from creature_teacher.formats.pictures import Pixels
from creature_teacher.maths.arcs import yawed
from creature_teacher.maths.arrays import Floats, vec3
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.evaluation.baking import Table
from creature_teacher.render.context import headless_context
from creature_teacher.render.framing import eye_framing, view_angles_rad
from creature_teacher.render.renderer import Renderer
from creature_teacher.render.resources import Kept
from creature_teacher.render.target import Target
from creature_teacher.studio.view.scene import Figure, Ground, Scene

_FRAMING_POSES = 40
_FRAMING_VERTICES = 5000
_CELLS_ALONG_CREATURE = 8


def film(
    rig: Rig,
    table: Table | None,
    frames: int | None = None,
    size_px: tuple[int, int] = (640, 480),
    view: str = "three-quarter",
    *,
    ctx: moderngl.Context | None = None,
) -> list[Pixels]:
    """Evenly spaced frames (by default, each of the table's) from one camera that holds the whole motion.

    With no table the creature is at rest. With no context it makes one, and releases it.
    """
    view_angles_rad(view)
    anatomy = rig.anatomy
    # Scaled to the studio's size and turned to face +Z, so that views and shadows suit any file.
    placement = Placement.within_reach(rig)
    shares = _shares(table, frames or (table.frames if table else 1))
    with ExitStack() as made:
        ctx = ctx or released_by(made, headless_context())
        target, renderer = released_by(made, Target(ctx, size_px)), released_by(made, Renderer(ctx))
        framed = _shares(table, min(table.frames if table else 1, _FRAMING_POSES))
        points_m = np.concatenate([_outline_m(renderer, _figure(rig, placement, table, share)) for share in framed])
        *travel_m, lap_m = _travel_m(table, placement, np.append(shares, 1.0))
        ground_m = placement.to_room(np.array([0, anatomy.ground_y, 0]))[1]
        # Feet that sink should be seen to. A wing or a fin should clear the ground instead.
        ground = _ground(points_m, ground_m if anatomy.legs else min(ground_m, points_m[:, 1].min()), lap_m)
        eye = eye_framing(_with_footprint(points_m, ground), view, size_px[0] / size_px[1])
        pictures = []
        from_origin_m = ground.centre_m - placement.to_room(np.zeros(3))
        for share, moved_m in zip(shares, travel_m, strict=True):
            heading_rad = 0.0 if table is None else float(table.heading_rad[round(share * table.frames)])
            x_m, _, z_m = moved_m + yawed(from_origin_m, heading_rad) - from_origin_m
            passing = replace(ground, scroll_m=(-x_m, -z_m), heading_rad=heading_rad)
            renderer.prepare(Scene(_figure(rig, placement, table, share), passing))
            renderer.draw(eye, target)
            pictures.append(target.read())
        return pictures


def released_by(stack: ExitStack, made: Kept) -> Kept:
    stack.callback(made.release)
    return made


def _outline_m(renderer: Renderer, figure: Figure) -> Floats:
    """Enough of the posed vertices to frame it by, its extremes among them."""
    points_m = np.nan_to_num(renderer.skinned_positions_m(figure), posinf=0, neginf=0)
    extremes = np.concatenate([points_m.argmin(0), points_m.argmax(0)])
    return np.concatenate([points_m[extremes], points_m[:: len(points_m) // _FRAMING_VERTICES + 1]]).astype(float)


def _shares(table: Table | None, count: int) -> Floats:
    """A loop's last pose is its first, so it is left out."""
    return np.linspace(0, 1, count, endpoint=table is not None and not table.loops)


def _figure(rig: Rig, placement: Placement, table: Table | None, share: float) -> Figure:
    return posed_figure(rig, placement, rig.skeleton.rest if table is None else table.pose_at(share))


def posed_figure(rig: Rig, placement: Placement, pose: NodePose) -> Figure:
    skin_matrices = rig.model.skin_matrices(rig.skeleton.model_from_node(pose))
    return Figure(rig, placement.room_from_model, skin_matrices, pose.morph)


def _travel_m(table: Table | None, placement: Placement, shares: Floats) -> Floats:
    if table is None:
        return np.zeros((len(shares), 3))
    keys = np.linspace(0, 1, len(table.travel))
    travel = np.column_stack([np.interp(shares, keys, axis) for axis in table.travel.T])
    return travel @ placement.room_from_model[:3, :3].T


def _ground(points_m: Floats, height_m: float, lap_m: Floats) -> Ground:
    low_m, high_m = points_m.min(0), points_m.max(0)
    centre_m = (low_m + high_m) / 2
    centre_m[1] = height_m
    size_m = max(float(np.linalg.norm(high_m - low_m)), 1e-3)
    cell_m, stride_m = size_m / _CELLS_ALONG_CREATURE, float(np.abs(lap_m[[0, 2]]).max())
    if stride_m > cell_m / 8:
        # A whole number of cells pass in a lap, or the grid would jump where the picture loops.
        cell_m = stride_m / max(round(stride_m / cell_m), 1)
    return Ground(vec3(centre_m), 1.1 * size_m, cell_m)


def _with_footprint(points_m: Floats, ground: Ground) -> Floats:
    """And the ground under its middle, so that the shadow of a flier is in the picture too."""
    beneath_m = np.array(ground.centre_m) + 0.5 * (points_m - ground.centre_m) * (1, 0, 1)
    return np.concatenate([points_m, beneath_m])
