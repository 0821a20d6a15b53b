"""Makes a performed cycle fit to play for ever: no creep, no kink at the seam, no jitter."""

import numpy as np

from creature_teacher.maths.arrays import TINY, Floats, length, smoothstep

SAMPLES_PER_S = 90
FEWEST_SAMPLES = 32
# The share of a cycle, before the seam, over which its end is blended into what led up to its start.
BLEND = 0.12


def resample(times: Floats, samples: Floats, at: Floats) -> Floats:
    """(N, C) samples, linearly interpolated at other times."""
    return np.array([np.interp(at, times, channel) for channel in samples.T]).T


def sample_count(duration_s: float) -> int:
    return max(round(duration_s * SAMPLES_PER_S), FEWEST_SAMPLES)


def close_cycle(path: Floats, period_steps: float, count: int) -> Floats:
    """The last `period_steps` of an evenly sampled (N, C) path as a closed cycle that starts where the path ends.

    The gap between the two ends is spread evenly over the cycle, which undoes a steady drift exactly. The path
    should reach `BLEND` of a cycle further back: blending into that lead-up makes the speeds meet as well.
    """
    steps = np.arange(len(path), dtype=float)
    phase = np.arange(count + 1) / count
    at = steps[-1] - period_steps * (1 - phase)
    cycle, before = resample(steps, path, at), resample(steps, path, at - period_steps)
    gap = cycle[-1] - cycle[0]
    blend = smoothstep((phase - 1) / BLEND + 1)[:, None]
    closed = cycle + blend * (before + gap - cycle) + (1 - phase)[:, None] * gap
    return remove_jitter(closed[:-1])


def remove_jitter(cycle: Floats) -> Floats:
    """A closed (K, C) cycle without its noise, and with its corners.

    The cycle is split into three octaves of fine detail and the rest. Noise is about as strong everywhere, whereas
    a stamp or a snap stands far out of it for a moment, so only detail that stands out is put back (wavelet shrinkage).
    """
    index = np.arange(len(cycle))
    smooth, kept, noise = cycle, np.zeros_like(cycle), 0.0
    # A mouse at rest has no noise to measure, yet its path is a staircase of pixels.
    least_noise = 0.001 * float(np.linalg.norm(np.ptp(cycle, axis=0)))
    for reach in (1, 2, 4):
        near, far = (
            smooth.take(index - k, 0, mode="wrap") + smooth.take(index + k, 0, mode="wrap") for k in (reach, 2 * reach)
        )
        # A fourth difference: it is blind to cubics, so a smooth arc keeps its size.
        detail = (6 * smooth - 4 * near + far) / 16
        strength = length(detail)
        if reach == 1:
            noise = max(float(np.sort(strength, axis=0)[len(cycle) // 2, 0]), least_noise)
        kept += detail * smoothstep(strength / (2.5 * noise + TINY) - 1)
        smooth = smooth - detail
    return smooth + kept
