"""Actions that refine motion that is already there."""
