"""Which stretch of a file's keys is the clip, and whether it is a loop. glTF says neither."""

import re
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.derived import derived
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, length
from creature_teacher.model.clips import KeySpan, SampledClip, Track, sample_track, stacked

_LOOP_ENDING = re.compile(r"(?<![a-z])(loop|cycle)(ed|ing|s)?( \d+)*$")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ONE_SHOT_WORDS = re.compile(
    r"death|die[sd]?|dying|attack|hit|hurt|damage|jump|leap|bite|punch|kick|slash|stab|shoot|throw|cast|dodge|land"
    r"|spawn|start|end|stop|reload|pick|interact|roar|howl|bark|once"
)
_LOOP_WORDS = re.compile(
    r"(idle|walk|run|runn|jog|jogg|sprint|trot|gallop|canter|sneak|crawl|fly|flap|glid|glide|hover|swim|swimm)(ing)?"
)

_MOVES = 1e-5  # a key's change below this is rounding
_FRAME_S = 1 / 30  # assumed where keys are too far apart to be frames
_LONGEST_FRAME_S = 0.1
_SAME_TIME_S = 1e-4  # key times are float32, so a frame's may lie a hair after it
_HELD = 0.05  # of the step beside it: an end frame that moves less is a repeated key
_MOST_HELD = 2
# The rest compare the gap from the last pose to the first with a frame's step there, or with the range of the motion.
_A_FRAME_SHORT = 0.5
_CLOSES_STEPS = 2.5
_CLOSES_RANGE, _NAMED_LOOP_CLOSES_RANGE = 0.1, 0.5
_TRAVELS_STEPS = 3.5
_RANGE_SAMPLES = 9


def with_cycle(clip: SampledClip, loops: bool | None = None) -> SampledClip:
    """With its `span` and `loops` found. Give `loops` where the file states it."""
    keyed = [
        track.times_s for track in (*clip.tracks, *(each.track for each in clip.pointed)) if len(track.times_s) > 1
    ]
    start_s = min((float(times_s[0]) for times_s in keyed), default=0.0)
    end_s = max((float(times_s[-1]) for times_s in keyed), default=0.0)
    # The last word that says anything decides, so `Jump_Idle` loops and `Idle_Hit` does not.
    words = [word.casefold() for word in _WORD.findall(clip.name.rpartition("|")[2])]
    telling = [word for word in words if _ONE_SHOT_WORDS.fullmatch(word) or _LOOP_WORDS.fullmatch(word)]
    if loops is None and _LOOP_ENDING.search(" ".join(words)):
        loops = True
    if loops is None and ("to" in words or (telling and _ONE_SHOT_WORDS.fullmatch(telling[-1]))):
        loops = False
    span = KeySpan(start_s, end_s)
    if loops is False or clip.taught or (ends := _Ends.of(clip, span)) is None:
        return replace(clip, loops=loops is not False and (bool(loops) or not clip.taught), span=span)
    if loops or ends.closes(_NAMED_LOOP_CLOSES_RANGE if telling else _CLOSES_RANGE):
        return replace(clip, loops=True, span=ends.as_loop())
    return replace(clip, loops=False, span=span)


