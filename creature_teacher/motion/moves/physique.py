"""What the moves need to know of a creature, as it stands."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.limbs import held_by, past_collar_bone
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.posing import PartPose
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import UP, Floats, length, unit
from creature_teacher.motion.ik.legs import Legs
from creature_teacher.motion.ik.standing import Standing

BodyPlan = Literal["biped", "quadruped", "crawler", "flyer", "swimmer", "serpent", "blob"]
Parts = tuple[int, ...]

_SERPENT_SLENDERNESS, _SERPENT_PARTS = 7.0, 6  # its length over its girth; and the joints it needs to wind
_SWIMMER_SLENDERNESS = 1.5  # its length over its width, for one with no fins to go by
_UPRIGHT = 0.75  # the sine of the trunk's slope
_SQUAT = 2.0  # the width of its track over the height of its hips
_SPRAWLING = 0.5  # the hips' height as a share of the legs' length


@dataclass(frozen=True, eq=False)
class Physique:
    """Model space, in the stance: every joint has the model's axes, and the stance is the identity."""

    modelled: Rig
    standing: Standing

    @staticmethod
    def of(rig: Rig, stance: PartPose) -> "Physique":
        return Physique(rig, Standing.of(rig, stance))

    @staticmethod
    def at_rest(rig: Rig) -> "Physique":
        return Physique(rig, Standing.as_modelled(rig))

    @property
    def rig(self) -> Rig:
        return self.standing.rig

    @property
    def tree(self) -> PartTree:
        return self.rig.parts

    @property
    def anatomy(self) -> Anatomy:
        return self.rig.anatomy

    @property
    def legs(self) -> Legs | None:
        return self.standing.legs

    @cached_property
    def axes(self) -> Floats:
        """(3, 3): forward, up and left."""
        return np.array([self.anatomy.forward, UP, self.anatomy.leftward])

    @cached_property
    def extents(self) -> Floats:
        """Its length, height and width."""
        return np.ptp(self.rig.skin.positions @ self.axes.T, axis=0)

    @cached_property
    def size(self) -> float:
        """Its longest side, with its wings as they were modelled."""
        return float(np.ptp(self.modelled.bounds, axis=0).max())

    @cached_property
    def plan(self) -> BodyPlan:
        anatomy = self.anatomy
        if self.legs is not None:
            rows = len(set(self.legs.rows.tolist()))
            return "biped" if rows == 1 else "quadruped" if rows == 2 else "crawler"
        if self.wings:
            return "flyer"
        if len(self.axis) >= _SERPENT_PARTS and not anatomy.fins:
            girth = 2 * float(np.median(self.tree.radii[list(self.axis)]))
            lying = self.extents[1] < max(self.extents[0], self.extents[2])
            if (
                lying
                and self.bars(self.axis).sum() > _SERPENT_SLENDERNESS * girth
                and self.extents[1] < 0.2 * self.bars(self.axis).sum()
            ):
                return "serpent"
        slender = self.extents[0] > _SWIMMER_SLENDERNESS * min(self.extents[1:])
        return "swimmer" if anatomy.tails and (anatomy.fins or slender) else "blob"

    @property
    def is_grounded(self) -> bool:
        return self.plan not in ("flyer", "swimmer")

    @cached_property
    def spine(self) -> Parts:
        """What bends between the main body and the neck."""
        return tuple(part for part in self.anatomy.spine if part != self.tree.root)

    @cached_property
    def neck(self) -> Parts:
        """With the head last. It is empty where the main body is the head."""
        head = self.anatomy.head
        return () if head is None or head == self.tree.root else (*self.anatomy.neck, head)

    @cached_property
    def tail(self) -> Parts:
        """The longest."""
        return max(self.anatomy.tails, key=lambda tail: self.bars(tail).sum(), default=())

    @cached_property
    def wings(self) -> tuple[Parts, ...]:
        """From the shoulder. A lone one is not enough to fly with."""
        paired = [wing for wing in self.anatomy.wings if self.anatomy.opposite(wing[-1]) != wing[-1]]
        return tuple(past_collar_bone(self.tree, self.anatomy, wing) for wing in paired)

    @cached_property
    def arms(self) -> tuple[Parts, ...]:
        """From the shoulder."""
        return tuple(past_collar_bone(self.tree, self.anatomy, arm) for arm in self.anatomy.arms)

    @cached_property
    def ears(self) -> tuple[int, ...]:
        """The first parts of whatever stands up from the head in pairs: ears and feelers, but not horns or eyes."""
        tree, anatomy = self.tree, self.anatomy
        on_head = set(tree.carried_by(self.neck[max(len(self.neck) - 2, 0)])) if self.neck else set()
        paired = {part for part in on_head if anatomy.opposite(part) != part}
        firsts = [part for part in sorted(paired) if tree.carriers[part] not in paired]
        rises = [part for part in firsts if self.direction(part)[1] > 0.3]
        return tuple(part for part in rises if not any(word in tree.names[part].lower() for word in _STIFF_WORDS))

    @cached_property
    def horned(self) -> bool:
        on_head = self.tree.carried_by(self.neck[0]) if self.neck else []
        return any(word in self.tree.names[part].lower() for part in on_head for word in _HORN_WORDS)

    @cached_property
    def stings(self) -> bool:
        """Whether its tail arches forward over its back."""
        if not self.tail:
            return False
        return bool(
            self.direction(self.tail[-1]) @ self.axes[0] > 0 and self.tree.tips[self.tail[-1], 1] > self.hips[1]
        )

    @cached_property
    def axis(self) -> Parts:
        """The midline from the head to the tip of the tail."""
        return tuple(dict.fromkeys((*self.neck[::-1], *self.spine[::-1], self.tree.root, *self.tail)))

    @cached_property
    def upright(self) -> bool:
        """Whether it carries its trunk as a person does."""
        if self.plan != "biped":
            return False
        top = self.tree.anchors[self.neck[0]] if self.neck else self.rig.skin.centres[self.tree.root]
        return bool(unit(top - self.hips)[1] > _UPRIGHT)

    @cached_property
    def hips(self) -> Floats:
        """Between the hindmost legs."""
        return self._between_legs(-1)

    @cached_property
    def shoulders(self) -> Floats:
        """Between the foremost legs."""
        return self._between_legs(0)

    @cached_property
    def sprawls(self) -> bool:
        legs = self.legs
        return legs is not None and self.hip_heights.mean() < _SPRAWLING * legs.lengths.mean()

    @cached_property
    def squats(self) -> bool:
        """Whether its feet are so far apart for its height that it could not lie on its side."""
        legs = self.legs
        if legs is None or self.plan == "biped":
            return False
        return self.plan == "crawler" or np.ptp(legs.soles @ self.axes[2]) > _SQUAT * self.hip_heights.mean()

    @cached_property
    def hip_heights(self) -> Floats:
        """For each leg."""
        return np.zeros(0) if self.legs is None else (self.legs.hips - self.legs.soles)[:, 1]

    @cached_property
    def stride(self) -> float:
        """What the body's shifts are shares of: a leg's length, or somewhat more if the legs are stubby."""
        if self.legs is None:
            return 0.4 * float(self.extents.max())
        leg = float(self.legs.lengths.mean())
        return float(np.clip(0.25 * self.size, leg, 1.35 * leg))

    @cached_property
    def crouch(self) -> float:
        """How far down a deep crouch takes the body."""
        if self.legs is None:
            return 0.0
        skin, legs = self.rig.skin, self.legs
        trunk = np.isin(skin.parts[:, 0], (self.tree.root, *self.spine))
        belly = skin.positions[trunk, 1].min(initial=legs.hips[:, 1].min()) - self.anatomy.ground_y
        return float(max(min(0.3 * legs.lengths.mean(), 0.85 * belly), 0.0))

    def bars(self, parts: Parts) -> Floats:
        """The length of each."""
        return length(self.tree.tips[list(parts)] - self.tree.anchors[list(parts)])[:, 0]

    def suppleness(self, parts: Parts) -> float:
        """From 1 for a whip, down to 0.25 for a stump."""
        return float(np.clip(self.bars(parts).sum() / self.tree.radii[list(parts)].max() / 8, 0.25, 1.0))

    def direction(self, part: int) -> Floats:
        return unit(self.tree.tips[part] - self.tree.anchors[part])

    def side(self, part: int) -> float:
        """1 on the left and -1 on the right."""
        return 1.0 if (self.tree.tips[part] - self.anatomy.centre) @ self.axes[2] >= 0 else -1.0

    def held_in(self, arm: Parts) -> Floats:
        """(n, 3) the skin of what this arm's hand holds."""
        return np.vstack([np.zeros((0, 3)), *(self.rig.skin.held_by(prop) for prop in held_by(self.rig, arm))])

    def _between_legs(self, leg: int) -> Floats:
        if self.legs is None:
            return self.tree.anchors[self.tree.root]
        return self.legs.hips[self.legs.rows == self.legs.rows[leg]].mean(0)


_HORN_WORDS = ("horn", "antler", "tusk")
_STIFF_WORDS = (*_HORN_WORDS, "eye", "brow", "lid", "cheek", "lip", "teeth", "tooth", "fang")
