"""Sets up what it can in `.venv` and runs the tests. Arguments go to pytest, which names each test it skips and why."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from app import PROJECT, PYTHON, VENV, install, say, succeeds

JUDGES = (
    "gltf-validator",
    "three",
    "@babylonjs/core",
    "@babylonjs/loaders",
    "playcanvas",
    "@pixiv/three-vrm-animation",
)
AUTODESK = ("fbx2gltf", "0.9.3")  # Later releases are packed without the right to execute.


def judges_folder():
    folder, npm = VENV / "judges", shutil.which("npm")
    if not all((folder / "node_modules" / judge).is_dir() for judge in (*JUDGES, AUTODESK[0])):
        say("Installing the validator and the engines that judge our exports.")
        packages = (*JUDGES, "@".join(AUTODESK))
        if not (npm and succeeds(npm, "install", "--silent", "--no-save", "--prefix", folder, *packages)):
            say("That needs Node.js and npm, so those tests will be skipped.")
    return folder / "node_modules"


def main():
    if not install("test"):
        return 2
    if not install("meshopt"):
        say("meshoptimizer needs a C++ compiler, so its tests will be skipped.")
    environment = os.environ | {"NODE_PATH": str(judges_folder()), "OPENBLAS_NUM_THREADS": "1"}
    command = [PYTHON, "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", *sys.argv[1:]]
    return subprocess.call(command, cwd=PROJECT, env=environment)


if __name__ == "__main__":
    sys.exit(main())
