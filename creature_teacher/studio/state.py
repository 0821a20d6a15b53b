"""The studio's state. It holds data; the rules that change it are in `actions` and `step`."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.rig import Rig
from creature_teacher.controls.frame import Frame, Side
from creature_teacher.controls.placement import Placement
from creature_teacher.document.document import Document
from creature_teacher.document.history import History
from creature_teacher.drive.repertoire import Repertoire
from creature_teacher.drive.ride import Ride
from creature_teacher.drive.setup import Setup
from creature_teacher.motion.clips.clip import Clip, Layer
from creature_teacher.motion.clips.timing import beat_at, time_at
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.playback.playback import Playback
from creature_teacher.rigging.findings import findings
from creature_teacher.studio.borrowing import Borrowing, SourceOpener, no_files
from creature_teacher.studio.skeleton_mode import SkeletonMode
from creature_teacher.teaching.gesture import Gesture
from creature_teacher.teaching.knock import Knock
from creature_teacher.teaching.selection import Selector
from creature_teacher.teaching.tools import Tools


class Refusal(Exception):
    """A well-formed action that makes no sense just now. It becomes the status line, and changes nothing."""


@dataclass(frozen=True)
class Haptic:
    side: Side
    cue: Literal["part", "loop", "lapse", "beat"]


@dataclass(frozen=True)
class Playhead:
    time_s: float = 0.0  # in the current clip
    playing: bool = True
    rate: float = 1.0  # below 1 is slow motion
    trails: bool = False


@dataclass(frozen=True, eq=False)
class Posed:
    """The last gesture, if it ended as a pose or as nothing, while it can still be made a loop."""

    gesture: Gesture
    revision: int  # of the history just after it
    layer_ids: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class State:
    history: History
    placement: Placement
    dominant: Side = "right"
    playback: Playback = field(default_factory=Playback)  # shared by all the states of one open document
    tools: Tools = field(default_factory=Tools)
    playhead: Playhead = Playhead()
    selector: Selector = field(default_factory=Selector)
    edited_s: float = -math.inf  # when the document last changed, by the frames' clock
    gesture: Gesture | None = None
    pinch_is_spent: bool = False  # the moving hand must let go before it can start another gesture
    count_in_s: float | None = None  # what is left of the gesture's count-in
    posed: Posed | None = None
    retake: int | None = None  # the layer that the next gesture replaces
    knock: Knock | None = None
    skeleton_mode: SkeletonMode | None = None  # while the hands edit bones, and teach nothing
    lesson_step: int | None = None
    drive: Ride | None = None  # the test drive, while it lasts
    drive_setup: Setup = field(default_factory=Setup)
    repertoire: Repertoire | None = None  # of the latest test drive
    borrowing: Borrowing | None = None  # while clips are being chosen
    open_source: SourceOpener = no_files
    status: str = ""
    status_since_s: float | None = None  # by the frames' clock, from the frame after it was said
    offer: str | None = None  # an action that the status line suggests; it needs no fields
    last_frame: Frame | None = None

    @staticmethod
    def opening(document: Document, placement: Placement | None = None, dominant: Side = "right") -> "State":
        state = State(History(document), placement or Placement.within_reach(document.rig), dominant)
        if document.rig.model.fitted and not document.moves_parts:
            return state.saying(f"Rigged: {findings(state.anatomy)}. Not right?", "edit_skeleton")
        return state

    @property
    def document(self) -> Document:
        return self.history.present

    @property
    def clip(self) -> Clip:
        return self.document.clip

    @property
    def anatomy(self) -> Anatomy:
        return self.rig.anatomy

    @property
    def rig(self) -> Rig:
        return self.document.rig

    @property
    def plan(self) -> Plan:
        return self.playback.plan(self.document)

    @property
    def selected(self) -> frozenset[int]:
        return self.selector.selected

    @property
    def beats(self) -> float:
        """The playhead."""
        return beat_at(self.clip, self.playhead.time_s)

    def layer(self, layer_id: int | None) -> Layer:
        """A layer of the current clip: the newest unless one is named."""
        if layer_id is not None:
            return self.clip.layer(layer_id)
        if not self.clip.layers:
            raise Refusal("This clip has no layers yet. Select a part and move it.")
        return self.clip.layers[-1]

    def saying(self, status: str, offer: str | None = None) -> "State":
        return replace(self, status=status, status_since_s=None, offer=offer)

    def selecting(self, parts: frozenset[int]) -> "State":
        return replace(self, selector=replace(self.selector, selected=parts))

    def at_beats(self, beats: float) -> "State":
        clip = self.clip
        time_s = time_at(clip, beats % clip.span_beats if clip.loops else beats)
        time_s = min(max(time_s, 0.0), clip.duration_s)
        return replace(self, playhead=replace(self.playhead, time_s=time_s))

    def with_history(self, history: History) -> "State":
        """The playhead stays on its beat, so that a change of tempo makes no jump."""
        changed = replace(self, history=history)
        if changed.rig.parts is not self.rig.parts:
            changed = replace(changed, selector=Selector(self.selected & changed.rig.parts.members), posed=None)
            changed = replace(changed, skeleton_mode=self.skeleton_mode and self.skeleton_mode.let_go())
        return changed.at_beats(self.beats if changed.clip.id == self.clip.id else 0.0)

    def with_document(self, document: Document) -> "State":
        """Whoever calls this makes an undo step of it; for an action, the table does."""
        return self.with_history(replace(self.history, present=document))

    def with_clip(self, clip: Clip) -> "State":
        """A layer that is added during a solo joins it: otherwise it would seem to have done nothing."""
        if clip.id == self.clip.id and any(layer.solo for layer in self.clip.layers):
            first_new = self.document.next_id
            layers = tuple(replace(each, solo=True) if each.id >= first_new else each for each in clip.layers)
            clip = replace(clip, layers=layers)
        return self.with_document(self.document.with_clip(clip))

    def with_layer(self, layer: Layer) -> "State":
        return self.with_clip(self.clip.with_layer(layer))
