"""The committed creatures are what the generator makes, and are fit to animate."""

import io
import json
import struct
from dataclasses import dataclass
from functools import cache

import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

from creature_teacher.formats.files.bundled import BUILT_IN_CREATURES, bundled
from rigs.catalogue import CREATURES
from rigs.glb import encode

every_creature = pytest.mark.parametrize("name", BUILT_IN_CREATURES)
MIRROR = np.array([-1, 1, 1])


@dataclass
class Creature:
    gltf_json: dict
    joints: dict  # name: position in model space
    points: np.ndarray
    normals: np.ndarray
    colours: np.ndarray
    weights: np.ndarray  # a column for each joint
    triangles: np.ndarray


def parse(data):
    """Reads the file without the product's importer, so that a fault there cannot hide one here."""
    (length,) = struct.unpack_from("<I", data, 12)
    gltf_json = json.loads(data[20 : 20 + length])

    def read(index):
        accessor = gltf_json["accessors"][index]
        view = gltf_json["bufferViews"][accessor["bufferView"]]
        raw = data[28 + length + view["byteOffset"] :][: view["byteLength"]]
        values = np.frombuffer(raw, {5121: "u1", 5123: "<u2", 5126: "<f4"}[accessor["componentType"]])
        values = values.reshape(accessor["count"], -1)
        return values / np.iinfo(values.dtype).max if accessor.get("normalized") else values

    primitives = gltf_json["meshes"][0]["primitives"]
    columns = {key: [read(each["attributes"][key]) for each in primitives] for key in primitives[0]["attributes"]}
    starts = np.cumsum([0, *map(len, columns["POSITION"])])
    triangles = np.vstack([read(each["indices"]).reshape(-1, 3) + starts[k] for k, each in enumerate(primitives)])
    whole = {key: np.vstack(parts) for key, parts in columns.items()}
    (skin,) = gltf_json["skins"]
    places = -read(skin["inverseBindMatrices"])[:, 12:15]
    joints = {gltf_json["nodes"][node]["name"]: place for node, place in zip(skin["joints"], places, strict=True)}
    weights = np.zeros((starts[-1], len(joints)))
    np.add.at(weights, (np.arange(starts[-1])[:, None], whole["JOINTS_0"]), whole["WEIGHTS_0"])
    return Creature(gltf_json, joints, whole["POSITION"], whole["NORMAL"], whole["COLOR_0"], weights, triangles)


def file_of(name):
    return bundled("rigs", f"{name}.glb").read_bytes()


@cache
def committed(name):
    return parse(file_of(name))


def unmatched_share(rows, others, tolerance):
    return np.isinf(KDTree(others).query(rows, distance_upper_bound=tolerance)[0]).mean()


def test_the_generator_makes_every_built_in_creature():
    assert tuple(CREATURES) == BUILT_IN_CREATURES


@every_creature
def test_the_committed_file_is_what_the_generator_makes(name):
    old, new = committed(name), parse(encode(name, CREATURES[name]()))
    assert old.gltf_json["nodes"] == new.gltf_json["nodes"]
    assert old.gltf_json["materials"] == new.gltf_json["materials"]
    assert len(old.triangles) == pytest.approx(len(new.triangles), rel=0.002)
    # Another platform's rounding may move a stray vertex into the next cell, so vertices are matched and not zipped.
    old_rows, new_rows = (np.hstack([100 * c.points, c.normals, c.colours, c.weights]) for c in (old, new))
    assert unmatched_share(old_rows, new_rows, 0.02) < 0.002
    assert unmatched_share(new_rows, old_rows, 0.02) < 0.002


@pytest.mark.parametrize(("name", "limbs"), [("pendulum", 1), ("skull", 6), ("roach", 15), ("fox", 24), ("fish", 9)])
def test_limbs_hang_from_a_single_root(name, limbs):
    gltf_json = committed(name).gltf_json
    children = [child for node in gltf_json["nodes"] for child in node.get("children", [])]
    assert len(children) == limbs
    assert set(gltf_json["skins"][0]["joints"]) - set(children) == {0}


