"""Hand traces: CSV with the columns t, x, y and z, read the way people and spreadsheets save it."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.formats.files.limits import MAX_RECORDING_S, require_file_size
from creature_teacher.formats.files.text import decode_text
from creature_teacher.maths.arrays import Floats

COLUMNS = ("t", "x", "y", "z")
# Far beyond any room, and small enough that sums of squares keep a millimetre.
FURTHEST_M = 100_000.0

_MOST_TITLE_LINES = 50
_SEPARATORS = (",", ";", "\t", "|", " ")
_SECONDS = {"": 1.0, "s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 0.001}
_METRES = {"": 1.0, "m": 1.0, "metres": 1.0, "meters": 1.0, "cm": 0.01, "mm": 0.001}
_UNITS = {"t": _SECONDS, "x": _METRES, "y": _METRES, "z": _METRES}
_TYPOGRAPHY = str.maketrans({"\N{MINUS SIGN}": "-"} | dict.fromkeys("\ufeff\u200b\x1a", ""))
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


def read_trace(path: Path) -> Trace:
    try:
        require_file_size(path.stat().st_size)
        return parse_trace(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", path) from error
    except InputError as error:
        raise error.about(path) from error


def parse_trace(data: bytes) -> Trace:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("it is a spreadsheet or an archive, not text; save it as CSV")
    lines = unicodedata.normalize("NFKC", decode_text(data)).translate(_TYPOGRAPHY).split("\n")
    first, separator, headings = _header(lines)
    rows = list(_rows(lines, first, separator, [heading and heading[1][0] for heading in headings]))
    units = {heading[1][0]: heading[2] or heading[3] or "" for heading in headings if heading}
    under = dict(zip(COLUMNS, (cell.casefold().strip("-()[] ") for cell in rows[0][1]), strict=True)) if rows else {}
    if under and all(unit in _UNITS[column] for column, unit in under.items()):
        units, rows = under, rows[1:]
    for column, unit in units.items():
        if unit not in _UNITS[column]:
            raise InputError(f"{column} is in {unit[:20]!r}; use one of {', '.join(filter(None, _UNITS[column]))}")
    tracked = [row for row in rows if not any(cell.casefold() in _UNTRACKED for cell in row[1][1:])]
    if not tracked:
        raise InputError("it has a header and no samples")
    table = np.array([[_number(line, *cell) for cell in zip(COLUMNS, cells, strict=True)] for line, cells in tracked])
    _check_decimal_marks(tracked)
    table *= [_UNITS[column][units[column]] for column in COLUMNS]
    _check_range(table, tracked)
    return Trace(table[:, 0], table[:, 1:], len(rows) - len(tracked))


def _cells(lines: list[str], separator: str, first: int) -> Iterator[Row]:
    """Without padding, or the apostrophe that makes a spreadsheet keep text."""
    reader = csv.reader(
        map(str.strip, lines) if separator == " " else lines, delimiter=separator, skipinitialspace=True
    )
    try:
        for row in reader:
            yield first + reader.line_num, [cell.strip().strip("'\ufffd") for cell in row]
    except csv.Error as error:
        raise InputError(f"line {first + reader.line_num} is not CSV: {error}") from error


def _header(lines: list[str]) -> tuple[int, str, list[re.Match[str] | None]]:
    """The first line that names every column under one of the separators: its number, that one, and its headings."""
    missing = list(COLUMNS)
    for (line, text), separator in product(enumerate(lines[:_MOST_TITLE_LINES], 1), _SEPARATORS):
        ((_, cells),) = _cells([text.casefold().lstrip("# ")[: csv.field_size_limit()]], separator, line - 1)
        headings = [_HEADING.fullmatch(cell) for cell in cells]
        named = [heading[1][0] for heading in headings if heading]
        missing = min(missing, [column for column in COLUMNS if column not in named], key=len)
        if not missing and len(named) > len(COLUMNS):
            twice = max(named, key=named.count)
            raise InputError(f"line {line}: more than one column is called {twice}; remove or rename the others")
        if not missing:
            return line, separator, headings
    if len(missing) <= 2:
        raise InputError(f"its header has no column {' or '.join(missing)}; a trace needs t, x, y and z")
    raise InputError("it has no header that names the columns t, x, y and z; add one, such as t,x,y,z")


def _rows(lines: list[str], first: int, separator: str, names: list[str | None]) -> Iterator[Row]:
    places = [names.index(column) for column in COLUMNS]
    for line, cells in _cells(lines[first:], separator, first):
        if not any(cells) or _REMARK.match(cells[0]):
            continue
        if any(cells[len(names) :]):
            advice = "; with decimal commas, separate the columns with semicolons" * (separator == ",")
            raise InputError(f"line {line} has {len(cells)} values under {len(names)} headings{advice}")
        if len(cells) <= max(places):
            raise InputError(f"line {line} has only {len(cells)} of {len(names)} values")
        wanted = [cells[place] for place in places]
        # Files that were joined repeat their header.
        if any(wanted) and not all(_HEADING.fullmatch(cell.casefold()) for cell in wanted):
            yield line, wanted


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
