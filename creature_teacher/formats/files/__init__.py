"""What every reader and writer shares: limits, text, and safe writing."""
