from typing import Literal

from creature_teacher.controls.frame import Action

Kind = Literal["open", "save", "export"]


class Chooser:
    wanted: Kind | None = None

    def answers(self) -> list[Action]:
        return []

    def close(self) -> None:
        pass
