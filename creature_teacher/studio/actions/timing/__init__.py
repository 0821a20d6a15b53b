"""Actions on the playhead and the timeline."""
