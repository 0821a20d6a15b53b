"""Makes each move, for each build of body, as a clip."""

from collections.abc import Callable
from dataclasses import replace

from creature_teacher.motion.clips.clip import Clip, Marker
from creature_teacher.motion.moves import attacks, dying, flying, hopping, on_legs, trimmings, undulating
from creature_teacher.motion.moves.draft import Draft
from creature_teacher.motion.moves.physique import BodyPlan, Physique
from creature_teacher.motion.moves.style import GAITS, MoveName, MoveStyle
from creature_teacher.motion.moves.suitability import weapon_of
from creature_teacher.motion.moves.taught_step import TaughtStep
from creature_teacher.motion.moves.walking import gait_clip

Drafter = Callable[[Physique, MoveStyle], Draft]
IMPACT_MARKER = "Hit"


_ON_LEGS: dict[MoveName, Drafter] = {
    "Idle": on_legs.idle,
    "Jump": on_legs.jump,
    "Attack": lambda body, style: attacks.attack(body, style, weapon_of(body, style)),
    "Hit": on_legs.hit,
    "Death": on_legs.mortal_blow,
}
_ON_WINGS: dict[MoveName, Drafter] = {"Fly": flying.fly, "Glide": flying.glide}
_LEGLESS: dict[BodyPlan, dict[MoveName, Drafter]] = {
    "flyer": {
        "Idle": flying.idle,
        "Swim": flying.swim,
        "Attack": flying.attack,
        "Hit": flying.hit,
        "Death": flying.mortal_blow,
    },
    "swimmer": {
        "Idle": undulating.swimmer_idle,
        "Swim": undulating.swim,
        "Attack": lambda body, style: undulating.swimmer_attack(body, style, weapon_of(body, style)),
        "Hit": undulating.swimmer_hit,
        "Death": undulating.swimmer_mortal_blow,
    },
    "serpent": {
        "Idle": undulating.serpent_idle,
        "Slither": undulating.slither,
        "Attack": undulating.serpent_attack,
        "Hit": undulating.serpent_hit,
        "Death": undulating.serpent_mortal_blow,
    },
    "blob": {
        "Idle": hopping.idle,
        "Slither": hopping.slither,
        "Hop": hopping.hop,
        "Attack": hopping.attack,
        "Hit": hopping.hit,
        "Death": hopping.mortal_blow,
    },
}


def made(body: Physique, style: MoveStyle, name: MoveName, stance: Clip, step: TaughtStep | None = None) -> Clip:
    """Its layers are numbered from 1, and it has no id of its own yet."""
    if name in GAITS:
        return gait_clip(body, style, name, step)
    draft = (_LEGLESS.get(body.plan, _ON_LEGS) | _ON_WINGS)[name](body, style)
    trimmings.eyes(draft, name)
    if name == "Death":
        return dying.death(draft, stance)
    clip = draft.clip(name, grounded=body.is_grounded and name not in _ON_WINGS)
    markers = () if draft.impact_s is None else (Marker(IMPACT_MARKER, draft.impact_s / draft.duration_s),)
    return replace(clip, markers=markers)
