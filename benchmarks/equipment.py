"""What benchmarks need from outside the package: each is found, or set up, or named as lacking."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.findings import Lacking

PROJECT = Path(__file__).resolve().parents[1]
_NODE_PACKAGES = PROJECT / ".venv" / "judges"  # where tests/run.py keeps its own


def horse() -> Path:
    return corpus("rigs/m2m_horse.glb")


def corpus(relative: str) -> Path:
    path = PROJECT.parent / "shared" / "corpus" / relative
    if not path.exists():
        raise Lacking(f"../shared/corpus/{relative}")
    return path


def three_js() -> dict[str, str]:
    """An environment in which node finds three.js."""
    if not shutil.which("node"):
        raise Lacking("Node.js")
    folders = [*filter(None, [os.environ.get("NODE_PATH")]), str(_NODE_PACKAGES / "node_modules")]
    environment = os.environ | {"NODE_PATH": os.pathsep.join(folders)}

    def succeeds(*command: str | Path) -> bool:
        return subprocess.run(command, env=environment, capture_output=True).returncode == 0

    if not succeeds("node", "-e", "require.resolve('three')"):
        npm = shutil.which("npm")
        if not (npm and succeeds(npm, "install", "--no-save", "--prefix", _NODE_PACKAGES, "three")):
            raise Lacking("the npm package three on NODE_PATH, which npm could not install")
    return environment


@contextmanager
def display() -> Iterator[None]:
    """The person's own, or else a private X server."""
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        yield
        return
    if not shutil.which("Xvfb"):
        raise Lacking("a display, or Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout is not None
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        try:
            yield
        finally:
            del os.environ["DISPLAY"]
            server.terminate()


@contextmanager
def stand_in_steamvr() -> Iterator[Any]:
    """The tests' stand-in runtime, which Valve's own loader opens, and a display."""
    from tests.support.steamvr import building, stand_in

    if not building.CAN_BUILD:
        raise Lacking("a C compiler on x86-64 Linux, for the stand-in SteamVR")
    with display(), tempfile.TemporaryDirectory() as folder:
        library = building.build(Path(folder))
        os.environ.update(stand_in.environment(library))
        yield stand_in.StandIn(library)
