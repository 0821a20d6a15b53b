"""What a release promises, as data. `python -m tests.samples.promises` writes it down for the tests to hold.

Run it at each release, once the tests pass. At any other time it accepts a change to people's saved work.
"""

import inspect
import json
import typing
from pathlib import Path

import numpy as np

import creature_teacher
from creature_teacher.formats.opening import open_file
from creature_teacher.maths import transforms
from creature_teacher.shell.cli import COMMANDS, parser_for
from creature_teacher.studio.actions.table import action_table

SAMPLES = Path(__file__).parent
INTERFACE, POSES = SAMPLES / "interface.txt", SAMPLES / "poses.json"
_SHARES = np.array([0.1, 0.45, 0.8])
_OFF_EACH_JOINT = np.array([0.05, 0.07, 0.1])  # so that a joint's own turn shows


def interface():
    """One line for each thing that a script or a recording may rely on."""
    return sorted({*_commands(), *_actions(), *_api()})


def _commands():
    for command in ("studio", *COMMANDS):
        options = parser_for(command)._actions
        yield from (f"command {command} {flag}" for option in options for flag in option.option_strings)


def _actions():
    for entry in action_table().values():
        yield from _fields(f"action {entry.name}", {name: default for name, (_, default) in entry.fields.items()})
        for name, (kind, _) in entry.fields.items():
            yield from (f"action {entry.name} {name} takes {choice}" for choice in _choices(kind))


def _choices(kind):
    arguments = typing.get_args(kind)
    return arguments if typing.get_origin(kind) is typing.Literal else [c for each in arguments for c in _choices(each)]


def _api():
    for name in ("actions", "open_studio", "replay"):
        yield from _signature(name, getattr(creature_teacher, name))
    for name, method in vars(creature_teacher.Studio).items():
        if not name.startswith("_"):
            yield from _signature(f"Studio.{name}", method)


def _signature(name, function):
    parameters = inspect.signature(function).parameters.values()
    return _fields(f"python {name}", {each.name: each.default for each in parameters if each.name != "self"})


def _fields(owner, defaults):
    required = [name for name, default in defaults.items() if default is inspect.Parameter.empty]
    yield f"{owner} needs ({', '.join(required)})"
    yield from (f"{owner} {name}={default!r}" for name, default in defaults.items() if name not in required)


def poses():
    """For each clip of each sample project: its length, and its travel and poses at a few times."""
    opened = {path.name: open_file(path) for path in sorted(SAMPLES.glob("*.creature"))}
    return {
        f"{name} {clip.name}": _played(document.plan(clip))
        for name, document in opened.items()
        for clip in document.clips
    }


def _played(plan):
    times_s = _SHARES * plan.clip.duration_s
    points = transforms.apply(plan.rig.skeleton.model_from_node(plan.nodes_at(times_s)), _OFF_EACH_JOINT)
    return np.concatenate([[plan.clip.duration_s], plan.travel_at(times_s).ravel(), points.ravel()]).round(4).tolist()


if __name__ == "__main__":
    INTERFACE.write_bytes("".join(f"{line}\n" for line in interface()).encode())
    rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(numbers)}" for name, numbers in poses().items())
    POSES.write_bytes(f"{{\n{rows}\n}}\n".encode())
