"""The floor under the whole body: where feet step to, when they let go, and what lies on the ground."""
