"""Adds clips to the source's own glTF."""
