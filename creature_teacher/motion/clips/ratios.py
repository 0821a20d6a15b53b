"""Fits loops of any tempo into one cycle."""

import math

from creature_teacher.motion.clips.clip import Clip

LONGEST_SNAPPED_CLIP_S = 12.0
MOST_REPEATS = 48
SLOWER_CYCLES = (2, 3, 4)


def fits(clip: Clip, cycles: int) -> bool:
    """Whether a layer that takes this many beats leaves the clip as long as it is, or within the bound."""
    span = math.lcm(clip.set_beats or 1, *(layer.cycles for layer in clip.layers))
    grown = math.lcm(span, cycles)
    return grown == span or (clip.set_beats is None and grown * clip.beat_s <= LONGEST_SNAPPED_CLIP_S)


def nearest_ratio(clip: Clip, period_beats: float) -> tuple[int, int]:
    """(repeats, cycles): a whole number of times a beat, or once in a few, whichever changes the tempo least."""
    ratios = [(repeats, 1) for repeats in range(1, MOST_REPEATS + 1)]
    ratios += [(1, cycles) for cycles in SLOWER_CYCLES if fits(clip, cycles)]
    return min(ratios, key=lambda ratio: abs(math.log(period_beats * ratio[0] / ratio[1])))


def ratio_label(repeats: int, cycles: int) -> str:
    if cycles > 1:
        return f"once in {cycles} cycles"
    return {1: "once a cycle", 2: "twice a cycle"}.get(repeats, f"{repeats} times a cycle")
