"""The open document in the window: its files, autosave and long work."""
