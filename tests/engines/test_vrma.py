"""three-vrm plays our VRM animations on avatars of both versions."""

from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.model.clips import SampledClip, Track
from tests.support.avatar import avatar
from tests.support.engine_cases import TIMES_S, TOLERANCE, Case
from tests.support.judges import Posing, validator_errors, vrma_poses
from tests.support.taught import taught

pytestmark = pytest.mark.engines


def smiling(version, folder):
    """It swings its limbs and its hips, over a clip that takes its morph from 0 to 0.5 in a second."""
    rig = avatar(version)
    (body,) = rig.skeleton.morph_spans
    smile = SampledClip("Smile", 1.0, (Track(body, "weights", "LINEAR", np.array([0.0, 1.0]), np.array([[0], [0.5]])),))
    document = taught(rig, parts=list(rig.parts.nodes))
    return Case(document.with_clip(replace(document.clip, base=smile)), folder / f"vrm{version}")


def test_bones_and_expressions_play_on_the_avatar_and_on_one_that_faces_the_other_way(tmp_path):
    cases = [smiling(version, tmp_path) for version in (0, 1)]
    avatars, animations = ([case.export(ending) for case in cases] for ending in (".vrm", ".vrma"))
    pairs = [(taught_on, played_on) for taught_on in (0, 1) for played_on in (0, 1)]
    answers = vrma_poses(*(Posing(avatars[played], str(animations[taught_on]), TIMES_S) for taught_on, played in pairs))
    for (taught_on, played_on), (places, expressions) in zip(pairs, answers, strict=True):
        case, joints = cases[taught_on], sorted(cases[taught_on].rig.skeleton.joints)
        ours = case.matrices[:, joints][..., :3, 3] * ([1, 1, 1] if taught_on == played_on else [-1, 1, -1])
        assert np.abs(places[:, joints] - ours).max() < TOLERANCE * case.rig.size < np.ptp(ours, axis=0).max() / 20
        assert expressions["happy"] == pytest.approx(TIMES_S, abs=1e-4)
    assert validator_errors(*animations) == [set(), set()]
