"""What the tabs of the panel hold."""
