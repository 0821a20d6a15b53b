"""The pose on show. It reads the baked table, and evaluates afresh only while a hand is at work."""

import numpy as np

from creature_teacher.document.document import Document
from creature_teacher.maths.arrays import Floats, smoothstep
from creature_teacher.model.packed_poses import packed, unpacked
from creature_teacher.motion.evaluation.baking import blend
from creature_teacher.motion.evaluation.plan import plan_of, planning
from creature_teacher.motion.slices import Job, Slices
from creature_teacher.studio import performing
from creature_teacher.studio.state import State
from creature_teacher.studio.view.reel import Reel

_HANDOVER_S = 0.2


class Player:
    """A cache beside the state, which the step never reads. After an edit the old reel plays until the new one can."""

    def __init__(self, state: State) -> None:
        self.rig = state.rig
        self.reel = Reel(plan_of(state.rig, performing.playing_document(state)))
        self.travelled: Floats = np.zeros(3)  # over the ground since it was opened, model space
        self._next: Job[Reel] | None = None
        self._share = 0.0  # the playhead, for the reel under way
        self._in_hand: Floats | None = None  # the last pose of a gesture, which playback takes over from
        self._handed_over_s = 0.0
        self._time_s = state.playhead.time_s

    def work(self, state: State) -> bool:
        """Does about a millisecond of planning or baking, the most pressing first; false once there is none left."""
        document = performing.playing_document(state)
        self._share = share = _share(state)
        # A reel that is under way is finished first. Otherwise a slider's drag would restart it for ever.
        if self._next is None and self.reel.plan.document is not document:
            self._next = Job(self._making_reel, document, state.playhead.trails)
        if self.reel.keep_ahead(share):
            return True
        if self._next is None:
            return (state.playhead.trails and self.reel.tracing.advance()) or self.reel.complete(share)
        self._next.advance()
        if self._next.done:
            self.reel, self._next = self._next.finish(), None
        return True

    def pose(self, state: State, elapsed_s: float) -> Floats:
        """Packed."""
        if state.gesture is not None:
            document = performing.playing_document(state)
            if self.reel.plan.document is not document:  # The pinch has had it planned.
                self.reel, self._next = Reel(plan_of(self.rig, document)), None
            live = performing.live_layers(state, state.gesture)
            self._in_hand, self._handed_over_s = self.reel.pose_under(live, state.playhead.time_s), 0.0
            return self._in_hand
        if self._in_hand is None:
            return self.reel.pose_at(_share(state))
        if self.reel.plan.document is not performing.playing_document(state) and self._handed_over_s == 0:
            return self._in_hand
        self._handed_over_s += elapsed_s
        count = len(self.rig.skeleton.parents)
        held, played = unpacked(self._in_hand, count), unpacked(self.reel.pose_at(_share(state)), count)
        if self._handed_over_s >= _HANDOVER_S:
            self._in_hand = None
        return packed(blend(held, played, float(smoothstep(np.array(self._handed_over_s / _HANDOVER_S)))))

    def follow_travel(self, state: State) -> None:
        before_s, self._time_s = self._time_s, state.playhead.time_s
        plan, duration_s = self.reel.plan, state.clip.duration_s
        if before_s != self._time_s and plan.travel.each_period.any():
            before, now, whole = plan.travel_at(np.array([before_s, self._time_s, duration_s]))
            laps = round((before_s - self._time_s) / duration_s)
            self.travelled = self.travelled + now - before + laps * whole

    def _making_reel(self, document: Document, trails: bool) -> Slices[Reel]:
        reel = Reel((yield from planning(self.rig, document, document.clip).slices()))
        if trails:
            yield from reel.tracing.slices()
        while reel.keep_ahead(self._share):
            yield
        return reel


def _share(state: State) -> float:
    return min(state.playhead.time_s / state.clip.duration_s, 1.0)
