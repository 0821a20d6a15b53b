"""Whether playing, or showing a gesture, slows with the number of layers."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from benchmarks.findings import Finding
from benchmarks.playback import FRAMES, playing
from benchmarks.specimens import bush, swinging
from benchmarks.timing import least_s
from creature_teacher.controls.frame import Frame, Hand
from creature_teacher.document.document import Document
from creature_teacher.studio.state import State
from creature_teacher.studio.step import step
from creature_teacher.studio.view import presenter


def _gesturing(document: Document) -> Callable[[], object]:
    state = State.opening(document).selecting(frozenset(document.rig.parts.nodes[-1:]))
    while presenter.work(state):
        pass
    pinch = Frame(0.0, right=Hand((0.0, 1.0, 0.0), pinch=True))
    for frame in (pinch, replace(pinch, t_s=0.1, right=Hand((0.05, 1.0, 0.0), pinch=True))):
        state = step(state, frame)[0]
    assert state.gesture is not None
    return lambda: presenter.shown_pose(state, 0.0)


def measure() -> Iterator[Finding]:
    rig = bush(256)
    projects = swinging(rig, 1), swinging(rig, 64)
    for doing, work, frames, most in (("Playing", playing, FRAMES, 1.2), ("A gesture on", _gesturing, 1, None)):
        one_s, many_s = least_s(*(work(document) for document in projects))
        detail = f"{many_s / frames * 1e6:.0f} us against {one_s / frames * 1e6:.0f} us"
        yield Finding(f"{doing} 256 joints, 64 layers against 1", many_s / one_s, "x", most, detail)
