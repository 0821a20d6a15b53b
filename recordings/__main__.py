"""Writes the scripted recordings: `python -m recordings`."""

from collections.abc import Callable
from pathlib import Path

from recordings.script import Script, oval


def walkthrough() -> Script:
    """The paper's flight on the spot, with hands alone: wings, then their tips, then the whole body."""
    script = Script("skull")
    script.do("rename_clip", name="Hover")
    script.sweep("WingTip.R", "WingMiddle.R", "Wing.R")
    script.sweep("WingTip.L", "WingMiddle.L", "Wing.L")
    script.loop(oval((0, 0.36, 0), (0, 0, -0.04)), 0.8)
    script.select("WingMiddle.L", "WingMiddle.R")
    script.loop(oval((0, 0.08, 0)), 0.8, at_beat=0.5)
    script.do("select_all")
    script.loop(oval((0, 0.04, 0)), 0.8, at_beat=0.7)
    script.select()
    script.wait(1.6)
    return script


SCRIPTS: dict[str, Callable[[], Script]] = {"walkthrough": walkthrough}

if __name__ == "__main__":
    for name, write in SCRIPTS.items():
        Path(__file__).with_name(f"{name}.jsonl.gz").write_bytes(write().encoded())
