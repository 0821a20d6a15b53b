"""What a benchmark reports."""

from dataclasses import dataclass


class Lacking(Exception):
    """Something that a benchmark needs is not on this machine. The message names it."""


@dataclass(frozen=True)
class Finding:
    work: str
    measured: float | None  # None if it could not be
    unit: str = ""
    most: float | None = None  # the target, if there is one
    detail: str = ""

    @property
    def verdict(self) -> str:
        if self.measured is None:
            return "not measured"
        if self.most is None:
            return "no target"
        return "held" if self.measured <= self.most else "missed"
