"""Which moves and attacks suit which body. The panel asks this, so it imports none of what makes them."""

from typing import get_args

from creature_teacher.motion.moves.physique import BodyPlan, Physique
from creature_teacher.motion.moves.style import GAITS, MoveName, MoveStyle, Weapon

ON_WINGS: tuple[MoveName, ...] = ("Fly", "Glide")
_ON_LEGS: tuple[MoveName, ...] = (*GAITS, "Jump")
_WITHOUT_LEGS: dict[BodyPlan, tuple[MoveName, ...]] = {
    "flyer": ("Swim",),
    "swimmer": ("Swim",),
    "serpent": ("Slither",),
    "blob": ("Slither", "Hop"),
}
_LONG_TAIL = 0.2  # of the size: a shorter one cannot be swung at anything


def moves_of(body: Physique) -> tuple[MoveName, ...]:
    suited = {
        "Idle",
        *_WITHOUT_LEGS.get(body.plan, _ON_LEGS),
        *(ON_WINGS if body.wings else ()),
        "Attack",
        "Hit",
        "Death",
    }
    return tuple(name for name in get_args(MoveName) if name in suited)


def why_not(body: Physique, name: MoveName) -> str | None:
    if name in moves_of(body):
        return None
    if name in ON_WINGS:
        return "no pair of wings was found"
    if name in _ON_LEGS:
        return "no legs were found"
    if body.legs is not None:
        return "it has legs"
    reasons = {"Swim": "no fins or tail fin were found", "Slither": "it is not long and thin"}
    return reasons.get(name, "it has a tail, fins or wings to get about with")


def weapons_of(body: Physique) -> tuple[Weapon, ...]:
    """What it can attack with, the likeliest first."""
    has_head = bool(body.neck)
    if body.legs is None:
        return ("jaw", "tail", "body") if body.plan == "swimmer" else ("jaw",) if body.plan == "serpent" else ("body",)
    offered: list[tuple[Weapon, bool]] = [
        ("arm", bool(body.arms) and body.upright),
        ("tail", body.plan == "crawler" and body.stings),
        ("claw", body.plan == "crawler" or (body.upright and body.anatomy.jaw is None and not body.tail)),
        ("horn", body.horned and body.anatomy.jaw is None),
        ("jaw", has_head),
        ("arm", bool(body.arms)),
        ("claw", True),
        ("horn", has_head),
        ("tail", body.bars(body.tail).sum() > _LONG_TAIL * body.size),
        ("body", True),
    ]
    weapons = tuple(dict.fromkeys(weapon for weapon, has in offered if has))
    return weapons if has_head or body.arms or body.plan == "crawler" else tuple(dict.fromkeys(("body", *weapons)))


def weapon_of(body: Physique, style: MoveStyle) -> Weapon:
    weapons = weapons_of(body)
    return style.weapon if style.weapon in weapons else weapons[0]
