"""What a part's name suggests. Many rigs have no useful names, so shape must always be able to decide alone."""

import re
from functools import lru_cache
from typing import Literal

Role = Literal["leg", "wing", "fin", "head", "neck", "jaw", "arm", "hand", "tail", "trim"]

_ROLES: dict[Role, set[str]] = {
    "leg": {"leg", "legs", "upleg", "upperleg", "lowerleg", "thigh", "shin", "calf", "knee", "foot", "paw", "hoof"},
    "wing": {"wing", "wings"},
    "fin": {"fin", "fins", "flipper", "fluke", "pectoral"},
    "head": {"head", "skull"},
    "neck": {"neck"},
    "jaw": {"jaw", "mandible", "chin"},
    "arm": {"arm", "upperarm", "forearm", "lowerarm", "pincer"},
    "hand": {"hand", "wrist"},
    "tail": {"tail"},
    "trim": {"ear", "hair", "cape", "cloak", "skirt", "coat", "antenna", "feather", "teeth", "fang", "palp"},
}
_ROLE_OF_WORD = {word: role for role, words in _ROLES.items() for word in words}
_PROP_WORDS = {"handslot", "slot", "socket", "weapon", "prop", "item", "sword", "shield", "axe", "bow", "gun", "staff"}
_SIDE_OF_WORD = {"l": 1, "left": 1, "r": -1, "right": -1}


@lru_cache(maxsize=8192)
def _words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name[:200]))


def named_role(name: str) -> Role | None:
    return next((_ROLE_OF_WORD[word] for word in _words(name) if word in _ROLE_OF_WORD), None)


def named_side(name: str) -> int:
    """1 for left, -1 for right, 0 for neither."""
    return next((_SIDE_OF_WORD[word] for word in reversed(_words(name)) if word in _SIDE_OF_WORD), 0)


def named_prop(name: str) -> bool:
    return not _PROP_WORDS.isdisjoint(_words(name))


def named_still(clip_name: str) -> bool:
    return not {"idle", "stand", "standing", "rest", "tpose"}.isdisjoint(_words(clip_name))


def named_twist(name: str) -> bool:
    return not {"twist", "roll"}.isdisjoint(_words(name))


def named_helper(name: str) -> bool:
    """Whether it is an animator's control, such as an IK target, and no bone of the body."""
    return not {"ik", "pole", "target", "control", "ctrl"}.isdisjoint(_words(name))


def without_side(name: str) -> tuple[str, ...]:
    """What the names of a left and a right twin have in common."""
    return tuple(word for word in _words(name) if word not in _SIDE_OF_WORD)


def without_side_or_serial(name: str) -> tuple[str, ...]:
    """The same, for converters such as Sketchfab's that end every joint's name in a number of its own."""
    return without_side(re.sub(r"_\d+$", "", name[:200]))
