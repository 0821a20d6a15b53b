"""A scene as FBX holds it: a flat list of objects with properties, and the connections between them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from creature_teacher.formats.fbx.writing.records import Long, Record
from creature_teacher.formats.files.names import printable
from creature_teacher.maths.arrays import Floats

SCENE = Long(0)
TICKS_A_SECOND = 46_186_158_000

_FIRST_ID = 1_000_000
# What follows an object's name, where that is not the name of its record.
_CLASSES = {
    "AnimationStack": "AnimStack",
    "AnimationLayer": "AnimLayer",
    "AnimationCurveNode": "AnimCurveNode",
    "AnimationCurve": "AnimCurve",
}
_SUB_DEFORMERS = ("Cluster", "BlendShapeChannel")

Property = tuple[Any, ...]  # name, type, label, flags, then its values


class Objects:
    def __init__(self) -> None:
        self.objects = Record("Objects")
        self.connections = Record("Connections")

    def add(self, kind: str, name: str, subkind: str, properties: Iterable[Property] = (), **fields: Any) -> Record:
        its_class = "SubDeformer" if subkind in _SUB_DEFORMERS else _CLASSES.get(kind, kind)
        number = Long(_FIRST_ID + len(self.objects.children))
        record = self.objects.add(kind, number, f"{fbx_name(name)}\0\1{its_class}", subkind)
        return with_properties(record, properties).fields(**fields)

    def connect(self, child: Record, parent: Record | None, slot: str | None = None) -> None:
        """To the scene's root if there is no parent, and with a `slot` to that property of the parent."""
        ends = (child.values[0], SCENE if parent is None else parent.values[0])
        self.connections.add("C", *(("OO", *ends) if slot is None else ("OP", *ends, slot)))


def fbx_name(name: str) -> str:
    """Readers cut a name at a control character, or take what comes before `::` for its class."""
    return printable(name).replace("::", "__")


def with_properties(record: Record, properties: Iterable[Property]) -> Record:
    if rows := [Record("P", row) for row in properties]:
        record.children.append(Record("Properties70", (), rows))
    return record


def whole(name: str, value: int) -> Property:
    return (name, "int", "Integer", "", value)


def choice(name: str, value: int) -> Property:
    return (name, "enum", "", "", value)


def real(name: str, value: float) -> Property:
    return (name, "double", "Number", "", float(value))


def text(name: str, value: str, flags: str = "") -> Property:
    return (name, "KString", "", flags, value)


def time(name: str, time_s: float) -> Property:
    return (name, "KTime", "Time", "", ticks(time_s))


def animatable(name: str, kind: str, values: ArrayLike) -> Property:
    return (name, kind, "", "A", *doubles(values).tolist())


def ticks(time_s: float) -> Long:
    return Long(round(time_s * TICKS_A_SECOND))


def doubles(values: ArrayLike) -> Floats:
    return np.asarray(values, "<f8").ravel()


def integers(values: ArrayLike) -> NDArray[np.int32]:
    return np.asarray(values, "<i4").ravel()


def by_columns(matrix: Floats) -> Floats:
    return doubles(matrix.T)
