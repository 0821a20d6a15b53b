"""Stage 3: from a clip's layers to plain effects."""

from dataclasses import dataclass, field

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.effects import Effect
from creature_teacher.motion.clips.layer import Layer


@dataclass(frozen=True, eq=False)
class Expansion:
    """What a layer may consult while it expands."""

    rig: Rig
    document: Document
    clip: Clip
    _effects: dict[Layer, tuple[Effect, ...]] = field(default_factory=dict)

    @property
    def anatomy(self) -> Anatomy:
        return self.document.anatomy_of(self.rig)

    def effects_of(self, layer: Layer) -> tuple[Effect, ...]:
        """Whether or not it is muted, so that a derived layer can play alone."""
        if layer not in self._effects:
            self._effects[layer] = tuple(layer.expand(self))
        return self._effects[layer]
