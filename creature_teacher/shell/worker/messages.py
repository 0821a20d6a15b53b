"""Pickles tasks and their outcomes. A value that went to the worker comes back as itself, not as a copy."""

import dataclasses
import io
import pickle
import time
from typing import Any

from creature_teacher import derived

_VALUES_AT_A_STRETCH = 32  # A thread that pickles keeps the frame loop waiting until it pauses.


def _blank(kind: type, _number: int) -> object:
    return object.__new__(kind)


class Exchange:
    """One side's memory of the dataclass values in one task, in the order in which they were sent."""

    def __init__(self) -> None:
        self._values: dict[int, object] = {}

    def packed(self, message: object) -> bytes:
        values, known, file = self._values, {id(value): number for number, value in self._values.items()}, io.BytesIO()

        class Packer(pickle.Pickler):
            def reducer_override(self, value: Any) -> Any:
                if not dataclasses.is_dataclass(value) or isinstance(value, type):
                    return NotImplemented
                if id(value) in known:
                    return _blank, (type(value), known[id(value)])
                number = len(values)
                values[number] = value
                _pause(number)
                fields = {field.name for field in dataclasses.fields(value)}
                # Cached arrays go along, which spares the other side their making; cached functions cannot.
                state = {
                    name: held
                    for name, held in dict(vars(value)).items()
                    if name in fields or not (callable(held) or name == derived.ATTRIBUTE)
                }
                return _blank, (type(value), number), state

        Packer(file, pickle.HIGHEST_PROTOCOL).dump(message)
        return file.getvalue()

    def unpacked(self, data: bytes) -> Any:
        """Only ever what our own other process packed."""
        values = self._values

        def known_or_blank(kind: type, number: int) -> object:
            _pause(number)
            return values.setdefault(number, _blank(kind, number))

        class Unpacker(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                found = super().find_class(module, name)
                return known_or_blank if found is _blank else found

        return Unpacker(io.BytesIO(data)).load()


def _pause(number: int) -> None:
    if number % _VALUES_AT_A_STRETCH == 0:
        time.sleep(0)
