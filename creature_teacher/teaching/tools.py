"""The switches that decide what the next gesture does."""

from dataclasses import dataclass
from typing import Literal

Axis = Literal["sideways", "up", "forward"]


@dataclass(frozen=True)
class Tools:
    kind: str = "turn"  # of the layer that a gesture makes: "turn", "reach" or "wave"
    scaling: bool = False
    turn_body: bool = False  # one hand turns a selection that holds the main body, instead of carrying it
    precise: bool = False
    axis: Axis | None = None  # the creature's own
    once: bool = False  # keep the gesture as performed, instead of looking for a loop in it
    mirror_phase: float | None = None  # teach the other side too, this much later
    both_hands: bool = False  # each hand takes its own side of the selection, for one gesture
    morphs: tuple[str, ...] = ()  # the morph targets in hand, while no part is selected
    touches_face: bool = False  # the next place selected chooses a morph target
