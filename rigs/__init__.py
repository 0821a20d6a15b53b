"""Sculpts the built-in creatures. `python -m rigs` remakes the .glb files in this folder."""
