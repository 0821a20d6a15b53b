"""How long it takes to put a capture on a creature of another build."""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks.findings import Finding
from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.borrowing import with_borrowed
from creature_teacher.document.document import Document
from creature_teacher.formats.sources.reading import source_from
from creature_teacher.motion.retarget.matching import match_bodies
from tests.support.captures import bvh_text
from tests.support.sketches import Sketch

LENGTHS_S = (10, 100)
_REPEATS = 3


def _person() -> Rig:
    """Of 60 joints, with fingers and a tail."""
    sketch = Sketch()
    spine = sketch.chain("", -1, [(0, y, 0) for y in np.linspace(0.9, 1.45, 6)], 0.11)
    sketch.chain("", spine[-1], [(0, y, 0) for y in (1.47, 1.53, 1.6, 1.85)], 0.08)
    sketch.chain("", spine[0], [(0, 0.9, -z) for z in np.linspace(0.1, 0.9, 7)], 0.02)
    sketch.both_sides(
        "", spine[0], [(0.1, 0.9, 0), (0.1, 0.5, 0.01), (0.1, 0.1, 0), (0.1, 0.04, 0.13), (0.1, 0.04, 0.2)]
    )
    arms = sketch.both_sides("", spine[-1], [(x, 1.4, 0) for x in (0.03, 0.18, 0.48, 0.74, 0.82)], 0.035)
    for side, arm in zip((1, -1), arms, strict=True):
        for z in np.linspace(-0.04, 0.04, 5):
            sketch.chain("", arm[-1], [(side * x, 1.4, z) for x in (0.82, 0.86, 0.89, 0.91)], 0.007)
    assert len(sketch.names) == 60
    return build_rig(sketch.model())


def _cpu_s(file: bytes) -> float:
    document, start_s = Document.for_rig(_person()), time.process_time()
    source = source_from("walk.bvh", file).document
    with_borrowed(document, source, match_bodies(source.rig, document.rig), source.moving_clips)
    return time.process_time() - start_s


def measure() -> Iterator[Finding]:
    files = [bvh_text(seconds=length_s, turn_rad_s=0.2).encode() for length_s in LENGTHS_S]
    short_s, long_s = (min(_cpu_s(file) for _ in range(_REPEATS)) for file in files)
    yield Finding("Reading 10 s of BVH and putting it on 60 joints", short_s, "s", 1.0)
    yield Finding("The same for 100 s against 10 s", long_s / short_s, "x", 12, f"{long_s:.2f} s against {short_s:.2f}")
