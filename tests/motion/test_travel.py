from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.model.clips import SampledClip, Track
from creature_teacher.motion.evaluation.baking import bake
from creature_teacher.motion.evaluation.nodes import with_travel
from tests.support.needs import corpus
from tests.support.walkers import TURN, UP, Walker


def reopened(walker, root_motion, laps=1):
    """A walker whose file holds this one's clip, and that clip's keys."""
    rig, table = walker.rig, bake(walker.plan)
    poses = with_travel(rig, table.poses, table.travel) if root_motion else table.poses
    keys = np.append(np.arange(laps * table.frames) % table.frames, table.frames)
    times_s = np.arange(len(keys)) / table.fps
    tracks = tuple(
        Track(node, path, "LINEAR", times_s, getattr(poses, path)[keys, node])
        for node in range(len(rig.skeleton.parents))
        for path in ("translation", "rotation")
    )
    model = replace(rig.model, clips=(SampledClip("Own", laps * table.duration_s, tracks),))
    return Walker(replace(rig, model=model)).act("switch_clip", name="Own"), poses


@pytest.mark.parametrize("root_motion", [False, True])
@pytest.mark.parametrize("pattern", ["walk", "run"])
def test_travel_and_footfalls_are_found_again_in_a_files_clip(pattern, root_motion):
    taught = Walker("fox").step(0.25).act("gait", pattern=pattern)
    found, _ = reopened(taught, root_motion)
    assert found.stride() == pytest.approx(taught.stride(), rel=0.05)
    downs_s = {fall.foot: fall.down_s for fall in taught.plan.footfalls()}
    assert len(found.plan.footfalls()) == 4
    assert all(abs((fall.down_s - downs_s[fall.foot] + 0.5) % 1 - 0.5) < 0.07 for fall in found.plan.footfalls())


@pytest.mark.parametrize("pattern", ["walk", "run"])
def test_a_clip_of_two_minutes_keeps_every_footfall_and_its_speed(pattern):
    taught = Walker("fox").step(0.25).act("gait", pattern=pattern)
    found, _ = reopened(taught, root_motion=False, laps=120)
    assert len(found.plan.footfalls()) == 4 * 120
    assert found.plan.ground_speed == pytest.approx(taught.plan.ground_speed, rel=0.05)


def test_root_motion_in_a_files_clip_is_neither_doubled_nor_lost():
    found, keys = reopened(Walker("fox").step().act("gait"), root_motion=True)
    table = bake(found.act("retime", speed=1.0).plan)
    assert with_travel(found.rig, table.poses, table.travel).translation == pytest.approx(keys.translation, abs=1e-6)
    assert np.ptp(found.path_of(found.rig.parts.root)[:, 2]) < 0.05 * found.legs.lengths[0]


def test_a_bob_on_a_grounded_file_clip_leaves_its_feet_alone():
    found, _ = reopened(Walker("fox").step().act("gait"), root_motion=False)
    before = found.soles()
    found.act("ground").teach("turn", [found.rig.parts.root], np.sin(TURN) * 0.08 * found.legs.lengths[0] * UP)
    assert found.soles() == pytest.approx(before, abs=0.005)


@pytest.mark.parametrize(
    ("name", "clip", "sign"),
    [
        ("kaykit_knight.glb", "Walking_A", 1),
        ("kaykit_knight.glb", "Running_A", 1),
        ("kaykit_knight.glb", "Walking_Backwards", -1),
        ("kaykit_knight.glb", "Idle", 0),
        ("kaykit_knight.glb", "Death_A", 0),
        ("quaternius_wolf.glb", "AnimalArmature|Walk", 1),
        ("m2m_spider.glb", "Walk", 1),
    ],
)
def test_artists_clips_travel_the_way_their_names_say(name, clip, sign):
    walker = Walker(corpus(f"rigs/{name}")).act("switch_clip", name=clip)
    assert np.sign(walker.stride()) == sign
    assert not sign or len(walker.plan.footfalls()) == len(walker.legs.soles)
