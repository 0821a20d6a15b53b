"""The caches, the baked table and the scheduler of one open document."""
