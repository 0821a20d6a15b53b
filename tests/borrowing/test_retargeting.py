from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.document.borrowing import with_loop_of
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.sources.reading import open_source, source_from
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import length
from creature_teacher.model.clips import sample_clip
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.retarget.matching import match_bodies
from tests.samples.write_project import box_dog
from tests.support import sketches
from tests.support.animated import Animated, animated_fox, fox_file, sway
from tests.support.borrowing import Played, borrowed, capture, edited, walker, without_mesh
from tests.support.captures import CYCLE_S, SPEED
from tests.support.needs import corpus
from tests.support.performer import ellipse, rig_named
from tests.support.walkers import Walker

FOX = Document.for_rig(animated_fox())


def skin(document, name):
    played, model = Played(document, name), document.rig.model
    frames = model.skeleton.model_from_node(sample_clip(model.skeleton, played.sampled, np.linspace(0, 0.6, 7)))
    return np.array([model.skinned_positions(model.meshes[0], model.skin_matrices(each)) for each in frames])


def test_a_pack_with_no_mesh_is_matched_by_name_and_plays_exactly():
    def packed(gltf_json):
        without_mesh(gltf_json)
        for node in gltf_json["nodes"]:
            node["name"] = f"rig7:DEF-{node['name'].upper()}"

    pack = source_from("pack.glb", edited(fox_file(), packed)).document
    assert match_bodies(pack.rig, rig_named("fox")).basis == "names"
    for name in ("Walk", "Death"):
        assert np.abs(skin(borrowed(pack, rig_named("fox"), name), name) - skin(FOX, name)).max() < 1e-4


def test_a_pack_that_was_saved_in_a_pose_still_plays_exactly():
    def posed(gltf_json):
        without_mesh(gltf_json)
        for part in animated_fox().parts.nodes[1:]:
            gltf_json["nodes"][part]["rotation"] = quat.from_rotvec(np.array([0.3, 0.1, 0.0])).tolist()

    pack = source_from("pack.glb", edited(fox_file(), posed)).document
    assert np.abs(skin(borrowed(pack, rig_named("fox"), "Walk"), "Walk") - skin(FOX, "Walk")).max() < 1e-4


def test_names_axes_size_and_facing_make_no_difference_to_the_same_skeleton():
    model = rig_named("fox").model
    skeleton, count = model.skeleton, len(model.skeleton.names)
    rolls = transforms.compose(
        np.zeros(3), quat.from_rotvec(np.random.default_rng(1).normal(size=(count, 3))), np.ones(1)
    )
    placement = transforms.compose(np.zeros(3), quat.about_y(np.pi / 2), np.array([3.0]))
    frames = np.concatenate([placement @ skeleton.model_from_rest_node @ rolls, np.eye(4)[None]])
    rest = NodePose(
        *transforms.decompose(transforms.invert(frames[skeleton.parents]) @ frames[:-1]), skeleton.rest.morph
    )
    binds = transforms.invert(rolls[model.binding_nodes]) @ model.node_from_bound
    disguised = replace(model, skeleton=replace(skeleton, names=("",) * count, rest=rest), node_from_bound=binds)
    played = skin(borrowed(FOX, build_rig(disguised), "Walk"), "Walk")
    assert np.abs(played - transforms.apply(placement, skin(FOX, "Walk"))).max() < 1e-3


