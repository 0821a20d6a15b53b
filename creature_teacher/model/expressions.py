"""What a face can do: morph targets by name, and which of them blink and open the mouth."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# Matched against a name's words, run together. VRM's presets, ARKit, VRoid, VRChat's visemes and MMD are among them.
_BLINKS = re.compile(r"blink|eyes?(lids?)?(close|shut)|closed?eye|まばたき")
_JAWS = re.compile(r"(jaw|mouth)(open|drop)|open(jaw|mouth)|^(viseme|vrcv|v)?(aa|ah)$|^a$|mtha$|^あ$")
_SIDES = {"l": "left", "left": "left", "r": "right", "right": "right"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_A-Za-z]+")


@dataclass(frozen=True)
class Expression:
    """The morph targets of one name, on whichever meshes have it; or a VRM expression, which mixes several."""

    name: str  # unique in its model
    slots: tuple[int, ...]  # in NodePose.morph
    weights: tuple[float, ...]  # of each, when it is at its fullest


def blink_names(expressions: Sequence[Expression]) -> tuple[str, ...]:
    """Those that together shut both eyes: one for the two, or else one for each."""
    found = _plainest_by_side(expressions, _BLINKS)
    return (found[None],) if None in found else tuple(found.values())


def jaw_names(expressions: Sequence[Expression]) -> tuple[str, ...]:
    found = _plainest_by_side(expressions, _JAWS)
    return (found[None],) if None in found else ()


def _plainest_by_side(expressions: Sequence[Expression], pattern: re.Pattern[str]) -> dict[str | None, str]:
    """The shortest name wins, as a longer one is a variant: "Blink_Happy"."""
    found: dict[str | None, str] = {}
    for name in sorted((expression.name for expression in expressions), key=len):
        words = [word.casefold() for word in _WORD.findall(name)]
        if pattern.search("".join(word for word in words if word not in _SIDES)):
            found.setdefault(next((_SIDES[word] for word in words if word in _SIDES), None), name)
    return found
