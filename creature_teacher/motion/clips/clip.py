"""A clip, its layers, and what they may consult while they expand into effects. Each refers to the others."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, TypeVar

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.posing import PartPose
from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats
from creature_teacher.maths.time_curve import TimeCurve
from creature_teacher.model.clips import KeySpan, SampledClip
from creature_teacher.model.cycles import timed
from creature_teacher.motion.clips.effects import Effect
from creature_teacher.motion.clips.once import Once
from creature_teacher.motion.clips.transfer import Transfer

STANCE_ID = 0
POSE_ONLY_S = 1.0
SHORTEST_CLIP_S = 0.1
LONGEST_CLIP_S = 600.0  # that can be made here; a file's own clip may be longer


@dataclass(frozen=True, eq=False, kw_only=True)
class Layer:
    """Time within a clip is counted in beats: one beat is one of the clip's cycles.

    Fields are stored in projects by name, so a new one needs a default, and an old one keeps its meaning.
    """

    kind: ClassVar[str]
    can_mirror: ClassVar[bool] = False
    can_retake: ClassVar[bool] = False  # whether a gesture on its parts can take its place
    kept_in_retake: ClassVar[tuple[str, ...]] = ("id", "name", "solo")

    id: int  # unique in its clip; a copy of the clip has the same ones
    name: str
    muted: bool = False
    solo: bool = False
    strength: float = 1.0
    phase: float = 0.0  # delay, as a share of its own period
    repeats: int = 1  # it plays `repeats` times in `cycles` beats
    cycles: int = 1
    once: Once | None = None  # if it is not a loop or a pose

    @property
    def period_beats(self) -> float:
        return self.cycles / self.repeats

    @property
    def parts(self) -> tuple[int, ...]:
        """The parts that were chosen for it."""
        return ()

    @property
    def named_parts(self) -> tuple[int, ...]:
        """Every part whose number it stores."""
        return self.parts

    @property
    def is_generated(self) -> bool:
        """Whether a change of the move set's style may make it afresh."""
        return False

    @property
    def sources(self) -> tuple[int, ...]:
        """The ids of the layers it is derived from; it goes when they do."""
        return ()

    @property
    def keeps_time(self) -> bool:
        """Whether it moves by itself, and so needs the clip to have a cycle."""
        return False

    @property
    def end_beats(self) -> float:
        """How long a one-shot clip must be to hold it."""
        return self.once.end_beats if self.once else 0.0

    @property
    def is_loop(self) -> bool:
        return self.keeps_time and self.once is None

    @property
    def is_correction(self) -> bool:
        """Whether it is a pose that the motion passes through at one moment."""
        return self.once is not None and self.once.peak is not None

    @property
    def can_be_step(self) -> bool:
        """Whether a gait can spread it over the legs, if it is on one."""
        return False

    @property
    def can_key(self) -> bool:
        """Whether it can play through key poses."""
        return False

    @property
    def retake_tool(self) -> str:
        """The kind of layer that a retake of it makes."""
        return "turn"

    @property
    def expressions(self) -> tuple[str, ...]:
        """The names of the morph targets that were chosen for it."""
        return ()

    @property
    def take(self) -> Floats | None:
        """(K, ...): the movement that it holds, evenly through its length, in units of its own."""
        return None

    def retaken(self, take: "Layer") -> "Layer":
        """The new performance, under this layer's identity and settings."""
        return replace(take, **{name: getattr(self, name) for name in self.kept_in_retake})

    def transferred(self, transfer: Transfer) -> "Layer | None":
        """The same on another creature, or None if it only means something on this one."""
        return None

    def without_parts(self, gone: frozenset[int]) -> "Layer | None":
        """What is left of it once those parts are taken out of the skeleton, if anything is."""
        return self if gone.isdisjoint(self.named_parts) else None

    def with_halves(self, halves: Mapping[int, int]) -> "Layer":
        """Once bones are split, given the new far half of each. What held a bone, or ran along it, takes both."""
        return self

    def with_feet_replaced(self, feet: Mapping[int, int]) -> "Layer":
        """Before legs lose their last parts, given the part that each will then end in."""
        return self

    def original(self, clip: "Clip") -> "Layer":
        """The layer that it is a copy of, or else itself."""
        return self

    def moved_parts(self, clip: "Clip", anatomy: Anatomy) -> frozenset[int]:
        """The parts that it moves, over and above the clip's base."""
        return frozenset(self.parts)

    def once_in(self, clip: "Clip") -> Once | None:
        """When it plays, if it plays once."""
        return self.once

    def played(self, clip: "Clip", beats: Floats) -> tuple[Floats, Floats]:
        """Its phase at each beat, and its strength there."""
        if self.once is None:
            return beats / self.period_beats - self.phase, np.full(beats.shape, self.strength)
        phases, gains = self.once.played(beats, clip.span_beats if clip.loops else None)
        return phases, self.strength * gains

    def stages(self, expansion: "Expansion") -> Iterable[Callable[[], object]]:
        """Parts of `expand` that keep their results, which playback may call ahead of it, one in each frame."""
        return ()

    def expand(self, expansion: "Expansion") -> Iterable[Effect]:
        raise NotImplementedError


