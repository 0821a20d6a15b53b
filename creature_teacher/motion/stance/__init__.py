"""How a creature stands when it is doing nothing, worked out from its anatomy."""
