"""What a clip is, how it keeps time, and the plain effects that its layers expand into."""
