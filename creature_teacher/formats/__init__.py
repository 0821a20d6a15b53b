"""Every file we read or write."""
