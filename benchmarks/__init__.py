"""The speed targets, measured on the code that the studio runs: `python -m benchmarks`."""
