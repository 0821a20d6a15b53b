"""When each foot lands, for how long it stays down, and how quick and long each pattern's step is."""

from typing import Literal, NamedTuple

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.maths.arrays import Floats

Pattern = Literal["walk", "trot", "run", "pace", "gallop", "bound", "tripod", "wave"]
# The body sinks onto each foot and springs off it. In the other patterns it vaults over a stiff leg.
SPRINGING: frozenset[Pattern] = frozenset({"trot", "run", "pace", "gallop", "bound"})


class Timing(NamedTuple):
    """Shares of the cycle."""

    side_lag: float  # how much later the right side lands
    row_lag: float  # and each row than the one behind it
    on_ground: float


class Pace(NamedTuple):
    """Against a walk's."""

    period: float
    sweep: float
    lift: float


def footfall_pattern(timing: Timing, anatomy: Anatomy) -> Floats:
    """Each leg's landing as a share of the cycle, the first leg's being 0."""
    rows = sorted({leg.row for leg in anatomy.legs}, reverse=True)
    from_rear = np.array([rows.index(leg.row) for leg in anatomy.legs])
    landings = timing.side_lag * np.array([leg.side == "right" for leg in anatomy.legs]) + timing.row_lag * from_rear
    return (landings - landings[0]) % 1


def row_count(anatomy: Anatomy) -> int:
    return len({leg.row for leg in anatomy.legs})


def timing_of(pattern: Pattern, anatomy: Anatomy) -> Timing:
    rows = row_count(anatomy)
    gaps, biped = max(rows - 1, 1), rows == 1
    timings: dict[Pattern, Timing] = {
        "walk": Timing(0.5, {2: 0.25, 3: 1 / 3, 4: 0.42}.get(rows, 0.2), 0.62 if biped else 0.64),
        "trot": Timing(0.5, 0.5, {1: 0.38, 2: 0.43}.get(rows, 0.48)),
        "run": Timing(0.5, 0.5, {1: 0.27, 2: 0.32}.get(rows, 0.38)),
        "pace": Timing(0.5, 0.0, 0.45),
        "gallop": Timing(0.2 if biped else 0.12, 0.45 / gaps, 0.29),
        "bound": Timing(0.0, 0.45 / gaps, 0.38 if biped else 0.3),
        "tripod": Timing(0.5, 0.5, 0.56),
        "wave": Timing(0.5, 0.5 / min(rows, 4), 0.7 if biped else 1 - 0.5 / min(rows, 3)),
    }
    return timings[pattern]


def pace_of(pattern: Pattern, anatomy: Anatomy) -> Pace:
    """A runner's foot covers little more ground than a walker's while it is down: speed comes from tempo and flight."""
    biped = row_count(anatomy) == 1
    paces: dict[Pattern, Pace] = {
        "walk": Pace(1.0, 1.0, 1.0),
        "trot": Pace(0.76, 0.85, 1.7) if biped else Pace(0.64, 1.05, 1.5),
        "run": Pace(0.68, 1.1, 2.9) if biped else Pace(0.52, 1.1, 2.0),
        "pace": Pace(0.66, 1.05, 1.3),
        "gallop": Pace(0.62, 0.9, 1.8) if biped else Pace(0.52, 1.25, 2.9),
        "bound": Pace(0.6, 0.85, 2.2) if biped else Pace(0.54, 1.15, 2.7),
        "tripod": Pace(0.7, 1.0, 1.0),
        "wave": Pace(1.4, 0.9, 0.9),
    }
    return paces[pattern]