@every_creature
def test_it_is_small_and_has_no_clips(name):
    assert len(file_of(name)) <= 700_000
    assert len(committed(name).points) <= 15_000
    assert "animations" not in committed(name).gltf_json


@every_creature
def test_weights_sum_to_one_and_every_joint_owns_some_skin(name):
    weights = committed(name).weights
    assert weights.sum(axis=1) == pytest.approx(1)
    assert ((weights > 0.5).sum(axis=0) >= 20).all()


@every_creature
def test_neighbouring_vertices_are_weighted_alike(name):
    """Weights that jump between neighbours tear the skin when a limb bends."""
    creature = committed(name)
    a, b = creature.triangles.ravel(), np.roll(creature.triangles, 1, axis=1).ravel()
    jumps = np.abs(creature.weights[a] - creature.weights[b]).max(axis=1)
    lengths_m = np.linalg.norm(creature.points[a] - creature.points[b], axis=1)
    assert (jumps <= 0.02 + lengths_m / 0.015).all()


@pytest.mark.parametrize("leg", ["Front", "Hind"])
def test_a_fox_paw_follows_its_own_leg_alone(leg):
    fox = committed("fox")
    x, y, z = fox.points.T
    paw = (x > 0) & (y < 0.1) & ((z > 0) == (leg == "Front"))
    own = [joint.startswith(leg) and joint.endswith(".L") for joint in fox.joints]
    assert fox.weights[paw][:, own].sum(axis=1) == pytest.approx(1)


@every_creature
def test_joints_shape_paint_and_weights_are_symmetric(name):
    creature = committed(name)
    names = list(creature.joints)
    twins = [joint[:-1] + {"L": "R", "R": "L"}[joint[-1]] if "." in joint else joint for joint in names]
    for joint, twin in zip(names, twins, strict=True):
        assert (creature.joints[joint] == creature.joints[twin] * MIRROR).all()
        assert (creature.joints[joint][0] > 0) == joint.endswith(".L")
    swapped = creature.weights[:, [names.index(twin) for twin in twins]]
    rows = np.hstack([creature.points, creature.normals, creature.colours, creature.weights])
    images = np.hstack([creature.points * MIRROR, creature.normals * MIRROR, creature.colours, swapped])
    assert unmatched_share(images, rows, 1e-9) == 0


@every_creature
def test_triangles_face_outwards_as_their_normals_do(name):
    creature = committed(name)
    mesh = trimesh.load_scene(io.BytesIO(file_of(name)), file_type="glb").to_mesh()
    assert mesh.volume > 0
    a, b, c = creature.points[creature.triangles.T]
    areas = np.cross(b - a, c - a)
    backwards = (areas * creature.normals[creature.triangles].sum(axis=1)).sum(axis=1) < 0
    assert np.linalg.norm(areas[backwards], axis=1).sum() < 0.002 * np.linalg.norm(areas, axis=1).sum()


@pytest.mark.parametrize(
    ("name", "stands"), [("pendulum", True), ("skull", False), ("roach", True), ("fox", True), ("fish", False)]
)
def test_it_stands_on_the_floor_or_floats_well_above(name, stands):
    lowest = committed(name).points[:, 1].min()
    assert abs(lowest) < 1e-4 if stands else lowest > 0.15


@pytest.mark.parametrize(
    ("name", "leg"), [("fox", "Front"), ("fox", "Hind"), ("roach", "Front"), ("roach", "Middle"), ("roach", "Hind")]
)
def test_a_leg_reaches_the_floor_with_slack_to_stride(name, leg):
    creature = committed(name)
    chain = [joint for joint in creature.joints if joint.startswith(leg) and joint.endswith(".L")]
    foot = creature.points[creature.weights[:, list(creature.joints).index(chain[-1])] > 0.99]
    sole = foot[foot[:, 1] < 1e-3].mean(axis=0)
    path = np.array([*(creature.joints[joint] for joint in chain), sole])
    stretched = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    assert 0.84 < np.linalg.norm(sole - path[0]) / stretched < 0.9
