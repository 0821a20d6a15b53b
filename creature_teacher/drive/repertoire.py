"""All that a creature can do in the test drive. Only clips with a role are baked, and an empty role is made up."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.document.document import Document, Role
from creature_teacher.drive.acts import ONE_SHOTS, Act, acts_of, one_shot
from creature_teacher.drive.baking import motion_of
from creature_teacher.drive.jumps import Jump, hop_from, jump_in
from creature_teacher.drive.motions import Motion
from creature_teacher.drive.roles import AFLOAT_WORDS, STEPPING_WORDS, Cast, cast_of, rank_in
from creature_teacher.drive.turns import Turning, bent_turn, on_curve, on_the_spot, own_turn
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.effects import Cruise
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.layers.trailing import Masses, Trailing

Behaviour = Literal["stand", "walk", "move", "jump", "hover", "fly", "glide", "attack", "hit", "death"]

_GLIDING_SPEEDS: dict[Role, float] = {"walk": 0.4, "move": 1.0}  # sizes a second, where no stride says
_HOVER, _WINGBEAT = 0.15, 0.15  # of its size
_LOOSE_WORDS = ("cape", "cloak", "scarf", "hair", "ponytail", "antenna", "ear")


@dataclass(frozen=True, eq=False)
class Repertoire:
    document: Document
    cast: Cast  # for getting about
    acts: Cast  # for the buttons
    live_springs: bool  # the clips are baked without their own

    @property
    def anatomy(self) -> Anatomy:
        return self.rig.anatomy

    @property
    def rig(self) -> Rig:
        return self.document.rig

    @cached_property
    def motions(self) -> dict[Behaviour, Motion]:
        """There is a walk, a flight or a one-shot only if a clip has that role."""
        walking: dict[Behaviour, Motion] = {"walk": self._travelling("walk")} if "walk" in self.cast else {}
        return {
            "stand": self._stand,
            **walking,
            "move": self._move,
            "jump": self.jump.motion,
            **self._flight,
            **self._one_shots,
        }

    @cached_property
    def buttons(self) -> tuple[Act, ...]:
        return tuple(act for act in get_args(Act) if act in self.motions)

    @property
    def _flight(self) -> dict[Behaviour, Motion]:
        """For a creature that also stands. One that has only its wings to get about on flies as its move."""
        if "fly" not in self.acts or self._move.afloat:
            return {}
        flying = self._afloat(self.acts["fly"], _GLIDING_SPEEDS["move"] * self.rig.size)
        flight: dict[Behaviour, Motion] = {"hover": replace(flying, speed=0.0), "fly": flying}
        return flight | ({"glide": self._afloat(self.acts["glide"], flying.speed)} if "glide" in self.acts else {})

    @property
    def _one_shots(self) -> dict[Behaviour, Motion]:
        lift = float(self._stand.lift[0])
        motions: dict[Behaviour, Motion] = {}
        # What hovers falls when it dies, to the floor that its clip was made for. What swims does not.
        floats = self._stand.afloat and not self.anatomy.wings
        for name in (name for name in ONE_SHOTS if name in self.acts):
            falls = name == "death" and not floats
            motion = self._baked(replace(self.acts[name], loops=False))
            motions[name] = one_shot(motion, lift, self.anatomy.ground_y - self.rig.floor_y if falls else lift)
        return motions

    @cached_property
    def turns(self) -> dict[tuple[Behaviour, float], Turning]:
        """By side, 1 being left. A turn clip that travels serves the move, and one that does not serves the stand."""
        turns: dict[tuple[Behaviour, float], Turning] = {}
        sides: dict[Role, float] = {"turn_left": 1.0, "turn_right": -1.0}
        for role, side in sides.items():
            for name, motion in self.motions.items():
                if motion.loops:
                    turns[name, side] = self._made_turn(name, side)
            if clip := self.cast.get(role):
                own = self._baked(clip)
                travels = own.speed or rank_in(clip.name, (*STEPPING_WORDS, *AFLOAT_WORDS)) is not None
                name = "move" if travels else "stand"
                if travels and "walk" in self.motions and rank_in(clip.name, ("walk",)) is not None:
                    name = "walk"
                turns[name, side] = self._own_turn(name, clip)
        return turns

    def _made_turn(self, name: Behaviour, side: float) -> Turning:
        motion = self.motions[name]
        if name == "stand":
            turning = on_the_spot(self.rig, self.cast.get("stand", self.document.stance), side)
            return bent_turn(motion, side) if turning is None or motion.afloat else self._own_turn(name, turning)
        clip = self.cast.get("move" if name == "move" else "walk") or self.cast.get("walk")
        turning = None if clip is None or motion.afloat else on_curve(clip, side)
        return bent_turn(motion, side) if turning is None else Turning(self._baked(turning))

    def _own_turn(self, name: Behaviour, clip: Clip) -> Turning:
        turn_rad_s = float(self._plan(clip).heading_at(np.ones(1))[0])
        return own_turn(self.motions[name], self._baked(clip), turn_rad_s)

    @cached_property
    def jump(self) -> Jump:
        if "jump" not in self.cast:
            return hop_from(self._move if self._move.afloat else self._stand)
        clip = self._baked(self.cast["jump"])
        return jump_in(replace(clip, lift=clip.lift + self._stand.lift[0]))

    @cached_property
    def masses(self) -> Masses | None:
        """The clips' follow-through chains; if they have none, tails and parts that are named as loose."""
        taught = [clip for clip in self.cast.values() if clip.layers]
        chains = [effect for clip in taught for effect in self._plan(clip).of_kind(Trailing)]
        if not chains:
            tree = self.rig.parts
            named = [part for part in tree.nodes if rank_in(tree.names[part], _LOOSE_WORDS) is not None]
            tails = [part for chain in self.anatomy.chains if chain.kind == "tail" for part in chain.parts]
            chains = [Trailing((*named, *tails), stiffness=0.35, damping=0.4, drag=0.25, strength=1.0)]
        return Masses.of(self.rig, chains)

    @cached_property
    def strides(self) -> frozenset[Role]:
        """The roles whose speed was measured from their clips."""
        gaits: list[Role] = [role for role in _GLIDING_SPEEDS if role in self.cast]
        return frozenset(role for role in gaits if self._travelling(role).speed == self._baked(self.cast[role]).speed)

    @cached_property
    def _move(self) -> Motion:
        return self._travelling("move")

    @cached_property
    def _stand(self) -> Motion:
        flies = "move" in self.cast and self._move.afloat
        if "stand" not in self.cast and flies:
            return replace(self._move, speed=0.0)
        stand = replace(self._baked(self.cast.get("stand", self.document.stance)), speed=0.0)
        return _floated(stand) if flies and not self.anatomy.legs else stand

    def _travelling(self, role: Role) -> Motion:
        clip, gliding_speed = self.cast.get(role) or self.cast.get("walk"), _GLIDING_SPEEDS[role] * self.rig.size
        motion = self._stand if clip is None else self._baked(clip)
        if clip is not None and _floats(clip, motion):
            return self._afloat(clip, gliding_speed)
        if motion.speed:
            return motion.turned(-motion.course_rad)
        return replace(motion, speed=gliding_speed, down=np.zeros_like(motion.down))

    def _afloat(self, clip: Clip, guessed_speed: float) -> Motion:
        """Feet that dangle can look like a stride, so only root motion or a travel layer sets its speed."""
        motion, plan = self._baked(clip), self._plan(clip)
        return replace(
            _floated(motion), speed=motion.speed if plan.travel.keyed or plan.of_kind(Cruise) else guessed_speed
        )

    @derived
    def _plan(self, clip: Clip) -> Plan:
        return self.document.plan(clip)

    @derived
    def _baked(self, clip: Clip) -> Motion:
        return motion_of(self._plan(clip).without_springs() if self.live_springs else self._plan(clip))


