"""Edits of a fitted skeleton and of an artist's, through the studio's own step."""

import numpy as np
import pytest

from creature_teacher.controls.frame import Frame, Hand
from creature_teacher.document.document import Document
from creature_teacher.formats.gltf.container import unpack_glb
from creature_teacher.formats.gltf.writing.skeleton import current_glb
from creature_teacher.formats.project.archive import decode_project, encode_project
from creature_teacher.maths.arrays import vec3
from creature_teacher.studio.step import step
from creature_teacher.studio.view.presenter import Presenter
from tests.support.animated import animated_fox
from tests.support.exports import Export
from tests.support.judges import validator_errors
from tests.support.panel_driver import HEADSET, PanelDriver
from tests.support.performer import Performer, ellipse
from tests.support.sitting import Sitting
from tests.support.sketches import Sketch


def skin_at(document, clip=None, share=0.3):
    model, clip = document.rig.model, clip or document.clip
    pose = document.plan(clip).nodes_at(np.array([share * clip.duration_s]))[0]
    matrices = model.skin_matrices(model.skeleton.model_from_node(pose))
    return np.vstack([model.skinned_positions(mesh, matrices) for mesh in model.meshes])


def weights_of(rig, part):
    return (rig.skin.weights * (rig.skin.parts == part)).sum(1)


def anchor(performer, name):
    return performer.rig.parts.anchors[performer.part(name)]


def edited(performer, random):
    """One edit of each kind, on parts chosen at random."""
    rig = performer.rig
    moved, split, removed, carrier = map(int, random.choice(rig.parts.nodes[1:], 4, replace=False))
    stroke = [rig.parts.anchors[carrier].tolist(), rig.skin.held_by(carrier)[0].tolist()]
    performer.act(
        "move_joint", part=moved, to=(rig.parts.anchors[moved] + random.normal(0, 0.02 * rig.size, 3)).tolist()
    )
    return (
        performer.act("split_bone", parts=[split]).act("draw_chain", stroke=stroke).act("remove_bone", parts=[removed])
    )


@pytest.mark.parametrize("creature", ["fitted", "artist's", "skull"])
def test_edits_leave_the_skin_in_place_and_are_saved_exported_and_undone(creature, dog, tmp_path):
    first = {"fitted": lambda: dog, "artist's": lambda: Document.for_rig(animated_fox())}.get(creature)
    performer = Performer("skull", first and first())
    before = performer.state.document
    performer.act("select_limb", part=before.rig.parts.nodes[-1])
    performer.perform(ellipse((0.1 * before.rig.size, 0, 0), (0, 0.03 * before.rig.size, 0), 0.6))
    taught = performer.state.document
    document = edited(performer, np.random.default_rng(3)).state.document

    assert len(performer.state.history.past) == 5 and len(document.clip.layers) == 1
    assert np.allclose(document.rig.skin.positions, before.rig.skin.positions, atol=1e-5 * before.rig.size)
    reopened = decode_project(encode_project(document), "edited")
    for clip in document.moving_clips:
        assert np.allclose(skin_at(reopened, reopened.clip_by_id(clip.id)), skin_at(document, clip), atol=1e-4)
    assert np.array_equal(reopened.rig.skin.parts[:, 0], document.rig.skin.parts[:, 0])
    assert not validator_errors(Export(document, tmp_path).path)[0]
    for _ in range(4):
        performer.act("undo")
    assert performer.state.document is taught


def test_a_moved_joint_takes_its_twin_and_changes_only_the_weights_near_it():
    performer = Performer("fox")
    before, leg = performer.rig, performer.rig.anatomy.legs[0]
    knee, twin, offset = leg.parts[1], before.anatomy.opposite(leg.parts[1]), np.array([0.003, 0.03, 0]) * before.size
    after = performer.act("move_joint", part=knee, to=(before.parts.anchors[knee] + offset).tolist()).rig
    moves = after.parts.anchors - before.parts.anchors
    assert np.allclose(moves[[knee, twin]], [offset, offset * [-1, 1, 1]])
    assert np.flatnonzero(np.abs(moves).max(1) > 1e-9).tolist() == sorted([knee, twin])
    assert weights_of(after, knee).sum() > weights_of(before, knee).sum() + 1
    changed = np.any(
        [np.abs(weights_of(after, part) - weights_of(before, part)) > 1e-6 for part in before.parts.nodes], 0
    )
    assert np.abs(before.skin.positions[changed] - before.parts.anchors[knee])[:, 1:].max() < 0.2 * before.size


