"""A clip: layers over a base, and how it is timed."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.motion.clips.layer import Layer

STANCE_ID = 0
POSE_ONLY_S = 1.0
SHORTEST_CLIP_S = 0.1
LONGEST_CLIP_S = 600.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Clip:
    id: int
    name: str
    layers: tuple[Layer, ...] = ()  # oldest first
    base: int | None = None  # the file's clip that plays under the layers, once a beat; otherwise the stance
    imported: bool = False  # it stands for its base in the list of clips
    loops: bool = True
    cycle_s: float = POSE_ONLY_S  # one beat at normal speed
    set_beats: int | None = None  # its length, where the person has set one
    speed: float = 1.0
    warp: tuple[tuple[float, float], ...] = ()  # (share of the duration, share of the beats), both rising
    grounded: bool = False

    @cached_property
    def has_cycle(self) -> bool:
        """False until something sets its tempo; the first loop then will."""
        return self.base is not None or self.set_beats is not None or any(layer.keeps_time for layer in self.layers)

    @cached_property
    def span_beats(self) -> float:
        """For a looping clip, the fewest beats after which all its layers meet again."""
        beats = math.lcm(self.set_beats or 1, *(layer.cycles for layer in self.layers))
        return beats if self.loops else max([beats, *(layer.end_beats for layer in self.layers)])

    @property
    def beat_s(self) -> float:
        return (self.cycle_s if self.has_cycle else POSE_ONLY_S) / self.speed

    @property
    def duration_s(self) -> float:
        """Not yet rounded to frames: baking does that."""
        return self.span_beats * self.beat_s

    @property
    def untouched(self) -> bool:
        """Whether it is exactly one of the file's own clips, which an export keeps as it is."""
        edited = self.layers or self.warp or self.grounded or self.speed != 1 or self.set_beats is not None
        return self.imported and not edited

    def layer(self, layer_id: int) -> Layer:
        for layer in self.layers:
            if layer.id == layer_id:
                return layer
        raise InputError(f"the clip has no layer {layer_id}")

    def with_layer(self, layer: Layer) -> "Clip":
        """With this layer in place of the one with its id, or else as the newest."""
        if all(old.id != layer.id for old in self.layers):
            return replace(self, layers=(*self.layers, layer))
        return replace(self, layers=tuple(layer if old.id == layer.id else old for old in self.layers))

    def without_layer(self, layer_id: int) -> "Clip":
        """Without the layer and all that is derived from it."""
        clip = replace(self, layers=tuple(layer for layer in self.layers if layer.id != layer_id))
        for layer in self.layers:
            if layer_id in layer.sources:
                clip = clip.without_layer(layer.id)
        return clip

    def playing_layers(self) -> list[Layer]:
        soloed = [layer for layer in self.layers if layer.solo]
        return soloed or [layer for layer in self.layers if not layer.muted]


def base_cycle_s(rig: Rig, base: int) -> float:
    """A file's clip may be a single key; it still needs a cycle to play in."""
    duration_s = rig.model.clips[base].duration_s
    return min(duration_s, LONGEST_CLIP_S) if duration_s >= SHORTEST_CLIP_S else POSE_ONLY_S


def free_name(wanted: str, taken: list[str]) -> str:
    """The name, numbered if need be. Engines drop `-loop` and some ignore case, so neither tells names apart."""
    used = {name.removesuffix("-loop").casefold() for name in taken}
    name, number = wanted, 1
    while name.removesuffix("-loop").casefold() in used:
        number += 1
        name = f"{wanted.removesuffix('-loop')} {number}"
    return name
