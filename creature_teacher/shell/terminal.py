"""Messages for the terminal."""

import sys


def printable(text: str) -> str:
    """Names come from files, and a control character in one could drive the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def tell(text: str) -> None:
    """Progress and errors go to standard error, leaving standard output for results."""
    print(printable(text), file=sys.stderr)


def warn(*texts: str) -> None:
    for text in texts:
        tell(f"warning: {text}")
