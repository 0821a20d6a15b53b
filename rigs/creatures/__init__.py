"""One module a creature, each with a `build` function. Metres, +Y up, facing +Z, left at +X."""
