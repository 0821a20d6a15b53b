"""One module for each command, with a `run` that takes its arguments by name and returns the exit status."""
