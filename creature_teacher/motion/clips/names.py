"""The one rule by which clip names are told apart and looked up."""

import re
from collections.abc import Iterable, Sequence

LOOP_SUFFIX = "-loop"
# Godot takes any of these endings to mean that a clip loops, and strips it.
_LOOP_ENDING = re.compile(r"([-_](loop|cycle))+$", re.IGNORECASE)
_REPLACED_BY_GODOT = re.compile(r'[.:@/"%,\[]')


def without_loop_ending(name: str) -> str:
    return _LOOP_ENDING.sub("", name.strip())


def playable_name(name: str) -> str:
    """Without the characters that Godot would replace."""
    return _REPLACED_BY_GODOT.sub("_", name)


def as_played(name: str) -> str:
    """What is left to tell two names apart in the least forgiving engine."""
    return playable_name(without_loop_ending(name)).casefold()


def matching(wanted: str, names: Sequence[str]) -> list[int]:
    """The places of the exact name; failing that, `walk` finds our `Walk-loop`, and then Blender's `Armature|Walk`."""
    for form in (str, as_played, lambda name: as_played(name.rpartition("|")[2])):
        if found := [place for place, name in enumerate(names) if form(name) == form(wanted)]:
            return found
    return []


def free_name(wanted: str, taken: Iterable[str]) -> str:
    """The name, numbered if need be."""
    used = set(map(as_played, taken))
    name, number = wanted, 1
    while as_played(name) in used:
        number += 1
        name = f"{without_loop_ending(wanted)} {number}"
    return name
