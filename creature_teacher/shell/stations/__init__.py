"""Where the person works: at the desktop or in a headset."""
