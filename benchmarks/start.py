"""From starting Python to the first frame on screen, and what the commands with no window import."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.equipment import PROJECT, display
from benchmarks.findings import Finding

_ROUNDS = 7
_WINDOW_MODULES = {"moderngl", "glfw", "openvr", "imgui_bundle"}
# Both programs end as soon as their first frame has been drawn and swapped.
_UNTIL_FIRST_FRAME = """
import os, glfw, moderngl
def last_swap(window, swap=glfw.swap_buffers):
    swap(window)
    moderngl.get_context().finish()
    print(flush=True)
    os._exit(0)
glfw.swap_buffers = last_swap
"""
_BARE = """
glfw.init()
glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
window = glfw.create_window(1280, 720, "", None, None)
glfw.make_context_current(window)
moderngl.create_context().clear(0.2, 0.2, 0.2)
glfw.swap_buffers(window)
"""
_STUDIO = """
from creature_teacher.shell.cli import main
main(["--desktop"])
"""


def _first_frame_s(program: str, environment: dict[str, str]) -> float:
    command, start_s = [sys.executable, "-c", _UNTIL_FIRST_FRAME + program], time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=PROJECT, env=environment) as child:
        assert child.stdout is not None and child.stdout.readline(), "no frame was drawn"
        return time.perf_counter() - start_s


def _imported(*arguments: str | Path) -> set[str]:
    command = [sys.executable, "-X", "importtime", "-m", "creature_teacher", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True, cwd=PROJECT).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def measure() -> Iterator[Finding]:
    with tempfile.TemporaryDirectory() as folder:
        replay = ("replay", PROJECT / "recordings" / "fox-walk.jsonl.gz", "-o", Path(folder, "fox.glb"))
        found = sorted(_WINDOW_MODULES & (_imported("info", "fox") | _imported(*replay)))
    yield Finding("GL, VR and panel libraries that info and replay import", len(found), most=0, detail=", ".join(found))
    with display(), tempfile.TemporaryDirectory() as bytecode:
        # With compiled bytecode, as an installed package has, whatever this shell says about writing it.
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
        rounds = [[_first_frame_s(program, environment) for program in (_STUDIO, _BARE)] for _ in range(_ROUNDS)]
    ours_s, bare_s = map(min, zip(*rounds[1:], strict=True))  # The first fills caches, and is the lesson.
    detail = f"{ours_s:.2f} s against {bare_s:.2f} s"
    yield Finding("Start to first frame, against a bare window", ours_s / bare_s, "x", 3, detail)
