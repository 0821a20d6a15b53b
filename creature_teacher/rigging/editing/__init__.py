"""Edits to any skeleton. Nodes keep their indices, new ones follow, and the skin stays where it is."""
