"""Which moves suit which body, and the making of each as a clip."""

from collections.abc import Callable
from dataclasses import replace

from creature_teacher.motion.clips.clip import Clip, Marker
from creature_teacher.motion.moves import attacks, dying, flying, hopping, on_legs, undulating
from creature_teacher.motion.moves.draft import Draft
from creature_teacher.motion.moves.physique import BodyPlan, Physique
from creature_teacher.motion.moves.style import MoveName, MoveStyle, Weapon
from creature_teacher.motion.moves.walking import GAITS, TaughtStep, gait_clip

Drafter = Callable[[Physique, MoveStyle], Draft]
MOVES: tuple[MoveName, ...] = (
    "Idle", *GAITS, "Jump", "Fly", "Glide", "Swim", "Slither", "Hop", "Attack", "Hit", "Death",
)  # fmt: skip
IMPACT_MARKER = "Hit"


def weapon_of(body: Physique, style: MoveStyle) -> Weapon:
    weapons = attacks.weapons_of(body)
    return style.weapon if style.weapon in weapons else weapons[0]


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


def _drafters(body: Physique) -> dict[MoveName, Drafter]:
    return _LEGLESS.get(body.plan, _ON_LEGS) | (_ON_WINGS if body.wings else {})


def moves_of(body: Physique) -> tuple[MoveName, ...]:
    drafters = _drafters(body)
    return tuple(name for name in MOVES if name in drafters or (name in GAITS and body.legs is not None))


def why_not(body: Physique, name: MoveName) -> str | None:
    if name in moves_of(body):
        return None
    if name in _ON_WINGS:
        return "no pair of wings was found"
    if name in (*GAITS, "Jump"):
        return "no legs were found"
    if body.legs is not None:
        return "it has legs"
    return {"Swim": "no fins or tail fin were found", "Slither": "it is not long and thin"}.get(name, "it has limbs")


def made(body: Physique, style: MoveStyle, name: MoveName, stance: Clip, step: TaughtStep | None = None) -> Clip:
    """Its layers are numbered from 1, and it has no id of its own yet."""
    if name in GAITS:
        return gait_clip(body, style, name, step)
    draft = _drafters(body)[name](body, style)
    if name == "Death":
        return dying.death(draft, stance)
    clip = draft.clip(name, grounded=body.is_grounded and name not in _ON_WINGS)
    markers = () if draft.impact_s is None else (Marker(IMPACT_MARKER, draft.impact_s / draft.duration_s),)
    return replace(clip, markers=markers)
