"""Game controllers that play baked clips."""
