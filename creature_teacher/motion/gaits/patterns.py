"""When each foot lands, and for how long it stays down."""

from typing import Literal

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.maths.arrays import Floats

Pattern = Literal["walk", "trot", "run", "pace", "gallop", "bound", "tripod", "wave"]
# The body sinks onto each foot and springs off it. In the other patterns it vaults over a stiff leg.
SPRINGING: frozenset[Pattern] = frozenset({"trot", "run", "pace", "gallop", "bound"})


def footfall_pattern(pattern: Pattern, anatomy: Anatomy) -> tuple[Floats, float]:
    """Each leg's landing, the first leg's being 0, and the time on the ground; both as shares of the cycle."""
    rows = sorted({leg.row for leg in anatomy.legs}, reverse=True)
    from_rear = np.array([rows.index(leg.row) for leg in anatomy.legs])
    right = np.array([leg.side == "right" for leg in anatomy.legs])
    side_lag, row_lag, on_ground = _timing(pattern, len(rows))
    landings = side_lag * right + row_lag * from_rear
    return (landings - landings[0]) % 1, on_ground


def _timing(pattern: Pattern, rows: int) -> tuple[float, float, float]:
    """How much later the right side lands, how much later each row than the one behind it, and the time down."""
    gaps = max(rows - 1, 1)
    timings: dict[Pattern, tuple[float, float, float]] = {
        "walk": (0.5, {2: 0.25, 3: 1 / 3, 4: 0.42}.get(rows, 0.2), 0.62 if rows == 1 else 0.66),
        "trot": (0.5, 0.5, 0.45 if rows == 1 else 0.5),
        "run": (0.5, 0.5, 0.33),
        "pace": (0.5, 0.0, 0.5),
        "gallop": (0.2 if rows == 1 else 0.12, 0.4 / gaps, 0.3),
        "bound": (0.0, 0.42 / gaps, 0.4 if rows == 1 else 0.32),
        "tripod": (0.5, 0.5, 0.56),
        "wave": (0.5, 0.5 / min(rows, 4), 0.7 if rows == 1 else 1 - 0.5 / min(rows, 3)),
    }
    return timings[pattern]
