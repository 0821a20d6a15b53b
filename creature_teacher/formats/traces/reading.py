"""Hand traces: CSV with the columns t, x, y and z, read the way people and spreadsheets save it."""

import codecs
import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.formats.files.limits import MAX_RECORDING_S, require_file_size
from creature_teacher.maths.arrays import Floats

COLUMNS = ("t", "x", "y", "z")
# Far beyond any room, and small enough that sums of squares keep a millimetre.
FURTHEST_M = 100_000.0

_MOST_TITLE_LINES = 50
_SEPARATORS = (",", ";", "\t", "|", " ")
_SECONDS = {"": 1.0, "s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 0.001}
_METRES = {"": 1.0, "m": 1.0, "metres": 1.0, "meters": 1.0, "cm": 0.01, "mm": 0.001}
_HEADING = re.compile(r"(t|time|x|y|z)(?:\s*[(\[]\s*(.+?)\s*[)\]]|[_ ](s|ms|m|cm|mm))?")
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
# A comment or a Markdown fence, but not a spreadsheet's error such as #DIV/0! or #N/A.
_REMARK = re.compile(r"#(?![A-Z/0]+[!?]?$)|```")
_UNTRACKED = {"", "nan", "na", "n/a", "#n/a", "null"}

Row = tuple[int, list[str]]  # a line's number, and its cells under t, x, y and z


@dataclass(frozen=True, eq=False)
class Trace:
    times_s: Floats  # (N,), never decreasing
    positions_m: Floats  # (N, 3)
    untracked_rows: int = 0  # left out, because they give no position


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    width: int
    places: tuple[int, ...]  # of t, x, y and z in a row
    units: tuple[float, ...]


def read_trace(path: Path) -> Trace:
    try:
        require_file_size(path.stat().st_size)
        return parse_trace(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", path) from error
    except InputError as error:
        raise error.about(path) from error


def parse_trace(data: bytes) -> Trace:
    lines = io.StringIO(_decode(data), newline=None)
    header = _find_header(lines)
    rows = list(_rows(lines, header))
    units = header.units
    if rows and (named := _units_in(rows[0][1])):
        units, rows = named, rows[1:]
    tracked = [row for row in rows if not any(cell.casefold() in _UNTRACKED for cell in row[1][1:])]
    if not tracked:
        raise InputError("it has a header and no samples")
    table = np.array([[_number(line, *cell) for cell in zip(COLUMNS, cells, strict=True)] for line, cells in tracked])
    _check_decimal_marks(tracked)
    table *= units
    _check_range(table, tracked)
    return Trace(table[:, 0], table[:, 1:], len(rows) - len(tracked))


def _decode(data: bytes) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("it is a spreadsheet or an archive, not text; save it as CSV")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in data[:2]:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    else:
        encoding = "utf-8-sig"
    # Only the headings and the numbers are read, so a title in some other code page does no harm.
    return data.decode(encoding, errors="replace")


def _clean(cell: str) -> str:
    """Without padding, the apostrophe that makes a spreadsheet keep text, or typographic forms of a number."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-").strip("\ufeff\u200b\ufffd ")
    return cell.strip().strip("'")


def _split(line: str, separator: str) -> list[str]:
    line = line.strip() if separator == " " else line
    return [_clean(cell) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _find_header(lines: Iterator[str]) -> _Header:
    closest: list[str] = []
    for number, line in enumerate(islice(lines, _MOST_TITLE_LINES), 1):
        for separator in _SEPARATORS:
            cells = _split(line[: csv.field_size_limit()].casefold().lstrip("# ") or " ", separator)
            matches = [(place, _HEADING.fullmatch(cell)) for place, cell in enumerate(cells)]
            headings = [(match[1][0], place, match[2] or match[3] or "") for place, match in matches if match]
            found = [column for column in COLUMNS if any(column == heading[0] for heading in headings)]
            if len(found) == len(COLUMNS):
                return _header(number, separator, len(cells), headings)
            closest = max(closest, found, key=len)
    if len(closest) > 1:
        missing = " or ".join(column for column in COLUMNS if column not in closest)
        raise InputError(f"its header has no column {missing}; a trace needs t, x, y and z")
    raise InputError("it has no header that names the columns t, x, y and z; add one, such as t,x,y,z")


def _header(line: int, separator: str, width: int, headings: list[tuple[str, int, str]]) -> _Header:
    places, units = [], []
    for column in COLUMNS:
        (place, unit), *others = (heading[1:] for heading in headings if heading[0] == column)
        known = _SECONDS if column == "t" else _METRES
        if others:
            raise InputError(f"line {line}: more than one column is called {column}; remove or rename the others")
        if unit not in known:
            raise InputError(f"line {line}: {column} is in {unit[:20]!r}; use one of {', '.join(filter(None, known))}")
        places.append(place)
        units.append(known[unit])
    return _Header(line, separator, width, tuple(places), tuple(units))


def _rows(lines: Iterator[str], header: _Header) -> Iterator[Row]:
    source = map(str.strip, lines) if header.separator == " " else lines
    reader = csv.reader(source, delimiter=header.separator, skipinitialspace=True)
    try:
        for row in reader:
            line, cells = header.line + reader.line_num, [_clean(cell).strip("\x1a") for cell in row]
            if not any(cells) or _REMARK.match(cells[0]):
                continue
            if any(cells[header.width :]):
                advice = "; with decimal commas, separate the columns with semicolons" * (header.separator == ",")
                raise InputError(f"line {line} has {len(cells)} values under {header.width} headings{advice}")
            if len(cells) <= max(header.places):
                raise InputError(f"line {line} has only {len(cells)} of {header.width} values")
            wanted = [cells[place] for place in header.places]
            # Files that were joined repeat their header.
            if any(wanted) and not all(_HEADING.fullmatch(cell.casefold()) for cell in wanted):
                yield line, wanted
    except csv.Error as error:
        raise InputError(f"line {header.line + reader.line_num} is not CSV: {error}") from error


def _units_in(cells: list[str]) -> tuple[float, ...] | None:
    """The units, if this is a row of them under the headings."""
    time, *lengths = (cell.casefold().strip("-()[] ") for cell in cells)
    if time in _SECONDS and all(unit in _METRES for unit in lengths):
        return (_SECONDS[time], *(_METRES[unit] for unit in lengths))
    return None


def _number(line: int, column: str, cell: str) -> float:
    value = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else math.nan
    if not math.isfinite(value):
        advice = "; remove the thousands separators" * ("," in cell and "." in cell)
        raise InputError(f"line {line}: {column} is {cell[:30]!r}, which is not a number{advice}")
    return value


def _check_decimal_marks(rows: list[Row]) -> None:
    """A comma is a decimal mark, unless it might as well separate thousands."""
    commas = [(line, cell) for line, cells in rows for cell in cells if "," in cell]
    if commas and all(_GROUPED.fullmatch(cell) for _, cell in commas):
        line, cell = commas[0]
        readings = f"{cell.replace(',', '.')} or {cell.replace(',', '')}"
        raise InputError(f"line {line}: {cell} could be {readings}; save it with decimal points and no grouping")


def _check_range(table: Floats, rows: list[Row]) -> None:
    times_s = table[:, 0]
    backwards = np.flatnonzero(times_s[1:] < times_s[:-1])
    if backwards.size:
        (_, before), (line, after) = rows[backwards[0] : backwards[0] + 2]
        raise InputError(f"line {line}: t goes back from {before[0]} to {after[0]}; sort the rows by t")
    if float(times_s[-1]) - float(times_s[0]) > MAX_RECORDING_S:
        raise InputError("it lasts more than 4 hours; if t is in milliseconds, head that column 't (ms)'")
    far = np.flatnonzero(np.abs(table[:, 1:]).max(axis=1) > FURTHEST_M)
    if far.size:
        raise InputError(f"line {rows[far[0]][0]}: the hand is more than 100 km away; positions are in metres")
