"""The controller that the person has chosen. It outlasts each ride, and is no part of the document."""

from dataclasses import dataclass

from creature_teacher.drive.controllers import CONTROLLERS, Blend, ControllerName


@dataclass(frozen=True)
class Setup:
    controller_name: ControllerName = "blend"

    @property
    def controller(self) -> Blend:
        return CONTROLLERS[self.controller_name]
