"""All that is worked out from one plan in order to show it, a slice at a time."""

from collections.abc import Sequence

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.clips import sample_clip
from creature_teacher.model.packed_poses import packed
from creature_teacher.motion.clips.layer import Layer
from creature_teacher.motion.evaluation.baking import Bake
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.evaluation.preview import making_backdrop
from creature_teacher.motion.slices import Job, Slices

_AHEAD_FRAMES = 3  # of the table: enough of the headset's frames to bake the next slice in
_PATH_POINTS = 48


class Reel:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.tracing = Job(_tip_paths, plan)
        self._bake = Bake(plan)
        self._backdrop = Job(making_backdrop, plan)
        # An untouched clip plays from its own samplers, unless it walks off: the floor shows travel here.
        plays_itself = plan.clip.untouched and not plan.travel.keyed
        self._own_clip = plan.rig.model.clips[plan.clip.base] if plays_itself and plan.clip.base is not None else None

    def pose_at(self, share: float) -> Floats:
        """Packed, at a share of the clip."""
        if source := self._own_clip:
            return packed(sample_clip(self.plan.rig.skeleton, source, np.array([share * source.duration_s]))[0])
        return self._bake.packed_at(share)

    def pose_under(self, live: Sequence[Layer], time_s: float) -> Floats:
        """Packed, with the layers of a gesture on top."""
        under = self._backdrop.finish() if self._backdrop.done else self.plan
        return packed(under.with_live(live).nodes_at(np.array([time_s]))[0])

    def keep_ahead(self, share: float) -> bool:
        """Does a slice of what the playhead is about to need; false if it needs nothing."""
        return self._own_clip is None and self._bake.advance(share, _AHEAD_FRAMES)

    def complete(self, share: float) -> bool:
        """Does a slice of the rest, beginning with what the step will need; false once all is done."""
        return (
            self.plan.averaging.advance()
            or (not self._own_clip and self._bake.advance(share))
            or self._backdrop.advance()
        )


def _tip_paths(plan: Plan) -> Slices[Floats]:
    """(points, N, 3): each part's tip through the whole clip."""
    tree, pieces = plan.rig.parts, []
    for times_s in plan.in_slices(np.linspace(0, plan.clip.duration_s, _PATH_POINTS + 1)):
        pose = yield from plan.posing_parts(times_s)
        pieces.append(transforms.apply(posed_from_rest(tree, pose), tree.tips))
        yield
    return np.concatenate(pieces)
