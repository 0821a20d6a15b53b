"""Opens the test drive, or times its controllers with no window."""

import json
from pathlib import Path

from creature_teacher.drive.controllers import ControllerName
from creature_teacher.drive.measuring import CHANGES, PAPER_S, response_times_s
from creature_teacher.drive.repertoire import repertoire_of
from creature_teacher.errors import InputError
from creature_teacher.formats.opening import open_file

_TITLES: dict[ControllerName, str] = {"switch": "Switch", "blend": "Blend", "movetree": "MoveTree"}
_FOOTNOTE = (
    "The paper is Normoyle and Joerg's; these are the times of its table 3.\n"
    "MoveTree's constants were fitted to that table, so its agreement is a calibration, not evidence."
)


def run(
    file: str, measure: bool, as_json: bool, headset: bool | None, record: Path | None, size_px: tuple[int, int] | None
) -> int:
    if measure:
        times_s = response_times_s(repertoire_of(open_file(file)))
        rounded = {name: {change: round(time_s, 4) for change, time_s in row.items()} for name, row in times_s.items()}
        print(json.dumps(rounded) if as_json else _table(times_s))
        return 0
    if as_json:
        raise InputError("--json goes with --measure")
    from creature_teacher.shell.launching import launched

    with launched(file, headset, record, size_px, first_actions=({"do": "drive", "on": True},)) as loop:
        loop.run()
    return 0


def _table(times_s: dict[ControllerName, dict[str, float]]) -> str:
    lines = [
        f"{'Seconds':<14}" + "".join(f"{_TITLES[name]:>16}" for name in times_s),
        " " * 14 + f"{'ours':>9}{'paper':>7}" * len(times_s),
    ]
    for index, change in enumerate(CHANGES):
        cells = (f"{row[change]:9.2f}{PAPER_S[name][index]:7.2f}" for name, row in times_s.items())
        lines.append(f"{change.replace('_', ' ').capitalize():<14}" + "".join(cells))
    return "\n".join([*lines, "", _FOOTNOTE])
