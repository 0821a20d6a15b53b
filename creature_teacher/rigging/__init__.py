"""A skeleton and skin weights for a bare mesh, and edits to any skeleton. scipy loads on first use."""
