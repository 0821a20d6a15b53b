"""Pausing, and dragging a limb."""

import numpy as np
import pytest

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.maths import transforms
from creature_teacher.motion.clips.timing import time_at
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.studio.view.presenter import shown_pose
from tests.support.animated import animated_fox
from tests.support.moments import attack, out_and_back, tips_at
from tests.support.performer import Performer, ellipse, stroke
from tests.support.walkers import Walker

CLIPS = {
    "one-shot": lambda: attack().act("ground", on=True),
    "gait": lambda: Walker("fox").act("gait"),
    "the file's walk": lambda: Performer(animated_fox()).act("switch_clip", name="Walk"),
    "the file's bite": lambda: Performer(animated_fox()).act("switch_clip", name="Bite"),
}
LIMBS = {
    "head": lambda rig: ["Head"],
    "leg": lambda rig: rig.anatomy.legs[0].parts[:1],
    "body": lambda rig: rig.parts.nodes,
}


def frames_s(person):
    return np.linspace(0, person.clip.duration_s, 41)


def outside(person, times_s):
    clip, once = person.clip, person.clip.layers[-1].once
    since_s = times_s - time_at(clip, once.start_beats)
    since_s = since_s % clip.duration_s if clip.loops else since_s
    return (since_s < 0) | (since_s > once.length_beats * clip.beat_s)


def soles_at(plan, times_s):
    return legs_of(plan.rig).soles_in(posed_from_rest(plan.rig.parts, plan.parts_at(times_s)))


@pytest.mark.parametrize("limb", LIMBS)
@pytest.mark.parametrize("clip", CLIPS)
def test_the_motion_passes_through_the_pose_that_was_shown_and_nothing_else_changes(clip, limb):
    person = CLIPS[clip]().act("scrub", time_s=0.3)
    before, times_s, tree, size = person.plan, frames_s(person), person.rig.parts, person.rig.size
    person.select(*LIMBS[limb](person.rig)).move(stroke((0.03, -0.03 if limb == "body" else 0.04, 0), 0.2))
    shown = transforms.apply(shown_pose(person.state, 0.0).posed, tree.tips)[list(tree.nodes)]
    assert person.state.playhead.time_s == pytest.approx(0.3)
    steps = len(person.state.history.past)
    after = person.frame(2).plan
    assert len(person.state.history.past) == steps + 1 and not person.state.playhead.playing
    assert after.clip.duration_s == before.clip.duration_s
    assert tips_at(after, 0.3)[0, list(tree.nodes)] == pytest.approx(shown, abs=0.002 * size)
    assert np.abs(tips_at(after, 0.3) - tips_at(before, 0.3)).max() > 0.02
    far_s = times_s[outside(person, times_s)]
    assert np.abs(tips_at(after, far_s) - tips_at(before, far_s)).max() < 0.002 * size
    others = np.s_[:, 1:] if limb == "leg" else np.s_[:]
    assert np.abs(soles_at(after, times_s) - soles_at(before, times_s))[others].max() < 0.004 * size


@pytest.mark.parametrize("clip", ["gait", "the file's walk"])
def test_a_foot_that_is_corrected_in_the_air_still_lands_where_it_did(clip):
    person = CLIPS[clip]()
    before, leg, duration_s = person.plan, person.rig.anatomy.legs[0].parts, person.clip.duration_s
    (fall,) = (fall for fall in before.footfalls() if fall.foot == leg[-1])
    down_for_s = (fall.up_s - fall.down_s) % duration_s
    person.act("scrub", time_s=(fall.up_s + (duration_s - down_for_s) / 2) % duration_s)
    after = person.select(*leg).perform(stroke((0, 0.05, 0.03), 0.2)).plan
    planted_s = (fall.down_s + np.linspace(0, down_for_s, 12)) % duration_s
    for plan in (after, person.act("stretch_layer", start_s=-9).act("stretch_layer", end_s=9).plan):
        assert soles_at(plan, planted_s) == pytest.approx(soles_at(before, planted_s), abs=0.002)
    assert "footfall" in person.state.status


def test_it_eases_across_a_loops_seam_and_widens_about_its_moment():
    person = Performer(animated_fox()).act("switch_clip", name="Idle").act("scrub", time_s=0.0)
    before, end_s, head = person.plan, person.clip.duration_s, person.part("Head")
    person.select("Head").perform(stroke((0.08, 0, 0), 0.2))

    def change(*times_s):
        return np.linalg.norm(tips_at(person.plan, times_s) - tips_at(before, times_s), axis=-1)[:, head]

    fullest = change(0)[0]
    assert change(end_s - 1e-6, end_s - 0.125, 0.125, 0.4) / fullest == pytest.approx([1, 0.5, 0.5, 0], abs=0.03)
    person.act("stretch_layer", end_s=0.8)
    assert change(0, end_s - 0.125, 0.4) / fullest == pytest.approx([1, 0.5, 0.5], abs=0.03)
    assert "only a pose" in person.act("trim_layer", end_s=0.1).state.status


def test_a_one_shots_first_pose_is_left_alone_by_a_correction_near_it():
    person = attack().act("scrub", time_s=0.1)
    first = tips_at(person.plan, 0.0)
    assert tips_at(person.select("Head").perform(stroke((0.08, 0, 0), 0.2)).plan, 0.0) == pytest.approx(first)


def test_a_retake_corrects_the_same_moment_over_the_same_span():
    person = attack().act("scrub", time_s=0.5).select("Head").perform(stroke((0.08, 0, 0), 0.2))
    old = person.act("stretch_layer", end_s=1.0).clip.layers[-1]
    new = person.act("play", on=True).frame(9).act("retake").perform(stroke((-0.08, 0, 0), 0.2)).clip.layers[-1]
    assert (new.id, new.once) == (old.id, old.once) and new.curve.samples[0, 0] < 0


def test_a_movement_made_while_paused_is_still_kept_as_a_movement():
    person = attack().act("scrub", time_s=0.2).select("Tail1").perform(out_and_back((0.1, 0, 0), 0.5))
    layer = person.clip.layers[-1]
    assert layer.keeps_time and time_at(person.clip, layer.once.start_beats) == pytest.approx(0.2)
    person = CLIPS["gait"]().act("scrub", time_s=0.2).select("Tail1").perform(ellipse((0.1, 0, 0), (0, 0.02, 0), 0.6))
    assert person.clip.layers[-1].is_loop
