"""Reads BVH: a tree of joints, and a row of positions and angles for each frame. Units and axes stay the file's."""

import re
from dataclasses import dataclass, field

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import quoted
from creature_teacher.formats.files.limits import MAX_CLIP_S, MAX_JOINTS, MAX_MAGNITUDE, require_at_most
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, length
from creature_teacher.model.clips import SampledClip, Track
from creature_teacher.model.skeleton import NodePose, Skeleton

_WORD = re.compile(r"[{}:]|[^\s{}:]+")
_CHANNEL = re.compile(r"([xyz])(position|rotation|scale)")
_SHORTEST_FRAME_S = 1e-4


@dataclass
class _Joint:
    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: list[tuple[str, int]] = field(default_factory=list)  # what, and along or about which axis


class _Words:
    """The text before the frames, word by word. Errors name the line of the last word that was taken."""

    def __init__(self, text: str) -> None:
        self.text, self.end = text, 0

    @property
    def line(self) -> int:
        return self.text.count("\n", 0, self.end) + 1

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.line}: {cause}")

    def take(self) -> str:
        found = _WORD.search(self.text, self.end)
        if found is None:
            raise InputError("it is cut short: it ends before its first frame")
        self.end = found.end()
        return found[0].lower()

    def expect(self, *wanted: str) -> None:
        for word in wanted:
            if (found := self.take()) != word.lower():
                raise self.error(f"{quoted(found)} stands where {quoted(word)} should")

    def number(self) -> float:
        return float(_numbers(self.take(), self)[0])

    def count(self, things: str) -> int:
        number = self.number()
        if number < 0 or number % 1:
            raise self.error(f"{number:g} is not a number of {things}")
        return int(number)

    def name(self) -> str:
        """All that stands before the next brace, as names may hold spaces."""
        start, brace = self.end, self.text.find("{", self.end)
        name = self.text[start:brace].strip()
        if brace < 0 or "\n" in name:
            raise self.error('no "{" follows the name of the joint')
        self.end = brace + 1
        return name


def read_bvh(text: str, clip_name: str) -> tuple[Skeleton, SampledClip]:
    """The skeleton rests with every angle at zero. An end site is a node that is not among its `joints`."""
    words = _Words("\n".join(text.splitlines()))
    start = re.search(r"\bhierarchy\s+root\b", words.text, re.IGNORECASE)
    if start is None:
        raise InputError("it is not a BVH file: it has no HIERARCHY with a ROOT")
    words.end = start.start() + len("hierarchy")
    joints, ends = _hierarchy(words)
    words.expect("Frames", ":")
    frames = words.count("frames")
    words.expect("Frame", "Time", ":")
    frame_s = words.number()
    rows = _rows(words, frames, sum(len(joint.channels) for joint in joints))
    if len(rows) > 1 and frame_s < _SHORTEST_FRAME_S:
        raise InputError(f"its frame time is {frame_s:g} s, and must be {_SHORTEST_FRAME_S:g} s or more")
    times_s = np.arange(len(rows)) * max(frame_s, 0.0)
    if times_s[-1] > MAX_CLIP_S:
        raise InputError(f"it lasts {times_s[-1]:,.0f} s, and the limit is {MAX_CLIP_S:,.0f} s")
    offsets, tracks = _motion(joints, rows, times_s)
    count = len(joints)
    skeleton = Skeleton(
        tuple(joint.name for joint in joints),
        np.array([joint.parent for joint in joints]),
        NodePose(offsets, quat.identities(count), np.ones((count, 3)), np.zeros(0)),
        frozenset(range(count)) - ends,
    )
    return skeleton, SampledClip(clip_name, float(times_s[-1]), tracks)


