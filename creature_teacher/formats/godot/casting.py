"""Which clip does what in the scene's animation tree."""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.document.document import Document
from creature_teacher.drive.acts import acts_of
from creature_teacher.drive.roles import cast_of, rank_in
from creature_teacher.formats.takes.baking import Take
from creature_teacher.motion.clips.names import without_loop_ending

_FINAL_WORDS = ("death", "dead", "die", "dying")


@dataclass(frozen=True)
class BlendPoint:
    name: str
    speed: float  # model units a second
    length_s: float


@dataclass(frozen=True)
class Casting:
    """Clips are named as Godot names them, without the ending of a loop."""

    idle: str | None
    gaits: list[BlendPoint]  # at most a walk and a run, the slower first
    gaits_travel: bool  # False if one moves on the spot, so that its speed is made up
    states: list[str]
    one_shots: list[str]  # a jump first


def played_name(take: Take) -> str:
    return without_loop_ending(take.table.name)


def casting_of(document: Document, takes: list[Take]) -> Casting:
    """By the test drive's roles, among the clips that are exported."""
    by_id = {take.plan.clip.id: take for take in takes}
    exported = replace(document, clips=tuple(take.plan.clip for take in takes), current=document.stance.id)
    cast = {role: by_id[clip.id] for role, clip in cast_of(exported).items()}
    movers = {_speed(cast[role]): cast[role] for role in ("walk", "move") if role in cast and cast[role].table.loops}
    if len(movers) > 1:
        movers.pop(0.0, None)
    idle = cast.get("stand")
    if idle is None and not any(movers):
        idle = movers.pop(0.0, None) or next((take for take in takes if take.table.loops), None)
    others = [take for take in takes if take is not idle and take not in movers.values()]
    others.sort(key=lambda take: take is not cast.get("jump"))
    death = acts_of(exported).get("death")
    states = [
        take
        for take in others
        if take.table.loops or take.plan.clip is death or rank_in(take.table.name, _FINAL_WORDS) is not None
    ]
    return Casting(
        idle=played_name(idle) if idle else None,
        gaits=[
            BlendPoint(played_name(take), speed or document.rig.size, take.table.duration_s)
            for speed, take in sorted(movers.items())
        ],
        gaits_travel=all(movers),
        states=[played_name(take) for take in states],
        one_shots=[played_name(take) for take in others if take not in states],
    )


def _speed(take: Take) -> float:
    return float(np.linalg.norm(take.table.travel[-1])) / take.table.duration_s
