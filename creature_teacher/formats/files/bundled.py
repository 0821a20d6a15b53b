"""Finds the files that ship with the program."""

from pathlib import Path

BUILT_IN_CREATURES = ("pendulum", "skull", "roach", "fox", "fish")

_PACKAGE = Path(__file__).resolve().parents[2]


def bundled(folder: str, name: str) -> Path:
    """A file of `shaders`, `rigs` or `recordings`: beside the package in a checkout, inside it once installed."""
    installed = _PACKAGE / "bundled"
    return (installed if installed.is_dir() else _PACKAGE.parent) / folder / name
