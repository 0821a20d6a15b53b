"""A glfw window in which the mouse plays both hands."""
