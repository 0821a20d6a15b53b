"""Gaits as the first release made them. Stored projects use this and must keep their poses, so it never changes."""

from creature_teacher.motion.gaits.version1.tables import MOST_LIFT, gait_tables, timing_of

__all__ = ["MOST_LIFT", "gait_tables", "timing_of"]
