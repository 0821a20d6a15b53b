"""Times as the person has chosen to read them: in seconds or in frames."""

from dataclasses import dataclass, replace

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


def within_clip(ui: Ui, least_s: float) -> Span:
    return Span(least_s, ui.state.clip.duration_s, "{:.2f} s", typed=(least_s, LONGEST_CLIP_S / 2))


def time_slide(ui: Ui, key: str, label: str, time_s: float, span: Span, about: tuple[str, Fields]) -> float | None:
    """The span, and the new time that it gives if there is one, are in seconds whichever way they are read."""
    if not ui.kept(Units).frames:
        return slide(ui, key, label, time_s, span, about=about)
    least, most, fewest, utmost = (
        each * DEFAULT_FPS for each in (span.least, span.most, *(span.typed or (span.least, span.most)))
    )
    in_frames = replace(span, least=least, most=most, shown="{:.0f} fr", step=1, typed=(fewest, utmost))
    frames = slide(ui, key, label, time_s * DEFAULT_FPS, in_frames, about=about)
    return None if frames is None else frames / DEFAULT_FPS
