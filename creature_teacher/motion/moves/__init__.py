"""The move set: idle, gaits, attack, hit, death and the rest, made from anatomy as ordinary layers."""