def _hierarchy(words: _Words) -> tuple[list[_Joint], set[int]]:
    """Every joint and end site, each after its parent, and which are the end sites."""
    joints: list[_Joint] = []
    ends: set[int] = set()
    inside = -1
    while (word := words.take()) != "motion" or inside >= 0:
        if word == "root" if inside < 0 else word in ("joint", "end"):
            name = words.name()
            if word == "end":
                ends.add(len(joints))
            joints.append(_Joint(f"{joints[inside].name}_End" if word == "end" else name, inside))
            require_at_most(len(joints) - len(ends), MAX_JOINTS, "joints or more")
            require_at_most(len(ends), MAX_JOINTS, "end sites or more")
            inside = len(joints) - 1
        elif inside >= 0 and word == "offset":
            joints[inside].offset = [words.number() for _ in range(3)]
        elif inside >= 0 and word == "channels":
            joints[inside].channels = [_channel(words) for _ in range(words.count("channels"))]
        elif inside >= 0 and word == "}":
            inside = joints[inside].parent
        else:
            wanted = "ROOT or MOTION" if inside < 0 else 'OFFSET, CHANNELS, JOINT, End Site or "}"'
            raise words.error(f"{quoted(word)} stands where {wanted} should")
    return joints, ends


def _channel(words: _Words) -> tuple[str, int]:
    word = words.take()
    if (found := _CHANNEL.fullmatch(word)) is None:
        raise words.error(f"{quoted(word)} is not a channel, such as Xposition or Zrotation")
    return found[2], "xyz".index(found[1])


def _numbers(text: str, place: _Words | int) -> Floats:
    """Numbers stand apart by spaces, so a comma can only be a decimal point."""
    try:
        numbers = np.array(text.replace(",", ".").split(), float)
        if (np.abs(numbers) <= MAX_MAGNITUDE).all():
            return numbers
    except ValueError:
        pass
    if len(words := text.split()) > 1:
        return np.concatenate([_numbers(word, place) for word in words])
    raise InputError(f"line {place if isinstance(place, int) else place.line}: {quoted(text)} is not a usable number")


def _rows(words: _Words, frames: int, width: int) -> Floats:
    if width == 0:
        raise InputError("it holds no motion: none of its joints has a channel")
    rows = []
    for number, line in enumerate(words.text[words.end :].split("\n"), words.line):
        if line.strip():
            rows.append(_numbers(line.strip(), number))
            if len(rows[-1]) != width:
                raise InputError(f"line {number} has {len(rows[-1])} numbers, and the joints have {width} channels")
    if not rows:
        raise InputError("it holds no motion: it has no frame")
    if len(rows) < frames - 1:  # Some exporters count one too many.
        raise InputError(f"it is cut short: {len(rows):,} of its {frames:,} frames are there")
    return np.array(rows)


def _motion(joints: list[_Joint], rows: Floats, times_s: Floats) -> tuple[Floats, tuple[Track, ...]]:
    """Each joint's place at rest, and the tracks. Scale channels are passed over: borrowed limbs keep their lengths."""
    offsets, tracks, columns = np.array([joint.offset for joint in joints]), [], iter(rows.T)
    for node, joint in enumerate(joints):
        places, slides, turns = np.zeros((len(rows), 3)), np.zeros(3, bool), quat.identities(len(rows))
        for (what, axis), values in zip(joint.channels, columns, strict=False):
            if what == "position":
                places[:, axis], slides[axis] = values, True
            elif what == "rotation":
                turns = quat.mul(turns, quat.from_rotvec(np.outer(np.radians(values), np.eye(3)[axis])))
        if slides.any():
            places += offsets[node] * (~slides | (joint.parent >= 0 and _adds_to(offsets[node] * slides, places)))
            tracks.append(Track(node, "translation", "LINEAR", times_s, places))
            if joint.parent >= 0 and not offsets[node].any():
                offsets[node] = np.median(places, axis=0)
        if joint.channels:
            tracks.append(Track(node, "rotation", "LINEAR", times_s, quat.continuous(turns)))
    return offsets, tuple(tracks)


def _adds_to(offset: Floats, places: Floats) -> bool:
    """Programs differ on whether a joint's position replaces its offset or adds to it. Bones keep their lengths."""
    return bool(np.median(length(places)) < np.median(length(places - offset)))
