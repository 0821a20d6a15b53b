from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.document.document import Document
from creature_teacher.document.move_set import brought_to_life, made_moves, restyled, with_move
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.takes.choosing import choose_clips
from creature_teacher.motion.evaluation.sinking import sinking
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.motion.moves.style import MoveStyle
from creature_teacher.shell.cli import main
from tests.support.animated import animated_fox
from tests.support.lives import alive, clip_of, matrices, skin

ON_LEGS = ["Idle", "Walk", "Run", "TurnLeft", "TurnRight", "Jump"]
FIGHTING = ["Attack", "Hit", "Death"]
SETS = {
    "fox": ON_LEGS,
    "roach": ON_LEGS,
    "person": ON_LEGS,
    "bird": [*ON_LEGS, "Fly", "Glide"],
    "skull": ["Idle", "Fly", "Glide", "Swim"],
    "fish": ["Idle", "Swim"],
    "whale": ["Idle", "Swim"],
    "snake": ["Idle", "Slither"],
    "blob": ["Idle", "Slither", "Hop"],
}


@pytest.mark.parametrize("name", SETS)
def test_each_body_gets_its_moves_and_they_meet_in_the_idle(name):
    document = alive(name)
    assert [clip.name for clip in document.clips] == SETS[name] + FIGHTING
    idle = skin(document, "Idle", 2)[0]
    for clip in (clip for clip in document.clips if not clip.loops):
        ends = skin(document, clip, 2)[: 1 if clip.name == "Death" else 2]
        assert np.abs(ends - idle).max() < 0.002, clip.name
    assert not any(sinking(document.plan(clip)) for clip in document.clips)


@pytest.mark.parametrize("name", ["fox", "roach", "person", "bird", "skull", "snake"])
def test_death_ends_lying_still_on_the_floor(name):
    points = skin(alive(name), "Death", 60)
    assert abs(points[-1, :, 1].min()) < 0.02
    assert points[-1, :, 1].mean() < 0.75 * points[0, :, 1].mean()
    assert np.abs(points[-1] - points[-2]).max() < 0.003


def test_a_dead_fish_floats_belly_up():
    document = alive("fish")
    assert matrices(document, clip_of(document, "Death"), 2)[-1, document.rig.parts.root, 1, 1] < -0.7


@pytest.mark.parametrize(
    ("name", "weapon"),
    [*(("fox", each) for each in ("jaw", "horn", "claw", "tail")), ("person", "arm"), ("person", "claw")],
)
def test_an_attack_strikes_forward_with_a_snap_and_returns(name, weapon):
    document = restyled(alive(name), MoveStyle(weapon=weapon))
    points = skin(document, "Attack", 40)
    speeds = np.linalg.norm(np.diff(points, axis=0), axis=2).max(1)
    assert (points - points[0])[..., 2].max() > 0.15 and speeds.max() > 2 * speeds.mean()
    assert np.abs(points[-1] - points[0]).max() < 0.002 and points[..., 1].min() > -0.02


def test_a_lunge_is_caught_by_a_step_and_no_foot_slides():
    document = alive("fox")
    legs = legs_of(document.rig)
    soles = legs.soles_in(matrices(document, clip_of(document, "Attack"), 76)) / legs.lengths.mean()
    assert np.ptp(soles[:, 0, 2]) > 0.3
    down = soles[..., 1] < soles[0, :, 1] + 0.002
    assert np.linalg.norm(np.diff(soles, axis=0), axis=2)[down[1:] & down[:-1]].max() < 0.01


def test_wings_fold_on_the_way_up_and_the_body_rises_on_the_way_down():
    document = alive("bird")
    tree, wing = document.rig.parts, document.rig.anatomy.wings[0]
    posed = matrices(document, clip_of(document, "Fly"), 61)
    tip, shoulder = (
        posed[:, wing[-1], :3] @ [*tree.tips[wing[-1]], 1],
        posed[:, wing[0], :3] @ [*tree.anchors[wing[0]], 1],
    )
    rising, span = np.diff((tip - shoulder)[:, 1]) > 0, np.linalg.norm(tip - shoulder, axis=1)[1:]
    assert span[rising].min() < 0.95 * span[~rising].mean()
    assert np.diff(shoulder[:, 1])[~rising].sum() > 0