@pytest.mark.parametrize("build", [{}, {"legs": 0.6}, {"yaw": np.pi, "scale": 50.0}])
def test_feet_stay_planted_on_a_curve_and_the_way_scales_with_the_legs(build):
    rig = walker(**build)
    source, played = Played(capture(turn_rad_s=0.8), "Walk"), Played(borrowed(capture(turn_rad_s=0.8), rig))
    leg = 0.9 * build.get("legs", 1) * build.get("scale", 1)
    soles, given = played.soles() / leg, source.soles()
    down = (given[..., 1] < given[..., 1].min() + 1e-3)[1:] & (given[..., 1] < given[..., 1].min() + 1e-3)[:-1]
    slides = [length(np.diff(each, axis=0))[..., 0][down] for each in (soles, given / 0.91)]
    assert down.mean() > 0.5 and np.abs(slides[0] - slides[1]).max() < 0.002
    assert np.abs(soles[1:, :, 1][down]).max() < 0.005 and soles[..., 1].min() > -0.005 and soles[..., 1].max() > 0.08
    way = length(np.diff(played.anchors([rig.parts.root]), axis=0)).sum() / leg
    assert way == pytest.approx(SPEED * 2 * CYCLE_S / 0.91, rel=0.05)
    assert not [track for track in played.sampled.tracks if track.path != "rotation" and track.node != rig.parts.root]


def test_a_t_pose_and_an_a_pose_come_to_the_same():
    slanting = np.array([0.7, -0.7, 0.0]) / np.hypot(0.7, 0.7)
    ways = []
    for source, rig in ((capture(), walker()), (capture(), walker(slanting)), (capture(arm=slanting), walker())):
        arm = next(arm for arm in rig.anatomy.arms if rig.anatomy.side_of(arm[0]) > 0)
        ways.append(Played(borrowed(source, rig)).pointing(arm[0], arm[2]))
    assert ways[0][:, 1].max() < -0.8 and np.ptp(ways[0][:, 2]) > 0.6
    assert np.abs(np.array(ways) - ways[0]).max() < 0.06


def test_another_quadruped_steps_as_the_source_does_and_stays_on_the_spot():
    dog = build_rig(sketches.dog()[0].model())
    source, document = Played(FOX, "Walk"), borrowed(FOX, dog, "Walk")
    played = Played(document)
    assert document.clip.loops and document.clip.duration_s == pytest.approx(1.0)
    assert (
        min(np.corrcoef(ours, theirs)[0, 1] for ours, theirs in zip(played.ahead().T, source.ahead().T, strict=True))
        > 0.97
    )
    assert np.abs(played.soles()[..., 1].min(0)).max() < 0.005
    assert np.abs(played.anchors()[0] - played.anchors()[-1]).max() < 1e-3 < document.plan().ground_speed


def test_more_rows_share_the_steps_and_a_tail_with_no_match_follows_through():
    dog, limbs = sketches.dog()
    document = borrowed(capture(), build_rig(dog.model()))
    left_fore, right_fore, left_hind, _ = Played(document).ahead().T
    assert np.corrcoef(right_fore, left_hind)[0, 1] > 0.95 and np.corrcoef(left_fore, left_hind)[0, 1] < -0.6
    assert [(layer.kind, list(layer.parts)) for layer in document.clip.layers] == [("follow_through", limbs["tail"])]
    rows = Played(borrowed(FOX, rig_named("roach"), "Walk")).ahead()[:, ::2].T
    assert np.corrcoef(rows[0], rows[2])[0, 1] > 0.9 > 0.5 > np.corrcoef(rows[0], rows[1])[0, 1]


def test_chains_of_unlike_length_bend_by_share_of_length():
    dog, limbs = sketches.dog()
    source, played = Played(FOX, "Wag"), Played(borrowed(FOX, build_rig(dog.model()), "Wag"))
    assert len(source.rig.anatomy.tails[0]) != len(limbs["tail"])
    swings = [quat.to_rotvec(played.placed.turns[:, part])[:, 1].max() for part in limbs["tail"]]
    tip = quat.to_rotvec(source.placed.turns[:, source.rig.anatomy.tails[0][-1]])[:, 1].max()
    assert 0.2 < swings[0] < swings[1] <= swings[2] + 1e-6 and swings[2] == pytest.approx(tip, abs=0.1)


