"""Gives a document its move set, and makes the set afresh without losing what the person has done to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher import progress
from creature_teacher.document.document import Document, Role
from creature_teacher.document.stance import with_natural_stance
from creature_teacher.errors import InputError
from creature_teacher.motion.clips.clip import Clip, Layer
from creature_teacher.motion.clips.names import LOOP_SUFFIX, as_played, free_name
from creature_teacher.motion.gaits.gait import Gait
from creature_teacher.motion.moves.physique import Physique
from creature_teacher.motion.moves.style import GAITS, MadeMove, MoveName, MoveStyle
from creature_teacher.motion.moves.suitability import moves_of, why_not
from creature_teacher.motion.moves.taught_step import TaughtStep, step_in

ROLES: dict[MoveName, Role] = {  # in the test drive; where two moves have one role, the later takes it
    "Idle": "stand",
    "Walk": "walk",
    "Slither": "move",
    "Swim": "move",
    "Hop": "move",
    "Run": "move",
    "TurnLeft": "turn_left",
    "TurnRight": "turn_right",
    "Jump": "jump",
    "Fly": "fly",
    "Glide": "glide",
    "Attack": "attack",
    "Hit": "hit",
    "Death": "death",
}
_KEPT_SETTINGS = ("id", "name", "muted", "solo", "strength", "phase", "repeats", "cycles")


@dataclass(frozen=True, eq=False)
class MoveReport:
    document: Document
    added: tuple[MoveName, ...]
    kept: tuple[str, ...]  # the clips that already had a move's name
    lacking: tuple[str, ...]  # a sentence for each reason why it has fewer moves than it might

    @property
    def notes(self) -> tuple[str, ...]:
        return (*([f"Kept {', '.join(self.kept)}."] if self.kept else []), *self.lacking)


def brought_to_life(document: Document) -> MoveReport:
    """With every move that suits the creature and that it does not have yet."""
    document = with_natural_stance(document)
    body, added, kept = physique_of(document), [], []
    lacking = _lacking(body)
    for name in progress.over(moves_of(body)):
        if name in made_moves(document):
            continue
        if own := _clip_for(document, name):
            kept.append(own.name)
            continue
        try:
            document = _with_move(document, body, name)
            added.append(name)
        except InputError as error:
            lacking.append(f"No {name}: {error}.")
    if added:
        shown = next((name for name in added if name in ("Walk", "Fly", "Swim", "Hop", "Slither")), added[0])
        clips = tuple(clip for clip in document.clips if clip.layers or clip.base or clip.name != "Clip")
        document = replace(document, clips=clips, current=made_moves(document)[shown].clip)
    return MoveReport(document, tuple(added), tuple(kept), tuple(lacking))


def with_move(document: Document, name: MoveName) -> Document:
    """As the current clip. If the name is taken, it is numbered."""
    document = with_natural_stance(document)
    body = physique_of(document)
    if reason := why_not(body, name):
        raise InputError(f"it cannot have {name}: {reason}")
    document = _with_move(document, body, name)
    return replace(document, current=made_moves(document)[name].clip)


def restyled(document: Document, style: MoveStyle) -> Document:
    """Layers that were muted, strengthened, moved, retaken, deleted or added stay so, and so does a change of tempo."""
    before, body = document.move_set.style, physique_of(document)
    only_weapon = replace(before, weapon=style.weapon) == style
    for move in progress.over(_still_made(document)):
        if why_not(body, move.name) is None and (move.name == "Attack" or not only_weapon):
            fresh = _made(body, style, move.name, document.stance)
            document = _merged(document, move, fresh, style)
    return replace(document, move_set=replace(document.move_set, style=style))


def has_step_to_share(document: Document) -> bool:
    others = [move for move in _still_made(document) if move.name in GAITS and move.clip != document.current]
    return bool(others) and step_in(document.rig, document.clip) is not None


def with_step_shared(document: Document) -> Document:
    """Every other gait of the set takes the step that the current clip was taught, in place of its own."""
    step, body = _taught_step(document), physique_of(document)
    for move in _still_made(document):
        clip = document.clip_by_id(move.clip)
        if step and move.name in GAITS and move.clip != document.current and (gait := clip.newest(Gait)):
            fresh = _made(body, document.move_set.style, move.name, document.stance, step)
            old = step_in(document.rig, clip)
            gone = {layer.id for layer in old.layers} if old else set()
            gait = replace(gait, source=None, step_pattern=step.pattern)
            layers = [gait if layer.id == gait.id else layer for layer in clip.layers]
            layers = [layer for layer in layers if gone.isdisjoint((layer.id, *layer.sources))]
            layers += [replace(layer, id=number) for number, layer in enumerate(step.layers, document.next_id)]
            document = document.with_clip(replace(clip, layers=tuple(layers), cycle_s=fresh.cycle_s))
    return document


def made_moves(document: Document) -> dict[MoveName, MadeMove]:
    """The latest of each whose clip is still there."""
    return {move.name: move for move in _still_made(document)}


def physique_of(document: Document) -> Physique:
    return Physique.of(document.rig, document.plan(document.stance).parts_at(np.zeros(1))[0])


def _made(body: Physique, style: MoveStyle, name: MoveName, stance: Clip, step: TaughtStep | None = None) -> Clip:
    from creature_teacher.motion.moves.catalogue import made  # Starting the studio need not wait for every move.

    return made(body, style, name, stance, step)


def _still_made(document: Document) -> list[MadeMove]:
    ids = {clip.id for clip in document.clips}
    return [move for move in document.move_set.made if move.clip in ids]


def _lacking(body: Physique) -> list[str]:
    """Only what someone might have expected of this body."""
    lacking = []
    if body.legs is None:
        lacking.append(f"No Walk, Run, turns or Jump: {why_not(body, 'Walk')}.")
    if body.anatomy.wings and not body.wings:
        lacking.append(f"No Fly or Glide: {why_not(body, 'Fly')}.")
    return lacking


def _clip_for(document: Document, name: MoveName) -> Clip | None:
    """A clip that already serves as this move. An artist's `Walk` does not stand in for `Walk-loop`: the set's loops
    share a stance that it knows nothing of, and the two names differ in an export."""
    chosen = dict(document.roles).get(ROLES.get(name))  # type: ignore[arg-type]
    for clip in document.moving_clips:
        if clip.id == chosen:
            return clip
        by_artist = clip.untouched and clip.base is not None and not clip.base.taught
        exported = name if name in ("Jump", "Attack", "Hit", "Death") else name + LOOP_SUFFIX
        if clip.name.casefold() == exported.casefold() if by_artist else as_played(clip.name) == as_played(name):
            return clip
    return None


def _taught_step(document: Document) -> TaughtStep | None:
    """The current clip's, or else the newest. One that was drawn in a move has the style's tempo in it already."""
    in_set = {move.clip for move in document.move_set.made}
    for clip in (document.clip, *document.clips[::-1]):
        if step := step_in(document.rig, clip):
            return (
                replace(step, period_s=step.period_s / document.move_set.style.slowness) if clip.id in in_set else step
            )
    return None


def _with_move(document: Document, body: Physique, name: MoveName) -> Document:
    clip = _made(body, document.move_set.style, name, document.stance, _taught_step(document))
    empty = [
        each for each in document.clips if not (each.layers or each.base) and as_played(each.name) == as_played(name)
    ]
    others = [each for each in document.clips if each not in empty]
    title = free_name(name, [each.name for each in others if not (each.untouched and clip.loops)])
    if as_played(title) in {as_played(each.name) for each in others}:
        title += LOOP_SUFFIX
    layers = tuple(replace(layer, id=document.next_id + layer.id) for layer in clip.layers)
    clip = replace(clip, id=empty[0].id if empty else document.next_id, name=title, layers=layers)
    return _noted(
        document.with_clip(clip), name, clip.id, [(layer.id, layer.name) for layer in layers if not layer.can_be_step]
    )


def _noted(document: Document, name: MoveName, clip_id: int, layers: Sequence[tuple[int, str]]) -> Document:
    move, moves = MadeMove(name, clip_id, tuple(layers)), _still_made(document)
    moves = [move if each.clip == clip_id else each for each in moves] + [move] * all(
        each.clip != clip_id for each in moves
    )
    return replace(document, move_set=replace(document.move_set, made=tuple(moves)))


def _merged(document: Document, move: MadeMove, fresh: Clip, style: MoveStyle) -> Document:
    from creature_teacher.motion.moves.walking import restyled_gait

    clip, before, next_id = document.clip_by_id(move.clip), document.move_set.style, document.next_id
    ids, present = {name: layer_id for layer_id, name in move.layers}, {layer.id: layer for layer in clip.layers}
    rearmed = move.name == "Attack" and before.weapon != style.weapon
    gaits: dict[Layer, Gait] = {gait: gait for gait in clip.layers_of(Gait)}
    layers, noted = [], []
    for new in fresh.layers:
        if new.name not in ids:
            ids[new.name], next_id = next_id, next_id + 1
            layers.append(replace(new, id=ids[new.name]))
        elif old := present.pop(ids[new.name], None):
            afresh = rearmed or move.name == "Death"
            layers.append(restyled_gait(gaits[old], before, style) if old in gaits else _renewed(old, new, afresh))
        noted.append((ids[new.name], new.name))
    # What is left was added by the person, or made for a style that needed it; a hand's retake of that stays too.
    layers += [layer for layer in present.values() if layer.id not in ids.values() or not layer.is_generated]
    kept_ids = {layer.id for layer in layers}
    layers = [layer for layer in layers if kept_ids.issuperset(layer.sources)]
    cycle_s, markers = clip.cycle_s * style.slowness / before.slowness, fresh.markers if rearmed else ()
    markers += tuple(marker for marker in clip.markers if all(marker.name != new.name for new in markers))
    clip = replace(clip, layers=tuple(layers), cycle_s=cycle_s, markers=markers)
    return _noted(document.with_clip(clip), move.name, clip.id, noted)


def _renewed(old: Layer, new: Layer, afresh: bool) -> Layer:
    """One that is made `afresh` may be another movement altogether, so it does not keep its place in time."""
    if not old.is_generated:
        return old
    keeps_its_bar = old.once and new.once and not afresh
    return replace(
        new, once=old.once if keeps_its_bar else new.once, **{key: getattr(old, key) for key in _KEPT_SETTINGS}
    )
