"""What is shown of the state, as plain data."""
