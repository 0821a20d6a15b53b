"""Divides a clip's keys for work that is done a slice at a time."""

from creature_teacher.anatomy.rig import Rig

_NODE_KEYS_A_SLICE = 1000


def key_slices(rig: Rig, count: int, fewest: int = 1) -> list[slice]:
    """Runs of keys short enough to pose the whole skeleton for in about a millisecond."""
    step = max(fewest, _NODE_KEYS_A_SLICE // len(rig.skeleton.names))
    return [slice(start, start + step) for start in range(0, count, step)]
