"""Everything that a button, a shortcut, a recording or a script can ask for. Each module here adds to one table."""
