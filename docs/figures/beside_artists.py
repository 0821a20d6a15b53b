"""Draws our gait under an artist's own clip of the same creature, from the side, the front and above.

    python docs/figures/beside_artists.py -o sheet.png horse.glb:Walk wolf.glb:Gallop

Ours is taught a step of the artist's size and tempo, or with --default takes the default step. A name that is none of
the file's clips must be a pattern, and draws ours alone. The artist's is tan and ours is blue.
"""

import argparse
import re
from dataclasses import replace
from typing import get_args

import numpy as np
from PIL import Image, ImageDraw

from creature_teacher.document.document import Document
from creature_teacher.formats.opening import open_file
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import UP, Floats, cross, unit
from creature_teacher.motion.clips.curve import CHANNELS, OFFSET, Curve
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.gaits.pace import running_pattern
from creature_teacher.motion.gaits.patterns import Pattern
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.motion.layers.performed import Grip
from creature_teacher.motion.layers.reach import Reach
from creature_teacher.studio.actions.table import perform
from creature_teacher.studio.state import State

SAMPLES = 48
# The axes of each picture (right, up, towards the viewer) in leftward, up and forward, and how many frames it shows.
VIEWS = {
    "side": (np.array([[0, 0, 1], [0, 1, 0], [-1, 0, 0]]), 8),
    "front": (np.eye(3), 3),
    "above": (np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0]]), 2),
}
TAN, BLUE = np.array([222, 180, 120]), np.array([120, 170, 225])
LIGHT = unit(np.array([0.3, 0.6, 0.75]))
WIDTH_PX, TALLEST_PX, OVERSAMPLING = 1600, 150, 2


def soles_from_hips(plan: Plan) -> Floats:
    """(SAMPLES, legs, 3): leftward, up and forward, the last from the middle of the hips."""
    rig, legs = plan.rig, legs_of(plan.rig)
    nodes = plan.nodes_at(np.arange(SAMPLES) / SAMPLES * plan.clip.duration_s)
    posed = rig.skeleton.model_from_node(nodes) @ transforms.invert(rig.skeleton.model_from_rest_node)
    hips = transforms.apply(posed[:, legs.chains.bones[:, 0]], legs.hips).mean(1, keepdims=True)
    return (legs.soles_in(posed) - hips * (1, 0, 1)) @ axes_of(plan).T


def axes_of(plan: Plan) -> Floats:
    return np.array([plan.anatomy.leftward, UP, plan.anatomy.forward])


def cycle_of(plan: Plan) -> tuple[float, float]:
    """The seconds at which the first leg is foremost, and those that one cycle lasts."""
    beats = np.fft.rfft(soles_from_hips(plan)[:, 0, 2])
    cycles = 1 + int(np.abs(beats[1:]).argmax())
    period_s = plan.clip.duration_s / cycles
    return -np.angle(beats[cycles]) / (2 * np.pi) % 1 * period_s, period_s


def taught_like(document: Document, artist: Plan, runs: bool) -> Document:
    """With an ellipse on the first leg. A runner's foot covers a third of its way in the air."""
    _, lift, sweep = np.ptp(soles_from_hips(artist), axis=0).mean(0)
    angles = np.arange(60)[:, None] / 60 * 2 * np.pi
    samples = np.zeros((len(angles), CHANNELS))
    samples[:, OFFSET] = -np.sin(angles) * sweep / (3 if runs else 2) * np.array(artist.anatomy.forward)
    samples[:, OFFSET] += (1 - np.cos(angles)) * lift / 2 * UP
    grip = Grip(artist.anatomy.legs[0].parts, (0, -1, 0), (0, 0, 0, 1))
    step = Reach(id=document.next_id, name="Step", grips=(grip,), curve=Curve(samples))
    return document.with_clip(replace(document.clip.with_layer(step), cycle_s=cycle_of(artist)[1]))


def plans_for(case: str, default: bool, turn: dict[str, float]) -> list[tuple[str, Plan, Floats]]:
    path, _, name = case.rpartition(":")
    document = open_file(path)
    own = next((clip for clip in document.clips if clip.name.rpartition("|")[2] == name), None)
    word = re.search("|".join(get_args(Pattern)), name.lower())[0]
    pattern = running_pattern(document.rig) if word == "run" else word
    rows = [] if own is None else [(f"artist: {name}", document.plan(own), TAN)]
    if rows and not default:
        document = taught_like(document, rows[0][1], word in ("run", "gallop"))
    state = perform(State.opening(document), {"do": "gait", "pattern": pattern})[0]
    state = perform(state, {"do": "turn_gait", **turn})[0]
    return [*rows, (f"ours: {pattern}", state.document.plan(), BLUE)]