@dataclass(frozen=True)
class _Ends:
    """A clip's first and last few frames, each a row of all the numbers that make its pose."""

    span: KeySpan
    frame_s: float
    first: Floats
    last: Floats  # counting backwards
    range: float
    stepped: bool

    @staticmethod
    def of(clip: SampledClip, span: KeySpan) -> "_Ends | None":
        """None if nothing moves. Places count only where nothing else does, as a loop may travel."""
        tracks = [track for track in clip.tracks if len(track.times_s) > 1]
        stacks = _moving([track for track in tracks if track.path == "rotation"])
        stacks = stacks or _moving([track for track in tracks if track.path != "rotation"])
        if not stacks or span.end_s <= span.start_s:
            return None
        densest = max(stacks, key=lambda stack: len(stack.times_s))
        stepped = all(stack.interpolation == "STEP" for stack in stacks)
        frame_s = float(np.median(np.diff(densest.times_s)))
        if frame_s <= 0 or (frame_s > _LONGEST_FRAME_S and not stepped):
            frame_s = _FRAME_S
        inward_s = np.arange(_MOST_HELD + 2) * frame_s
        spread_s = np.linspace(span.start_s, span.end_s, _RANGE_SAMPLES)
        times_s = np.concatenate([span.start_s + inward_s, span.end_s - inward_s, spread_s]) + stepped * _SAME_TIME_S
        poses = np.hstack([_pose_numbers(stack, times_s) for stack in stacks])
        first, last, _ = np.split(poses, [len(inward_s), 2 * len(inward_s)])
        return _Ends(span, frame_s, first, last, float(np.linalg.norm(poses - first[0], axis=1).max()), stepped)

    def closes(self, share_of_range: float) -> bool:
        _, _, gap, step = self._seam()
        return gap <= share_of_range * self.range or (
            gap <= _CLOSES_STEPS * step and (gap < self.range or self.stepped)
        )

    def as_loop(self) -> KeySpan:
        """Without keys that only repeat an end, and with the frame back to the start if the file leaves that out."""
        held_first, held_last, _, _ = self._seam()
        first, last = self.first[held_first:], self.last[held_last:]
        # Plain sums, so that one stray joint does not outweigh all the legs.
        gap = np.abs(first[0] - last[0]).sum()
        step = (np.abs(first[1] - first[0]).sum() + np.abs(last[1] - last[0]).sum()) / 2
        closed = gap <= _HELD * step + _MOVES
        # A last key that is nearly the first gives way to it.
        dropped = held_last + int(not closed and gap < _A_FRAME_SHORT * step)
        start_s, end_s = self.span.start_s + held_first * self.frame_s, self.span.end_s - dropped * self.frame_s
        return KeySpan(start_s, end_s, 0.0 if closed else self.frame_s) if end_s > start_s else self.span

    def _seam(self) -> tuple[int, int, float, float]:
        """The frames held at the start and at the end, and between those, the gap and a frame's step."""
        (held_first, first_step), (held_last, last_step) = self._held(self.first), self._held(self.last)
        gap = float(np.linalg.norm(self.first[held_first] - self.last[held_last]))
        return held_first, held_last, gap, (first_step + last_step) / 2

    def _held(self, poses: Floats) -> tuple[int, float]:
        """A motion that eases out, or pauses for longer, holds nothing. Nor does stop motion, which is all holds."""
        steps = np.linalg.norm(np.diff(poses, axis=0), axis=1)
        for count in range(_MOST_HELD * (not self.stepped), 0, -1):
            if steps[:count].max() < _HELD * steps[count]:
                return count, float(steps[count])
        return 0, float(steps[0])


def _moving(tracks: list[Track]) -> list[Track]:
    return [stack for stack, _ in stacked(tracks) if np.ptp(stack.values, axis=0).max() > _MOVES]


def _pose_numbers(stack: Track, times_s: Floats) -> Floats:
    """Rotations as matrices, which unlike quaternions are alike after a whole turn."""
    values = sample_track(stack, times_s)
    return (quat.to_matrix(values) if stack.path == "rotation" else values).reshape(len(times_s), -1)


@derived
def timed(clip: SampledClip, span: KeySpan) -> SampledClip:
    """The span's keys alone, from time 0. A node that is animated through a pointer gets an ordinary track."""
    pointed = [replace(each, track=_timed_track(each.track, span)) for each in clip.pointed]
    tracks = {(each.track.node, each.track.path): each.track for each in pointed if each.track.node >= 0}
    tracks |= {(track.node, track.path): _timed_track(track, span) for track in clip.tracks}
    return replace(clip, duration_s=span.duration_s, tracks=tuple(tracks.values()), pointed=tuple(pointed), span=None)


def _timed_track(track: Track, span: KeySpan) -> Track:
    if span.closing_s and len(track.times_s) > 1:
        track = _closed(track, span)
    return replace(track, times_s=track.times_s - span.start_s - _SAME_TIME_S * (track.interpolation == "STEP"))


def _closed(track: Track, span: KeySpan) -> Track:
    """With one more key: the first pose again, or for a track that travels or turns away, one more step onward."""
    times_s = np.array([span.start_s, span.start_s + span.closing_s, span.end_s - span.closing_s, span.end_s])
    late_s = _SAME_TIME_S * (track.interpolation == "STEP")
    first, second, before, last = sample_track(replace(track, values=track.values[:, None]), times_s + late_s)[:, 0]
    if track.path == "rotation":
        first, second, before = (quat.nearest(each, last) for each in (first, second, before))
    gap, step = np.abs(last - first), np.maximum(np.abs(second - first), np.abs(last - before))
    if track.path == "rotation":
        gap, step = length(gap), length(step)
    # Only a node's place and heading go on for ever; a weight or a colour would leave its range.
    onward = 2 * last - before if track.node >= 0 and track.path in ("translation", "rotation") else last
    closing = np.where(gap > _TRAVELS_STEPS * step, onward, first)
    kept = track.times_s <= span.end_s + _SAME_TIME_S
    added = np.array([last, closing])
    if track.interpolation == "CUBICSPLINE":
        slopes = np.tile((closing - last) / span.closing_s, (2, 1))
        added = np.stack([slopes, added, slopes], axis=1)
    end_s = max(span.end_s, track.times_s[kept].max(initial=span.end_s))
    added_s = [end_s, span.end_s + span.closing_s]
    return replace(
        track, times_s=np.append(track.times_s[kept], added_s), values=np.vstack([track.values[kept], added])
    )
