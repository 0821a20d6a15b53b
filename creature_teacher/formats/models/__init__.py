"""Opens a model of any format that we read."""
