"""What a person can choose about an export."""

from dataclasses import dataclass

from creature_teacher.errors import InputError
from creature_teacher.formats.takes.engines import ENGINES
from creature_teacher.motion.evaluation.baking import DEFAULT_FPS

MOST_FPS = 240


@dataclass(frozen=True)
class ExportOptions:
    root_motion: bool = False  # the creature travels; otherwise it moves on the spot
    keyed_travel: bool = False  # without root motion, a clip whose own keys carry it over the ground still travels
    fps: int = DEFAULT_FPS
    clips: tuple[str, ...] | None = None  # the names of those to keep; None keeps all
    animation_only: bool = False  # the skeleton and the clips, with no meshes
    engine: str | None = None  # one of ENGINES; otherwise the export keeps to the source

    def __post_init__(self) -> None:
        if not isinstance(self.fps, int) or not 1 <= self.fps <= MOST_FPS:
            raise InputError(f"the frame rate must be a whole number from 1 to {MOST_FPS}, not {self.fps}")
        if self.engine not in (None, *ENGINES):
            raise InputError(f"the engine must be one of {', '.join(ENGINES)}, not {self.engine!r}")
