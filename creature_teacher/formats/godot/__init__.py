"""What Godot 4 needs beside a model for the creature to play: a scene, its script, and import settings."""
