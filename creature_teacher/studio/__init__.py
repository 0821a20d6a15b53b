"""State, undo history, the step function, and the view of it that is drawn."""