def test_a_fallen_body_lies_on_the_floor_and_not_in_it():
    dog, limbs = sketches.dog()
    played = Played(borrowed(FOX, build_rig(dog.model()), "Death"))
    trunk = played.placed.lowest(played.rig, limbs["spine"])
    assert trunk[0] > 0.4 and -0.01 < trunk.min() <= trunk[-1] < 0.1


def test_a_person_corrects_a_pair_or_leaves_a_limb_out():
    source, rig = capture(), walker()
    match = match_bodies(source.rig, rig)
    left, right = sorted(match.target.of_kind("arm"), key=lambda arm: -arm.side)
    played = Played(borrowed(source, rig, pairs=[(left.key, match.pairs[right].key)]))
    assert np.allclose(played.pointing(*left.parts[:2]) * (-1, 1, 1), played.pointing(*right.parts[:2]), atol=1e-3)
    hanging = Played(borrowed(source, rig, pairs=[(left.key, None)])).pointing(*left.parts[:2])
    assert np.ptp(hanging, axis=0).max() < 1e-3 and hanging[0, 1] < -0.8
    with pytest.raises(InputError, match="spine cannot be left out"):
        match.corrected([(rig.parts.root, None)])


def test_bodies_that_cannot_be_matched_are_told_what_did_not():
    fish = Document.for_rig(Animated("fish").turning("Swim", sway(20), rise=0.1).opened())
    with pytest.raises(InputError, match=r"source has no legs and the creature has 4 legs; .* left front leg"):
        borrowed(fish, rig_named("fox"))


def test_a_vrma_goes_through_the_humanoid_map():
    """Its nodes have no names, and its map leaves out the toes."""
    figure = capture(seconds=CYCLE_S).rig
    skeleton, gltf = figure.skeleton, Appender({"asset": {"version": "2.0"}})
    for node, place in enumerate(skeleton.rest.translation.tolist()):
        children = np.flatnonzero(skeleton.parents == node).tolist()
        gltf.add("nodes", {"translation": place} | ({"children": children} if children else {}))
    animation = {"channels": [], "samplers": []}
    for track in figure.model.clips[0].tracks:
        animation["channels"].append(
            {"sampler": len(animation["samplers"]), "target": {"node": track.node, "path": track.path}}
        )
        animation["samplers"].append(
            {"input": gltf.add_accessor(track.times_s, bounds=True), "output": gltf.add_accessor(track.values)}
        )
    gltf.add("animations", animation)
    limbs = {
        "UpperLeg": "UpLeg",
        "LowerLeg": "Leg",
        "Foot": "Foot",
        "UpperArm": "Arm",
        "LowerArm": "ForeArm",
        "Hand": "Hand",
    }
    names = {side.lower() + bone: side + name for side in ("Left", "Right") for bone, name in limbs.items()}
    names |= {"hips": "Hips", "spine": "Spine", "neck": "Neck", "head": "Head"}
    bones = {bone: {"node": skeleton.names.index(name)} for bone, name in names.items()}
    gltf.gltf_json["extensions"] = {"VRMC_vrm_animation": {"specVersion": "1.0", "humanoid": {"humanBones": bones}}}
    source = source_from("Stroll.vrma", gltf.glb()).document
    match = match_bodies(source.rig, walker())
    assert match.basis == "humanoid map" and not match.unpaired
    assert [limb.parts[-1] for limb in match.source.of_kind("leg")] == [
        bones[f"{side}Foot"]["node"] for side in ("left", "right")
    ]
    document = borrowed(source, walker())
    assert document.clip.name == "Stroll"
    assert (
        np.abs(Played(document).anchors() - Played(borrowed(capture(seconds=CYCLE_S), walker())).anchors()).max() < 0.03
    )


