"""Unity's import settings for an FBX file."""