@pytest.mark.parametrize(("name", "axis"), [("fish", 0), ("whale", 1)])
def test_fish_beat_sideways_and_whales_up_and_down(name, axis):
    points = skin(alive(name), "Swim")
    tail = points[:, points[0, :, 2].argmin()]
    assert np.ptp(tail[:, axis]) > max(3 * np.ptp(tail[:, 1 - axis]), 0.1)


def test_a_snake_follows_its_own_track():
    document = alive("snake")
    clip, tree = clip_of(document, "Slither"), document.rig.parts
    travel = document.plan(clip).travel_at(np.linspace(0, clip.duration_s, 61))
    middle = tree.nodes[len(tree.nodes) // 2]
    posed = matrices(document, clip, 61)[:, middle, :3]
    path, bar = posed @ [*(tree.anchors[middle] + tree.tips[middle]) / 2, 1] + travel, posed[1:, :, :3] @ (0, 0, 1)
    steps = np.diff(path, axis=0)
    assert (np.vecdot(steps, bar) / np.linalg.norm(steps, axis=1)).mean() > 0.85


def test_a_blob_squashes_without_losing_volume_or_leaving_the_floor():
    document = alive("blob")
    rig, landed = document.rig, document.plan(clip_of(document, "Hop")).nodes_at(np.zeros(1))
    points = rig.model.skinned_positions(
        rig.model.meshes[0], rig.model.skin_matrices(rig.skeleton.model_from_node(landed))[0]
    )
    sides = np.ptp(points, axis=0) / np.ptp(rig.bounds, axis=0)
    assert sides[1] < 0.8 and sides.prod() == pytest.approx(1, 0.01) and abs(points[:, 1].min()) < 0.01


def test_the_files_clips_stay_and_the_moves_keep_their_names():
    report = brought_to_life(Document.for_rig(animated_fox()))
    names = [entry.name for entry in choose_clips(report.document, None).taught]
    assert names == ["Idle-loop", "Walk-loop", "Run-loop", "TurnLeft-loop", "TurnRight-loop", "Attack", "Hit"]
    assert report.kept == ("Jump", "Death")


def test_a_taught_clip_with_a_moves_name_is_kept():
    fish = alive("fish")
    mine = replace(clip_of(fish, "Hit"), name="attack")
    report = brought_to_life(Document(rig=fish.rig, clips=(mine,), current=mine.id, next_id=fish.next_id))
    assert report.kept == ("attack",) and "Attack" not in report.added and mine in report.document.clips
    assert with_move(report.document, "Attack").clip.name == "Attack 2"
    assert report.lacking == ("No Walk, Run, turns or Jump: no legs were found.",)


def test_animate_writes_a_project_that_plays_the_same(tmp_path, capsys):
    assert main(["animate", "fish", "-o", str(tmp_path / "fish.creature")]) == 0
    assert "no legs were found" in capsys.readouterr().err
    reopened = open_file(tmp_path / "fish.creature")
    assert list(made_moves(reopened)) == SETS["fish"] + FIGHTING
    assert np.array_equal(skin(reopened, "Death"), skin(alive("fish"), "Death"))


def test_animate_exports_in_a_style_and_refuses_a_weapon_it_lacks(tmp_path, capsys):
    out = tmp_path / "fish.glb"
    assert main(["animate", "fish", "-o", str(out), "--attack", "horn"]) == 2
    assert "fish: it cannot attack with a horn" in capsys.readouterr().err and not out.exists()
    assert main(["animate", "fish", "-o", str(out), "--light", "-1", "--root-motion"]) == 0
    swim = next(clip for clip in open_file(out).clips if clip.name == "Swim-loop")
    assert swim.duration_s > 1.2 * clip_of(alive("fish"), "Swim").duration_s
    assert open_file(out).plan(swim).ground_speed > 0.3
