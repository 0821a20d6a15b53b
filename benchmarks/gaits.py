"""How long a gait takes to work out. Every move of one of its sliders does that again."""

from collections.abc import Iterator
from functools import partial

from benchmarks.findings import Finding
from benchmarks.timing import least_s
from creature_teacher.formats.opening import open_file
from creature_teacher.motion.evaluation.plan import drafted
from creature_teacher.motion.evaluation.travel import Travel
from creature_teacher.studio.actions.table import perform
from creature_teacher.studio.state import State


def measure() -> Iterator[Finding]:
    for creature, pattern in (("fox", "walk"), ("fox", "gallop"), ("roach", "walk")):
        document = perform(State.opening(open_file(creature)), {"do": "gait", "pattern": pattern})[0].document
        draft_s, plan_s = least_s(
            partial(drafted, document.rig, document.clip, document.stance, Travel()), document.plan
        )
        detail = f"{plan_s * 1e3:.1f} ms with the passes that playback spreads over frames"
        yield Finding(f"Planning the {creature}'s {pattern}", draft_s * 1e3, "ms", 5, detail)
