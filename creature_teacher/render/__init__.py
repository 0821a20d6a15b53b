"""Draws a scene with moderngl, for the window, the headset and pictures alike."""
