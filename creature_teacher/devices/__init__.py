"""Sources of input frames: the desktop window and SteamVR."""
