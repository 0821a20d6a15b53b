"""Scripted hands, stepped through the studio as live input is."""

from functools import cache

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.controls.frame import Frame, Hand
from creature_teacher.document.document import Document
from creature_teacher.formats.models.reading import open_rig
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import vec3
from creature_teacher.studio.state import State
from creature_teacher.studio.step import step
from creature_teacher.teaching.picking import pick_point

RATE_HZ = 60
FAR_LEFT_M = np.array([-3.0, 1.2, 0.0])

rig_named = cache(open_rig)


def ellipse(across, up, period_s, cycles=3.3):
    """Offsets from the bottom of an ellipse with these half axes, one row a frame."""
    angles = 2 * np.pi * np.arange(round(cycles * period_s * RATE_HZ))[:, None] / (period_s * RATE_HZ)
    return np.sin(angles) * np.asarray(across) + (1 - np.cos(angles)) * np.asarray(up)


def stroke(offset, seconds=0.5):
    """One eased movement to an offset."""
    return (1 - np.cos(np.linspace(0, np.pi, round(seconds * RATE_HZ))))[:, None] / 2 * np.asarray(offset)


class Performer:
    """`rig` is a Rig, a built-in name or a path. Offsets are in model space; parts go by name or node."""

    def __init__(self, rig, document=None, **opening):
        document = document or Document.for_rig(rig if isinstance(rig, Rig) else rig_named(rig))
        self.state = State.opening(document, **opening)
        self.frames = []
        self.requests = []
        self.selecting_m, self.moving_m = FAR_LEFT_M, np.array([3.0, 1.2, 0.0])

    @property
    def rig(self):
        return self.state.rig

    @property
    def clip(self):
        return self.state.clip

    @property
    def plan(self):
        return self.state.document.plan()

    def part(self, part):
        return self.rig.parts.names.index(part) if isinstance(part, str) else part

    def point_m(self, part):
        return self.state.placement.to_room(pick_point(self.rig, self.part(part)))

    def frame(self, count=1, select=False, move=False, lost=(), grip=False, actions=()):
        """`select` and `move` pinch those hands; `lost` names the ones that are not tracked."""
        for _ in range(count):
            selecting = None if "select" in lost else Hand(vec3(self.selecting_m), select, grip)
            moving = None if "move" in lost else Hand(vec3(self.moving_m), move, grip)
            hands = (selecting, moving) if self.state.dominant == "right" else (moving, selecting)
            self.frames.append(Frame(len(self.frames) / RATE_HZ, *hands, actions=tuple(actions)))
            self.state, requests = step(self.state, self.frames[-1])
            self.requests += requests
        return self

    def act(self, do, **fields):
        return self.frame(actions=[{"do": do, **fields}])

    def select(self, *parts):
        return self.act("select", parts=[self.part(part) for part in parts])

    def move(self, offsets):
        """Pinches and moves, without letting go."""
        start_m, room_from_model = self.moving_m, self.state.placement.room_from_model[:3, :3]
        for offset in offsets:
            self.moving_m = start_m + room_from_model @ offset
            self.frame(move=True)
        return self

    def perform(self, offsets):
        return self.move(offsets).frame(2)

    def path_of(self, part, point=None, count=48):
        """Where a rest point that the part carries (its tip by default) is at even times through the clip."""
        part, times_s = self.part(part), np.arange(count) / count * self.clip.duration_s
        posed = posed_from_rest(self.rig.parts, self.plan.parts_at(times_s))
        return transforms.apply(posed[:, part], np.asarray(self.rig.parts.tips[part] if point is None else point))
