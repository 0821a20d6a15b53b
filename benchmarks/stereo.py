"""Drawing the horse in the room for both eyes, at a Valve Index's resolution."""

import re
import statistics
import time
from collections.abc import Iterator
from dataclasses import replace

import moderngl
import numpy as np

from benchmarks.equipment import horse
from benchmarks.findings import Finding, Lacking
from creature_teacher.errors import InputError
from creature_teacher.formats.opening import open_file
from creature_teacher.render.context import headless_context
from creature_teacher.render.renderer import Renderer
from creature_teacher.render.target import Target
from creature_teacher.studio.state import State
from creature_teacher.studio.view.presenter import Presenter
from creature_teacher.studio.view.scene import Eye, perspective

_EYE_PX = (2016, 2240)
_EYES_M = ((-0.032, 1.4, 0.0), (0.032, 1.4, 0.0))
_FRAMES = 200
_SOFTWARE = re.compile("llvmpipe|softpipe|swrast|swiftshader|software|basic render|gdi generic", re.IGNORECASE)


def frame_ms(ctx: moderngl.Context, frames: int) -> float:
    """The median by the wall clock, waiting each frame for the GPU. A ghost takes the most passes."""
    state = State.opening(open_file(str(horse())))
    scene = Presenter(state).scene(state, 0.0, room=True)
    scene = replace(scene, figure=replace(scene.figure, ghost=1.0))
    renderer, views = Renderer(ctx), []
    for eye_m in _EYES_M:
        eye_from_room = np.eye(4)
        eye_from_room[:3, 3] -= eye_m
        lens = perspective(np.radians(110), _EYE_PX[0] / _EYE_PX[1], 0.05, 100)
        views.append((Eye(eye_from_room, lens), Target(ctx, _EYE_PX)))
    times_ms = []
    for _ in range(frames):
        start_s = time.perf_counter()
        renderer.prepare(scene)
        for eye, target in views:
            renderer.draw(eye, target)
        ctx.finish()
        times_ms.append((time.perf_counter() - start_s) * 1000)
    return statistics.median(times_ms)


def measure() -> Iterator[Finding]:
    try:
        ctx = headless_context()
    except InputError as error:
        raise Lacking(f"a GPU: {error}") from None
    name = ctx.info["GL_RENDERER"]
    if _SOFTWARE.search(name):
        raise Lacking(f"a GPU, and OpenGL here is {name}")
    yield Finding(f"Drawing two eyes of {_EYE_PX[0]}x{_EYE_PX[1]}", frame_ms(ctx, _FRAMES), "ms", detail=name)
