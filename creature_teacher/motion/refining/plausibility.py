"""How far a human throw could be edited before half of Vicovaro et al.'s viewers noticed (their tables 2 and 3)."""

from dataclasses import dataclass

from creature_teacher.motion.layers.throw import Style
from creature_teacher.motion.refining.flight import Flight

_ACCEPTED: dict[Style, dict[str, tuple[float, float]]] = {
    "overarm": {"Throw speed": (-0.318, 0.431), "Horizontal": (-0.264, 0.241), "Vertical": (-0.287, 0.388)},
    "underarm": {"Throw speed": (-0.169, 0.445), "Horizontal": (-0.243, 0.400), "Vertical": (-0.175, 0.285)},
}


@dataclass(frozen=True)
class Edit:
    name: str
    change: float  # 0.25 is a quarter more than was performed
    least: float
    most: float

    @property
    def accepted(self) -> bool:
        return self.least <= self.change <= self.most


def style_of(flight: Flight) -> Style:
    """Their overarm throws went faster forwards than upwards, and their underarm ones the reverse."""
    throw = flight.throw
    steep = flight.velocity[1] * throw.horizontal > flight.horizontal_speed * throw.vertical  # as it left the hand
    return throw.style or ("underarm" if steep else "overarm")


def edits_of(flight: Flight) -> list[Edit]:
    throw = flight.throw
    factors = (flight.tempo, throw.horizontal * throw.strength, throw.vertical * throw.strength)
    limits = _ACCEPTED[style_of(flight)].items()
    return [Edit(name, factor - 1, *accepted) for (name, accepted), factor in zip(limits, factors, strict=True)]


def hint_for(flight: Flight) -> str:
    """Empty while every edit is within what was accepted."""
    passed = [
        f"{edit.name} {edit.change:+.0%} is past the {edit.most if edit.change > 0 else edit.least:+.0%}"
        for edit in edits_of(flight)
        if not edit.accepted
    ]
    if not passed:
        return ""
    return f"{'; '.join(passed)} that half of viewers accepted, measured on human {style_of(flight)} throws."
