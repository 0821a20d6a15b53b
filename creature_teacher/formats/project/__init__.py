"""Projects and autosaves."""
