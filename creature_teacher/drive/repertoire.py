"""All that a creature can do in the test drive. Only clips with a role are baked, and an empty role is made up."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from creature_teacher.creature.anatomy import Anatomy
from creature_teacher.creature.rig import Rig
from creature_teacher.drive.jumps import Jump, jump_in, made_hop
from creature_teacher.drive.motions import Motion, motion_of
from creature_teacher.drive.roles import AFLOAT_WORDS, STEPPING_WORDS, Cast, Chosen, Role, cast_of, rank_in
from creature_teacher.drive.turns import Turning, made_turn, own_turn
from creature_teacher.motion.clips import Clip, Project
from creature_teacher.motion.evaluate import plan_of
from creature_teacher.motion.trailing import Masses, Trailing

Behaviour = Literal["stand", "walk", "move", "jump"]

_GLIDING_SPEEDS: dict[Role, float] = {"walk": 0.4, "move": 1.0}  # sizes a second, where no stride says
_HOVER = 0.15  # of its size
_LOOSE_WORDS = ("cape", "cloak", "scarf", "hair", "ponytail", "antenna", "ear")
_LOOSE = {"stiffness": 0.35, "damping": 0.4, "drag": 0.25, "strength": 1.0}


@dataclass(frozen=True, eq=False)
class Repertoire:
    rig: Rig
    project: Project
    cast: Cast
    live_springs: bool  # the clips are baked without their own

    @property
    def anatomy(self) -> Anatomy:
        return self.project.anatomy_of(self.rig)

    @cached_property
    def motions(self) -> dict[Behaviour, Motion]:
        """There is a walk only if a clip has that role."""
        walking: dict[Behaviour, Motion] = {"walk": self._travelling("walk")} if "walk" in self.cast else {}
        return {"stand": self._stand, **walking, "move": self._move, "jump": self.jump.motion}

    @cached_property
    def jump(self) -> Jump:
        if "jump" not in self.cast:
            return made_hop(self._stand)
        clip = self._baked(self.cast["jump"])
        return jump_in(replace(clip, lift=clip.lift + self._stand.lift[0]))

    @cached_property
    def turns(self) -> dict[tuple[Behaviour, float], Turning]:
        """By side, 1 being left. A turn clip that travels serves the move, and one that does not serves the stand."""
        turns: dict[tuple[Behaviour, float], Turning] = {}
        sides: dict[Role, float] = {"turn_left": 1.0, "turn_right": -1.0}
        for role, side in sides.items():
            turns |= {(name, side): made_turn(motion, side) for name, motion in self.motions.items() if motion.loops}
            if clip := self.cast.get(role):
                own = self._baked(clip)
                travels = own.speed or rank_in(clip.name, (*STEPPING_WORDS, *AFLOAT_WORDS)) is not None
                name: Behaviour = "move" if travels else "stand"
                if travels and "walk" in self.motions and rank_in(clip.name, ("walk",)) is not None:
                    name = "walk"
                turns[name, side] = own_turn(self.motions[name], own)
        return turns

    @cached_property
    def masses(self) -> Masses | None:
        """The clips' follow-through chains; if they have none, tails and parts that are named as loose."""
        taught = [clip for clip in self.cast.values() if clip.layers]
        chains = [effect for clip in taught for effect in plan_of(self.rig, self.project, clip).of_kind(Trailing)]
        if not chains:
            tree = self.rig.parts
            named = [part for part in tree.nodes if rank_in(tree.names[part], _LOOSE_WORDS) is not None]
            tails = [part for chain in self.anatomy.chains if chain.kind == "tail" for part in chain.parts]
            chains = [Trailing((*named, *tails), **_LOOSE)]
        return Masses.of(self.rig.parts, self.anatomy, chains)

    def has_stride(self, role: Role) -> bool:
        """Whether its speed was measured from its clip."""
        return role in self.cast and self._baked(self.cast[role]).speed > 0

    @cached_property
    def _move(self) -> Motion:
        return self._travelling("move")

    @cached_property
    def _stand(self) -> Motion:
        flies = "move" in self.cast and self._move.afloat
        if "stand" not in self.cast and flies:
            return replace(self._move, speed=0.0)
        stand = replace(self._baked(self.cast.get("stand", self.project.stance)), speed=0.0)
        return _floated(stand) if flies and not self.anatomy.legs else stand

    def _travelling(self, role: Role) -> Motion:
        clip = self.cast.get(role) or self.cast.get("walk")
        motion = self._stand if clip is None else self._baked(clip)
        if clip is not None and self._floats(clip, motion):
            motion = _floated(motion)
        elif motion.speed:
            return motion
        stepping = clip is not None and not motion.afloat
        speed = motion.speed or (stepping and _sweep_speed(motion)) or _GLIDING_SPEEDS[role] * self.rig.size
        return replace(motion, speed=speed, down=np.zeros_like(motion.down))

    def _floats(self, clip: Clip, motion: Motion) -> bool:
        if rank_in(clip.name, AFLOAT_WORDS) is not None:
            return True
        if motion.speed or rank_in(clip.name, STEPPING_WORDS) is not None:
            return False
        has_fins = not self.anatomy.legs and bool(self.anatomy.pairs)
        return has_fins or any(chain.kind == "wing" for chain in self.anatomy.chains)

    def _baked(self, clip: Clip) -> Motion:
        return _baked(self.rig, self.project, clip, self.live_springs and bool(clip.layers))


@lru_cache(maxsize=3)
def repertoire_of(rig: Rig, project: Project, chosen: Chosen = (), live_springs: bool = False) -> Repertoire:
    return Repertoire(rig, project, cast_of(rig, project, chosen), live_springs)


@lru_cache(maxsize=12)
def _baked(rig: Rig, project: Project, clip: Clip, without_springs: bool) -> Motion:
    plan = plan_of(rig, project, clip)
    return motion_of(plan.without_springs() if without_springs else plan)


def _floated(motion: Motion) -> Motion:
    """High enough that no wing or fin goes through the floor."""
    tree, size = motion.rig.parts, motion.rig.size
    parts = list(tree.nodes)
    heights = (motion.posed[:, parts, 1, :3] * tree.tips[parts]).sum(-1) + motion.posed[:, parts, 1, 3]
    lift = max(motion.anatomy.ground_y + _HOVER * size - float(heights.min()), 0.0)
    return replace(motion, lift=np.full(motion.frames + 1, lift), down=np.zeros_like(motion.down), afloat=True)


def _sweep_speed(motion: Motion) -> float:
    """For steps whose contacts were not found: how fast the feet usually go backwards, or 0 if they hardly do."""
    if motion.legs is None:
        return 0.0
    ahead = motion.legs.soles_in(motion.posed) @ motion.anatomy.forward
    if np.median(np.ptp(ahead, axis=0) / motion.legs.lengths) < 0.15:
        return 0.0
    steps = np.diff(ahead, axis=0)
    return float(-np.median(steps[steps < 0])) * motion.frames / motion.duration_s