def test_a_split_changes_no_pose_of_the_files_clips_and_lengthens_the_leg():
    before = Document.for_rig(animated_fox())
    leg = before.rig.anatomy.legs[0]
    after = Performer(None, before).act("split_bone", parts=[leg.parts[0]]).state.document
    assert [len(each.parts) for each in after.rig.anatomy.legs[:2]] == [len(leg.parts) + 1] * 2
    for clip in before.moving_clips:  # A vertex that had four bones loses the faintest.
        assert np.abs(skin_at(after, after.clip_by_id(clip.id)) - skin_at(before, clip)).max() < 4e-3 * before.rig.size


def test_a_removed_bone_leaves_the_file_and_takes_only_its_own_layers(dog):
    performer, wag = Performer(None, dog), ellipse((0.1, 0, 0), (0, 0.03, 0), 0.6)
    performer.select("Tail2").perform(wag).select("Tail1", "Tail2").perform(wag)
    gone, heir, last = map(performer.part, ("Tail2", "Tail1", "Tail3"))
    rig = performer.select("Tail2").act("remove_bone").rig
    assert [layer.parts for layer in performer.clip.layers] == [(heir,)] and "1 layer" in performer.state.status
    assert np.allclose(weights_of(rig, heir), weights_of(dog.rig, heir) + weights_of(dog.rig, gone), atol=0.06)
    gltf_json = unpack_glb(current_glb(rig.model))[0]
    assert gone not in gltf_json["skins"][0]["joints"] and gltf_json["nodes"][heir]["children"] == [last]
    assert "main body" in performer.select("Hips").act("remove_bone").state.status


def test_a_move_set_outlasts_the_loss_of_a_foot_and_a_spine_bone(dog):
    performer = Performer(None, dog).act("add_move", move="Attack").act("add_move", move="Walk")
    before, foot = performer.state.document, performer.rig.anatomy.legs[0].parts[-1]
    after = performer.select(foot, "Spine1").act("remove_bone").state.document
    reopened = decode_project(encode_project(after), "edited")
    assert len(before.moving_clips) == 2 and len(after.rig.anatomy.legs) == 4
    for clip in before.moving_clips:
        again = reopened.clip_by_id(clip.id)
        assert [layer.name for layer in again.layers] == [layer.name for layer in clip.layers]
        assert np.abs(skin_at(reopened, again) - skin_at(before, clip)).mean() < 0.02 * before.rig.size


def test_flat_strokes_sink_into_the_body_and_become_a_jaw_and_two_ears(dog):
    performer, eye = Performer(None, dog), [6.0, 0.9, 0.7]
    performer.act("draw_chain", stroke=[[0.3, 0.86, 0.68], [0.3, 0.83, 0.88]], seen_from=eye)
    rig, jaw = performer.rig, performer.part("Jaw")
    assert (
        rig.anatomy.jaw == jaw and rig.parts.carriers[jaw] == rig.anatomy.head and abs(anchor(performer, jaw)[0]) < 1e-6
    )
    held = rig.skin.positions[weights_of(rig, jaw) > 0.5]
    assert len(held) > 10 and held[:, 1].max() < 0.9 and held[:, 2].min() > 0.64

    performer.act("draw_chain", stroke=[[0, 1.03, 0.59], [0, 1.15, 0.58]], seen_from=eye)
    left, right = performer.part("Ear1.L"), performer.part("Ear1.R")
    assert performer.rig.anatomy.opposite(left) == right and performer.rig.skin.centres[left, 0] > 0.07
    assert "misses" in performer.act("draw_chain", stroke=[[0, 1.3, 0], [0, 1.3, 0.3]], seen_from=eye).state.status


def test_corrections_of_the_anatomy_outlast_an_edit(dog):
    performer = Performer(None, dog).act("set_ground", height=-0.05)
    performer.act("mark_leg", on=False, parts=[performer.part("FrontShin.L"), performer.part("FrontShin.R")])
    anatomy = performer.select("HindShin.L").act("split_bone").rig.anatomy
    assert anatomy.ground_y == -0.05 and len(anatomy.legs) == 2
    assert performer.part("HindShinB.L") in anatomy.legs[0].parts


