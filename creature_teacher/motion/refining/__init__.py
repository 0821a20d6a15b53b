"""Edits that need no new performance: key poses, time warps, throws and splices."""
