"""Bytes to text, for every file we read."""

import io
import json


def text_stream(file: io.BufferedReader) -> io.TextIOWrapper:
    """UTF-8, or UTF-16 as Windows programs save it. A stray byte becomes U+FFFD, and every line ends in a newline."""
    return io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="replace")


def decode_text(data: bytes) -> str:
    return text_stream(io.BufferedReader(io.BytesIO(data))).read()
