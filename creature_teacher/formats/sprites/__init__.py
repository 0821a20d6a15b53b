"""Sprite sheets for 2D games: what is on one, where, and the atlas that says so."""
