"""The lesson: performing on the pendulum, then from a model to a game. It moves on only when a step is done."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from creature_teacher.controls.frame import Action
from creature_teacher.document.document import Document
from creature_teacher.document.move_set import made_moves
from creature_teacher.motion.clips.clip import Layer
from creature_teacher.motion.moves.style import MoveName
from creature_teacher.studio.state import State


@dataclass(frozen=True)
class Offer:
    """A button on a step's card."""

    label: str
    do: str
    fields: dict[str, Any] = field(default_factory=dict)
    view: str | None = None  # that the desktop turns to


@dataclass(frozen=True)
class LessonStep:
    title: str
    with_mouse: str
    in_headset: str
    done: Callable[[State, State], bool]  # given the state before a frame and after it
    offer: Offer | None = None


def _taught(before: State, after: State) -> Layer | None:
    """The layer that this frame added."""
    added = after.clip.id == before.clip.id and after.document.next_id > before.document.next_id and after.clip.layers
    return after.clip.layers[-1] if added else None


def _looped(before: State, after: State) -> bool:
    layer = _taught(before, after)
    return layer is not None and layer.keeps_time


def _performed(before: State, after: State) -> bool:
    return before.gesture is not None and after.gesture is None and after.document is not before.document


def _lacks(state: State, move: MoveName) -> bool:
    return move not in made_moves(state.document)


def _never(_before: State, _after: State) -> bool:
    return False


_OPEN_THE_FOX = Offer("Open the fox", "open", {"path": "fox"})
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
        _OPEN_THE_FOX,
    ),
    LessonStep(
        "Now a whole creature",
        "Drop your own model on this window, with or without a skeleton. Or take the fox.",
        "Open your own model, with or without a skeleton. Or take the fox.",
        _never,
        _OPEN_THE_FOX,
    ),
    _ON_A_CREATURE := LessonStep(
        "Give it moves",
        "It gets every move that suits its body, as layers that you can change.",
        "It gets every move that suits its body, as layers that you can change.",
        lambda _, after: bool(made_moves(after.document)),
        Offer("Bring to life", "bring_to_life"),
    ),
    LessonStep(
        "Make the walk your own",
        "Click Draw a step. Then drag in circles, as the foot should go.",
        "Choose Draw a step. Take hold, and circle as the foot should go.",
        lambda before, after: _looped(before, after) or _lacks(after, "Walk") or not after.anatomy.legs,
        Offer("Draw a step", "draw_step", view="side"),
    ),
    LessonStep(
        "Make the attack your own",
        "Choose Attack in the clip menu. Click a layer, then Retake, and drag.",
        "Choose Attack in the clip menu. Open a layer, choose Retake, and perform it.",
        lambda before, after: (_performed(before, after) and not after.clip.loops) or _lacks(after, "Attack"),
    ),
    LessonStep(
        "Play it",
        "W, A, S and D steer, Space jumps and J attacks. Esc ends the drive.",
        "In the test drive, the stick steers it. Back to teaching ends the drive.",
        lambda before, after: before.drive is not None and after.drive is None,
        Offer("Test drive", "drive", {"on": True}),
    ),
    LessonStep(
        "Take it to your game",
        "Click Export and choose your engine. Save keeps the layers editable.",
        "Choose Export, at the top, and then your engine. Save keeps the layers editable.",
        _never,
    ),
)
FIRST_ON_A_CREATURE = STEPS.index(_ON_A_CREATURE)


def on_the_pendulum(state: State) -> bool:
    """What is taught there is only practice, and not worth a question about saving."""
    return state.lesson_step is not None and state.lesson_step < FIRST_ON_A_CREATURE


def continued(state: State, opened: Document) -> list[Action]:
    """What a newly opened creature is told first, to go on with the lesson. Work that was begun earlier ends it."""
    if state.lesson_step is None or any(clip.layers for clip in opened.clips):
        return []
    return [{"do": "lesson_steps", "on": True, "step": FIRST_ON_A_CREATURE}]


def followed(before: State, after: State) -> State:
    step = after.lesson_step
    return replace(after, lesson_step=step + 1) if step is not None and STEPS[step].done(before, after) else after
