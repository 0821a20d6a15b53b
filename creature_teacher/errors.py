"""The one error that bad input or a missing facility raises."""


class InputError(Exception):
    """Something a person can put right: a damaged file, an unknown action, a full disk, no OpenGL.

    The message is written for them, and names the file where there is one.
    """

    def __init__(self, cause: str, file: object = None) -> None:
        super().__init__(cause if file is None else f"{file}: {cause}")
        self.cause = cause
        self.file = file

    def __reduce__(self) -> tuple[type, tuple[str, object]]:
        return type(self), (self.cause, self.file)

    def about(self, file: object) -> "InputError":
        """This error, naming the file unless it names one already."""
        return self if self.file is not None else InputError(self.cause, file)
