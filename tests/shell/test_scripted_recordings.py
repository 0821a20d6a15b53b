import gzip

import numpy as np
import pytest

from creature_teacher.motion.evaluation.baking import bake
from creature_teacher.motion.evaluation.plan import plan_of
from creature_teacher.motion.layers.performed import Performed
from creature_teacher.shell.replaying import replayed
from recordings.__main__ import SCRIPTS
from tests.support.needs import PROJECT

WALKERS = {"fox_walk": 4, "fox_trot": 4, "roach_scuttle": 6}


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.__name__)
def test_each_makes_its_loop_from_at_most_four_gestures(script):
    path = PROJECT / "recordings" / f"{script.__name__.replace('_', '-')}.jsonl.gz"
    assert gzip.decompress(path.read_bytes()).count(b"\n") == gzip.decompress(script().encoded()).count(b"\n")
    state, _ = replayed(path, pytest.fail)
    gestures = [layer for layer in state.clip.layers if isinstance(layer, Performed)]
    assert 1 <= len(gestures) <= 4 and all(layer.keeps_time for layer in gestures)
    table = bake(plan_of(state.rig, state.document))
    assert np.ptp(table.poses.rotation, axis=0).max() > 0.05
    assert len({footfall.foot for footfall in table.footfalls}) >= WALKERS.get(script.__name__, 0)
    assert (table.travel[-1, 2] > 0.1) == (script.__name__ in WALKERS)
