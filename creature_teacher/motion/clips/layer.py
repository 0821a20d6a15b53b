"""What all layers share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from creature_teacher.motion.clips.effects import Effect

if TYPE_CHECKING:
    from creature_teacher.motion.clips.expansion import Expansion


@dataclass(frozen=True, eq=False, kw_only=True)
class Layer:
    """Time within a clip is counted in beats: one beat is one of the clip's cycles.

    Fields are stored in projects by name, so a new one needs a default, and an old one keeps its meaning.
    """

    kind: ClassVar[str]

    id: int  # unique in its clip; a copy of the clip has the same ones
    name: str
    muted: bool = False
    solo: bool = False
    strength: float = 1.0
    phase: float = 0.0  # delay, as a share of its own period
    repeats: int = 1  # it plays `repeats` times in `cycles` beats
    cycles: int = 1

    @property
    def period_beats(self) -> float:
        return self.cycles / self.repeats

    @property
    def parts(self) -> tuple[int, ...]:
        """The parts that were chosen for it."""
        return ()

    @property
    def sources(self) -> tuple[int, ...]:
        """The ids of the layers it is derived from; it goes when they do."""
        return ()

    @property
    def keeps_time(self) -> bool:
        """Whether it moves by itself, and so needs the clip to have a cycle."""
        return False

    @property
    def end_beats(self) -> float:
        """How long a one-shot clip must be to hold it."""
        return 0.0

    def expand(self, expansion: "Expansion") -> Iterable[Effect]:
        raise NotImplementedError
