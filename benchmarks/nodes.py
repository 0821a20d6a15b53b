"""Whether nodes that a gesture does not move slow it down."""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from benchmarks.findings import Finding
from benchmarks.specimens import bush, swinging
from benchmarks.timing import least_s
from creature_teacher.anatomy.rig import Rig
from creature_teacher.controls.frame import Frame, Hand
from creature_teacher.formats.gltf.container import pack_glb, unpack_glb
from creature_teacher.formats.models.reading import rig_from_glb
from creature_teacher.studio.state import State
from creature_teacher.studio.step import step
from creature_teacher.studio.view.presenter import Presenter, work

_JOINTS, _SOCKETS, _FRAMES = 60, 5000, 90


def _with_sockets(rig: Rig) -> Rig:
    gltf_json, binary = unpack_glb(rig.model.source_glb)
    nodes = gltf_json["nodes"]
    for index in range(_SOCKETS):
        nodes[index % _JOINTS].setdefault("children", []).append(len(nodes))
        nodes.append({"name": f"Socket {index}"})
    return rig_from_glb(pack_glb(gltf_json, binary), "bush")


def _gesturing(rig: Rig) -> Callable[[], None]:
    """A second of a hand's circling, stepped and put in a scene."""
    state = State.opening(swinging(rig, 8)).selecting(frozenset(rig.parts.nodes[-4:]))
    presenter, frames = Presenter(state), count()
    while work(state):
        pass

    def circle() -> None:
        nonlocal state
        for angle in np.linspace(0, 2 * np.pi, _FRAMES, endpoint=False).tolist():
            hand = Hand((0.1 * np.sin(angle), 1 + 0.1 * np.cos(angle), 0.0), pinch=True)
            state = step(state, Frame(next(frames) / _FRAMES, right=hand))[0]
            presenter.scene(state, 1 / _FRAMES)
        assert state.gesture is not None

    return circle


def measure() -> Iterator[Finding]:
    rig = bush(_JOINTS)
    plain_s, crowded_s = least_s(_gesturing(rig), _gesturing(_with_sockets(rig)))
    detail = f"{crowded_s / _FRAMES * 1e6:.0f} us a frame against {plain_s / _FRAMES * 1e6:.0f} us"
    yield Finding(f"A gesture with {_SOCKETS:,} nodes that it does not move", crowded_s / plain_s, "x", 1.2, detail)