def repertoire_of(document: Document, live_springs: bool = False) -> Repertoire:
    """With all that driving needs worked out, so that no frame has to."""
    repertoire = Repertoire(document, cast_of(document), acts_of(document), live_springs)
    _ = repertoire.masses, repertoire.strides
    for motion in (*repertoire.motions.values(), *(turn.motion for turn in repertoire.turns.values())):
        _ = motion.features, motion.clearance
    return repertoire


def _floats(clip: Clip, motion: Motion) -> bool:
    """By its name; failing that, if it beats wings, or has fins and no legs."""
    if rank_in(clip.name, AFLOAT_WORDS) is not None:
        return True
    if clip.grounded or rank_in(clip.name, STEPPING_WORDS) is not None:
        return False
    anatomy = motion.anatomy
    wings = [chain.parts[-1] for chain in anatomy.chains if chain.kind == "wing"]
    beats = bool(wings) and np.ptp(motion.tips(wings)[..., 1], axis=0).max() > _WINGBEAT * motion.rig.size
    return bool(beats or (anatomy.pairs and not anatomy.legs))


def _floated(motion: Motion) -> Motion:
    """High enough that no wing or fin goes through the floor."""
    lowest = float(motion.tips(list(motion.rig.parts.nodes))[..., 1].min())
    lift = max(motion.anatomy.ground_y + _HOVER * motion.rig.size - lowest, 0.0)
    return replace(motion, lift=np.full(motion.frames + 1, lift), down=np.zeros_like(motion.down), afloat=True)
