"""Puts the creature within reach and the panel beside it, from wherever the head is, seated or standing."""

import math

import numpy as np

from creature_teacher.controls.frame import Action, Side
from creature_teacher.devices.headset.board import Board
from creature_teacher.maths.arrays import Floats, Vec3, vec3
from creature_teacher.studio.state import State

_CREATURE_AHEAD_M, _CREATURE_BELOW_M, _LOWEST_M = 0.6, 0.3, 0.45
_LONG_RATIO, _LONG_TURN_RAD = 1.4, math.radians(60)
_BOARD_AWAY_M, _BOARD_BELOW_M, _BOARD_ASIDE_RAD = 0.95, 0.15, math.radians(54)
# For a finger it is nearer and smaller, so that it looks as large, and further round, to keep clear of the creature.
_POKED_BOARD_SIZE, _POKED_BOARD_ASIDE_RAD = 0.55, math.radians(62)
_PUT_ON_RISE_M, _PUT_ON_WALK_M = 0.25, 1.5
_STEADY_M, _STEADY_S = 0.05, 0.6


def heading(room_from_head: Floats) -> float:
    """Radians about +Y from -Z. It goes by the line through the ears, as a gaze straight down has no heading."""
    return math.atan2(-room_from_head[2, 0], room_from_head[0, 0])


def place_action(room_from_head: Floats, state: State) -> Action:
    """A long creature stands at an angle, its nose away from the panel: head on, its face would hide all the rest."""
    yaw, extent, forward = heading(room_from_head), np.ptp(state.rig.bounds, axis=0), np.abs(state.anatomy.forward)
    is_long = extent @ forward > _LONG_RATIO * (extent @ forward[::-1])
    facing = yaw + is_long * _LONG_TURN_RAD * _towards(state.dominant)
    centre_m = _ahead(vec3(room_from_head[:3, 3]), yaw, _CREATURE_AHEAD_M, _CREATURE_BELOW_M)
    return {"do": "place", "centre": [round(along, 4) for along in centre_m], "facing": round(float(facing), 4)}


def board_beside(room_from_head: Floats, dominant: Side, within_reach: bool) -> Board:
    """On the moving hand's side, as that hand seldom points outwards while it teaches."""
    size, aside_rad = (_POKED_BOARD_SIZE, _POKED_BOARD_ASIDE_RAD) if within_reach else (1.0, _BOARD_ASIDE_RAD)
    head_m, yaw = vec3(room_from_head[:3, 3]), heading(room_from_head) + aside_rad * _towards(dominant)
    return Board(_ahead(head_m, yaw, size * _BOARD_AWAY_M, _BOARD_BELOW_M), head_m, size)


def _towards(side: Side) -> float:
    """The sign of the yaw that turns a person to that side."""
    return 1.0 if side == "left" else -1.0


def _ahead(head_m: Vec3, yaw: float, away_m: float, below_m: float) -> Vec3:
    x, y, z = head_m
    # A head at or under the floor means that the room was never set up, and then the floor is no guide.
    height_m = max(y - below_m, _LOWEST_M) if y > _LOWEST_M else y - below_m
    return (x - away_m * math.sin(yaw), height_m, z - away_m * math.cos(yaw))


class Placing:
    """Says when to arrange things. The studio is often started with the headset still lying on a desk, so until
    a trigger or a grip is first used, it asks again whenever the head has settled somewhere quite different."""

    def __init__(self) -> None:
        self.wanted = True
        self.provisional = True
        self._placed_for_m: Vec3 = (0.0, 0.0, 0.0)
        self._steady_at_m: Vec3 = (0.0, 0.0, 0.0)
        self._steady_since_s = 0.0

    def is_due(self, head_m: Vec3, t_s: float) -> bool:
        due = self.wanted or (self.provisional and self._settled_elsewhere(head_m, t_s))
        if due:
            self.wanted, self._placed_for_m = False, head_m
        return due

    def _settled_elsewhere(self, head_m: Vec3, t_s: float) -> bool:
        if math.dist(head_m, self._steady_at_m) > _STEADY_M:
            self._steady_at_m, self._steady_since_s = head_m, t_s
        before_m = self._placed_for_m
        moved = abs(head_m[1] - before_m[1]) > _PUT_ON_RISE_M or math.dist(head_m, before_m) > _PUT_ON_WALK_M
        return moved and t_s - self._steady_since_s > _STEADY_S
