"""The scene of a test drive.

The ground slides to keep the creature in view. On the desktop that is a camera that follows it over an endless floor.
In a room the floor is the real one and stays put, unless the creature has run to the end of its leash.
"""

import math

import numpy as np

from creature_teacher.controls.placement import Placement
from creature_teacher.drive.puppet import Puppet
from creature_teacher.drive.ride import Ride
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats, length, unit, vec3
from creature_teacher.studio.driving import repertoire_in
from creature_teacher.studio.state import State
from creature_teacher.studio.view.flashes import flashing
from creature_teacher.studio.view.overlays import faded
from creature_teacher.studio.view.scene import MARKER_PINK, Cursor, Figure, Ground, Label, Scene
from creature_teacher.teaching.selection import RESTING_RADIUS_M

_FOLLOWS_S, _MOST_LEAD = 0.15, 0.5  # the lead is in its own sizes
_FLASH_SHOWS = 0.6
_GREY = (0.5, 0.5, 0.55, 1.0)
_FLOOR_SIZES, _CELL_SIZES = 2.6, 0.25
_ROOM_SIZE_M, _ROOM_START_M, _LEASH_M = 1.2, 1.8, 5.0


class DrivePresenter:
    def __init__(self) -> None:
        self._puppet: Puppet | None = None
        self._stage_of: object = None
        self._stage = Placement((0.0, 0.0, 0.0), 0.0, 1.0)
        self._person: Floats = np.zeros(3)  # on the stage's ground, from where the creature started
        self._slid: Floats = np.zeros(3)  # model units
        self._place: Floats = np.zeros(3)
        self._clock_s = 0.0

    def scene(self, state: State, ride: Ride, room: bool) -> Scene:
        rig, body, repertoire = state.rig, ride.body, repertoire_in(state)
        place = np.array([body.x, 0.0, body.z])
        stage_of = (ride.began_s, room, state.placement)
        if stage_of != self._stage_of:
            self._set_stage(state, room)
            self._stage_of, self._slid, self._place, self._puppet = stage_of, place, place, None
        if self._puppet is None or self._puppet.repertoire is not repertoire:
            self._puppet = Puppet(repertoire)
        self._slide(place, body.clock_s - self._clock_s, rig.size, room)
        self._place, self._clock_s = place, body.clock_s

        posture, stage = self._puppet.posture(body, state.drive_setup.controller), self._stage
        room_from_ground = stage.room_from_model.copy()
        slid_m = room_from_ground[:3, :3] @ self._slid
        room_from_ground[:3, 3] -= slid_m
        room_from_model = room_from_ground @ posture.ground_from_model
        lit, document = flashing(body.blend_inputs(repertoire)), state.document
        glow = faded(MARKER_PINK, _FLASH_SHOWS * max(lit.values(), default=0.0) ** 2)
        tints = dict.fromkeys(rig.parts.nodes, glow) if lit else None
        figure = Figure(
            rig,
            room_from_model,
            posture.skin_matrices,
            posture.morph,
            0.0,
            tints,
            document.hidden,
            document.hidden_meshes,
        )
        above_m = transforms.apply(room_from_model, np.array([rig.middle[0], rig.bounds[1, 1], rig.middle[2]]))
        labels = (Label(vec3(above_m), ", ".join(lit)),) if lit else ()

        size_m, start = rig.size * stage.scale, _footing(state)
        centre_m = transforms.apply(room_from_ground, start + place)
        cell_m = _CELL_SIZES * size_m
        x, _, z = (transforms.apply(room_from_ground, start) - centre_m).tolist()
        scroll_m = (x % (100 * cell_m), z % (100 * cell_m))  # Small numbers keep the grid sharp after a long run.
        radius_m = (1.1 if room else _FLOOR_SIZES) * size_m
        return Scene(
            figure, Ground(vec3(centre_m), radius_m, cell_m, scroll_m), _cursors(state), labels=labels, room=room
        )

    def _set_stage(self, state: State, room: bool) -> None:
        self._stage = state.placement
        if room:
            head = state.last_frame.head if state.last_frame else None
            person_m = np.array(head.position if head else (0.0, 0.0, 0.0)) * (1, 0, 1)
            # It starts beyond where it was taught, and not where they look, which is often at the panel.
            ahead_m = _ROOM_START_M * unit((state.placement.to_room(_footing(state)) - person_m) * (1, 0, 1))
            scale = _ROOM_SIZE_M / state.rig.size
            self._stage = Placement.about(_footing(state), person_m + ahead_m, state.placement.yaw, scale)
            self._person = self._stage.vector_to_model(-ahead_m)

    def _slide(self, place: Floats, elapsed_s: float, size: float, room: bool) -> None:
        anchor, most = (self._person, _LEASH_M / self._stage.scale) if room else (np.zeros(3), _MOST_LEAD * size)
        lead = place - self._slid - anchor
        if not room and elapsed_s > 0:
            # Exact for a steady speed, so that uneven frames do not shake the view.
            steady = (place - self._place) / elapsed_s * _FOLLOWS_S
            lead = steady + (self._place - self._slid - steady) * math.exp(-elapsed_s / _FOLLOWS_S)
        self._slid = place - anchor - lead * most / max(float(length(lead)[0]), most)


def _cursors(state: State) -> tuple[Cursor, ...]:
    """Grey, as the hands can take hold of nothing."""
    hands = (state.last_frame.left, state.last_frame.right) if state.last_frame else ()
    return tuple(Cursor(hand.position, RESTING_RADIUS_M, _GREY) for hand in hands if hand and not hand.remote)


def _footing(state: State) -> Floats:
    """The point on the ground under the creature at rest."""
    x, _, z = state.anatomy.centre
    return np.array([x, state.anatomy.ground_y, z])
