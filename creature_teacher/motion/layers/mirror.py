"""A layer copied to the creature's other side."""

from collections.abc import Iterable
from dataclasses import dataclass

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.motion.clips.clip import Clip, Expansion, Layer
from creature_teacher.motion.clips.effects import Effect
from creature_teacher.motion.clips.transfer import Transfer


@dataclass(frozen=True, eq=False, kw_only=True)
class Mirror(Layer):
    """Follows every edit of its source. Its phase is a share of the source's period."""

    kind = "mirror"

    source: int

    @property
    def sources(self) -> tuple[int, ...]:
        return (self.source,)

    def original(self, clip: Clip) -> Layer:
        """The layer that all the mirrors go back to."""
        return clip.layer(self.source).original(clip)

    def moved_parts(self, clip: Clip, anatomy: Anatomy) -> frozenset[int]:
        return frozenset(map(anatomy.opposite, clip.layer(self.source).moved_parts(clip, anatomy)))

    def transferred(self, transfer: Transfer) -> Layer:
        return self

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        delay_beats = self.phase * self.original(expansion.clip).period_beats
        for effect in expansion.effects_of(expansion.clip.layer(self.source)):
            mirrored = effect.mirrored(expansion.anatomy, delay_beats, self.strength)
            if mirrored is not None:
                yield mirrored
