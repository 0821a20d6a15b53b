"""The child process: takes the path of an FBX file, and prints a GLB or the reason for refusing it.

Run it by hand, with its output sent to a file, to see the traceback behind "the FBX reader crashed".
"""

import gc
import os
import sys
from pathlib import Path

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.formats.fbx.launch import REFUSED_STATUS

_MAX_ADDRESS_SPACE_BYTES = 8 << 30


def main(path: Path) -> None:
    # The ufbx binding miscounts references: the collector and the interpreter's shutdown both crash on its objects.
    gc.disable()
    _cap_memory()
    try:
        output, status = _convert(path), 0
    except InputError as error:
        output, status = error.cause.encode(errors="replace"), REFUSED_STATUS
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()
    os._exit(status)


def _convert(path: Path) -> bytes:
    try:
        from creature_teacher.formats.fbx.scene import convert_scene
    except ImportError:
        raise InputError('reading FBX needs the ufbx package, which does not load; run "pip install ufbx"') from None
    try:
        with np.errstate(all="ignore"):
            return convert_scene(path)
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})") from None
    except MemoryError:
        raise InputError("there is not enough memory to open it") from None


def _cap_memory() -> None:
    """The binding has no way to pass ufbx its memory limit."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or soft > _MAX_ADDRESS_SPACE_BYTES:
            resource.setrlimit(resource.RLIMIT_AS, (_MAX_ADDRESS_SPACE_BYTES, hard))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
