"""Names for new joints. A side stays at the end, where other programs look for it."""

import re
from collections.abc import Collection
from typing import Literal

ChainKind = Literal["guess", "jaw", "ear", "tail", "leg", "arm", "wing", "other"]

_SIDE = re.compile(r"[._ ][LRlr]$|$")


def split_name(name: str) -> str:
    return _SIDE.sub(lambda side: f"B{side[0]}", name, count=1)


def free_joint_name(taken: Collection[str], name: str) -> str:
    while name in taken:
        name = split_name(name)
    return name
