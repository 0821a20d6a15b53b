"""A jump: found in a clip, or made from the stand or a flyer's cycle."""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.drive.motions import FPS, Motion
from creature_teacher.maths.arrays import UP, Floats, Ints

_HEIGHT = 0.25  # of the creature's size; a clip that rises less is lifted to this
_OFF_THE_GROUND, _TRAVELS = 0.003, 0.1
_LEAST_AIR, _MADE_AIR, _MADE_CROUCH = 12, 18, 5  # frames
_CROUCH, _TUCK = 0.18, 0.25  # shares of the hips' height


@dataclass(frozen=True, eq=False)
class Jump:
    motion: Motion
    takeoff_s: float
    landing_s: float


def jump_in(clip: Motion) -> Jump:
    """The flight is the stretch around its highest moment. A clip that never rises is all flight."""
    clip = _on_the_spot(clip.at_keys(np.arange(max(clip.frames, 2))))  # The last key of a loop is its first again.
    clearance, size = clip.clearance, clip.rig.size
    peak = int(clearance.argmax())
    grounded = np.flatnonzero(clearance < max(_OFF_THE_GROUND * size, 0.1 * clearance[peak]))
    takeoff = int(grounded[grounded < peak].max(initial=0))
    landing = int(grounded[grounded > peak].min(initial=clip.frames))
    if peak in grounded:
        takeoff, landing = 0, min(clip.frames, FPS)
    # A brief flight is drawn out, so that there is time to see it and to steer.
    flight = np.linspace(takeoff, landing, max(landing - takeoff, _LEAST_AIR) + 1).round().astype(int)
    clip = clip.at_keys(np.concatenate([np.arange(takeoff), flight, np.arange(landing + 1, clip.frames + 1)]))
    return _flown(clip, takeoff, takeoff + len(flight) - 1, max(_HEIGHT * size - max(float(clearance[peak]), 0), 0))


def hop_from(cycle: Motion) -> Jump:
    """A crouch, a ballistic flight with the feet drawn up, and a landing."""
    takeoff, landing = _MADE_CROUCH, _MADE_CROUCH + _MADE_AIR
    last = landing + 2 * _MADE_CROUCH
    hop, keys = replace(cycle, markers=()).at_keys(np.arange(last + 1) % cycle.frames), np.arange(last + 1)
    if hop.legs is not None and not hop.afloat:
        hips = float((hop.legs.hips - hop.legs.soles)[:, 1].mean())
        crouch = _arc(keys, 0, takeoff) + _arc(keys, landing, last)
        parts = hop.parts.copy()
        parts.shift[:, hop.rig.parts.root, 1] -= _CROUCH * hips * crouch
        soles = hop.soles + _TUCK * hips * _arc(keys, takeoff, landing)[:, None, None] * UP
        hop = replace(hop, parts=hop.legs.planted(parts, soles))
    return _flown(hop, takeoff, landing, _HEIGHT * hop.rig.size)


def _on_the_spot(clip: Motion) -> Motion:
    """The controller carries a jump forwards. Travel in the clip as well would be snatched back at its end."""
    parts, root = clip.parts.copy(), clip.rig.parts.root
    path = parts.shift[:, root, ::2]
    if np.abs(path[-1] - path[0]).max() > _TRAVELS * clip.rig.size:
        parts.shift[:, root, ::2] = 0
    return replace(clip, parts=parts)


def _flown(motion: Motion, takeoff: int, landing: int, height: float) -> Jump:
    arc = _arc(np.arange(motion.frames + 1), takeoff, landing)
    flown = replace(motion, lift=motion.lift + height * arc, down=motion.down * (arc == 0)[:, None])
    return Jump(replace(flown, speed=0.0, loops=False), takeoff / FPS, landing / FPS)


def _arc(keys: Ints, start: int, stop: int) -> Floats:
    """A parabola that rises to 1 between two keys, and is 0 outside them."""
    share = np.clip((keys - start) / (stop - start), 0, 1)
    return 4 * share * (1 - share)
