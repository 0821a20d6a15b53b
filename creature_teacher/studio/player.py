"""The pose on show. It reads the baked table, and evaluates afresh only while a hand is at work."""

import numpy as np

from creature_teacher.creature.model import NodePose, SourceClip
from creature_teacher.creature.sampling import sample_clip
from creature_teacher.maths.arrays import Floats, smoothstep
from creature_teacher.motion.baking import Bake, blend
from creature_teacher.motion.evaluate import Plan, plan_of, planning
from creature_teacher.motion.slices import Job
from creature_teacher.studio import performing
from creature_teacher.studio.state import State

_HANDOVER_S = 0.2


class Player:
    """A cache beside the state, which the step never reads."""

    def __init__(self, state: State) -> None:
        self.rig = state.rig
        self.bake = Bake(plan_of(state.rig, performing.playing_project(state)))
        self.travelled: Floats = np.zeros(3)  # over the ground since it was opened, model space
        self._planning: Job[Plan] | None = None
        self._in_hand: NodePose | None = None  # the last pose of a gesture, which playback takes over from
        self._handed_over_s = 0.0
        self._time_s = state.playback.time_s

    def work(self, state: State) -> bool:
        """Does about a millisecond of planning or baking; false once there is none left."""
        project = performing.playing_project(state)
        # A plan that is under way is finished first. Otherwise a slider's drag would restart it for ever.
        if self._planning is None and self.bake.plan.project is not project:
            self._planning = planning(self.rig, project, project.clip)
        if self._planning is not None:
            self._planning.advance()
            if self._planning.done:
                self.bake, self._planning = Bake(self._planning.finish()), None
        elif self.bake.done or self._own_clip is not None:
            return False
        else:
            self.bake.advance(self._share(state))
        return True

    def pose(self, state: State, elapsed_s: float) -> NodePose:
        self._travel(state)
        project = performing.playing_project(state)
        if state.gesture is not None:
            live = plan_of(self.rig, project).with_live(performing.live_layers(state, state.gesture))
            self._in_hand, self._handed_over_s = live.nodes_at(np.array([state.playback.time_s]))[0], 0.0
            return self._in_hand
        if self._in_hand is None:
            return self._played(state)
        if self.bake.plan.project is not project and self._handed_over_s == 0:
            return self._in_hand
        self._handed_over_s += elapsed_s
        pose = blend(self._in_hand, self._played(state), float(smoothstep(np.array(self._handed_over_s / _HANDOVER_S))))
        if self._handed_over_s >= _HANDOVER_S:
            self._in_hand = None
        return pose

    @property
    def _own_clip(self) -> SourceClip | None:
        """An untouched clip plays from its own samplers, unless it walks off: the floor shows travel here."""
        plan = self.bake.plan
        plays_itself = plan.clip.untouched and not plan.travel.keyed
        return self.rig.model.clips[plan.clip.base] if plays_itself and plan.clip.base is not None else None

    def _played(self, state: State) -> NodePose:
        if source := self._own_clip:
            return sample_clip(self.rig.skeleton, source, np.array([self._share(state) * source.duration_s]))[0]
        return self.bake.pose_at(self._share(state))

    @staticmethod
    def _share(state: State) -> float:
        return min(state.playback.time_s / state.clip.duration_s, 1.0)

    def _travel(self, state: State) -> None:
        before_s, self._time_s = self._time_s, state.playback.time_s
        duration_s = state.clip.duration_s
        if before_s != self._time_s:
            before, now, whole = self.bake.plan.travel_at(np.array([before_s, self._time_s, duration_s]))
            laps = round((before_s - self._time_s) / duration_s)
            self.travelled = self.travelled + now - before + laps * whole
