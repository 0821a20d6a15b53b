"""Creatures of every build with their move sets, and where their skin is."""

from functools import cache

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.document.document import Document
from creature_teacher.document.move_set import brought_to_life, made_moves
from tests.support import sketches
from tests.support.performer import Performer, rig_named
from tests.support.sketches import Sketch


def snake():
    sketch = Sketch()
    head = sketch.bone("Head", -1, (0, 0.05, 0), (0, 0.05, 0.2), 0.05)
    sketch.chain("Tail", head, [(0, 0.05, -0.2 * joint) for joint in range(15)], 0.05)
    return sketch.rig()


def whale():
    sketch = Sketch()
    body = sketch.bone("Body", -1, (0, 1, 0), (0, 1, 0.6), 0.3)
    sketch.bone("Head", body, (0, 1, 0.6), (0, 1, 1.1), 0.25)
    tail = sketch.chain("Tail", body, [(0, 1, -0.4 * joint) for joint in range(5)], 0.15)
    fluke = sketch.node("Fluke", tail[-1], (0, 1, -1.6))
    sketch.bone("Tail4", fluke, (-0.5, 1, -1.8), (0.5, 1, -1.8), 0.08, origin=(0, 1, -1.6))
    return sketch.rig()


def blob():
    sketch = Sketch()
    sketch.bone("Body", -1, (0, 0, 0), (0, 0.6, 0), 0.35)
    return sketch.rig()


_SKETCHED = {"snake": snake, "whale": whale, "blob": blob}
_SKETCHED |= {name: lambda name=name: getattr(sketches, name)()[0].rig() for name in ("person", "bird")}


@cache
def alive(name):
    """A built-in creature, or a snake, whale, blob, person or bird."""
    return brought_to_life(Document.for_rig(_SKETCHED[name]() if name in _SKETCHED else rig_named(name))).document


def clip_of(document, move):
    return document.clip_by_id(made_moves(document)[move].clip)


def performing(name, move):
    document = alive(name)
    return Performer(document.rig, document).act("switch_clip", clip=clip_of(document, move).id)


def matrices(document, clip, count=25):
    return posed_from_rest(document.rig.parts, document.plan(clip).parts_at(np.linspace(0, clip.duration_s, count)))


def skin(document, clip=None, count=25):
    """(count, points, 3) from the clip's start to its end, in the creature's longest sides, with the floor at 0."""
    rig, clip = document.rig, clip_of(document, clip) if isinstance(clip, str) else clip or document.clip
    points = rig.outer_skin.posed(matrices(document, clip, count))
    return (points - (0, rig.floor_y, 0)) / np.ptp(rig.bounds, axis=0).max()
