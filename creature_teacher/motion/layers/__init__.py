"""One module for each kind of layer. A layer is immutable data that knows how to expand into plain effects."""
