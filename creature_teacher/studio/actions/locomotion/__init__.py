"""Actions that make it walk, and steer it."""
