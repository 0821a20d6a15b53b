"""A replacement that leaves planted feet where they were."""

from dataclasses import dataclass

from creature_teacher.motion.effects import Replacement


@dataclass(frozen=True, eq=False)
class Restyling(Replacement):
    """Applied once it is settled where pinned feet stand, so the legs make up for what it does to the body."""
