"""VRM animations."""
