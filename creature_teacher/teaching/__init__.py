"""Selection, the handle bar and gestures: hands in, layers out."""
