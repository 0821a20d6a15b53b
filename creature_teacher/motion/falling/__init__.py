"""Bodies and limbs that go limp: a ragdoll made from the skin, and its fall."""
