"""A pair of scripted hands. They move as a person's do, with eased starts and a slightly uneven beat."""

import gzip
from collections.abc import Callable
from typing import Any

import numpy as np

from creature_teacher.controls.frame import Frame, Hand
from creature_teacher.document.document import Document
from creature_teacher.formats.models.reading import open_rig
from creature_teacher.formats.recording.frames import frame_to_json
from creature_teacher.formats.recording.lines import FORMAT, VERSION, line_of
from creature_teacher.maths.arrays import Floats, Vec3, smoothstep, vec3
from creature_teacher.studio.state import State
from creature_teacher.studio.step import step
from creature_teacher.teaching.picking import pick_point

RATE_HZ = 60
_REST_M = {"left": (-0.55, 0.95, -0.1), "right": (0.36, 0.98, -0.3)}
_TEMPO_WOBBLE = 0.008


def oval(first: Vec3, second: Vec3 = (0, 0, 0)) -> Callable[[Floats], Floats]:
    """Model-space half axes: the hand sets out along the first, and the second is a quarter of a turn behind."""
    return lambda angles: np.sin(angles) * first + (1 - np.cos(angles)) * second


class Script:
    def __init__(self, creature: str) -> None:
        self._creature, self._rig = creature, open_rig(creature)
        self._state = State.opening(
            Document.for_rig(self._rig)
        )  # Followed as the script goes, so that the hands can keep its beat.
        self._placement = self._state.placement
        self._at_m: dict[str, Floats] = {side: np.array(at) for side, at in _REST_M.items()}
        self._frames: list[Frame] = []

    def node(self, name: str) -> int:
        return self._rig.parts.names.index(name)

    def do(self, action: str, **fields: Any) -> None:
        self._frame(actions=({"do": action, **fields},))

    def wait(self, seconds: float) -> None:
        self._glide("left", self._at_m["left"], seconds)

    def select(self, *names: str) -> None:
        self.do("select", parts=[self.node(name) for name in names])

    def limb(self, name: str) -> None:
        self.do("select_limb", part=self.node(name))

    def sweep(self, *names: str) -> None:
        """Reaches into the first part, pinches, passes through the others and withdraws."""
        points_m = [self._placement.to_room(pick_point(self._rig, self.node(name))) for name in names]
        self._glide("left", points_m[0], 0.7)
        self.wait(0.3)
        for point_m in points_m:
            self._glide("left", point_m, 0.6, pinching="left")
        self._glide("left", np.array(_REST_M["left"]), 0.6)

    def loop(self, shape: Callable[[Floats], Floats], period_s: float, cycles: int = 4, at_beat: float = 0.0) -> None:
        """If the clip has a cycle already, the hand waits to set out at that share of it."""
        while (
            self._state.clip.has_cycle and (self._state.beats - at_beat) % 1 > 1.5 / RATE_HZ / self._state.clip.beat_s
        ):
            self._frame()
        turns = np.arange(round(cycles * period_s * RATE_HZ) + 1)[:, None] / (period_s * RATE_HZ)
        self._perform(shape(2 * np.pi * (turns + _TEMPO_WOBBLE * np.sin(1.3 * turns))))

    def encoded(self) -> bytes:
        placement = {"position": self._placement.position, "yaw": self._placement.yaw, "scale": self._placement.scale}
        header = {"format": FORMAT, "version": VERSION, "rig": self._creature, "placement": placement, "scripted": True}
        return gzip.compress(b"".join(map(line_of, [header, *map(frame_to_json, self._frames)])), mtime=0)

    def _perform(self, offsets: Floats) -> None:
        for position_m in self._at_m["right"] + offsets @ self._placement.room_from_model[:3, :3].T:
            self._at_m["right"] = position_m
            self._frame("right")
        self._frame()
        self._glide("right", np.array(_REST_M["right"]), 0.5)

    def _glide(self, side: str, end_m: Floats, seconds: float, pinching: str = "") -> None:
        start_m = self._at_m[side]
        for share in smoothstep(np.linspace(0, 1, round(seconds * RATE_HZ))):
            self._at_m[side] = start_m + (end_m - start_m) * share
            self._frame(pinching)

    def _frame(self, pinching: str = "", actions: tuple[dict[str, Any], ...] = ()) -> None:
        left, right = (Hand(vec3(self._at_m[side]), side == pinching) for side in ("left", "right"))
        self._frames.append(Frame(len(self._frames) / RATE_HZ, left, right, actions=actions))
        self._state, _ = step(self._state, self._frames[-1])
