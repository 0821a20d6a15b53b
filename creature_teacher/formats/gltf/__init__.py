"""glTF 2.0, read and written as the JSON itself so that nothing unknown is lost."""
