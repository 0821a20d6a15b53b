"""What a hand did, over phase 0 to 1."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.maths.arrays import Floats

OFFSET = slice(0, 3)  # the hand's displacement since the pinch, model space
ROLL = slice(3, 4)  # radians about each handle bar
GROWTH = slice(4, 5)  # natural logarithm of the scale of a body with no anchor
SPIN = slice(5, 8)  # rotation vector of a body with no anchor, model space
CHANNELS = 8

_WIDEST_BLUR = 0.08  # standard deviation at full smoothing, as a share of the curve


@dataclass(frozen=True, eq=False)
class Curve:
    """Evenly spaced samples. A closed curve runs from its last sample back to its first; a pose has one sample."""

    samples: Floats  # (K, CHANNELS)
    closed: bool = True

    @property
    def constant(self) -> bool:
        return len(self.samples) == 1

    def smoothed(self, smoothing: float) -> "Curve":
        """Blurred along time; `smoothing` is from 0 to 1."""
        sigma = smoothing * _WIDEST_BLUR * len(self.samples)
        if sigma < 0.2:
            return self
        reach = np.arange(-int(3 * sigma) - 1, int(3 * sigma) + 2)
        weights = np.exp(-0.5 * (reach / sigma) ** 2)
        padded = np.pad(self.samples, ((reach[-1], reach[-1]), (0, 0)), "wrap" if self.closed else "edge")
        blurred = [np.convolve(channel, weights / weights.sum(), "valid") for channel in padded.T]
        return Curve(np.column_stack(blurred), self.closed)

    def at(self, phases: Floats) -> Floats:
        return sample_evenly(self.samples, phases, self.closed)


def sample_evenly(samples: Floats, phases: Floats, closed: bool) -> Floats:
    """Straight lines between evenly spaced samples (K, ...). An open run holds its ends."""
    count = len(samples)
    place = phases % 1 * count if closed else np.clip(phases, 0, 1) * (count - 1)
    before = place.astype(int)
    share = (place - before).reshape(*place.shape, *[1] * (samples.ndim - 1))
    first = samples.take(before, axis=0, mode="wrap")
    return first + (samples.take(before + 1, axis=0, mode="wrap" if closed else "clip") - first) * share
