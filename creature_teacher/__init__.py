"""Teach a rigged creature a looping animation by moving it."""
