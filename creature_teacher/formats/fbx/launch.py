"""Runs the FBX reader in a process of its own, so that a crash in its native code is only a message."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import creature_teacher
from creature_teacher.errors import InputError
from creature_teacher.formats.gltf.container import GLB_MAGIC

REFUSED_STATUS = 3

_WORKER = ("-m", "creature_teacher.formats.fbx.worker")
_BASE_TIMEOUT_S = 60
_TIMEOUT_S_PER_MB = 5
_ADVICE = "it may be damaged; if Blender opens it, export it from there as glTF 2.0"


def glb_from_fbx(path: Path) -> bytes:
    if find_spec("ufbx") is None:
        raise InputError(
            "reading FBX needs the ufbx package, which has no build for Python 3.14 on Windows. Install Python 3.13, "
            "delete the .venv folder and run `py -3.13 app.py`; or export the model from Blender as glTF 2.0"
        )
    # The child must find this very package, installed or not, and (-P) no module that lies in the working directory.
    search = [str(Path(creature_teacher.__file__).resolve().parents[1]), os.environ.get("PYTHONPATH")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, search)), "OPENBLAS_NUM_THREADS": "1"}
    try:
        timeout_s = _BASE_TIMEOUT_S + _TIMEOUT_S_PER_MB * path.stat().st_size / 1e6
        done = subprocess.run(
            [sys.executable, "-P", *_WORKER, str(path.absolute())],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            timeout=timeout_s,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(f"the FBX reader had not finished after {error.timeout:.0f} s: {_ADVICE}") from None
    except OSError as error:
        raise InputError(f"the FBX reader could not be started ({error.strerror})") from None
    if done.returncode == REFUSED_STATUS and done.stdout:
        raise InputError(done.stdout.decode(errors="replace"))
    if done.returncode != 0 or not done.stdout.startswith(GLB_MAGIC):
        raise InputError(f"the FBX reader crashed on it (status {done.returncode}): {_ADVICE}")
    return done.stdout
