"""The ImGui panel, drawn into a texture."""
