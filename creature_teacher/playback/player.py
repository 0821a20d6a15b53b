"""The pose on show. It reads the baked table, and evaluates afresh only while a hand is at work."""

from collections.abc import Sequence

import numpy as np

from creature_teacher.maths.arrays import smoothstep
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.clips.clip import Layer
from creature_teacher.motion.evaluation.baking import blend
from creature_teacher.playback.baked import BakedClip
from creature_teacher.playback.jobs import Job
from creature_teacher.playback.poses import BetweenKeys, Keys, ShownPose

_HANDOVER_S = 0.2
_LEAD = 2  # frames: so few that a new table can catch up with the playhead while the old one is still being baked


class Player:
    """The step never reads it. After an edit the old table plays until the new one can."""

    def __init__(self, baked: BakedClip) -> None:
        self.baked = baked
        self._next: Job[BakedClip] | None = None
        self._held: NodePose | None = None  # its nodes, once the handover has begun
        self._in_hand: ShownPose | None = None  # the last pose of a gesture, which the table takes over from
        self._handed_over_s = 0.0

    def work(self, wanted: Job[BakedClip], share: float, trails: bool) -> bool:
        """Does one step of planning or baking, the most pressing first; false once there is none left."""
        # A clip that is under way is finished first. Otherwise a slider's drag would restart it for ever.
        if self._next is None and not self._shows(wanted):
            self._next = wanted
        if self.baked.keep_ahead(share):
            return True
        if self._next is None:
            return (trails and self.baked.tip_paths.advance()) or self.baked.complete()
        if not self._next.advance():
            coming = self._next.finish()
            hovered_soon = self._next is wanted and coming.mean_pose.advance()
            if not (hovered_soon or (trails and coming.tip_paths.advance()) or coming.keep_ahead(share, _LEAD)):
                self.baked, self._next = coming, None
        return True

    def switch_to(self, baked: BakedClip) -> None:
        if baked.plan.rig.layout is not self.baked.plan.rig.layout:
            self._in_hand = None
        self.baked, self._next = baked, None

    def pose_under(self, live: Sequence[Layer], time_s: float) -> ShownPose:
        self._in_hand, self._held, self._handed_over_s = self.baked.pose_under(live, time_s), None, 0.0
        return self._in_hand

    def pose_at(self, wanted: Job[BakedClip], share: float, elapsed_s: float) -> ShownPose:
        held = self._in_hand
        if held is None:
            return self.baked.pose_at(share)
        if self._handed_over_s == 0 and not self._shows(wanted):
            return held
        self._handed_over_s += elapsed_s
        if self._handed_over_s >= _HANDOVER_S:
            self._in_hand = None
        handed_over = float(smoothstep(np.array(self._handed_over_s / _HANDOVER_S)))
        self._held = self._held or held.nodes
        nodes = blend(self._held, self.baked.pose_at(share).nodes, handed_over)
        return BetweenKeys(Keys.of(self.baked.plan.rig, nodes[None]))

    def _shows(self, wanted: Job[BakedClip]) -> bool:
        return wanted.done and wanted.finish() is self.baked
