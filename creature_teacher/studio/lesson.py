"""The first lesson, on the pendulum. It moves on only when a step has really been done."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from creature_teacher.motion.clips.clip import Layer
from creature_teacher.studio.state import State


@dataclass(frozen=True)
class LessonStep:
    title: str
    with_mouse: str
    in_headset: str
    done: Callable[[State, State], bool]  # given the state before a frame and after it
    offer: str | None = None  # an action that its card has a button for


def _taught(before: State, after: State) -> Layer | None:
    """The layer that this frame added."""
    added = after.clip.id == before.clip.id and after.document.next_id > before.document.next_id and after.clip.layers
    return after.clip.layers[-1] if added else None


def _looped(before: State, after: State) -> bool:
    layer = _taught(before, after)
    return layer is not None and layer.keeps_time


STEPS = (
    LessonStep(
        "Select the pendulum",
        "Click the hanging part. It turns blue.",
        "Reach into the hanging part with the blue cursor and pinch, or pull the trigger.",
        lambda _, after: bool(after.selected) and after.rig.parts.root not in after.selected,
    ),
    LessonStep(
        "Pose it",
        "Drag it to one side and let go. It stays where you leave it.",
        "With the orange cursor, pinch or hold the trigger anywhere. Move to one side and let go.",
        lambda before, after: _taught(before, after) is not None,
    ),
    LessonStep(
        "Take that back",
        "Press Ctrl+Z, or click Undo.",
        "Point at Undo on the panel, and pinch or pull the trigger.",
        lambda before, after: len(after.history.future) > len(before.history.future),
    ),
    LessonStep(
        "Make it swing",
        "Drag it to and fro, twice or more. When it turns green, let go.",
        "Take hold and swing your hand to and fro, twice or more. When it turns green, let go.",
        _looped,
    ),
    LessonStep(
        "Add a second loop",
        "Drag again with a quicker, smaller movement. Loops add up.",
        "Do it again with a quicker, smaller movement in another direction. Loops add up.",
        _looped,
        "meet_a_creature",
    ),
    LessonStep(
        "You have the knack",
        "Bring to life gives any creature a whole set of moves. Try the fox, or drop your own model on this window.",
        "Bring to life gives any creature a whole set of moves. Try the fox, or open your own model.",
        lambda _before, _after: False,
        "meet_a_creature",
    ),
)


def followed(before: State, after: State) -> State:
    step = after.lesson_step
    return replace(after, lesson_step=step + 1) if step is not None and STEPS[step].done(before, after) else after
