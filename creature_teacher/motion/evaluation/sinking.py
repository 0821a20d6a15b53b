"""Finds skin that goes under the floor."""

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.evaluation.sampling import poses_at_once, runs

NOTICED = 0.02  # of the size: shallower than this, a toe or a belly only seems to press on the ground
_TRIED_A_SECOND = 15


def noticed_below(rig: Rig, clip: Clip) -> float | None:
    """The height under which skin counts as sunk. None for a swimmer or a flyer, which has no floor, and for a file's
    own clip, which is as its maker wanted it."""
    if clip.untouched or not (rig.anatomy.legs or clip.grounded):
        return None
    return min(rig.floor_y, float(rig.bounds[0, 1])) - NOTICED * rig.size


def sinking(plan: Plan) -> str | None:
    """A sentence on the worst moment, if there is one to notice."""
    rig, clip = plan.rig, plan.clip
    if (level := noticed_below(rig, clip)) is None:
        return None
    times_s = np.linspace(0, clip.duration_s, max(round(clip.duration_s * _TRIED_A_SECOND), 12))
    lowest = (level, 0.0, -1)
    for run in runs(len(times_s), poses_at_once(rig)):
        heights = rig.outer_skin.heights(posed_from_rest(rig.parts, plan.parts_at(times_s[run])))
        time, point = np.unravel_index(heights.argmin(), heights.shape)
        lowest = min(
            lowest, (float(heights[time, point]), float(times_s[run][time]), int(rig.outer_skin.owners[point]))
        )
    height, at_s, part = lowest
    if part < 0:
        return None
    depth = (rig.floor_y - height) / np.ptp(rig.bounds[:, 1])
    what = f"In {clip.name}, {rig.parts.names[part]} goes under the floor at {at_s:.2f} s"
    return f"{what}, by {depth:.0%} of the creature's height."
