"""Finds the movement that a hand has just done twice, and makes one clean cycle of it."""

from typing import Literal

from creature_teacher.motion.loops.adaptive import AdaptiveDetector
from creature_teacher.motion.loops.gesture import close_gesture, trim_gesture
from creature_teacher.motion.loops.loop import Detector, Loop
from creature_teacher.motion.loops.paper import PaperDetector

__all__ = ["Detector", "DetectorName", "Loop", "close_gesture", "make_detector", "trim_gesture"]

DetectorName = Literal["adaptive", "paper"]


def make_detector(name: DetectorName = "adaptive") -> Detector:
    """A detector for one gesture."""
    return PaperDetector() if name == "paper" else AdaptiveDetector()
