"""Draws a thrown ball and its arc."""

import numpy as np

from creature_teacher.maths import transforms
from creature_teacher.maths.arcs import yawed
from creature_teacher.maths.arrays import Floats, vec3
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.refining.flight import Flight, ball_radius, flight_of, throws_of
from creature_teacher.motion.refining.plausibility import hint_for
from creature_teacher.playback.poses import ShownPose
from creature_teacher.studio.state import State
from creature_teacher.studio.view.overlays import Overlays, faded
from creature_teacher.studio.view.scene import MOVING_ORANGE, Ball, Colour, Label, Line

_TENNIS_YELLOW: Colour = (0.75, 0.9, 0.05, 1.0)
_ARC_SHARES = np.linspace(0, 1, 41)
_MOST_IN_THE_AIR = 8


def add_balls(overlays: Overlays, state: State, plan: Plan, shown: ShownPose) -> None:
    """An arc turns orange when its edits pass what viewers accepted."""
    throws = throws_of(plan.clip)
    if not throws:
        return
    clip, to_room = plan.clip, state.placement.to_room
    time_s = min(state.playhead.time_s, clip.duration_s)
    travelled, lap = plan.travel_at(np.array([time_s, clip.duration_s]))
    heading_rad, lap_rad = plan.heading_at(np.array([time_s, clip.duration_s]))
    radius_m = ball_radius(state.rig) * state.placement.scale
    for throw in throws:
        flight = flight_of(plan, throw)
        arc_m = to_room(yawed(flight.at(_ARC_SHARES * flight.lasts_s) - travelled, -heading_rad))
        colour = MOVING_ORANGE if hint_for(flight) else _TENNIS_YELLOW
        overlays.lines.append(Line(arc_m, faded(colour, 0.8), 2.0))
        overlays.labels.append(Label(vec3(arc_m[-1] + (0, 2 * radius_m, 0)), f"{flight.distance:.2f} m"))
        flying = _in_the_air(flight, time_s, clip.duration_s, lap if clip.loops else None, lap_rad)
        places = list(yawed(flying - travelled, -heading_rad))
        if time_s < flight.release_s:
            places.append(transforms.apply(shown.posed[throw.holder], state.rig.parts.tips[throw.holder]))
        overlays.balls += [Ball(vec3(to_room(place)), radius_m, _TENNIS_YELLOW) for place in places]


def _in_the_air(flight: Flight, time_s: float, duration_s: float, lap: Floats | None, lap_rad: float) -> Floats:
    """This round's ball once it is released, and in a loop those of earlier rounds that have yet to land."""
    rounds = np.arange(1 if lap is None else _MOST_IN_THE_AIR)
    since_s = time_s - flight.release_s + rounds * duration_s
    shown = (since_s >= 0) & ((since_s <= flight.lasts_s) | (rounds == 0))
    places = flight.at(since_s)
    for earlier in rounds[1:]:
        places[earlier:] = yawed(places[earlier:] - (0.0 if lap is None else lap), -lap_rad)
    return places[shown]
