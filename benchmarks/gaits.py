"""How long a gait takes to work out. Every move of one of its sliders does that again."""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks.findings import Finding
from creature_teacher.document.document import Document
from creature_teacher.formats.opening import open_file
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.evaluation.plan import drafted, expansion_of
from creature_teacher.motion.evaluation.travel import Travel
from creature_teacher.studio.actions.table import perform
from creature_teacher.studio.state import State

_TRIES = 20


def _steps_s(document: Document) -> Floats:
    expansion, (gait,) = expansion_of(document.rig, document.clip, document.stance), document.clip.layers
    marks_s = [time.perf_counter()]
    for step in gait.stages(expansion):
        step()
        marks_s.append(time.perf_counter())
    drafted(expansion, Travel())
    marks_s.append(time.perf_counter())
    return np.diff(marks_s)


def measure() -> Iterator[Finding]:
    for creature, pattern in (("fox", "walk"), ("fox", "gallop"), ("roach", "walk")):
        document = perform(State.opening(open_file(creature)), {"do": "gait", "pattern": pattern})[0].document
        steps_s = np.min([_steps_s(document) for _ in range(_TRIES)], axis=0)
        detail = f"{steps_s.sum() * 1e3:.1f} ms in all {len(steps_s)} steps"
        yield Finding(f"The longest step in planning the {creature}'s {pattern}", steps_s.max() * 1e3, "ms", 2, detail)