def test_a_hand_drags_a_joint_as_one_action_and_a_bend_springs_back(dog):
    performer = Performer(None, dog).act("edit_skeleton")
    knee, start = performer.part("HindShin.L"), anchor(performer, "HindShin.L")
    performer.moving_m = performer.state.placement.to_room(start)
    performer.frame().perform(np.linspace(0, (0, 0.05, 0.02), 4))
    (sent,) = [request.fields["action"] for request in performer.requests]
    assert performer.state.document is dog and not performer.clip.layers
    assert (sent["do"], sent["part"]) == ("move_joint", knee) and np.allclose(sent["to"] - start, (0, 0.05, 0.02))

    performer.moving_m = performer.state.placement.to_room(start)
    performer.act("skeleton_tool", tool="bend").move(np.linspace(0, (0, 0, 0.2), 4))
    presenter = Presenter(performer.state)
    bent = presenter.scene(performer.state, 0.0).figure
    moved = ~np.isclose(bent.skin_matrices, np.eye(4), atol=1e-5).all((1, 2))
    assert set(dog.rig.model.binding_nodes[moved]) == set(dog.rig.parts.carried_by(knee))
    assert list(bent.tints) == [knee]
    assert np.allclose(presenter.scene(performer.frame().state, 0.0).figure.skin_matrices, np.eye(4), atol=1e-5)
    assert len(performer.requests) == 1 and performer.act("cancel").state.skeleton_mode is None


def test_a_stroke_in_the_air_is_sent_as_drawn(dog):
    state = Performer(None, dog).act("skeleton_tool", tool="draw", kind="ear").state
    stroke = np.linspace((0.07, 1.02, 0.6), (0.11, 1.14, 0.58), 5)
    for point_m, pinch in zip(state.placement.to_room(stroke[[0, 1, 2, 3, 4, 4]]), [True] * 5 + [False], strict=True):
        state, requests = step(state, Frame(1.0, left=Hand(vec3(point_m), pinch)))
    sent = requests[0].fields["action"]
    assert sent["kind"] == "ear" and "seen_from" not in sent and np.allclose(sent["stroke"], stroke)


def test_the_page_follows_the_mode_and_turns_the_model(dog):
    with PanelDriver(Performer(None, dog).state, **HEADSET) as driver:
        assert driver.state.status.startswith("Rigged: 4 legs, a tail, faces +Z") and driver.state.offer
        driver.do(driver.state.offer)
        driver.click("fold:refit", "tip:Back")
        assert np.allclose(np.ptp(driver.state.rig.bounds, axis=0), np.ptp(dog.rig.bounds, axis=0)[[0, 2, 1]])
        assert len(driver.state.rig.skeleton.names) == 1 + len(driver.state.rig.skeleton.joints)
        driver.click("tab:layers")
        assert driver.state.skeleton_mode is None
    assert "came with the model" in Performer("fox").act("fit_skeleton").state.status


def test_an_edit_goes_through_the_worker():
    sitting = Sitting("fox")
    before = sitting.state.document
    try:
        sitting.act("split_bone", parts=[before.rig.anatomy.tails[0][0]])
        assert sitting.state.document is before
        sitting.until(lambda: sitting.state.document is not before)
        assert len(sitting.state.rig.parts.nodes) == len(before.rig.parts.nodes) + 1
    finally:
        sitting.files.close(given_up=True)


def test_the_main_body_stays_the_main_body_when_a_limb_beside_it_outgrows_it():
    sketch = Sketch()
    body = sketch.bone("", -1, (0, 0.5, 0), (0, 0.9, 0), 0.12)
    legs = sketch.both_sides("", -1, [(0.12, 0.5, 0), (0.12, 0, 0)], 0.06)
    performer = Performer(sketch.rig())
    for _ in range(3):
        performer.act("split_bone", parts=performer.rig.parts.carried_by(legs[0][0]), mirror=False)
    assert performer.rig.parts.root == body and len(performer.rig.anatomy.legs) == 2
