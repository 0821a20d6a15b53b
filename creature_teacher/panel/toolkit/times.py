"""Times as the person has chosen to read them: in seconds or in frames."""

from dataclasses import dataclass

from creature_teacher.motion.clips.clip import LONGEST_CLIP_S
from creature_teacher.motion.evaluation.baking import DEFAULT_FPS
from creature_teacher.panel.toolkit.sliders import Span, slide
from creature_teacher.panel.toolkit.ui import Fields, Ui

FRAME_S = 1 / DEFAULT_FPS


@dataclass
class Units:
    frames: bool = False


def time_words(ui: Ui, *times_s: float, between: str = " – ") -> str:
    """Roboto's digits are all one width, so a running time does not tremble."""
    if ui.kept(Units).frames:
        return between.join(str(round(time_s / FRAME_S)) for time_s in times_s) + " fr"
    digits = 2 if max(times_s) < 10 else 1
    return between.join(f"{round(time_s, digits) + 0.0:.{digits}f}" for time_s in times_s) + " s"


def time_slide(ui: Ui, key: str, label: str, time_s: float, least_s: float, about: tuple[str, Fields]) -> float | None:
    """A slider up to the clip's length. Gives the new time in seconds, if it has changed."""
    unit_s, shown, step = (FRAME_S, "{:.0f} fr", 1) if ui.kept(Units).frames else (1.0, "{:.2f} s", 0.01)
    least = least_s / unit_s
    span = Span(least, ui.state.clip.duration_s / unit_s, shown, step, typed=(least, LONGEST_CLIP_S / 2 / unit_s))
    new = slide(ui, key, label, time_s / unit_s, span, about=about)
    return None if new is None else new * unit_s
