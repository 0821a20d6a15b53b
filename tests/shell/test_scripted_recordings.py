import numpy as np
import pytest

from creature_teacher.maths import transforms
from creature_teacher.motion.evaluation.baking import bake
from creature_teacher.motion.layers.performed import Performed
from creature_teacher.shell.replaying import replayed
from recordings.__main__ import SCRIPTS
from tests.support.needs import PROJECT

# The cycle that the script performs, a part that it moves, and the axis along which its tip goes furthest.
MOTIONS = {
    "walkthrough": (0.8, "WingTip.L", 1),
    "skull_fly": (1.2, "WingTip.R", 1),
    "fox_idle": (2.4, "TailTip", 0),
    "fox_walk": (0.9, "FrontPaw.R", 2),
    "fox_trot": (0.55, "FrontPaw.R", 2),
    "roach_scuttle": (0.8, "MiddleShin.R", 2),
    "fish_swim": (1.0, "TailTip", 0),
}
WALKERS = {"fox_walk": 4, "fox_trot": 4, "roach_scuttle": 6}


def tip_path(rig, table, name):
    part = rig.parts.names.index(name)
    posed = rig.skeleton.model_from_node(table.poses)[:, part] @ np.linalg.inv(rig.skeleton.model_from_rest_node[part])
    return transforms.apply(posed, rig.parts.tips[part])


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.__name__)
def test_each_makes_its_loop_from_at_most_four_gestures(script, tmp_path):
    path = PROJECT / "recordings" / f"{script.__name__.replace('_', '-')}.jsonl.gz"
    state, _ = replayed(path, pytest.fail)
    gestures = [layer for layer in state.clip.layers if isinstance(layer, Performed)]
    assert 1 <= len(gestures) <= 4 and all(layer.keeps_time for layer in gestures)
    table = bake(state.plan)
    cycle_s, name, axis = MOTIONS[script.__name__]
    assert state.clip.duration_s == pytest.approx(cycle_s, rel=0.05)
    sweep = np.ptp(tip_path(state.rig, table, name), axis=0) / state.rig.size
    assert sweep.argmax() == axis and sweep[axis] > 0.05
    assert len({footfall.foot for footfall in table.footfalls}) >= WALKERS.get(script.__name__, 0)
    assert (table.travel[-1, 2] > 0.1) == (script.__name__ in WALKERS)

    (tmp_path / "afresh.jsonl.gz").write_bytes(script().encoded())
    afresh, _ = replayed(tmp_path / "afresh.jsonl.gz", pytest.fail)
    as_scripted = tip_path(afresh.rig, bake(afresh.document.plan()), name)
    assert tip_path(state.rig, table, name) == pytest.approx(as_scripted, abs=0.005 * state.rig.size)
