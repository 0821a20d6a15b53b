"""Actions on the creature itself."""
