"""What every headset shares, whichever runtime drives it: presses, pointing at the panel, and placement."""
