"""Safe access to ufbx 0.0.5, for the child process only.

The binding caches what a getter returns without owning a reference to it, so the cache dangles once the caller lets
go. Everything it hands out is therefore kept alive until the process ends.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import ufbx
from numpy.typing import NDArray

from creature_teacher.errors import InputError
from creature_teacher.formats.files.limits import MAX_MAGNITUDE
from creature_teacher.maths.arrays import Floats

_alive: list[object] = []


class Held:
    """Stands for a ufbx object, and holds on to whatever is read from it."""

    def __init__(self, native: Any) -> None:
        self.native = native

    def __getattr__(self, name: str) -> Any:
        return _hold(getattr(self.native, name))

    def __len__(self) -> int:
        return len(self.native)

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Any]:
        return (_hold(self.native[index]) for index in range(len(self.native)))


def _hold(value: Any) -> Any:
    _alive.append(value)
    return value if value is None or isinstance(value, int | float | str | bytes | tuple) else Held(value)


def load_scene(data: bytes, **options: Any) -> Held:
    _alive.append(data)
    try:
        return _hold(ufbx.load_memory(data, file_format=ufbx.FileFormat.FBX, **options))
    except ufbx.TruncatedFileError:
        raise InputError("it is cut short; download or export it again") from None
    except (ufbx.OutOfMemoryError, ufbx.MemoryLimitError):
        raise MemoryError from None
    except ufbx.UnsupportedVersionError:
        raise InputError("its FBX version cannot be read; export it again as FBX 2020 or as glTF 2.0") from None
    except ufbx.UfbxError:
        raise InputError("it is damaged or cut short: its FBX data does not parse") from None


def bake(scene: Held, animation: Held, **options: Any) -> Held | None:
    try:
        return _hold(ufbx.bake_anim(scene.native, animation.native, **options))
    except ufbx.UfbxError:
        return None


def integers(items: Held, width: int = 1) -> NDArray[np.int64]:
    """From a list of numbers, or of tuples of `width` numbers. Those are plain values, which the binding forgets."""
    return _array(items, width, np.int64)


def reals(items: Held, width: int = 1) -> Floats:
    return usable(_array(items, width, float))


def _array(items: Held, width: int, dtype: type) -> NDArray[Any]:
    count = len(items)
    values = map(items.native.__getitem__, range(count))
    if width == 1:
        return np.fromiter(values, dtype, count)
    return np.fromiter(chain.from_iterable(values), dtype, count * width).reshape(count, width)


def keyframes(keys: Held) -> tuple[Floats, Floats]:
    """Times (K,) and values (K, width) of baked keys."""
    natives = [keys.native[index] for index in range(len(keys))]
    times, values = [key.time for key in natives], [key.value for key in natives]
    _alive.append((natives, times, values))
    return usable(times), usable(values)


def matrix(columns: Any) -> Floats:
    """4x4, from ufbx's four columns of three."""
    return np.vstack([usable(columns).T, [0.0, 0.0, 0.0, 1.0]])


def usable(values: Any) -> Floats:
    """As an array, with zero for anything that is not a number of a usable size."""
    array = np.asarray(values, float)
    return np.where(np.abs(array) <= MAX_MAGNITUDE, array, 0.0)
