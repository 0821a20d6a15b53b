"""Skeleton, skin, body parts, anatomy, and forward and inverse kinematics."""
