"""The one table of actions. It feeds the step, the panel's tooltips, shortcuts, help, the manual and the Python API."""

import importlib
import inspect
import pkgutil
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, TypeVar

from creature_teacher.controls.frame import Action
from creature_teacher.errors import InputError
from creature_teacher.motion.clips.clip import LONGEST_CLIP_S, SHORTEST_CLIP_S
from creature_teacher.studio import actions
from creature_teacher.studio.actions.fields import checked_field
from creature_teacher.studio.state import Refusal, State

Function = TypeVar("Function", bound=Callable[..., Any])
Check = Callable[..., object]  # of the state and any of an action's fields, by name; it raises Refusal
REFUSED = "refused"  # the request that reports a refusal, for those who cannot see the status line
SEND = "send"  # the request to put an action, which a hand has made, into the next frame


@dataclass(frozen=True)
class Request:
    """An action that only the shell can carry out, its fields checked and filled in. Replay ignores it."""

    do: str
    fields: Mapping[str, Any]


@dataclass(frozen=True)
class Entry:
    name: str
    label: str
    group: str
    keys: Mapping[str, Mapping[str, Any]]  # a shortcut such as "Ctrl+Shift+Z", and the fields it sends
    function: Callable[..., Any]
    undoable: bool
    is_request: bool
    needs: tuple[Check, ...]
    finds_layer: bool  # given no layer it takes one that suits it, which need not be the newest

    @cached_property
    def help(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def fields(self) -> dict[str, tuple[Any, Any]]:
        """Each field's annotation, and its default or `inspect.Parameter.empty`."""
        hints = typing.get_type_hints(self.function, include_extras=True)
        parameters = inspect.signature(self.function).parameters
        return {name: (hints[name], parameter.default) for name, parameter in parameters.items() if name != "state"}

    @cached_property
    def _checks(self) -> list[tuple[Check, list[str]]]:
        return [(check, [n for n in inspect.signature(check).parameters if n in self.fields]) for check in self.needs]

    def require(self, state: State, given: Mapping[str, Any]) -> None:
        """Raises Refusal unless it applies. A check of a field that is yet to be chosen is passed over."""
        for check, names in self._checks:
            fields = {name: given.get(name, self.fields[name][1]) for name in names}
            if all(value is not inspect.Parameter.empty for value in fields.values()):
                check(state, **fields)


_ENTRIES: dict[str, Entry] = {}


def action(
    label: str,
    group: str,
    keys: str | Mapping[str, Mapping[str, Any]] = "",
    *,
    undoable: bool = True,
    request: bool = False,
    needs: Check | tuple[Check, ...] = (),
    finds_layer: bool = False,
) -> Callable[[Function], Function]:
    """Enters `name(state, field, ...) -> State` in the table. Its docstring is its help.

    If it changes the project, that is one undo step. A `request` has no body and no `state`.
    `needs` decides whether it applies. Every button asks that whenever it is drawn, so it must plan nothing.
    """

    def enter(function: Function) -> Function:
        name = function.__name__.rstrip("_")
        shortcuts = {key: {} for key in keys.split()} if isinstance(keys, str) else keys
        checks = needs if isinstance(needs, tuple) else (needs,)
        entry = Entry(name, label, group, shortcuts, function, undoable, request, checks, finds_layer)
        if _ENTRIES.setdefault(name, entry).label != label:
            raise ValueError(f"two actions are called {name}")
        return function

    return enter


@cache
def action_table() -> Mapping[str, Entry]:
    for module in pkgutil.walk_packages(actions.__path__, f"{actions.__name__}."):
        importlib.import_module(module.name)
    return dict(sorted(_ENTRIES.items(), key=lambda item: item[1].function.__module__.rpartition(".")[2]))


@cache
def shortcuts() -> Mapping[str, Action]:
    entries = action_table().values()
    return {key: {"do": entry.name, **fields} for entry in entries for key, fields in entry.keys.items()}


def why_not(state: State, given: Action) -> str | None:
    """The reason that the action would be refused, or None if it applies."""
    try:
        action_table()[given["do"]].require(state, given)
    except Refusal as refusal:
        return str(refusal)
    except InputError as error:  # The layer or the clip that a button names has just gone.
        return error.cause
    return None


def aimed_at(state: State, given: Action, layer_id: int) -> Action:
    """An action that takes a layer, with this one; unless that does not suit it, and it can find one that does."""
    entry, aimed = action_table()[given["do"]], {"layer": layer_id, **given}
    return given if "layer" not in entry.fields or (entry.finds_layer and why_not(state, aimed)) else aimed


def perform(state: State, given: Action) -> tuple[State, Request | None]:
    """Raises InputError if the action is malformed. Any action may carry `drag`: those with one number undo as one."""
    name = given.get("do")
    entry = action_table().get(name) if isinstance(name, str) else None
    if entry is None:
        raise InputError(f"unknown action {ascii(name)[:40]}")
    fields = _fields_of(entry, given, state)
    drag = fields.pop("drag")
    if entry.is_request:
        return state, Request(entry.name, fields)
    try:
        entry.require(state, fields)
        after: State = entry.function(state, **fields)
        if after.document is not state.document and after.status is state.status:
            after = after.saying("")  # What it said and offered was about the work as it was.
        if entry.undoable and after.document is not state.document:
            _require_bounded(state, after)
            after = replace(after, history=state.history.after(after.document, entry.label, drag))
    except Refusal as refusal:
        return state.saying(str(refusal)), Request(REFUSED, {"why": str(refusal)})
    return after, None


def _fields_of(entry: Entry, given: Action, state: State) -> dict[str, Any]:
    known = entry.fields | {"drag": (int | None, None)}
    for name in given.keys() - known.keys() - {"do"}:
        raise InputError(f"the action '{entry.name}' has no field {ascii(name)[:40]}")
    fields = {}
    for name, (kind, default) in known.items():
        if name not in given and default is inspect.Parameter.empty:
            raise InputError(f"the action '{entry.name}' needs '{name}'")
        fields[name] = checked_field(given[name], kind, name, entry.name, state.rig) if name in given else default
    return fields


def _require_bounded(before: State, after: State) -> None:
    duration_s = after.clip.duration_s
    changed = after.clip.id == before.clip.id and duration_s != before.clip.duration_s
    longest_s = max(LONGEST_CLIP_S, before.clip.duration_s, after.clip.base.duration_s if after.clip.base else 0)
    if changed and not SHORTEST_CLIP_S * 0.999 <= duration_s <= longest_s:
        raise Refusal(f"A clip must last from {SHORTEST_CLIP_S:g} to {longest_s:g} seconds.")
