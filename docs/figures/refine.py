"""Draws the four pictures of docs/refine from scripted gestures.

Run it from the project's folder: `python -m docs.figures.refine`.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from creature_teacher.maths.arrays import Floats, vec3
from creature_teacher.motion.clips.timing import times_at
from creature_teacher.motion.refining.flight import held_at
from creature_teacher.motion.refining.keying import key_times_s
from creature_teacher.render.context import headless_context
from creature_teacher.render.framing import eye_framing
from creature_teacher.render.renderer import Renderer
from creature_teacher.render.target import Target
from creature_teacher.studio.view.presenter import Presenter
from creature_teacher.studio.view.scene import Ball, Line, Scene
from tests.support.performer import Performer, ellipse, stroke
from tests.support.refining import walking, with_path

YELLOW, ORANGE = (1.0, 0.8, 0.2, 1.0), (1.0, 0.33, 0.03, 1.0)
CONTEXT = headless_context()
RENDERER = Renderer(CONTEXT)


def scene_at(performer: Performer, time_s: float) -> Scene:
    state = performer.select().act("scrub", time_s=time_s).state
    return replace(Presenter(state).scene(state, 0.0), cursors=(), labels=())


def picture(scene: Scene, framed_m: Floats, view: str, size_px: tuple[int, int], caption: str = "") -> Image.Image:
    target = Target(CONTEXT, size_px)
    RENDERER.prepare(scene)
    RENDERER.draw(eye_framing(framed_m, view, size_px[0] / size_px[1]), target)
    image = Image.fromarray(target.read())
    target.release()
    ImageDraw.Draw(image).text((12, 8), caption, "white", ImageFont.load_default(17))
    return image


def outline_m(performer: Performer, *more: Floats) -> Floats:
    return performer.state.placement.to_room(np.concatenate([performer.rig.skin.positions[::20], *more]))


def save(name: str, rows: list[list[Image.Image]]) -> None:
    sheet = Image.fromarray(np.vstack([np.hstack(row) for row in rows]))
    sheet.save(Path(__file__).parents[1] / "images" / f"{name}.webp", quality=88)


def circling(shake: float) -> Performer:
    turn = 2 * np.pi * np.arange(64)[:, None] / 64
    noise = np.random.default_rng(1).uniform(-shake, shake, (64, 3))
    return with_path("skull", "Wing.R", np.sin(turn) * [0, 0.08, 0] + np.cos(turn) * [0, 0, 0.06] + noise)


def interpolation() -> None:
    skull, tiles = circling(shake=0.006), []
    tip, to_room = skull.part("WingTip.R"), skull.state.placement.to_room
    framed_m = outline_m(skull, skull.path_of(tip) - [0, 0, 0.08])
    for caption, method in (("As performed", None), ("Slerp", "slerp"), ("Squad", "squad")):
        keys: tuple[Ball, ...] = ()
        if method:
            if not skull.clip.layers[0].keys:
                skull.act("reduce_to_keys", tolerance=0.1)
            times_s = key_times_s(skull.act("interpolation", method=method).clip, skull.clip.layers[0])
            keys = tuple(Ball(vec3(point), 0.009, ORANGE) for point in to_room(held_at(skull.plan, tip, times_s)))
        path = Line(to_room(held_at(skull.plan, tip, np.linspace(0, 1, 257))), YELLOW, 4.0, on_top=True)
        scene = replace(scene_at(skull, 0.6), lines=(path,), balls=keys)
        tiles.append(picture(scene, framed_m, "side", (360, 360), caption))
    save("interpolation", [tiles])


def retiming() -> None:
    skull, tiles = circling(shake=0), []
    tip, to_room = skull.part("WingTip.R"), skull.state.placement.to_room
    framed_m = outline_m(skull, skull.path_of(tip) - [0, 0, 0.08])
    for caption, speed in (("Even time", 1), ("Downstroke three times as fast", 3)):
        points_m = to_room(skull.act("warp", start=0.25, end=0.75, speed=speed).path_of(tip, count=30))
        frames = tuple(Ball(vec3(point), 0.005, YELLOW) for point in points_m)
        at_s = float(times_at(skull.clip, np.array([0.6]))[0])
        tiles.append(picture(replace(scene_at(skull, at_s), balls=frames), framed_m, "side", (440, 360), caption))
    save("retiming", [tiles])


def throws() -> None:
    fox = Performer("fox").act("looping", on=False).select("Tail1", "Tail2", "Tail3", "TailTip")
    fox.perform(stroke([0, 0.45, 0.55], 0.45)).act("hold_ball")
    scenes = [scene_at(fox, 0.45)]
    scenes += [scene_at(fox.act("aim_ball", distance=distance), 0.45) for distance in (1.0, 2.4)]
    scene = replace(scenes[0], lines=tuple(replace(line, width_px=4.0) for each in scenes for line in each.lines))
    framed_m = np.concatenate([outline_m(fox), *(line.points_m for line in scene.lines)])
    save("throws", [[picture(scene, framed_m, "side", (960, 420))]])


def splicing() -> None:
    fox, tail = walking().act("rename_clip", name="Walk"), ("Tail1", "Tail2", "Tail3", "TailTip")
    fox.act("new_clip", name="Flick").select(*tail).perform(ellipse([0.03, 0, 0], [0, 0.12, 0.14], 0.7))
    framed_m, rows = outline_m(fox, fox.path_of("TailTip") * [1, 1.2, 1]), []
    for clip, caption in (("Walk", "Walk"), ("Flick", "Flick"), ("Walk", "Walk, tail from Flick")):
        fox.act("switch_clip", name=clip)
        if len(rows) == 2:
            fox.select(*tail).act("splice", name="Flick")
        scenes = [scene_at(fox, frame / 5 * fox.clip.duration_s) for frame in range(5)]
        rows.append([picture(scene, framed_m, "side", (216, 200), caption * (scene is scenes[0])) for scene in scenes])
    save("splicing", rows)


if __name__ == "__main__":
    for draw in (interpolation, retiming, throws, splicing):
        draw()
