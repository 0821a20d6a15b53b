"""The controllers of Normoyle and Jörg, section 4. Each is stepped 30 times a second, as theirs were.

A step has two halves. `decided` makes the changes that take no time, and `advanced` lets one frame pass.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

from creature_teacher.drive.acts import ONE_SHOTS, Act
from creature_teacher.drive.body import AboutTurn, Mover, PlayingClip
from creature_teacher.drive.motions import FPS, best_match_s
from creature_teacher.drive.repertoire import Behaviour, Repertoire
from creature_teacher.drive.turns import TURNING_RAD_S

ControllerName = Literal["switch", "blend", "movetree", "nomotion", "cape"]
STEP_S = 1 / FPS

_BLEND_FRAMES = 10
_BLEND_TURN_RAD = math.radians(10)  # a frame
_TREE_FRAMES, _TREE_STANDING_JUMP_FRAMES = 6, 3
_TREE_TURN_RAD = TURNING_RAD_S * STEP_S
_FIRST_EFFORT, _START_FRAMES = 0.25, 36
_ABOUT_TURN_FROM_RAD, _ABOUT_TURN_FRAMES = math.radians(135), 24
_WALKS_BELOW, _RUNS_ABOVE = 0.55, 0.65  # of the stick's push; between them it keeps to what it is doing
_SLOWEST_RATE = 0.5
_ACT_FRAMES, _TAKE_OFF_FRAMES = 3, 18
_LIES_FOR_S = 0.5
_ALOFT = ("hover", "fly", "glide")
_WIND_UP_S, _RUNNING_WIND_UP_S, _RECOVERY_S = 0.25, 0.07, 0.2


@dataclass(frozen=True)
class Intent:
    """What the player asks for."""

    heading_rad: float = 0.0
    push: float = 0.0  # from 0, which asks for no heading, to 1
    jump: bool = False
    act: Act | None = None  # asked for in this step alone


def shortest_turn(from_rad: float, to_rad: float) -> float:
    return math.remainder(to_rad - from_rad, math.tau)


def _clamped(value: float, most: float) -> float:
    return min(max(value, -most), most)


@dataclass(frozen=True)
class Blend:
    """Crossfades from the best-matching frame at any moment, and turns at a steady rate, in the air too."""

    fixed_pose: bool = False
    live_springs: bool = False

    def decided(self, body: Mover, intent: Intent, repertoire: Repertoire) -> Mover:
        newest_whole = max(index for index, track in enumerate(body.tracks) if track.faded_in == 1)
        body = replace(body, tracks=body.tracks[newest_whole:])
        if intent.act in repertoire.buttons and (acting := _acting(body, intent.act)):
            return acting
        if _is_busy(body, intent, repertoire):
            return body
        aim_rad = intent.heading_rad if intent.push else body.aim_rad
        flying = "fly" in repertoire.motions and body.flying != (intent.act == "fly")
        body, intent = replace(body, aim_rad=aim_rad, flying=flying), replace(intent, jump=intent.jump and not flying)
        behaviour = _wanted(body, intent, repertoire)
        again = behaviour == "jump" and body.track.time_s >= repertoire.jump.landing_s and intent.jump
        if (behaviour != body.track.behaviour or again) and self._may_change(body):
            track = _begun(body, behaviour, intent, repertoire)
            body = replace(body, tracks=(*body.tracks, self._entering(track, body, repertoire)))
        return body

    def advanced(self, body: Mover, intent: Intent, repertoire: Repertoire) -> Mover:
        later = self._steered(body.with_track(self._paced(body, intent, repertoire)), repertoire)
        turn_rad = later.heading_rad - body.heading_rad
        tracks = tuple(replace(t, time_s=t.time_s + t.rate * STEP_S, age_frames=t.age_frames + 1) for t in later.tracks)
        later = replace(later, tracks=tracks)
        distance = body.towards(later, 0.5).speed(repertoire) * STEP_S
        return replace(
            later,
            x=body.x + distance * math.sin(body.heading_rad + turn_rad / 2),
            z=body.z + distance * math.cos(body.heading_rad + turn_rad / 2),
            swerve=body.swerve + 0.2 * (_clamped(turn_rad / _TREE_TURN_RAD, 1) - body.swerve),
            clock_s=body.clock_s + STEP_S,
        )

    def _may_change(self, body: Mover) -> bool:
        return True

    def _entering(self, track: PlayingClip, body: Mover, repertoire: Repertoire) -> PlayingClip:
        if track.behaviour != "jump":
            track = replace(
                track, time_s=best_match_s(body.blend_inputs(repertoire), repertoire.motions[track.behaviour])
            )
        changes_element = (track.behaviour in _ALOFT) != (body.track.behaviour in _ALOFT)
        return replace(track, fade_frames=_TAKE_OFF_FRAMES if changes_element else _BLEND_FRAMES)

    def _paced(self, body: Mover, intent: Intent, repertoire: Repertoire) -> PlayingClip:
        track = body.track
        if track.behaviour in ONE_SHOTS:
            return track
        if track.behaviour == "jump":
            gait = _gait(body, intent, repertoire)
            speed = repertoire.motions[gait].speed * _rate(gait, intent)
            on_the_way_up = track.time_s < repertoire.jump.takeoff_s
            ease = 0.0 if on_the_way_up else 0.4 if track.time_s >= repertoire.jump.landing_s else 0.08
            return replace(track, carried_speed=track.carried_speed + ease * (speed - track.carried_speed))
        rate = track.rate + _clamped(_rate(track.behaviour, intent) - track.rate, 0.1) if intent.push else track.rate
        return replace(track, rate=rate, effort=min(track.effort + (1 - _FIRST_EFFORT) / _START_FRAMES, 1.0))

    def _steered(self, body: Mover, repertoire: Repertoire) -> Mover:
        turn_rad = _clamped(shortest_turn(body.heading_rad, body.aim_rad), _BLEND_TURN_RAD)
        bend = body.bend - _clamped(body.bend, 1 / _BLEND_FRAMES)  # MoveTree may have left some.
        return replace(body, heading_rad=body.heading_rad + turn_rad, bend=bend, about_turn=None)


class Switch(Blend):
    """Changes clip and heading at once."""

    def decided(self, body: Mover, intent: Intent, repertoire: Repertoire) -> Mover:
        body = super().decided(body, intent, repertoire)
        return replace(body, heading_rad=body.heading_rad + shortest_turn(body.heading_rad, body.aim_rad))

    def _entering(self, track: PlayingClip, body: Mover, repertoire: Repertoire) -> PlayingClip:
        return track


class MoveTree(Blend):
    """Turns only as its turn clips do, starts gradually, and finishes whatever it has begun."""

    def decided(self, body: Mover, intent: Intent, repertoire: Repertoire) -> Mover:
        body = super().decided(body, intent, repertoire)
        turn_rad = shortest_turn(body.heading_rad, body.aim_rad)
        if abs(turn_rad) > _ABOUT_TURN_FROM_RAD and body.track.behaviour != "jump" and self._may_change(body):
            return replace(body, about_turn=AboutTurn(turn_rad))
        return body

    def _may_change(self, body: Mover) -> bool:
        return body.track.faded_in == 1 and body.about_turn is None

    def _entering(self, track: PlayingClip, body: Mover, repertoire: Repertoire) -> PlayingClip:
        track = replace(super()._entering(track, body, repertoire), fade_frames=_TREE_FRAMES)
        standing = body.track.behaviour == "stand" or (body.track.behaviour == "jump" and not body.track.carried_speed)
        if track.behaviour == "jump":
            return replace(track, fade_frames=_TREE_STANDING_JUMP_FRAMES) if standing else track
        if track.behaviour == "stand":
            return track
        return replace(track, effort=_FIRST_EFFORT if standing else body.track.effort)

    def _paced(self, body: Mover, intent: Intent, repertoire: Repertoire) -> PlayingClip:
        track = body.track
        if track.behaviour == "jump" and (track.time_s < repertoire.jump.landing_s or intent.push):
            return track
        braking = body.about_turn is not None and body.about_turn.age_frames < _ABOUT_TURN_FRAMES / 2
        if braking and track.behaviour != "stand":
            return replace(track, effort=max(track.effort - 0.1, _FIRST_EFFORT))
        return super()._paced(body, intent, repertoire)

    def _steered(self, body: Mover, repertoire: Repertoire) -> Mover:
        if about := body.about_turn:
            ages = (about.age_frames, about.age_frames + 1)
            before, after = ((1 - math.cos(math.pi * age / _ABOUT_TURN_FRAMES)) / 2 for age in ages)
            return replace(
                body,
                heading_rad=body.heading_rad + about.by_rad * (after - before),
                bend=body.bend + 0.3 * (math.copysign(min(2 * (1 - after), 1), about.by_rad) - body.bend),
                about_turn=replace(about, age_frames=ages[1]) if ages[1] < _ABOUT_TURN_FRAMES else None,
            )
        jumping = body.track.behaviour == "jump"
        wanted = 0.0 if jumping else _clamped(shortest_turn(body.heading_rad, body.aim_rad) / (math.pi / 2), 1)
        bend = body.bend + 0.3 * (wanted - body.bend)
        bend = bend if abs(bend) > 1e-3 else 0.0
        return replace(body, heading_rad=body.heading_rad + (0 if jumping else bend * _TREE_TURN_RAD), bend=bend)


CONTROLLERS: dict[ControllerName, Blend] = {
    "switch": Switch(),
    "blend": Blend(),
    "movetree": MoveTree(),
    "nomotion": Blend(fixed_pose=True),
    "cape": Blend(live_springs=True),
}


def _wanted(body: Mover, intent: Intent, repertoire: Repertoire) -> Behaviour:
    """No controller leaves a jump before it has landed."""
    track = body.track
    recovery_s = 0.0 if intent.push or track.carried_speed else _RECOVERY_S
    if intent.jump or (track.behaviour == "jump" and track.time_s < repertoire.jump.landing_s + recovery_s):
        return "jump"
    return _gait(body, intent, repertoire)


def _acting(body: Mover, act: Act | None) -> Mover | None:
    """A one-shot cuts into anything but death, on the spot and on the ground. Asked to die again, it gets up."""
    if act is None or act == "fly":
        return None
    if body.track.behaviour == "death":
        track = PlayingClip("stand", fade_frames=_BLEND_FRAMES)
        return replace(body, tracks=(*body.tracks, track)) if act == "death" else None
    in_the_air = body.track.behaviour in (*_ALOFT, "jump")
    track = PlayingClip(act, fade_frames=_BLEND_FRAMES if in_the_air else _ACT_FRAMES)
    return replace(body, tracks=(*body.tracks, track), aim_rad=body.heading_rad, about_turn=None, flying=False)


def _is_busy(body: Mover, intent: Intent, repertoire: Repertoire) -> bool:
    """With a one-shot. The dead lie until they are steered."""
    track = body.track
    if track.behaviour not in ONE_SHOTS or track.behaviour not in repertoire.motions:
        return False
    left_s = repertoire.motions[track.behaviour].duration_s - track.time_s
    if track.behaviour == "death":
        return left_s > -_LIES_FOR_S or not (intent.push or intent.jump)
    return left_s > _RECOVERY_S


def _gait(body: Mover, intent: Intent, repertoire: Repertoire) -> Behaviour:
    if not intent.push:
        return "hover" if body.flying else "stand"
    walks = intent.push < (_RUNS_ABOVE if body.track.behaviour in ("walk", "glide") else _WALKS_BELOW)
    if body.flying:
        return "glide" if walks and "glide" in repertoire.motions else "fly"
    return "walk" if walks and "walk" in repertoire.motions else "move"


def _rate(behaviour: Behaviour, intent: Intent) -> float:
    """Half a push plays the walk as it was made, and a full push the move."""
    return {"walk": max(2 * intent.push, _SLOWEST_RATE), "move": max(intent.push, _SLOWEST_RATE)}.get(behaviour, 1.0)


def _begun(body: Mover, behaviour: Behaviour, intent: Intent, repertoire: Repertoire) -> PlayingClip:
    if behaviour != "jump":
        return PlayingClip(behaviour, rate=_rate(behaviour, intent))
    speed = body.speed(repertoire)
    wind_up_s = _RUNNING_WIND_UP_S if speed else _WIND_UP_S
    return PlayingClip("jump", max(repertoire.jump.takeoff_s - wind_up_s, 0.0), carried_speed=speed)
