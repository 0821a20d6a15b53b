"""Recordings: a header, then one frame of input a line, as JSON Lines."""

import base64
import binascii
import gzip
import io
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from creature_teacher.checking import chain, checked, number, object_of, one_of
from creature_teacher.controls.frame import Frame
from creature_teacher.controls.placement import Placement
from creature_teacher.errors import InputError
from creature_teacher.formats.files.bundled import BUILT_IN_CREATURES
from creature_teacher.formats.files.json_text import Json, parse_json_object
from creature_teacher.formats.files.limits import MAX_FILE_BYTES, MAX_RECORDING_S
from creature_teacher.formats.files.text import text_stream
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.project.archive import decode_project, encode_project
from creature_teacher.formats.recording.frames import POSITION, frame_from_json
from creature_teacher.formats.recording.sources import HeldSources
from creature_teacher.studio.state import State

FORMAT = "creature-teacher-recording"
VERSION = 1

_LONGEST_FRAME_LINE = 1 << 20
_ROOM_SIZES_M = (1e-6, 1e6)
_PLACEMENT = chain(
    object_of(position=POSITION, yaw=number, scale=number),
    lambda fields, _: Placement(
        fields.get("position", (0.0, 0.0, 0.0)), fields.get("yaw", 0.0), fields.get("scale", 1.0)
    ),
)
_HEADER = object_of(dominant=one_of("left", "right"), placement=_PLACEMENT)


def header_of(state: State, rig_name: str) -> Json:
    """It holds the whole starting project, so the recording replays wherever it is sent."""
    placement = state.placement
    return {
        "format": FORMAT,
        "version": VERSION,
        "rig": rig_name,
        "placement": {"position": list(placement.position), "yaw": placement.yaw, "scale": placement.scale},
        "dominant": state.dominant,
        "project": base64.b64encode(encode_project(state.document)).decode(),
    }


def line_of(value: Json) -> bytes:
    return json.dumps(value, separators=(",", ":"), allow_nan=False).encode() + b"\n"


class Recording:
    """Reads as it goes, so its length costs no memory. Use it in a `with` statement."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self.path, self._warn = path, warn
        self.line_number = 0
        self.rig_path: Path | None = None
        self._files = ExitStack()
        self._sources = HeldSources(path.parent)

    def __enter__(self) -> "Recording":
        try:
            self._text = self._opened()
        except (OSError, EOFError, zlib.error) as error:
            self._files.close()
            cause = getattr(error, "strerror", None) or "its compression is damaged"
            raise InputError(f"it cannot be read ({cause})", self.path) from None
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    def at_line(self, error: InputError) -> InputError:
        return InputError(f"line {self.line_number}: {error}", self.path)

    def start(self) -> State:
        """Reads the header."""
        line = self._line(MAX_FILE_BYTES)
        try:
            state = self._state_from(parse_json_object(line) if line.startswith("{") else {})
            return replace(state, open_source=self._sources.open)
        except InputError as error:
            raise InputError(str(error), self.path) from None

    def frames(self) -> Iterator[Frame]:
        first_s = last_s = None
        while line := self._line(_LONGEST_FRAME_LINE):
            try:
                fields = parse_json_object(line)
            except InputError as error:
                if line.endswith("\n") or self._line(1):
                    raise self.at_line(error) from None
                self._warn(f"{self.path}: it is cut off in line {self.line_number}, and was replayed up to there")
                return
            try:
                if self._sources.takes(fields):
                    continue
                frame = frame_from_json(fields)
                first_s = frame.t_s if first_s is None else first_s
                _require_timely(frame.t_s, first_s, last_s)
            except InputError as error:
                raise self.at_line(error) from None
            last_s = frame.t_s
            yield frame

    def _opened(self) -> IO[str]:
        file: Any = self._files.enter_context(self.path.open("rb"))
        if file.peek(2)[:2] == b"\x1f\x8b":
            file = self._files.enter_context(io.BufferedReader(_Salvaged(gzip.GzipFile(fileobj=file), self._cut_off)))
        return self._files.enter_context(text_stream(file))

    def _cut_off(self) -> None:
        self._warn(f"{self.path}: its compressed data ends early")

    def _line(self, longest: int) -> str:
        """The next line that is not blank, or nothing at the end."""
        try:
            while line := self._text.readline(longest):
                self.line_number += 1
                if line.strip():
                    return line.lstrip()
        except (OSError, zlib.error):
            raise InputError(f"it is damaged after line {self.line_number}", self.path) from None
        return ""

    def _state_from(self, header: Json) -> State:
        if header.get("format") != FORMAT:
            raise InputError(f'it is not a recording: its first line must be a header with "format": "{FORMAT}"')
        version = header.get("version")
        if version != VERSION or isinstance(version, bool):
            raise InputError(
                f"it is a version {ascii(version)[:20]} recording, and this program reads version {VERSION}"
            )
        sound = checked(_HEADER, header | {"dominant": header.get("dominant") or "right"}, "header")
        placement, dominant = sound.get("placement"), sound["dominant"]
        document = _embedded(header["project"]) if "project" in header else open_file(self._source(header))
        if placement and not _ROOM_SIZES_M[0] < placement.scale * document.rig.size < _ROOM_SIZES_M[1]:
            raise InputError(
                "the placement's scale must be positive, and give the creature a size that a room can hold"
            )
        return State.opening(document, placement, dominant)

    def _source(self, header: Json) -> str | Path:
        name = header.get("rig")
        if not isinstance(name, str) or not name or "\0" in name:
            raise InputError("the header must name its 'rig': a built-in creature or a file")
        if name in BUILT_IN_CREATURES:
            return name
        self.rig_path = self.path.parent / name.replace("\\", "/")
        return self.rig_path


class _Salvaged(io.RawIOBase):
    """A gzip stream that simply ends where a crash cut it off."""

    def __init__(self, file: gzip.GzipFile, cut_off: Callable[[], None]) -> None:
        self._file: gzip.GzipFile | None = file
        self._cut_off = cut_off

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return 0 if self._file is None else self._file.readinto1(buffer)
        except EOFError:
            self._file = None
            self._cut_off()
            return 0


def _embedded(text: object) -> Any:
    try:
        return decode_project(base64.b64decode(str(text), validate=True), "the project in its header")
    except (binascii.Error, ValueError):
        raise InputError("the project in its header is damaged") from None


def _require_timely(t_s: float, first_s: float, last_s: float | None) -> None:
    if last_s is not None and t_s < last_s:
        raise InputError(f"time goes backwards, from {last_s:g} to {t_s:g} s")
    if t_s - first_s > MAX_RECORDING_S:
        raise InputError(f"it lasts longer than the limit of {MAX_RECORDING_S / 3600:g} hours")
