"""The timeline: the buttons that play, a ruler with markers, and a bar for each layer."""
