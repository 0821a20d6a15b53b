"""Finds a model's parts and anatomy from its shape."""