def test_a_taught_walk_arrives_as_layers_and_a_spliced_one_as_a_base():
    teacher = (
        Walker("fox").step().act("gait", pattern="trot").select("Head").perform(ellipse((0.1, 0, 0), (0, 0.01, 0), 1.0))
    )
    teacher.act("rename_clip", name="Trot")
    dog, limbs = sketches.dog()
    pupil = Walker(None, borrowed(teacher.state.document, build_rig(dog.model(scale=3.0, yaw=np.pi / 2)), "Trot"))
    assert pupil.clip.base is None and [layer.kind for layer in pupil.clip.layers] == ["reach", "gait", "turn"]
    assert pupil.clip.layers[2].parts[0] == limbs["neck"][1]
    assert pupil.stride() == pytest.approx(teacher.stride(), rel=0.2) and pupil.worst_slide() < 0.02
    teacher.act("new_clip", name="Mix").select("Head").act("splice", name="Trot")
    assert borrowed(teacher.state.document, pupil.rig, "Mix").clip.base is not None
    same = borrowed(teacher.state.document, rig_named("fox"), "Mix").clip
    assert same.base is None and np.array_equal(same.layers[0].take, teacher.clip.layers[0].take)


def test_a_loop_is_the_walk_without_its_wait_its_drift_or_its_heading():
    take = borrowed(capture(seconds=7.0, waits_s=2.5, turn_rad_s=0.25), walker())
    assert not take.clip.loops
    document, cycle = with_loop_of(take, take.clip, None)
    assert cycle.start_s >= 2.5 and cycle.length_s == pytest.approx(CYCLE_S, abs=0.02)
    played, travel = Played(document), document.plan().travel_at(np.array([cycle.length_s]))[0]
    assert np.allclose(travel, (0, 0, SPEED * CYCLE_S), atol=0.06) and abs(travel[0]) < 1e-4
    assert document.clip.loops and np.allclose(played.anchors()[-1] - travel, played.anchors()[0], atol=1e-4)
    assert played.soles()[..., 1].min() > -0.005 and np.abs(played.anchors()[0, 0, ::2]).max() < 0.05
    assert with_loop_of(take, take.clip, 6.5)[1].start_s > 5.0
    still = borrowed(capture(seconds=1.0, waits_s=1.0), walker())
    assert with_loop_of(still, still.clip, None) is None


def test_a_real_capture_keeps_a_downloaded_humanoid_out_of_the_floor():
    source = open_source(str(corpus("takes/cmu_01_01.bvh"))).document
    played = Played(borrowed(source, rig_named(corpus("rigs/m2m_sintel.glb"))))
    feet = played.placed.lowest(played.rig, [part for leg in played.rig.anatomy.legs for part in leg.parts[2:]])
    assert played.sampled.duration_s == pytest.approx(22.925, abs=0.01)
    assert feet.min() > -0.005 and np.median(feet) < 0.01 and feet.max() > 0.15


def test_a_move_arrives_as_layers_only_where_the_legs_are_alike():
    source = Walker("fox").act("add_move", move="Jump").state.document
    dog = build_rig(sketches.dog()[0].model(scale=3.0))
    document = borrowed(source, dog, "Jump")
    assert [layer.kind for layer in document.clip.layers] == [layer.kind for layer in source.clip.layers]
    leaps = [
        Played(each, "Jump").soles()[..., 1].min(1).max() / each.rig.parts.anchors[each.rig.anatomy.legs[0].parts[0], 1]
        for each in (source, document)
    ]
    assert leaps[0] > 0.3 and leaps[1] == pytest.approx(leaps[0], rel=0.35)
    assert borrowed(source, rig_named("roach"), "Jump").clip.base is not None


def test_a_face_that_the_creature_lacks_does_nothing():
    teacher = Walker(box_dog()).act("select_morph", name="Head 1").perform(ellipse((0, 0, 0), (0, 0.1, 0), 1.0))
    played = Played(borrowed(teacher.act("rename_clip", name="Snarl").state.document, rig_named("fox"), "Snarl"))
    assert np.ptp(played.anchors(), axis=0).max() < 1e-6
