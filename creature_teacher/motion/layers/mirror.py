"""A layer copied to the creature's other side."""

from collections.abc import Iterable
from dataclasses import dataclass

from creature_teacher.motion.clips.clip import Clip, Expansion, Layer
from creature_teacher.motion.clips.effects import Effect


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
        source = clip.layer(self.source)
        return source.original(clip) if isinstance(source, Mirror) else source

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        delay_beats = self.phase * self.original(expansion.clip).period_beats
        for effect in expansion.effects_of(expansion.clip.layer(self.source)):
            mirrored = effect.mirrored(expansion.anatomy, delay_beats, self.strength)
            if mirrored is not None:
                yield mirrored
