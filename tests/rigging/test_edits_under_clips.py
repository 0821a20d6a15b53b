"""What was taught, made or spliced plays on as it did when the skeleton is edited under it."""

import numpy as np
import pytest

from creature_teacher.document.skeleton import with_joint_moved
from tests.rigging.test_editing import skin_at
from tests.support.lives import performing
from tests.support.performer import Performer, ellipse


def change_by(performer, do, name, shares=(0.2, 0.5, 0.95)):
    """The furthest that the edit moves the skin of the current clip, in the creature's sizes."""
    before = performer.state.document
    after = performer.act(do, parts=[performer.part(name)]).state.document
    assert after is not before
    moved = [skin_at(after, share=share) - skin_at(before, share=share) for share in shares]
    return np.linalg.norm(moved, axis=-1).max() / before.rig.size


def test_a_fallen_leg_stays_as_it_fell_when_its_thigh_is_split():
    assert change_by(performing("fox", "Death"), "split_bone", "FrontThigh.L", shares=(0.95,)) < 0.005


@pytest.mark.parametrize("tool", ["wave", "reach"])
def test_a_gesture_along_a_chain_runs_through_a_split_bone(tool):
    performer = Performer("fox").act(tool, on=True).select("Tail1", "Tail2", "Tail3", "TailTip")
    performer.perform(ellipse((0.15, 0, 0), (0, 0.05, 0), 0.8))
    assert change_by(performer, "split_bone", "Tail2") < 0.035


@pytest.mark.parametrize("name", ["Hips", "Chest"])
def test_a_nudge_to_a_joint_moves_the_skin_of_a_run_only_a_little(name):
    before = performing("fox", "Run").state.document
    part = before.rig.parts.names.index(name)
    after = with_joint_moved(before, part, tuple(before.rig.parts.anchors[part] + (0, 0.01, 0)), mirror=True)
    moved = [skin_at(after, share=share) - skin_at(before, share=share) for share in (0.2, 0.5, 0.8)]
    assert np.linalg.norm(moved, axis=-1).max() < 0.02 * before.rig.size


def test_a_leg_that_loses_its_paw_still_leaves_the_ground_in_a_jump():
    performer = performing("fox", "Jump")
    layers = len(performer.state.clip.layers)
    assert change_by(performer, "remove_bone", "FrontPaw.L") < 0.07
    assert len(performer.state.clip.layers) == layers


def test_a_leg_that_loses_its_paw_keeps_its_tuning():
    performer = Performer("fox").act("gait")
    paw, shin = performer.part("FrontPaw.L"), performer.part("FrontShin.L")
    performer.act("tune_leg", leg=paw, lift=2.0).act("remove_bone", parts=[paw])
    assert performer.state.clip.layers[-1].tuning(shin).lift == 2.0
