"""What surrounds the scene: the top bar, the tool rail, the timeline and messages."""
