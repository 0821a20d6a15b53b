"""Reads meshes that hold no skeleton: OBJ, STL and PLY."""
