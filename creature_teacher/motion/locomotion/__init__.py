"""Legs on the ground: gaits, planted feet and travel."""
