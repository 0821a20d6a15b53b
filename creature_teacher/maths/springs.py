"""Points on damped springs that trail moving targets. Each step is solved exactly, so no setting can blow up."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.maths.arrays import Floats


@dataclass(frozen=True, eq=False)
class SpringState:
    offsets: Floats  # (P, 3) from each target to its point
    velocities: Floats  # (P, 3) of the points

    @staticmethod
    def riding(target_velocities: Floats) -> "SpringState":
        return SpringState(np.zeros(target_velocities.shape), target_velocities)


class Springs:
    """`damping` is a share of critical, against the target's own movement. `drag` (1/s) is against the air."""

    def __init__(self, rates_rad_s: Floats, damping: Floats | float, drag: Floats | float, step_s: float) -> None:
        """Arrays are (P, 1)."""
        self.step_s = step_s
        decay = np.minimum(damping, 0.999) * rates_rad_s
        ringing = np.sqrt(rates_rad_s**2 - decay**2)
        fading = np.exp(-decay * step_s)
        cosine, sine = fading * np.cos(ringing * step_s), fading * np.sin(ringing * step_s) / ringing
        self._offset_terms = (cosine + decay * sine, sine)
        self._velocity_terms = (-(rates_rad_s**2) * sine, cosine - decay * sine)
        self._trailing_s = drag / rates_rad_s**2

    def step(self, state: SpringState, target_velocities: Floats) -> SpringState:
        """One step later, the targets having moved steadily meanwhile."""
        settled = -self._trailing_s * target_velocities
        away, relative = state.offsets - settled, state.velocities - target_velocities
        return SpringState(
            settled + self._offset_terms[0] * away + self._offset_terms[1] * relative,
            target_velocities + self._velocity_terms[0] * away + self._velocity_terms[1] * relative,
        )

    def run(self, start: SpringState, target_velocities: Floats) -> SpringState:
        """The start and the state after each step, on a leading axis. Steps are linear, so this takes log(n) passes."""
        driven = self.step(SpringState(np.zeros(1), np.zeros(1)), target_velocities)
        pairs = ((start.offsets, driven.offsets), (start.velocities, driven.velocities))
        states = np.stack([np.concatenate([first[None], rest]) for first, rest in pairs], axis=-2)
        carried, lag = np.moveaxis(np.array([self._offset_terms, self._velocity_terms])[..., 0], -1, 0), 1
        while lag < len(states):
            states[lag:] += carried @ states[:-lag]
            carried, lag = carried @ carried, 2 * lag
        return SpringState(states[..., 0, :], states[..., 1, :])
