"""Retargeting: the motion of one body, put on another."""
