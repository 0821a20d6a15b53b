"""Gives a document its natural stance, without spoiling what was taught before."""

from dataclasses import replace

import numpy as np

from creature_teacher.document.document import Document
from creature_teacher.motion.clips.clip import Clip, Expansion
from creature_teacher.motion.clips.deltas import deltas_of
from creature_teacher.motion.clips.effects import Replacement, Turn
from creature_teacher.motion.gaits.gait import Gait
from creature_teacher.motion.ik.reaching import TipPath
from creature_teacher.motion.layers.posture import Posture
from creature_teacher.motion.stance.natural import STAND, natural_layers


def with_natural_stance(document: Document) -> Document:
    """For when a gait or a move is asked for. It is given once: what the person then does with it stands."""
    return document if document.stance_given else with_fresh_stance(document)


def with_fresh_stance(document: Document) -> Document:
    """The natural stance worked out anew, under the poses that the person has put in the stance."""
    found = [layer for layer in document.stance.layers_of(Posture) if not layer.absolute]
    own = tuple(layer for layer in document.stance.layers if layer not in found)
    stance = replace(document.stance, layers=own)
    natural = natural_layers(document.rig, document.next_id, _moved(document, stance))
    had = {part for layer in document.stance.layers_of(Posture) for part in layer.parts}
    new = [layer for layer in natural if had.isdisjoint(layer.parts)]
    changed = replace(document.with_clip(replace(stance, layers=(*natural, *own))), stance_given=True)
    for clip in document.clips:
        if clip.base is None and (parts := _to_keep(document, clip, new)):
            deltas = deltas_of(document.plan(document.stance).parts_at(np.zeros(1)))[0, parts]
            kept = Posture(id=changed.next_id, name="As modelled", posed=tuple(parts), deltas=deltas, absolute=True)
            changed = changed.with_clip(replace(clip, layers=(kept, *clip.layers)))
    return changed


def _to_keep(document: Document, clip: Clip, new: list[Posture]) -> list[int]:
    """A flap taught on spread wings would be nonsense on folded ones, and a finished walk should stay as it is."""
    if clip.id == document.current or not clip.layers_of(Gait):
        moved = _moved(document, replace(clip, layers=tuple(each for each in clip.layers if each.kind != Gait.kind)))
        new = [layer for layer in new if layer.name != STAND and not moved.isdisjoint(layer.parts)]
    return sorted({part for layer in new for part in layer.parts})


def _moved(document: Document, clip: Clip) -> set[int]:
    expansion = Expansion(document.rig, clip, document.stance)
    effects = [effect for layer in clip.layers for effect in expansion.effects_of(layer)]
    return {
        int(part) for effect in effects if isinstance(effect, Turn | TipPath | Replacement) for part in effect.parts
    }
