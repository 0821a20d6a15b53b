"""Nodes, meshes, skins and sampled clips; forward kinematics and skinning."""
