"""Holds each foot where it landed while its clip has it on the ground. A foot that cannot stay there takes a step."""

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import UP, Bools, Floats, length, smoothstep
from creature_teacher.motion.ik.legs import Legs

_DOWN = 0.8  # of the mixed contact
_RELEASE_S, _QUICKEST_STEP_S = 0.16, 0.08
_RISING_S = 0.15  # how long the body takes to come back up from a dip
# These are shares of a leg's length.
_MOST_STRAIN = 0.45  # from where the clip has the foot
_MOST_DIP = 0.08  # of the body, to let a leg reach
_HIGHEST_STEP = 0.14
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
        self._held_s: Floats = np.zeros(count)  # how long it stayed, the last time
        self._stepping: Bools = np.zeros(count, bool)
        self._soles: Floats = np.zeros((count, 3))
        self._dip = 0.0

    def hold(
        self, pose: PartPose, posed: Floats, down: Floats, ground_from_model: Floats, standing: bool, elapsed_s: float
    ) -> PartPose:
        """The pose, which has a leading axis of 1, with its feet held; the same object if they need nothing."""
        legs, in_model, to_model = self._legs, self._legs.soles_in(posed), ground_from_model[:3, :3]
        soles = transforms.apply(ground_from_model, in_model[0]) * _LEVEL
        at_rest = bool((length(soles - self._soles)[:, 0] <= 0.5 * legs.lengths * elapsed_s).all())
        self._soles = soles
        strains = length(self._places - soles)[:, 0] / legs.lengths * self.held
        dips = self._dips(posed, (self._places - soles) @ to_model) * self.held
        losing = (strains > _MOST_STRAIN) | (dips > _MOST_DIP * legs.lengths)
        if standing:
            losing |= self._tidied(strains, _TIDIES_AT if at_rest else _STEPS_AT)
        rising = _MOST_DIP * float(legs.lengths.mean()) * elapsed_s / _RISING_S
        self._dip = max(float((dips * ~losing).max()), self._dip - rising)
        offsets = self._advanced(losing, elapsed_s)
        self.held = (down > _DOWN) & ~self._stepping
        active = (length(offsets)[:, 0] > _TOO_LITTLE * legs.lengths) | (self._dip > 0)
        if not active.any():
            return pose
        dipped = pose.copy()
        dipped.shift[:, legs.tree.root, 1] -= self._dip
        return legs.planted(dipped, in_model + offsets @ to_model, active)

    def _advanced(self, losing: Bools, elapsed_s: float) -> Floats:
        """(G, 3) from where the clip has each foot: to its place, or on the way back from it."""
        holding = self.held & ~losing
        self._offsets = np.where(holding[:, None], self._places - self._soles, self._offsets)
        self._held_s = np.where(holding, self._held_s * (self._free_s == 0) + elapsed_s, self._held_s)
        self._free_s = np.where(holding, 0.0, self._free_s + elapsed_s)
        self._stepping |= losing
        # A foot that could stay only briefly must step as quickly, or in a spin all would be in the air at once.
        release_s = np.where(self._stepping, np.clip(self._held_s, _QUICKEST_STEP_S, _RELEASE_S), _RELEASE_S)
        self._free_s[self._free_s >= release_s] = _RELEASE_S
        self._stepping &= self._free_s < _RELEASE_S
        freed = np.minimum(self._free_s / release_s, 1)[:, None]
        offsets = self._offsets * (1 - smoothstep(freed))
        self._places = self._soles + offsets
        heights = np.minimum(0.4 * length(self._offsets), _HIGHEST_STEP * self._legs.lengths[:, None])
        return offsets + UP * self._stepping[:, None] * np.sin(np.pi * freed) * heights

    def _dips(self, posed: Floats, offsets: Floats) -> Floats:
        """How far the body must come down for each foot to be this far from its place: a whole leg if no dip will do.
        A leg may stretch as far as its clip stretches it."""
        legs = self._legs
        joints = legs.chains.joints(posed)[0]
        posed_way = joints[:, -1] - joints[:, 0]
        way, reaches = posed_way + offsets, np.maximum(length(posed_way)[:, 0], legs.planted_reaches)
        spare = ((1 + _TOO_LITTLE) * reaches) ** 2 - length(way * _LEVEL)[:, 0] ** 2
        return np.where(spare < 0, legs.lengths, np.maximum(-way[:, 1] - np.sqrt(np.abs(spare)), 0))

    def _tidied(self, strains: Floats, most: float) -> Bools:
        """The worst-placed foot steps, as long as half stay down."""
        may_step = self._stepping.sum() < len(strains) // 2
        return (np.arange(len(strains)) == strains.argmax()) & (strains > most) & may_step
