"""Recordings of input."""
