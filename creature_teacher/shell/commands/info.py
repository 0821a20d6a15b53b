"""`info`: describes a rig, for people or for scripts."""

import json
from collections.abc import Iterator
from typing import Any

from creature_teacher.anatomy.rig import Rig
from creature_teacher.formats.opening import open_file
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats
from creature_teacher.shell.terminal import printable, warn
from creature_teacher.teaching.picking import pick_point

_DEEPEST_INDENT = 24


def run(rig: str, as_json: bool) -> int:
    opened = open_file(rig).rig
    warn(*opened.model.warnings)
    if as_json:
        print(json.dumps(describe(opened)))
    else:
        print("\n".join(printable(line) for line in _report(rig, opened)))
    return 0


def describe(rig: Rig) -> dict[str, Any]:
    """Positions are in the file's default pose. If the studio shows it in another, `standing` has them in that too."""
    points = {part: pick_point(rig, part) for part in rig.parts.nodes}
    shown = _described(rig, points)
    if rig.model.saved_pose is None:
        return shown
    skeleton = rig.skeleton
    posed = skeleton.model_from_node(rig.model.saved_pose) @ transforms.invert(skeleton.model_from_rest_node)
    saved = _described(rig.reposed(posed), {part: transforms.apply(posed[part], at) for part, at in points.items()})
    return saved | {"standing": {key: shown[key] for key in ("bounds", "parts", "legs")}}


def _described(rig: Rig, points: dict[int, Floats]) -> dict[str, Any]:
    parts, anatomy = rig.parts, rig.anatomy
    return {
        "bounds": rig.bounds.tolist(),
        "parts": [
            {
                "node": part,
                "name": parts.names[part],
                "parent": None if part == parts.root else int(parts.carriers[part]),
                "anchor": parts.anchors[part].tolist(),
                "tip": parts.tips[part].tolist(),
                "point": points[part].tolist(),
            }
            for part in parts.nodes
        ],
        "clips": [{"name": clip.name, "duration_s": clip.duration_s} for clip in rig.model.clips],
        "forward": anatomy.forward,
        "ground_y": anatomy.ground_y,
        "legs": [{"parts": leg.parts, "sole": leg.sole, "side": leg.side, "row": leg.row} for leg in anatomy.legs],
        "pairs": anatomy.pairs,
        "chains": [{"kind": chain.kind, "parts": chain.parts} for chain in anatomy.chains],
    }


def _report(title: str, rig: Rig) -> Iterator[str]:
    anatomy, clips = rig.anatomy, rig.model.clips
    x, y, z = rig.bounds[1] - rig.bounds[0]
    yield title
    yield f"  Size     {x:.3g} x {y:.3g} x {z:.3g} (X, Y, Z), {len(rig.skin.triangles):,} triangles"
    yield f"  Faces    {_heading(anatomy.forward[0], anatomy.forward[2])}"
    yield from _section("Parts", len(rig.parts.nodes), _tree(rig))
    legs = (f"{leg.side:<5} {leg.row + 1}  {_span(rig, leg.parts)}" for leg in anatomy.legs)
    yield from _section("Legs", len(anatomy.legs), legs)
    chains = (f"{chain.kind:<7}  {_span(rig, chain.parts)}" for chain in anatomy.chains)
    yield from _section("Chains", len(anatomy.chains), chains)
    yield from _section("Clips", len(clips), (f"{clip.duration_s:5.2f} s  {clip.name}" for clip in clips))


def _section(title: str, count: int, lines: Iterator[str]) -> Iterator[str]:
    yield ""
    yield f"{title} ({count or 'none'})"
    yield from (f"  {line}" for line in lines)


def _heading(x: float, z: float) -> str:
    for name, amount in (("X", x), ("Z", z)):
        if abs(amount) > 0.999:
            return f"{'+' if amount > 0 else '-'}{name}"
    return f"({x:.2f}, 0, {z:.2f})"


def _span(rig: Rig, parts: tuple[int, ...]) -> str:
    first, last = (rig.parts.names[part] for part in (parts[0], parts[-1]))
    return first if len(parts) == 1 else f"{first} to {last}, {len(parts)} parts"


def _tree(rig: Rig) -> Iterator[str]:
    """Each part with its node. Only a fork indents, so that a long tail does not run off the screen."""
    parts = rig.parts
    waiting = [(parts.root, "", "")]
    while waiting:
        part, lead, indent = waiting.pop()
        yield f"{part:>4}  {lead}{parts.names[part]}"
        children = parts.children[part]
        indent = indent[: 3 * _DEEPEST_INDENT]
        if len(children) == 1:
            waiting.append((children[0], indent, indent))
        else:
            for child in reversed(children):
                waiting.append((child, indent + "+- ", indent + ("   " if child == children[-1] else "|  ")))
