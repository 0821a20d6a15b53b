"""Throws random hands and every action in the table at the studio."""

import contextlib
import inspect
import types
import typing
from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.errors import InputError
from creature_teacher.formats.project.archive import decode_edits, encode_edits
from creature_teacher.motion.evaluation.baking import bake
from creature_teacher.studio.actions.fields import FilePath, Within
from creature_teacher.studio.actions.table import action_table
from creature_teacher.studio.view.presenter import Presenter, work
from tests.support.performer import Performer, ellipse, stroke


def random_value(name, kind, state, random):
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)

    def one_of(choices):
        return choices[random.integers(len(choices))]

    if origin in (typing.Union, types.UnionType):
        return random_value(name, arguments[0], state, random)
    if origin is typing.Annotated and isinstance(arguments[1], Within):
        least, most = arguments[1].least, arguments[1].most
        return arguments[0](one_of([least, most, *random.uniform(least, min(most, least + 5), 4)]))
    if origin is typing.Annotated:
        return one_of(state.rig.parts.nodes)
    if origin is tuple:
        kinds = [arguments[0]] * random.integers(4) if arguments[-1] is ... else arguments
        return [random_value(name, item, state, random) for item in kinds]
    if origin is typing.Literal:
        return one_of(arguments)
    if kind is FilePath:
        return "fox"
    if kind is int:
        owners = state.clip.layers if name == "layer" else state.document.clips
        return one_of([0, 1, *[owner.id for owner in owners] * 3])
    return one_of({bool: [True, False], float: [0.0, 0.5, 2.0], str: ["Clip", "", "走る ##%s"]}[kind])


def random_action(state, random):
    entries = [entry for entry in action_table().values() if not entry.is_request]
    entry = entries[random.integers(len(entries))]
    wanted = {
        n: kind
        for n, (kind, default) in entry.fields.items()
        if default is inspect.Parameter.empty or random.random() < 0.5
    }
    return {"do": entry.name, **{name: random_value(name, kind, state, random) for name, kind in wanted.items()}}


def random_hands(performer, random):
    size = performer.rig.size * 0.1
    match random.integers(4):
        case 0:
            performer.act("select_limb", part=int(random.choice(performer.rig.parts.nodes)))
            performer.perform(ellipse(*random.normal(0, size, (2, 3)), random.uniform(0.3, 0.6), 2.8))
        case 1:
            performer.move(stroke(random.normal(0, 3 * size, 3), 0.2))
        case _:
            for _ in range(6):
                performer.selecting_m = performer.point_m(0) + random.normal(0, 0.1, 3)
                performer.moving_m = performer.moving_m + random.normal(0, 0.05, 3)
                select, move, lost, grip = random.random(4) < (0.5, 0.5, 0.1, 0.1)
                performer.frame(select=select, move=move, lost=["select", "move"] * int(lost), grip=grip)


@pytest.mark.parametrize("seed", range(6))
def test_no_exception_no_nan_and_undo_is_exact(seed):
    random = np.random.default_rng(seed)
    performer = Performer(("fox", "skull", "roach")[seed % 3])
    presenter, opened = Presenter(performer.state), encode_edits(performer.state.document)
    for _ in range(150):
        if random.random() < 0.25:
            random_hands(performer, random)
        else:
            with contextlib.suppress(InputError):  # It may name a layer or a clip that is not there.
                performer.frame(actions=[random_action(performer.state, random)])
        for _ in range(20):
            work(performer.state)
        assert np.isfinite(presenter.scene(performer.state, 0.02).figure.skin_matrices).all()

    state = performer.act("drive", on=False).frame(2).state
    edits, steps = encode_edits(state.document), len(state.history.past)
    assert encode_edits(decode_edits(state.rig, edits, "edits")) == edits
    if state.clip.duration_s < 20:
        assert np.isfinite(bake(performer.plan).poses.rotation).all()
    assert steps > 5
    undone = performer.frame(actions=[{"do": "undo"}] * steps).state.document
    assert encode_edits(replace(undone, current=1)) == opened  # Switching clips is not an undo step.
    redone = performer.frame(actions=[{"do": "redo"}] * steps).state.document
    assert encode_edits(replace(redone, current=state.document.current)) == edits
