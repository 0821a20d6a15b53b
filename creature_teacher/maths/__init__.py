"""Quaternions, transforms, interpolation and springs, on arrays."""
