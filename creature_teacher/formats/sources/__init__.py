"""Opens any file that motion can be borrowed from, with or without a mesh."""
