"""Holds each foot where it landed, for as long as its clip has it on the ground."""

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import UP, Bools, Floats, length, smoothstep
from creature_teacher.motion.ik.legs import Legs

_DOWN = 0.8  # of the mixed contact
_RELEASE_S = 0.16
# These are shares of a leg's length.
_MOST_STRAIN = 0.4  # a foot that is left farther behind than this is dragged
_STEPS_AT, _TIDIES_AT = 0.25, 0.05  # a creature that stands moves a foot: while it turns, and once it has stopped
_TOO_LITTLE = 0.002
_LEVEL = np.array([1.0, 0.0, 1.0])


class FootLocks:
    """Places are on the ground, in model units, with a row for each leg."""

    def __init__(self, legs: Legs) -> None:
        self._legs, count = legs, len(legs.lengths)
        self.held: Bools = np.zeros(count, bool)
        self._places: Floats = np.zeros((count, 3))
        self._offsets: Floats = np.zeros((count, 3))  # from where the clip has it, when it was last held
        self._free_s: Floats = np.full(count, _RELEASE_S)
        self._stepping: Bools = np.zeros(count, bool)
        self._soles: Floats = np.zeros((count, 3))

    def hold(
        self, pose: PartPose, posed: Floats, down: Floats, ground_from_model: Floats, standing: bool, elapsed_s: float
    ) -> PartPose:
        """The pose, which has a leading axis of 1, with its feet held; the same object if they need nothing."""
        lengths, in_model = self._legs.lengths, self._legs.soles_in(posed)
        soles = transforms.apply(ground_from_model, in_model[0]) * _LEVEL
        at_rest = bool((length(soles - self._soles)[:, 0] <= 0.5 * lengths * elapsed_s).all())
        self._soles = soles
        self._free_s = np.where(self.held, 0.0, self._free_s + elapsed_s)
        self._stepping &= self._free_s < _RELEASE_S
        share = smoothstep(self._free_s / _RELEASE_S)[:, None]
        offsets = np.where(self.held[:, None], self._places - soles, self._offsets * (1 - share))
        strains = length(offsets)[:, 0] / lengths
        offsets *= (_MOST_STRAIN / np.maximum(strains, _MOST_STRAIN))[:, None]
        self._places = soles + offsets
        self._offsets = np.where(self.held[:, None], offsets, self._offsets)
        if standing:
            self._step(strains * self.held, _TIDIES_AT if at_rest else _STEPS_AT)
        self.held = (down > _DOWN) & ~self._stepping
        offsets += UP * self._stepping[:, None] * 1.6 * share * (1 - share) * length(self._offsets)
        active = length(offsets)[:, 0] > _TOO_LITTLE * lengths
        if not active.any():
            return pose
        return self._legs.planted(pose, in_model + offsets @ ground_from_model[:3, :3], active)

    def _step(self, strains: Floats, most: float) -> None:
        """The worst-placed foot steps, as long as half stay down."""
        if strains.max() > most and self._stepping.sum() < len(strains) // 2:
            self._stepping[strains.argmax()] = True
