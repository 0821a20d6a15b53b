"""What the shell is telling or asking the person."""

import time
from collections.abc import Callable

from creature_teacher.errors import InputError
from creature_teacher.shell.terminal import tell
from creature_teacher.studio.view.shell_status import Notice, Question

_NOTICE_S, _ERROR_S, _TOGETHER_S = 6.0, 15.0, 1.0
Choices = dict[str, Callable[[], None] | None]


class Dialogue:
    def __init__(self) -> None:
        self._notice: Notice | None = None
        self._until_s = 0.0
        self._questions: list[tuple[Question, Choices]] = []

    @property
    def notice(self) -> Notice | None:
        return self._notice if time.monotonic() < self._until_s else None

    @property
    def question(self) -> Question | None:
        return self._questions[0][0] if self._questions else None

    def say(self, text: str) -> None:
        self._notice, self._until_s = Notice(text), time.monotonic() + _NOTICE_S

    def complain(self, error: InputError) -> None:
        tell(str(error))
        # One cause, such as a full disk, can fail two things at once; the second must not hide the first.
        just_now = self._notice and self._notice.is_error and self._until_s - time.monotonic() > _ERROR_S - _TOGETHER_S
        text = f"{self._notice.text.splitlines()[0]}\n{error}" if just_now and self._notice else str(error)
        self._notice, self._until_s = Notice(text, is_error=True), time.monotonic() + _ERROR_S

    def ask(self, text: str, choices: Choices) -> None:
        """The first choice is the default, and the last backs out."""
        question = Question(text, tuple(choices))
        if all(question != asked for asked, _ in self._questions):
            self._questions.append((question, choices))

    def answer(self, choice: str) -> None:
        if self._questions and choice in self._questions[0][1]:
            follow_up = self._questions.pop(0)[1][choice]
            if follow_up is not None:
                follow_up()
