"""Binary FBX 7.4, made from a finished glTF document."""
