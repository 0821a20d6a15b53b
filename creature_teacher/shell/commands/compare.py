"""`compare`: how alike a file's clips are in style, and so how well they splice."""

import json
from dataclasses import asdict, astuple
from typing import Any

from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import quoted
from creature_teacher.formats.opening import open_file
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.names import matching
from creature_teacher.motion.refining.descriptors import Descriptors, descriptors_of, ranked_donors
from creature_teacher.shell.terminal import printable, warn

_HEADINGS = ("Energy mean", "Energy variance", "Space mean", "Space variance")
_DONORS_SHOWN = 3
_RANKING = "Donors are ranked by the difference in energy variance. That is an order, not a predicted rating."


def run(file: str, clip: str | None, as_json: bool) -> int:
    document = open_file(file)
    warn(*document.rig.model.warnings)
    clips = document.moving_clips
    if len(clips) < 2:
        raise InputError(f"comparing needs two clips with motion, and it has {'one' if clips else 'none'}", file)
    hosts = clips if clip is None else [clips[place] for place in matching(clip, [each.name for each in clips])]
    if not hosts:
        names = ", ".join(quoted(other.name) for other in clips)
        raise InputError(f"there is no clip called {quoted(clip or '')}; the clips are {names}", file)
    described = {each: descriptors_of(document.plan(each)) for each in clips}
    if as_json:
        print(json.dumps({"clips": [_as_json(described, host) for host in hosts]}))
    else:
        _print_table(_overview(described) if clip is None else _donors(described, hosts[0]))
        print(f"\n{_RANKING}")
    return 0


def _as_json(described: dict[Clip, Descriptors], host: Clip) -> dict[str, Any]:
    donors = [
        {"name": donor.clip.name, "manhattan": asdict(donor.manhattan), "mahalanobis": donor.mahalanobis}
        for donor in ranked_donors(described, host)
    ]
    return {"name": host.name, "duration_s": host.duration_s, **asdict(described[host]), "donors": donors}


def _figures(descriptors: Descriptors) -> list[str]:
    return [f"{value:.3g}" for value in astuple(descriptors)]


def _overview(described: dict[Clip, Descriptors]) -> list[list[str]]:
    """Calmest first."""
    rows = [["Clip", *_HEADINGS, "Best donors"]]
    for clip in sorted(described, key=lambda each: described[each].energy_variance):
        best = ", ".join(donor.clip.name for donor in ranked_donors(described, clip)[:_DONORS_SHOWN])
        rows.append([clip.name, *_figures(described[clip]), best])
    return rows


def _donors(described: dict[Clip, Descriptors], host: Clip) -> list[list[str]]:
    rows = [[f"Distance from {host.name}", *_HEADINGS, "Mahalanobis"]]
    for rank, donor in enumerate(ranked_donors(described, host), 1):
        rows.append([f"{rank:>2}. {donor.clip.name}", *_figures(donor.manhattan), f"{donor.mahalanobis:.2f}"])
    return rows


def _print_table(rows: list[list[str]]) -> None:
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures, last in rows:
        aligned = [figure.rjust(width) for figure, width in zip(figures, widths[1:], strict=False)]
        print("  ".join([name.ljust(widths[0]), *aligned, last]))
