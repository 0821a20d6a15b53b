"""From a clip to poses, as plain functions of time."""
