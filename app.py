"""Runs Creature Teacher from a checkout, first setting up what it needs in `.venv`.

It takes the same arguments as the installed `creature-teacher` command.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
VENV = PROJECT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
_PYTHONS = ("3.13", "3.12", "3.11", "3.14")  # 3.14 last, as it reads no FBX on Windows


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def succeeds(*command: object) -> bool:
    """Its output goes to standard error, so that the program's own results stay clean."""
    try:
        return subprocess.call([str(word) for word in command], stdout=sys.stderr) == 0
    except OSError:
        return False


def install(extra: str = "") -> bool:
    """Installs the project, or one of its extras, unless that is done and its requirements are unchanged."""
    wanted = hashlib.sha256((PROJECT / "pyproject.toml").read_bytes() + bytes(PROJECT)).hexdigest()
    stamp = VENV / f"installed-{extra or 'base'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return True
    say(f"Setting up {f'the {extra} extra' if extra else 'Creature Teacher'} in {VENV}. This happens once.")
    if not (PYTHON.exists() and succeeds(PYTHON, "-c", "import pip")):
        _create_venv()
    project = f"{PROJECT}[{extra}]" if extra else PROJECT
    if not succeeds(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", project):
        return False
    link_by_relative_path()
    stamp.write_text(wanted)
    return True


def link_by_relative_path() -> None:
    """pip writes the checkout's path in UTF-8, and Python 3.11 reads it in the system's code page."""
    for folder in (VENV / "Lib/site-packages", *VENV.glob("lib/python*/site-packages")):
        for link in folder.glob("*creature_teacher*.pth"):
            link.write_text(os.path.relpath(PROJECT, folder))


def suitable_python() -> list[str] | None:
    """The command for this Python if it will do, or else for one that is installed beside it."""
    if "{}.{}".format(*sys.version_info) in _PYTHONS:
        return [sys.executable]
    commands = (command for version in _PYTHONS for command in (["py", f"-{version}"], [f"python{version}"]))
    return next((command for command in commands if shutil.which(command[0]) and _starts(command)), None)


def _starts(python: list[str]) -> bool:
    return subprocess.run([*python, "-V"], stdin=subprocess.DEVNULL, capture_output=True, check=False).returncode == 0


def _create_venv() -> None:
    python = suitable_python()
    if python is None:
        say(f"Creature Teacher needs Python 3.11 to 3.14, and this is {sys.version.split()[0]}.")
        say("Install one of those from python.org, beside this one, and run the same command again.")
        sys.exit(2)
    if not succeeds(*python, "-m", "venv", VENV):
        say(f"{VENV} could not be made. On Debian and Ubuntu, install the package python3-venv.")
        sys.exit(2)


def main() -> int:
    if not install():
        say("Setting up failed; the reason is above. It needs an internet connection the first time.")
        return 2
    # Ctrl+C reaches the studio too. Raised here, it would have the studio killed before its autosave is written.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([str(PYTHON), "-P", "-m", "creature_teacher", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
