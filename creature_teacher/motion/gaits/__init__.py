"""Legs on the ground: gaits and planted feet."""
