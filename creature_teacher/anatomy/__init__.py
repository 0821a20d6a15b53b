"""What a body is: its parts, and its legs, chains, pairs and facing."""
