"""The controller that the person has chosen. It outlasts each ride, and is no part of the project."""

from dataclasses import dataclass

from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.drive.controllers import CONTROLLERS, Blend, ControllerName
from creature_teacher.drive.repertoire import Repertoire, repertoire_of
from creature_teacher.drive.roles import casting
from creature_teacher.motion.slices import Slices


@dataclass(frozen=True)
class Setup:
    controller_name: ControllerName = "blend"

    @property
    def controller(self) -> Blend:
        return CONTROLLERS[self.controller_name]

    def repertoire(self, rig: Rig, document: Document) -> Repertoire:
        return repertoire_of(rig, document, self.controller.live_springs)

    def preparing(self, rig: Rig, document: Document) -> Slices[None]:
        """All that the first frame of a drive would otherwise have to work out."""
        yield from casting(rig, document).slices()
        repertoire = self.repertoire(rig, document)
        yield from repertoire.preparing()
        if self.controller_name == "movetree":
            yield from repertoire.making_turns.slices()
