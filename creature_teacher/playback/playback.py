"""The owner of all that is derived from an open document. Closing the document frees it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.clips import SampledClip
from creature_teacher.motion.clips.clip import Clip, Layer
from creature_teacher.motion.evaluation.plan import PASSES, Plan, drafted, expansion_of
from creature_teacher.motion.evaluation.travel import Travel, travel_in
from creature_teacher.playback.baked import BakedClip
from creature_teacher.playback.jobs import Job, Steps, in_steps
from creature_teacher.playback.player import Player
from creature_teacher.playback.poses import ShownPose
from creature_teacher.playback.tasks import Outcome, Pending, Task

Result = TypeVar("Result")
_MOST_REMEMBERED = 8  # for each function


class Playback:
    """Whatever the step asks of it is a pure function of the arguments, so a replay needs no clock."""

    def __init__(self) -> None:
        self.outcomes: list[tuple[Task, Outcome]] | None = None  # a window's: those that it has for the waiting action
        self.run_unseen: Callable[[Task, Callable[[Outcome], None]], None] | None = None  # a window's worker
        self._latest: dict[object, tuple[Task, Any]] = {}  # for each function given to `latest`
        self._asking = False
        self._arrivals = 0
        self._remembered: dict[object, dict[tuple[Any, ...], Any]] = {}
        self._player: Player | None = None

    def remembered(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """The function's result, kept for the few latest arguments that it was given."""
        kept = self._remembered.setdefault(function, {})
        result: Result = kept.pop(arguments) if arguments in kept else function(*arguments)
        kept[arguments] = result
        if len(kept) > _MOST_REMEMBERED:
            del kept[next(iter(kept))]
        return result

    def long(self, label: str, function: Callable[..., Result], *arguments: Any) -> Result:
        """For an action. In a window it raises `Pending`, and the action comes again with the outcome at hand.

        Take the arguments from the document and the action's fields. If they differ the second time, as the playhead
        would, the work is done again here and holds up the frame.
        """
        task = Task(label, function, arguments)
        for done, outcome in self.outcomes or ():
            if done.is_like(task):
                result: Result = outcome.result()
                return result
        if self.outcomes is None or any(done.function is function for done, _ in self.outcomes):
            return function(*arguments)
        raise Pending(task)

    def latest(self, function: Callable[..., Result], *arguments: Any) -> Result | None:
        """For the panel, never the step: long work that no frame waits for. In a window this is the result for earlier
        arguments, or None, until the worker has caught up."""
        task, (done, result) = Task("", function, arguments), self._latest.get(function, (None, None))

        def arrived(outcome: Outcome) -> None:
            self._asking, self._arrivals = False, self._arrivals + 1
            self._latest[function] = (task, outcome.value)

        if self.run_unseen is None:
            return self.remembered(function, *arguments)
        if not (self._asking or (done and done.is_like(task))):
            self._asking = True
            self.run_unseen(task, arrived)
        return result

    @property
    def version(self) -> tuple[object, int]:
        """It changes whenever `shown_plan` or `latest` may have."""
        return self._player and self._player.baked, self._arrivals

    def shown_plan(self, document: Document) -> Plan:
        """For the panel, never the step. In a window it may be a few frames behind an edit, or of the clip before."""
        return self.plan(document) if self.run_unseen is None else self.player(document).baked.plan

    def plan(self, document: Document, clip: Clip | None = None) -> Plan:
        """Of the current clip unless another is given."""
        return self._baking(document, clip).finish().plan

    def mean_pose(self, document: Document) -> Floats:
        """Of the current clip, as `posed_from_rest` gives it."""
        return self._baking(document).finish().mean_pose.finish()

    def show(self, document: Document) -> Player:
        """Puts its current clip on show at once."""
        baked = self._baking(document).finish()
        self._player = self._player or Player(baked)
        self._player.switch_to(baked)
        return self._player

    def player(self, document: Document) -> Player:
        """An earlier version may still be on show, but never one with other parts."""
        if self._player is None or self._player.baked.plan.rig.layout is not document.rig.layout:
            return self.show(document)
        return self._player

    def work(self, document: Document, share: float, trails: bool) -> bool:
        """Does one step towards showing the current clip from this share of it; false once there is none left."""
        return self.player(document).work(self._baking(document), share, trails)

    def pose_at(self, document: Document, share: float, elapsed_s: float) -> ShownPose:
        return self.player(document).pose_at(self._baking(document), share, elapsed_s)

    def pose_under(self, document: Document, live: Sequence[Layer], time_s: float) -> ShownPose:
        """With the layers of a gesture on top. The pinch has had the clip planned."""
        return self.show(document).pose_under(live, time_s)

    def _baking(self, document: Document, clip: Clip | None = None) -> Job[BakedClip]:
        """Known by only what the motion depends on, so that editing one clip leaves the others' alone."""
        return self.remembered(self._new_job, document.rig, clip or document.clip, document.stance)

    def _new_job(self, rig: Rig, clip: Clip, stance: Clip) -> Job[BakedClip]:
        return Job(
            _planned, rig, clip, stance, clip.played_base and self.remembered(_travel_job, rig, clip.played_base)
        )


def _travel_job(rig: Rig, base: SampledClip) -> Job[Travel]:
    return Job(in_steps, rig, travel_in(rig, base))


def _planned(rig: Rig, clip: Clip, stance: Clip, travel: Job[Travel] | None) -> Steps[BakedClip]:
    """`plan_of`, a step at a time."""
    base_travel, expansion = (yield from travel.steps()) if travel else Travel(), expansion_of(rig, clip, stance)
    for layer in clip.playing_layers():
        for stage in layer.stages(expansion):
            yield
            stage()
    yield
    plan = drafted(expansion, base_travel)
    yield
    for make in PASSES:
        if sampling := make(plan):
            plan = yield from in_steps(rig, sampling)
    return BakedClip(plan)