Kind = TypeVar("Kind", bound=Layer)


@dataclass(frozen=True)
class Marker:
    """A moment that the game is told of. It is held in beats, so that it follows every retiming."""

    name: str
    beats: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Clip:
    id: int
    name: str
    layers: tuple[Layer, ...] = ()  # oldest first
    base: SampledClip | None = None  # plays under the layers, once a beat; otherwise the stance does
    base_span: KeySpan | None = None  # the stretch of its keys that makes a beat; otherwise from 0 to the last
    imported: bool = False  # it stands for its base in the list of clips
    loops: bool = True
    cycle_s: float = POSE_ONLY_S  # one beat at normal speed
    set_beats: int | None = None  # its length, where the person has set one
    speed: float = 1.0
    warp: tuple[tuple[float, float], ...] = ()  # (share of the duration, share of the beats), both rising
    grounded: bool = False
    floor_holds: bool = (
        False  # on the ground, all of its skin stays above the floor, and its feet let go if it tips over
    )
    trim: tuple[float, float] | None = None  # the beats between which a one-shot plays, whatever its layers need
    markers: tuple[Marker, ...] = ()
    replaces: int | None = None  # the file's clip whose place it takes in an export

    def __post_init__(self) -> None:
        if self.trim and not self.trim[0] < self.trim[1]:
            raise InputError("a trimmed clip must end after it starts")

    @property
    def played_base(self) -> SampledClip | None:
        """What to sample: a beat is all of it, from time 0."""
        return timed(self.base, self.base_span) if self.base and self.base.span and self.base_span else self.base

    def on_base(self, base: SampledClip | None) -> "Clip":
        """Lying on this clip at its own tempo, or on the stance."""
        if base is None:
            return replace(self, base=None, base_span=None)
        return replace(self, base=base, base_span=base.span, cycle_s=base_cycle_s(base.span or base))

    @cached_property
    def has_cycle(self) -> bool:
        """False until something sets its tempo; the first loop then will."""
        return (
            self.base is not None or bool(self.set_beats or self.trim) or any(layer.keeps_time for layer in self.layers)
        )

    @cached_property
    def span_beats(self) -> float:
        """For a looping clip, the fewest beats after which all its layers meet again."""
        if self.trim and not self.loops:
            return self.trim[1] - self.trim[0]
        beats = math.lcm(self.set_beats or 1, *(layer.cycles for layer in self.layers))
        return beats if self.loops else max([beats, *(layer.end_beats for layer in self.layers)])

    @property
    def is_held_by_floor(self) -> bool:
        return self.grounded and self.floor_holds

    @property
    def first_beat(self) -> float:
        return self.trim[0] if self.trim and not self.loops else 0.0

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
        return self.imported and not (edited or self.trim) and self.markers == markers_in(self.base)

    @cached_property
    def time_curve(self) -> TimeCurve:
        return TimeCurve(self.warp, self.loops)

    def layer(self, layer_id: int) -> Layer:
        for layer in self.layers:
            if layer.id == layer_id:
                return layer
        raise InputError(f"the clip has no layer {layer_id}")

    @property
    def uncorrected(self) -> "Clip":
        clip = self
        for layer in self.layers:
            clip = clip.without_layer(layer.id) if layer.is_correction else clip
        return clip

    def layers_of(self, kind: type[Kind], playing: bool = False) -> list[Kind]:
        """For a kind's own actions and widgets. Everything else asks a layer what it can do."""
        return [layer for layer in (self.playing_layers() if playing else self.layers) if isinstance(layer, kind)]

    def newest(self, kind: type[Kind], playing: bool = False) -> Kind | None:
        return next(reversed(self.layers_of(kind, playing)), None)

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
        is_empty = clip.base is None and not any(layer.keeps_time for layer in clip.layers)
        return replace(clip, trim=None) if is_empty else clip

    def playing_layers(self) -> list[Layer]:
        soloed = [layer for layer in self.layers if layer.solo]
        return soloed or [layer for layer in self.layers if not layer.muted]


NO_STANCE = Clip(id=STANCE_ID, name="Stance")


@dataclass(frozen=True, eq=False)
class Expansion:
    rig: Rig
    clip: Clip
    stance: Clip = NO_STANCE
    stance_pose: PartPose | None = None  # the one pose that lies under the layers, where the stance gives one

    @property
    def anatomy(self) -> Anatomy:
        return self.rig.anatomy

    @derived
    def effects_of(self, layer: Layer) -> tuple[Effect, ...]:
        """Whether or not it is muted, so that a derived layer can play alone."""
        return tuple(layer.expand(self))


def base_cycle_s(base: SampledClip | KeySpan) -> float:
    """A file's clip may be a single key; it still needs a cycle to play in."""
    return base.duration_s if base.duration_s >= SHORTEST_CLIP_S else POSE_ONLY_S


def markers_in(base: SampledClip | None) -> tuple[Marker, ...]:
    """Those that an earlier export of ours holds."""
    return tuple(Marker(name, at_s / base_cycle_s(base)) for name, at_s in base.markers) if base else ()