def skins(plan: Plan, count: int) -> Floats:
    """(count, vertices, 3) through one cycle: leftward, up from the floor, and forward."""
    model, (start_s, period_s) = plan.rig.model, cycle_of(plan)
    nodes = plan.nodes_at((start_s + np.arange(count) / count * period_s) % plan.clip.duration_s)
    matrices = model.skin_matrices(model.skeleton.model_from_node(nodes))
    frames = [np.vstack([model.skinned_positions(mesh, each) for mesh in model.meshes]) for each in matrices]
    return (np.array(frames) - plan.anatomy.ground_y * UP) @ axes_of(plan).T


def paint(draw: ImageDraw.ImageDraw, corners_px: Floats, colour: Floats) -> None:
    """Triangles (F, 3, 3), the farthest first."""
    corners_px = corners_px[np.argsort(corners_px[..., 2].mean(1))]
    normals = unit(cross(corners_px[:, 1] - corners_px[:, 0], corners_px[:, 2] - corners_px[:, 0])) * (1, -1, 1)
    shades = (colour * (0.45 + 0.6 * np.abs(normals @ LIGHT))[:, None]).astype(int)
    for outline, shade in zip(corners_px[..., :2].reshape(-1, 6).tolist(), shades.tolist(), strict=True):
        draw.polygon(outline, tuple(shade))


def strip(rows: list[tuple[str, Plan, Floats]], views: list[str]) -> Image.Image:
    """All the rows to one scale."""
    meshes = rows[0][1].rig.model.meshes
    starts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
    triangles = np.vstack([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)])
    posed = np.array([skins(plan, 8) for _, plan, _ in rows])
    seen = {view: posed[:, [0, 2, 5, 1, 3, 4, 6, 7][: VIEWS[view][1]]] @ VIEWS[view][0].T for view in views}
    seen |= {view: posed @ VIEWS[view][0].T for view in views if view == "side" or len(views) == 1}
    sizes = {view: 1.04 * np.ptp(points, axis=(0, 1, 2)) for view, points in seen.items()}
    width, height = sum(sizes[view][0] * seen[view].shape[1] for view in views), max(size[1] for size in sizes.values())
    scale = OVERSAMPLING * min(WIDTH_PX / width, TALLEST_PX / height)
    row_px = round(height * scale) + 14 * OVERSAMPLING
    picture = Image.new("RGB", (OVERSAMPLING * WIDTH_PX, len(rows) * row_px), "white")
    draw = ImageDraw.Draw(picture)
    for row, (label, plan, colour) in enumerate(rows):
        left, bottom = 0.0, (row + 1) * row_px - 2
        for view, points in seen.items():
            low, tile = points.min((0, 1, 2)), sizes[view][0] * scale
            for frame in points[row]:
                if view != "above":
                    draw.line([left, bottom + low[1] * scale, left + tile, bottom + low[1] * scale], "#d04040", 2)
                paint(draw, ((frame - low) * (scale, -scale, scale) + (left, bottom, 0))[triangles], colour)
                left += tile
        draw.text((4, row * row_px), f"{label}, {cycle_of(plan)[1]:.2f} s", "black", font_size=11 * OVERSAMPLING)
    return picture.reduce(OVERSAMPLING)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="+", metavar="RIG:CLIP")
    parser.add_argument("-o", "--out", required=True)
    parser.add_argument("--default", action="store_true", help="take the default step and tempo")
    parser.add_argument("--views", default=",".join(VIEWS), help="of side, front and above")
    parser.add_argument("--turn", type=float, default=0.0, help="radians a cycle")
    parser.add_argument("--on-spot", action="store_true")
    given = parser.parse_args()
    turn = {"angle": given.turn, "on_spot": given.on_spot}
    strips = [strip(plans_for(case, given.default, turn), given.views.split(",")) for case in given.cases]
    Image.fromarray(np.vstack(strips)).save(given.out)


if __name__ == "__main__":
    main()
