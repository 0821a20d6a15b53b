"""The worker process, which does long work so that no frame waits for it."""
