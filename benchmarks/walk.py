"""A scripted person teaches the horse to walk, in the stand-in headset, through the studio's own frame loop."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from benchmarks.equipment import horse, stand_in_steamvr
from creature_teacher.controls.frame import Action
from creature_teacher.maths.arrays import smoothstep

RATE_HZ = 90
FRAME_MS = 1000 / RATE_HZ
_AWAY_M = {"left": (-0.35, 0.95, -0.15), "right": (0.3, 1.0, -0.25)}
_TREMOR_M = 0.0003  # No hand or head is ever still, so nothing that is keyed on them can be reused.
_LEG = ("front_humerus_l", "front_leg_upper_l", "front_leg_lower_l", "front_leg_ankle_l", "front_leg_foot_l")


@dataclass
class Timings:
    """One entry a frame."""

    stages: list[str] = field(default_factory=list)
    cpu_ms: list[float] = field(default_factory=list)  # of the frame loop's thread
    wall_ms: list[float] = field(default_factory=list)


class Walk:
    def __init__(self, visitor: Any) -> None:
        self.visitor, self._timings, self._stage = visitor, Timings(), ""
        self._random = np.random.default_rng(0)
        self._frame, visitor.loop.frame = visitor.loop.frame, self._timed_frame

    def teach(self) -> Timings:
        """About 40 seconds. It ends with a step, a gait, a bob and a swish of the tail in the current clip."""
        visitor, self._timings = self.visitor, Timings()
        self._select(*_LEG)
        self._click("choosing a tool", "tab:tools", "tool:reach")
        self._perform("a reach gesture", (0, 0, -0.28), (0, 0.07, 0), 1.0)
        self._click("gait", "tab:body", "gait:walk")
        visitor.until(lambda: not visitor.loop.files.busy)
        self._watch(2)
        self._drag("gait_stride")
        self._click("choosing a tool", "tab:tools", "tool:turn")
        for part, across, period_s in (("hips", (0, 0.05, 0), 0.5), ("tail_1", (0.2, 0, 0), 1.0)):
            self._select(part)
            self._perform("a gesture on the walk", across, (0, 0, 0), period_s)
        self._click("trails", "trails", "tab:layers")
        self._drag(f"strength:{visitor.state.clip.layers[-1].id}")
        self._stage = "undo and redo"
        for button in ("a/click",) * 4 + ("b/click",) * 4:
            visitor.tap("left", button).rest(0.25)
        self._click("trails", "trails")
        self._watch(2)
        layers = visitor.state.clip.layers
        assert [layer.kind for layer in layers] == ["reach", "gait", "turn", "turn"], "the walk was not taught"
        assert all(layer.keeps_time or layer.sources for layer in layers) and layers[1].stride != 1
        return self._timings

    def act(self, action: Action) -> Timings:
        """As if the panel had sent it, its wait for the worker, and the second after."""
        self._stage, self._timings = action["do"] + " off" * (action.get("on") is False), Timings()
        self.visitor.loop.files.first_actions.append(action)
        self.visitor.frames(2).until(lambda: not self.visitor.loop.files.busy).rest(1)
        return self._timings

    def start_another_clip(self) -> None:
        self._click("a new clip", "new_clip")

    def _timed_frame(self) -> None:
        stand_in, timings = self.visitor.stand_in, self._timings
        stand_in.move_head(self._random.normal((0, 1.6, 0), _TREMOR_M))
        for side, at_m in self.visitor.at_m.items():
            room_from_hand = np.frombuffer(stand_in.hand(side).pose.mDeviceToAbsoluteTracking, np.float32).reshape(3, 4)
            room_from_hand[:, 3] = self._random.normal(at_m, _TREMOR_M)
        wall_s, cpu_s = time.perf_counter(), time.thread_time()
        self._frame()
        timings.cpu_ms.append((time.thread_time() - cpu_s) * 1000)
        timings.wall_ms.append((time.perf_counter() - wall_s) * 1000)
        timings.stages.append(self._stage)

    def _glide(self, side: str, end_m: Any, seconds: float, aim: Any = (0, -1, -0.2)) -> None:
        shares = smoothstep(np.linspace(0, 1, round(seconds * self.visitor.rate_hz)))[:, None]
        self.visitor.trace(shares * (end_m - self.visitor.at_m[side]), side, aim)

    def _watch(self, seconds: float) -> None:
        """With the selecting hand pointing at the creature, which picks on every frame."""
        self._stage = "watching"
        self._glide("left", _AWAY_M["left"], seconds, self.visitor.point_m("spine_2") - _AWAY_M["left"])
        self._glide("left", _AWAY_M["left"], 0.1)

    def _select(self, *parts: str) -> None:
        """Clears the selection with a tap, then reaches in, pinches and sweeps."""
        self._stage, visitor = "selecting", self.visitor
        self._glide("left", _AWAY_M["left"], 0.3)
        visitor.tap("left")
        self._glide("left", visitor.point_m(parts[0]), 0.8)
        visitor.rest(0.3).trigger("left", 1)
        for part in parts[1:]:
            self._glide("left", visitor.point_m(part), 0.35)
        visitor.trigger("left", 0)
        self._glide("left", _AWAY_M["left"], 0.5)

    def _perform(self, stage: str, first: Any, second: Any, period_s: float) -> None:
        """An oval with these half axes in model space, four times."""
        self._glide("right", _AWAY_M["right"], 0.4)
        angles = np.linspace(0, 4 * math.tau, round(4 * period_s * self.visitor.rate_hz), endpoint=False)[:, None]
        offsets = np.sin(angles) * first + (1 - np.cos(angles)) * second
        self._stage = stage
        self.visitor.trigger("right", 1, frames=1).trace(
            offsets @ self.visitor.state.placement.room_from_model[:3, :3].T
        )
        self._stage = "release"
        self.visitor.trigger("right", 0).rest(0.7)

    def _click(self, stage: str, *keys: str) -> None:
        self._stage = stage
        for key in keys:
            self.visitor.point_at(key).rest(0.3).tap("right").rest(0.3)

    def _drag(self, key: str) -> None:
        """To and fro for three seconds."""
        self._stage, visitor = "a slider drag", self.visitor
        left, top, right, bottom = visitor.point_at(key).rest(0.3).loop.panel.box_px(key)
        visitor.trigger("right", 1)
        for swing in np.sin(np.linspace(0, 3.3 * np.pi, 3 * visitor.rate_hz)):
            visitor.point_at_px((left + right + 0.5 * swing * (right - left)) / 2, (top + bottom) / 2)
        visitor.trigger("right", 0).rest(0.5)


@contextmanager
def walking() -> Iterator[Walk]:
    """Every call to moderngl is made, but those that would have the driver rasterise return at once."""
    model = horse()
    with stand_in_steamvr() as stand_in:
        from tests.support.steamvr.visitor import visiting  # once there is a display for glfw to find

        with visiting(stand_in, str(model), RATE_HZ) as visitor:
            yield Walk(visitor)
