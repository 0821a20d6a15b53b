"""When a layer that is not a loop plays: its bar on the timeline."""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats, smoothstep

RETURN_SHARE = 0.3  # of its own length: the time that a movement played once takes to go back
_SETTING_OUT_SHARE = 0.05  # likewise, to ease in where its take begins, which is at rest
_CUT_IN_SHARE = 0.25  # and where its take has been cut into, in mid-movement
_LEAST_SHARE = 1e-3


@dataclass(frozen=True)
class Once:
    start_beats: float
    length_beats: float
    first: float = 0.0  # the stretch of its take that plays, in shares
    last: float = 1.0
    returns: bool = False  # afterwards it eases away, instead of holding its last pose; in a loop it always does
    peak: float | None = None  # for a correction: the share of its length at which it is at full strength

    def __post_init__(self) -> None:
        if not (self.length_beats > 0 and 0 <= self.first < self.last <= 1):
            raise InputError("a layer that plays once needs a length, and some of its take")
        if self.peak is not None and not 0 < self.peak < 1:
            raise InputError("a correction's moment must lie within its span")

    @staticmethod
    def around(beats: float, before_beats: float, after_beats: float) -> "Once":
        """A correction's span."""
        length_beats = before_beats + after_beats
        return Once(beats - before_beats, length_beats, peak=before_beats / length_beats)

    @property
    def stop_beats(self) -> float:
        return self.start_beats + self.length_beats

    @property
    def peak_beats(self) -> float:
        return self.start_beats + (self.peak or 0.0) * self.length_beats

    @property
    def end_beats(self) -> float:
        """How long a one-shot must be to hold it. A correction lengthens nothing."""
        return 0.0 if self.peak else self.stop_beats + RETURN_SHARE * self.length_beats * self.returns

    @property
    def whole(self) -> "Once":
        """Where all of its take would lie, at the same pace."""
        length_beats = self.length_beats / (self.last - self.first)
        return Once(self.start_beats - self.first * length_beats, length_beats, returns=self.returns, peak=self.peak)

    def stretched(self, start_beats: float, stop_beats: float) -> "Once":
        """The same movement between these beats. A correction keeps its moment, which must lie between them."""
        if self.peak:
            return Once.around(self.peak_beats, self.peak_beats - start_beats, stop_beats - self.peak_beats)
        return replace(self, start_beats=start_beats, length_beats=stop_beats - start_beats)

    def trimmed(self, start_beats: float, stop_beats: float) -> "Once":
        """What lies between these beats of all of its take, each moment of which stays where it is."""
        whole = self.whole
        first = min(max((start_beats - whole.start_beats) / whole.length_beats, 0.0), 1 - _LEAST_SHARE)
        last = min(max((stop_beats - whole.start_beats) / whole.length_beats, first + _LEAST_SHARE), 1.0)
        first = first if first > _LEAST_SHARE else 0.0
        start_beats = whole.start_beats + first * whole.length_beats
        return Once(start_beats, (last - first) * whole.length_beats, first, last, self.returns)

    def played(self, beats: Floats, lap_beats: float | None) -> tuple[Floats, Floats]:
        """The phase of its take at each beat, and how fully it counts there. `lap_beats` is a looping clip's length."""
        if self.peak:
            return np.zeros(beats.shape), self._eased(beats, self.peak, lap_beats)
        since, lasts = beats - self.start_beats, self.length_beats
        back_by = lasts * (1 + RETURN_SHARE)
        if lap_beats is not None:
            # To close the loop it must set out from nothing and be back there before it comes round again.
            since, lasts, back_by = since % lap_beats, min(lasts, lap_beats), min(back_by, lap_beats)
        gains: Floats = np.ones(beats.shape)
        if self.first or lap_beats is not None:
            gains = gains * smoothstep(since / ((_CUT_IN_SHARE if self.first else _SETTING_OUT_SHARE) * lasts))
        if self.returns or lap_beats is not None:
            gains = gains * smoothstep((back_by - since) / (RETURN_SHARE * lasts))
        return self.first + np.clip(since / lasts, 0, 1) * (self.last - self.first), gains

    def _eased(self, beats: Floats, peak: float, lap_beats: float | None) -> Floats:
        lasts = min(self.length_beats, lap_beats or np.inf)
        before, after = peak * lasts, (1 - peak) * lasts
        since = beats - self.peak_beats
        if lap_beats is not None:
            since = (since + before) % lap_beats - before
        return smoothstep(1 + since / before) * smoothstep(1 - since / after)
