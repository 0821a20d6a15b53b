"""Tells a moving hand from a faulty one."""

import math

from creature_teacher.controls.frame import Hand

BRIDGED_LOSS_S, BRIDGED_BARE_LOSS_S = 0.3, 0.7
SHORT_PINCH_S = 0.4
_LEAST_JUMP_M = 0.1
_FASTEST_HAND_M_S = 15.0  # a trained punch reaches about 10


def is_lost(last_seen: Hand, unseen_s: float) -> bool:
    return unseen_s > (BRIDGED_BARE_LOSS_S if last_seen.bare else BRIDGED_LOSS_S)


def jumped(before: Hand, after: Hand, elapsed_s: float) -> bool:
    return math.dist(before.position, after.position) > max(_LEAST_JUMP_M, _FASTEST_HAND_M_S * elapsed_s)
