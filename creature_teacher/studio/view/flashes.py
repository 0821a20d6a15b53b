"""Markers flash in the test drive as their moments pass."""

from collections.abc import Iterable

from creature_teacher.drive.motions import FPS, BlendInput

_FLASH_S = 0.4
_LEAST_WEIGHT = 0.3  # a clip that has nearly faded out, or hardly in, tells the game nothing


def flashing(playing: Iterable[BlendInput]) -> dict[str, float]:
    """The names of the markers just passed, each with a brightness that falls from 1 to 0."""
    lit: dict[str, float] = {}
    for motion, time_s, weight, _ in playing:
        lasts_s = min(_FLASH_S, motion.duration_s / 2)
        for name, key in motion.markers if weight >= _LEAST_WEIGHT else ():
            age_s = (time_s - key / FPS) % motion.duration_s if motion.loops else time_s - key / FPS
            if 0 <= age_s < lasts_s:
                lit[name] = max(lit.get(name, 0.0), 1 - age_s / lasts_s)
    return lit
