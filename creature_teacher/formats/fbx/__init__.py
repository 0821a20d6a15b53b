"""FBX, which becomes a glTF document as it is opened."""
