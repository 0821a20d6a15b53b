"""The Refine tab's tools, one to a module."""
