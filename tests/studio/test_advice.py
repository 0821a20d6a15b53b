"""What the studio says and offers, and the slips that it forgives."""

import numpy as np
import pytest

from creature_teacher.formats.export.files import export_document
from creature_teacher.formats.takes.choosing import choose_clips
from creature_teacher.studio.advice import STATUS_LASTS_S
from tests.support.animated import Animated, sway
from tests.support.needs import corpus
from tests.support.performer import RATE_HZ, Performer, ellipse, stroke
from tests.support.sketches import Sketch
from tests.support.walkers import Walker

FLAP = ellipse((0, 0.15, 0), (0, 0, 0.05), 0.5)


def take_the_offer(performer):
    return performer.act(performer.state.offer)


def test_a_wing_is_offered_its_mirror_and_a_retake_of_that_is_of_the_wing():
    skull = take_the_offer(Performer("skull").select("Wing.L").perform(FLAP))
    wing, twin = skull.clip.layers
    assert twin.sources == (wing.id,)
    assert skull.act("retake", layer=twin.id).state.retake == wing.id


def test_a_step_is_offered_a_walk():
    fox = Performer("fox")
    fox.select(*fox.state.anatomy.legs[0].parts).act("reach").perform(ellipse((0, 0, 0.05), (0, 0.02, 0), 0.5))
    assert [layer.kind for layer in take_the_offer(fox).clip.layers] == ["reach", "gait"]


def test_a_bob_too_uneven_to_loop_is_offered_a_loop_and_then_the_ground():
    fox, up = Performer("fox").act("select_all"), np.array([0, 0.04, 0])
    fox.perform(np.vstack([stroke(up, 0.2), up + stroke(-2 * up, 0.9), -up + stroke(1.4 * up, 0.3)]))
    assert fox.state.offer == "loop_anyway"
    take_the_offer(take_the_offer(fox))
    assert [(layer.name, layer.keeps_time) for layer in fox.clip.layers] == [("Body", True)] and fox.clip.grounded


def test_a_drag_that_an_axis_lock_swallows_says_so():
    skull = Performer("skull").select("Wing.L").act("lock_axis", axis="forward").perform(stroke((0, 0.1, 0)))
    assert "forward axis" in skull.state.status
    assert take_the_offer(skull).state.tools.axis is None


def test_undo_in_a_gesture_takes_back_only_that_gesture():
    skull = Performer("skull").select("Wing.L").perform(stroke((0, 0.1, 0))).move(stroke((0, 0.1, 0)))
    skull.frame(move=True, actions=[{"do": "undo"}]).frame(2)
    assert len(skull.clip.layers) == 1


def test_a_loop_performed_on_the_stance_is_pointed_to_a_clip():
    skull = Performer("skull").act("switch_clip", clip=0).select("Wing.L").perform(FLAP)
    assert skull.state.offer == "new_clip"


def test_what_is_added_during_a_solo_is_seen():
    skull = Performer("skull").select("Wing.L").perform(stroke((0, 0.1, 0))).perform(stroke((0, 0, 0.1))).act("solo")
    skull.perform(stroke((0, -0.1, 0))).act("mirror")
    assert skull.clip.playing_layers() == list(skull.clip.layers[1:])


def test_redo_shows_the_clip_that_it_changes():
    skull = Performer("skull").select("Wing.L").perform(stroke((0, 0.1, 0)))
    taught = skull.clip
    assert skull.act("switch_clip", clip=0).act("undo").act("redo").clip is taught


def test_layers_on_the_same_parts_can_be_told_apart():
    skull = Performer("skull").select("Wing.L").perform(stroke((0, 0.1, 0))).perform(stroke((0, 0, 0.1)))
    assert [layer.name for layer in skull.clip.layers] == ["Wing.L pose", "Wing.L pose 2"]


def test_the_status_goes_away_but_a_waiting_retakes_does_not():
    skull, frames = Performer("skull").act("undo"), round(STATUS_LASTS_S * RATE_HZ)
    assert skull.frame(frames - 5).act("undo").frame(10).state.status
    assert not skull.frame(frames).state.status
    assert skull.select("Wing.L").perform(stroke((0, 0.1, 0))).act("retake").frame(frames + 5).state.status


def test_an_arm_is_selected_without_its_collar_bone():
    sketch = Sketch()
    hips, chest, _ = sketch.chain("", -1, [(0, 0.9, 0), (0, 1.15, 0), (0, 1.45, 0), (0, 1.75, 0)], 0.12)
    arm, _ = sketch.both_sides("", chest, [(x, 1.4, 0) for x in (0.03, 0.18, 0.46, 0.72, 0.85)])
    sketch.both_sides("", hips, [(0.1, 0.9, 0), (0.1, 0.5, 0), (0.1, 0.04, 0), (0.1, 0.04, 0.2)])
    assert Performer(sketch.rig()).act("select_limb", part=arm[-1]).state.selected == set(arm[1:])


def test_an_arm_is_selected_from_the_shoulder():
    sintel = Performer(corpus("rigs/m2m_sintel.glb"))
    sintel.act("select_limb", part=sintel.part("hand_l"))
    assert sintel.state.selected == {sintel.part(name) for name in ("upperarm_l", "lowerarm_l", "hand_l")}


def test_a_jump_on_the_ground_crouches_on_its_feet_and_leaves_with_them():
    fox = Performer("fox").act("new_clip", loops=False).act("select_all")
    up = np.array([0, 0.05 * fox.rig.size, 0])
    fox.perform(np.vstack([stroke(-up, 0.3), -up + stroke(5 * up, 0.3), 4 * up + stroke(-4 * up, 0.3)]))
    foot, hips = fox.state.anatomy.legs[0].parts[-1], fox.rig.parts.root
    free_hips = fox.path_of(hips)
    rises = take_the_offer(fox).path_of(foot)[:, 1] - fox.rig.parts.tips[foot][1]
    assert fox.path_of(hips) == pytest.approx(free_hips, abs=0.1 * up[1])
    assert rises.min() > -0.05 * up[1] and rises.max() > 3 * up[1]


def test_a_clip_given_the_name_of_one_exported_earlier_takes_its_place(tmp_path):
    fox = Walker("fox").step().act("rename_clip", name="Walk")
    export_document(fox.state.document, tmp_path / "fox.glb")
    again = Walker(tmp_path / "fox.glb").act("new_clip", name="Walk").step()
    choice = choose_clips(again.state.document, None)
    assert (choice.kept, [(each.name, each.replaces) for each in choice.taught]) == ((), [("Walk-loop", 0)])
    assert "Walk-loop" in [clip.name for clip in again.act("undo").state.document.clips]


@pytest.mark.parametrize("name", ["Fly", "Hover"])
def test_a_bob_in_flight_is_not_offered_the_ground(name):
    """The one flies by its name, and the other by the file's clip under it."""
    aloft = Animated("fox").turning("Hover", 1 + 0.1 * sway(20), rise=0.5).opened()
    fox = Performer(aloft).act("rename_clip", name="Fly").act("switch_clip", name=name).act("select_all")
    fox.perform(ellipse((0.01, 0, 0), (0, 0.04, 0), 0.5))
    assert fox.clip.layers[-1].is_loop and fox.state.offer is None
