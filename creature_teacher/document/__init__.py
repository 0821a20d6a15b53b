"""Model, anatomy and clips as one value, and its history."""
