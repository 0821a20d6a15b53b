"""Loop detection, layers, clips, edits of them, and baking."""
