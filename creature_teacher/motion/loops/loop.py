"""What a detector is, and what it finds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from creature_teacher.maths.arrays import Floats

SHORTEST_PERIOD_S = 0.25
LONGEST_PERIOD_S = 6.0


@dataclass(frozen=True, eq=False)
class Loop:
    """One cycle of a movement. Playing it at phase `(t - start_s) / period_s` continues the hand."""

    start_s: float
    period_s: float
    # Most loops are replaced within a fraction of a second, so only those that are looked at pay for their shape.
    make_samples: Callable[[], Floats] = field(repr=False)

    @property
    def end_s(self) -> float:
        return self.start_s + self.period_s

    @cached_property
    def samples(self) -> Floats:
        """(K, C), evenly spaced over phase 0 to 1, where the hand was. The last is one step before the first."""
        samples = self.make_samples()
        samples.flags.writeable = False
        return samples


class Detector(Protocol):
    """Watches one gesture, a sample at a time."""

    @property
    def loop(self) -> Loop | None:
        """What letting go now would keep. A newer loop takes its place, and it lapses if the hand moves on."""

    @property
    def lapsed_s(self) -> float | None:
        """When the last loop lapsed, unless another has been found since."""

    @property
    def progress(self) -> float:
        """How much of a repeat the hand has done, from 0 to 1; 1 while a loop is held, and falling as it lapses."""

    def feed(self, t_s: float, sample: Floats) -> Loop | None:
        """Takes the hand's position, then any further channels, all in room metres.

        Returns the loop if this sample found it or replaced it with a newer cycle.
        """
