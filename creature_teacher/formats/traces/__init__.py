"""Hand traces, and their plots."""
