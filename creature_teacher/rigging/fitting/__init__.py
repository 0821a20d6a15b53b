"""Finds the skeleton of a shape: mirror plane, centre lines, spine and limbs, and then the joints."""
