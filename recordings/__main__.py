"""Writes the scripted recordings: `python -m recordings`. Each takes at most four gestures."""

from collections.abc import Callable
from pathlib import Path

from recordings.script import Script, oval


def _begun(creature: str, clip: str) -> Script:
    script = Script(creature)
    script.do("rename_clip", name=clip)
    return script


def walkthrough() -> Script:
    """The paper's flight on the spot, with none of our additions: wings, then their outer halves, then the body."""
    script = _begun("skull", "Hover")
    script.sweep("WingTip.R", "WingMiddle.R", "Wing.R")
    script.sweep("WingTip.L", "WingMiddle.L", "Wing.L")
    script.loop(oval((0, 0.34, 0), (0, 0, -0.03)), 0.8)
    script.select("WingMiddle.L", "WingTip.L", "WingMiddle.R", "WingTip.R")
    script.loop(oval((0, 0.2, 0)), 0.8, at_beat=0.2)
    script.do("select_all")
    script.loop(oval((0, 0.04, 0)), 0.8, at_beat=0.55)
    script.select()
    script.wait(1.6)
    return script


def skull_fly() -> Script:
    script = _begun("skull", "Fly")
    script.do("live_mirror", on=True)
    script.do("wave", on=True)
    script.limb("Wing.L")
    script.loop(oval((0, 0.42, 0), (0, 0, -0.04)), 0.6)
    script.do("wave", on=False)
    script.do("select_all")
    script.loop(oval((0, 0.04, 0), (0, 0, 0.008)), 0.6, at_beat=0.6)
    script.do("turn_body", on=True)
    script.loop(oval((0, 0, 0.012), (0.004, 0, 0)), 1.2, at_beat=0.3)
    return script


def fox_idle() -> Script:
    script = _begun("fox", "Idle")
    script.select("Hips")
    script.loop(oval((0, 0, 0.006), (0, -0.011, 0)), 2.4, cycles=3)
    script.do("ground", on=True)
    script.limb("Neck")
    script.loop(oval((0.06, 0, 0), (0, -0.01, 0)), 2.4, cycles=3, at_beat=0.2)
    script.do("wave", on=True)
    script.limb("Tail1")
    script.loop(oval((0.2, 0, 0)), 1.2)
    script.do("wave", on=False)
    script.do("once", on=True)
    script.select("Ear.L")
    script.loop(oval((0, 0, 0), (0.045, 0, -0.03)), 0.35, cycles=1, at_beat=0.6)
    return script


def _stepping(creature: str, clip: str, leg: str, half_stride: float, half_lift: float, period_s: float) -> Script:
    script = _begun(creature, clip)
    script.limb(leg)
    script.do("reach", on=True)
    script.loop(oval((0, 0, -half_stride), (0, half_lift, 0)), period_s, cycles=5)
    script.do("reach", on=False)
    return script


def fox_walk() -> Script:
    script = _stepping("fox", "Walk", "FrontPaw.L", 0.085, 0.024, 0.9)
    script.do("gait", pattern="walk")
    script.do("wave", on=True)
    script.limb("Tail1")
    script.loop(oval((0.12, 0, 0)), 0.9)
    script.do("wave", on=False)
    script.limb("Neck")
    script.loop(oval((0, 0.012, 0)), 0.45, cycles=6, at_beat=0.1)
    return script


def fox_trot() -> Script:
    script = _stepping("fox", "Trot", "FrontPaw.L", 0.1, 0.036, 0.55)
    script.do("gait", pattern="trot")
    script.do("follow_through", parts=[script.node(name) for name in ("Tail1", "Tail2", "Tail3", "TailTip")])
    script.do("follow_through", parts=[script.node("Ear.L"), script.node("Ear.R")])
    return script


def roach_scuttle() -> Script:
    script = _stepping("roach", "Scuttle", "MiddleShin.L", 0.055, 0.02, 0.4)
    script.do("gait", pattern="tripod")
    script.select("Antenna.L")
    script.loop(oval((0.06, 0, 0), (0, 0, 0.02)), 0.8)
    script.do("mirror", phase=0.5)
    return script


def fish_swim() -> Script:
    script = _begun("fish", "Swim")
    script.do("wave", on=True)
    script.select("Head", "Body", "Spine1", "Spine2", "Spine3", "Spine4", "TailFin", "TailTip")
    script.loop(oval((0.2, 0, 0)), 1.0)
    script.do("wave", on=False)
    script.select("Fin.L")
    script.loop(oval((0, 0.06, 0), (0, 0, 0.02)), 0.5, cycles=5)
    script.do("mirror", phase=0.5)
    return script


SCRIPTS: tuple[Callable[[], Script], ...] = (
    walkthrough,
    skull_fly,
    fox_idle,
    fox_walk,
    fox_trot,
    roach_scuttle,
    fish_swim,
)

if __name__ == "__main__":
    for write in SCRIPTS:
        Path(__file__).with_name(f"{write.__name__.replace('_', '-')}.jsonl.gz").write_bytes(write().encoded())
