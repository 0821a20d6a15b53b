"""The names of a document's morph targets, and a VRM's expressions. What is amiss in them is left out."""

from collections.abc import Iterator
from typing import Any

from creature_teacher.formats.files.json_text import Json
from creature_teacher.model.expressions import Expression
from creature_teacher.model.skeleton import Skeleton

_Bind = tuple[Any, Any, Any]  # a node, which of its targets, and a weight


def read_expressions(gltf_json: Json, skeleton: Skeleton) -> tuple[Expression, ...]:
    """A VRM's own come first, and stand for the morph targets of the same name."""
    return _expressions([*_vrm_1(gltf_json), *_vrm_0(gltf_json, skeleton), *_targets(gltf_json, skeleton)], skeleton)


def vrm_expressions(gltf_json: Json, skeleton: Skeleton) -> tuple[Expression, ...]:
    return _expressions([*_vrm_1(gltf_json), *_vrm_0(gltf_json, skeleton)], skeleton)


def target_names(gltf_json: Json, skeleton: Skeleton) -> dict[int, str]:
    """By each morph target's place in NodePose.morph."""
    named = _targets(gltf_json, skeleton)
    return {skeleton.morph_spans[node][0] + index: name for name, binds in named for node, index, _ in binds}


def _expressions(named: list[tuple[Any, list[_Bind]]], skeleton: Skeleton) -> tuple[Expression, ...]:
    found: dict[str, dict[int, float]] = {}
    for name, binds in named:
        weights = {}
        for node, index, weight in binds:
            start, stop = skeleton.morph_spans.get(node, (0, 0)) if type(node) is int else (0, 0)
            if type(index) is int and 0 <= index < stop - start and type(weight) in (int, float) and weight > 0:
                weights[start + index] = float(min(weight, 1))
        if weights and isinstance(name, str) and name.strip():
            found.setdefault(name.encode(errors="replace").decode(), weights)
    return tuple(Expression(name, tuple(weights), tuple(weights.values())) for name, weights in found.items())


def _targets(gltf_json: Json, skeleton: Skeleton) -> Iterator[tuple[str, list[_Bind]]]:
    """Exporters put the names on the mesh or on its primitives."""
    binds: dict[str, list[_Bind]] = {}
    for node, (start, stop) in skeleton.morph_spans.items():
        mesh = gltf_json["meshes"][gltf_json["nodes"][node]["mesh"]]
        owners = (mesh, *_within(mesh, list, "primitives"))
        names: list[Any] = next(filter(None, (_within(owner, list, "extras", "targetNames") for owner in owners)), [])
        for index in range(stop - start):
            name = names[index] if index < len(names) else None
            if not (isinstance(name, str) and name.strip()) or names.index(name) != index:
                name = f"{skeleton.names[node] or 'Morph'} {index + 1}"
            binds.setdefault(name, []).append((node, index, 1.0))
    yield from binds.items()


def _vrm_1(gltf_json: Json) -> Iterator[tuple[Any, list[_Bind]]]:
    for group in ("preset", "custom"):
        for name, expression in _within(gltf_json, dict, "extensions", "VRMC_vrm", "expressions", group).items():
            binds = _objects(expression, "morphTargetBinds")
            yield name, [(bind.get("node"), bind.get("index"), bind.get("weight")) for bind in binds]


def _vrm_0(gltf_json: Json, skeleton: Skeleton) -> Iterator[tuple[Any, list[_Bind]]]:
    """It binds meshes, not nodes, and its weights run to 100."""
    for group in _objects(gltf_json, "extensions", "VRM", "blendShapeMaster", "blendShapeGroups"):
        binds = [
            (node, bind.get("index"), min(bind["weight"], 100) / 100)
            for bind in _objects(group, "binds")
            for node in skeleton.morph_spans
            if gltf_json["nodes"][node]["mesh"] == bind.get("mesh") and type(bind.get("weight")) in (int, float)
        ]
        preset = group.get("presetName")
        yield group.get("name") if preset in (None, "", "unknown") else preset, binds


def _within(value: Any, kind: type, *keys: str) -> Any:
    """What lies under these keys if it is of that kind, and otherwise an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, kind) else kind()


def _objects(value: Any, *keys: str) -> list[Json]:
    return [item for item in _within(value, list, *keys) if isinstance(item, dict)]
