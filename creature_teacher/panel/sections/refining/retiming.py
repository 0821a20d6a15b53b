"""A clip's speed and warp."""

from dataclasses import dataclass, replace

import numpy as np
from imgui_bundle import ImVec2, imgui

from creature_teacher.derived import derived
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.timing import tempo_at, times_of_shares
from creature_teacher.motion.refining.warping import Stretch
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.menus import pick
from creature_teacher.panel.toolkit.sliders import SHARE, Span, slide, slider
from creature_teacher.panel.toolkit.text import note, write
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import FILL, area, button, caption, fill
from creature_teacher.studio.actions.refining.warping import MOST_WARP, SHORTEST_STRETCH

_SPEED = Span(0.25, 4, "{:.2f}×", neutral=1, logarithmic=True, typed=(0.05, 20))
_WARP = Span(1 / MOST_WARP, MOST_WARP, "{:.2f}×", neutral=1, logarithmic=True)
_CHART_POINTS = 64
_FIRST_HALF = Stretch(0.0, 0.5, 1.0)


@dataclass
class _Draft:
    """The stretch on show. While its speed is 1 the clip holds no trace of it."""

    stretch: Stretch = _FIRST_HALF


def _stretch(ui: Ui) -> Stretch:
    draft = ui.kept(_Draft)
    draft.stretch = Stretch.of(ui.state.clip.warp) or replace(draft.stretch, speed=1.0)
    return draft.stretch


def section(ui: Ui) -> None:
    clip = ui.state.clip
    if not clip.has_cycle:
        note(ui, "Nothing moves in this clip yet.")
        return
    slider(ui, "set_speed", "speed", clip.speed, _SPEED)
    note(ui, "Hurry or slow one stretch. The rest takes up the slack.")
    _chart(ui)
    _stretch_sliders(ui, _stretch(ui))
    if others := {other.id: other.name for other in ui.state.document.moving_clips if other is not clip}:
        caption(ui, "Match")
        for picked in pick(ui, "match_timing", -1, others, about=("match_timing", None)):
            ui.send("match_timing", clip=picked)
    button(ui, "clear_warp", width=FILL, enabled=bool(clip.warp))


def _stretch_sliders(ui: Ui, old: Stretch) -> None:
    new, about, least = old, ("warp", None), SHORTEST_STRETCH
    if (start := slide(ui, "warp:start", "From", old.start, SHARE, about=about)) is not None:
        new = replace(old, start=max(min(start, old.end - least), old.end - 1 + least, 0.0))
    if (end := slide(ui, "warp:end", "To", old.end, SHARE, about=about)) is not None:
        new = replace(old, end=min(max(end, old.start + least), old.start + 1 - least, 1.0))
    if (speed := slide(ui, "warp:speed", "Its speed", old.speed, _WARP, about=about)) is not None:
        new = replace(old, speed=speed)
    ui.kept(_Draft).stretch = new
    if new != old and (new.speed != 1 or old.speed != 1):
        speed = min(max(new.speed, _WARP.least), _WARP.most)  # Aiming a throw can leave it beyond these.
        ui.send("warp", start=new.start, end=new.end, speed=speed, drag=ui.memory.drag)


@derived
def _heights(clip: Clip) -> list[float]:
    """The clip's speed through its length, from -1 to 1 on a scale of ratios."""
    speeds = tempo_at(clip, np.linspace(0, clip.duration_s * (1 - 1e-9), _CHART_POINTS)) / clip.speed
    return list((np.log(speeds) / max(np.abs(np.log(speeds)).max(), np.log(2))).tolist())


def _chart(ui: Ui) -> None:
    state, draw = ui.state, imgui.get_window_draw_list()
    box, _, _ = area(ui, "warp:chart", FILL, 2.2 * ui.sizes.row)
    left, top, right, bottom = box
    middle, reach, size = (top + bottom) / 2, (bottom - top) / 2 - 6, ui.sizes.small_font - 1
    fill(box, theme.WELL)
    band(ui, box)
    fill((left, middle, right, middle + 1), theme.HOVER, 0)
    write(ui, "faster", right - 5, top + size * 0.8, theme.FAINT, align=1, size=size)
    write(ui, "slower", right - 5, bottom - size * 0.8, theme.FAINT, align=1, size=size)
    step = (right - left) / (_CHART_POINTS - 1)
    for index, height in enumerate(_heights(state.clip)):
        draw.path_line_to(ImVec2(left + index * step, middle - height * reach))
    draw.path_stroke(theme.ACCENT, thickness=2.0)
    x = left + min(state.playhead.time_s / state.clip.duration_s, 1) * (right - left)
    fill((x, top, x + 1, bottom), theme.DIM, 0)


def _ends(clip: Clip, stretch: Stretch) -> list[float]:
    return list((times_of_shares(clip, np.array([stretch.start, stretch.end])) / clip.duration_s).tolist())


def band(ui: Ui, lane: Box) -> None:
    """Shades the stretch that is warped, or about to be."""
    clip, memory = ui.state.clip, ui.memory
    is_shown = memory.tab == "refine" and memory.unfolded.get("retime") and clip.has_cycle
    if Stretch.of(clip.warp) or (is_shown and not clip.warp):
        left, top, right, bottom = lane
        start, end = (
            left + share * (right - left) for share in ui.state.playback.remembered(_ends, clip, _stretch(ui))
        )
        fill((start, top, end, bottom), theme.faded(theme.ACCENT, 0.16), 3)
