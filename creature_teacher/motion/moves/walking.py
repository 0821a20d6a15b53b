"""The gaits of a move set, in its style, and with the person's own step if they have taught one."""

from dataclasses import replace

from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.gaits.gait import MOST_GAIN, Gait
from creature_teacher.motion.gaits.pace import easy_turn_rad, new_gait, running_pattern, with_default_gait, with_pattern
from creature_teacher.motion.gaits.patterns import Pattern
from creature_teacher.motion.moves.on_legs import standing
from creature_teacher.motion.moves.physique import Physique
from creature_teacher.motion.moves.style import MoveName, MoveStyle
from creature_teacher.motion.moves.taught_step import TaughtStep

_TURNS = {"TurnLeft": 1, "TurnRight": -1}


def gait_clip(body: Physique, style: MoveStyle, name: MoveName, step: TaughtStep | None) -> Clip:
    rig = body.modelled
    pattern: Pattern = running_pattern(rig) if name == "Run" else "walk"
    turning = {"turn_rad": _TURNS[name] * easy_turn_rad(rig), "on_spot": True} if name in _TURNS else {}
    layers = (*standing(body, style, 1.0, loops=True).layers, *(step.layers if step else ()))
    layers = tuple(replace(layer, id=number) for number, layer in enumerate(layers, 1))
    clip = Clip(id=-1, name=name, layers=layers, grounded=True, floor_holds=True)
    if step is None:
        clip = with_default_gait(rig, clip, len(layers) + 1, pattern, **turning)
    else:
        gait = new_gait(len(layers) + 1, step.pattern, **turning)
        clip = with_pattern(rig, replace(clip, cycle_s=step.period_s), gait, pattern)
    gait = restyled_gait(clip.layers_of(Gait)[0], MoveStyle(), style)
    return replace(clip.with_layer(gait), cycle_s=clip.cycle_s * style.slowness)


def restyled_gait(gait: Gait, before: MoveStyle, after: MoveStyle) -> Gait:
    """What the person has tuned stays in proportion."""
    old, new = _gains(before), _gains(after)
    gains = {name: min(getattr(gait, name) * new[name] / old[name], MOST_GAIN) for name in old}
    return replace(gait, **gains)  # type: ignore[arg-type]


def _gains(style: MoveStyle) -> dict[str, float]:
    proud, sneaking = max(-style.sneaking, 0.0), max(style.sneaking, 0.0)
    return {
        "stride": 1 + 0.1 * style.lively - 0.08 * style.light - 0.12 * sneaking,
        "lift": (1 + 0.3 * style.lively) * (1 + 0.2 * style.light) * (1 + 0.5 * proud + 0.2 * sneaking),
        "bob": (1 + 0.45 * style.lively) * (1 - 0.6 * sneaking),
        "sway": 1 - 0.6 * style.light,
        "nod": style.heft * (1 - 0.7 * sneaking),
        "tail": (1 + 0.5 * style.lively) * (1 - 0.5 * sneaking),
        "arms": (1 + 0.4 * style.lively) * (1 - 0.6 * sneaking),
    }
