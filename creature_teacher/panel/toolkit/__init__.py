"""Widgets, text and drawing on ImGui. They know nothing of creatures."""
