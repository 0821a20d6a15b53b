"""BVH files, played by a reader that shares no code with the writer."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from creature_teacher.document.document import Document
from creature_teacher.formats.export import ExportOptions, export_document, export_paths
from creature_teacher.motion.clips.clip import Clip
from tests.support.exports import as_taught
from tests.support.gltf_builder import ARMATURE, ELBOW, QUARTER_ABOUT_X, SHOULDER, Arm
from tests.support.taught import arm_rig, swing, taught


class Bvh:
    def __init__(self, path):
        head, motion = path.read_text("ascii").split("\nMOTION\n")
        count, step, *rows = motion.splitlines()
        self.rows = np.array([row.split() for row in rows], float)
        assert count == f"Frames: {len(rows)}"
        self.frame_s = float(step.removeprefix("Frame Time:"))
        self.positions, self.turns = {}, {}
        columns, stack = iter(self.rows.T), [(np.zeros(3), Rotation.identity())]
        for word, *rest in map(str.split, head.splitlines()):
            if word in ("ROOT", "JOINT"):
                (name,) = rest
                assert name not in self.positions
            elif word == "OFFSET":
                offset = np.tile(np.array(rest, float), (len(rows), 1))
            elif word == "CHANNELS":
                values = np.column_stack([next(columns) for _ in rest[1:]])
                origin, turn = stack[-1]
                assert rest[0] == "3" or not offset.any(), "readers differ on what a position does to an offset"
                self.positions[name] = origin + turn.apply(values[:, :3] if rest[0] == "6" else offset)
                self.turns[name] = turn * Rotation.from_euler("".join(c[0] for c in rest[-3:]), values[:, -3:], True)
                stack.append((self.positions[name], self.turns[name]))
            elif word == "End":
                stack.append(None)
            elif word == "}":
                stack.pop()
        assert len(stack) == 1 and next(columns, None) is None


def exported(document, path, **options):
    export_document(document, path, ExportOptions(**options))
    return Bvh(path)


def test_joints_stand_and_turn_as_taught_under_a_turned_and_shrunk_armature(tmp_path):
    arm = Arm()
    arm.nodes[ARMATURE] |= {"rotation": QUARTER_ABOUT_X, "scale": [0.01] * 3, "translation": [0.1, 0.2, 0.3]}
    rig = arm_rig(arm)
    document = taught(rig)
    bvh, ours = exported(document, tmp_path / "a.bvh", fps=24), as_taught(document, np.arange(25) / 24)
    assert len(bvh.rows) == 25 and abs(bvh.frame_s - 1 / 24) < 1e-7
    for node, name in ((SHOULDER, "Shoulder"), (ELBOW, "Elbow")):
        assert np.allclose(bvh.positions[name], ours[:, node, :3, 3], atol=1e-5 * rig.size)
        turned = ours[:, node, :3, :3] @ np.linalg.inv(rig.skeleton.model_from_rest_node[node, :3, :3])
        assert np.allclose(bvh.turns[name].as_matrix(), turned, atol=1e-5)


def test_a_sliding_joint_and_a_second_root_keep_their_places(tmp_path):
    arm = Arm()
    arm.skin["joints"].append(arm.child(ARMATURE, name="Pole", translation=[1, 0, 0]))
    del arm.skin["inverseBindMatrices"]
    arm.clip([[0, 1, 0], [0.5, 1, 0]], path="translation", name="Slide")
    rig = arm_rig(arm)
    bvh = exported(Document.for_rig(rig), tmp_path / "a.bvh")
    assert list(bvh.positions) == ["Origin", "Shoulder", "Elbow_at", "Elbow", "Pole"]
    assert np.allclose(bvh.positions["Elbow"][[0, 15, 30]], [[0, 1, 0], [0.25, 1, 0], [0.5, 1, 0]])
    assert np.allclose(bvh.positions["Pole"], [1, 0, 0])


def test_angles_never_jump_through_whole_turns_and_gimbal_lock(tmp_path):
    for axis in np.eye(3):
        arm = Arm()
        turns = Rotation.from_rotvec(np.outer(np.arange(9) * np.pi / 2, axis))
        arm.clip(turns.as_quat(), times=np.arange(9) / 4, name="Spin")
        rig = arm_rig(arm)
        bvh = exported(Document.for_rig(rig), tmp_path / "a.bvh", fps=24)
        assert np.abs(np.diff(bvh.rows, axis=0)).max() < 15.01
        assert np.allclose(bvh.turns["Elbow"][::6].as_matrix(), turns.as_matrix(), atol=1e-5)


def test_any_joint_name_becomes_one_unique_word(tmp_path):
    arm = Arm()
    arm.nodes[SHOULDER]["name"], arm.nodes[ELBOW]["name"] = "Épaule }\nMOTION", "Épaule {MOTION"
    arm.skin["joints"] += [arm.child(ELBOW, name=name, translation=[0, 1, 0]) for name in ("尾", "MOTION", "x" * 99)]
    del arm.skin["inverseBindMatrices"]
    rig = arm_rig(arm)
    names = list(exported(taught(rig), tmp_path / "a.bvh").positions)
    assert names == ["Epaule_MOTION", "Epaule_MOTION_2", "node_4", "MOTION_2", "x" * 56]


def test_the_current_clip_gets_the_name_and_the_others_lie_beside_it(tmp_path):
    arm = Arm()
    arm.bend(name="Bend")
    rig = arm_rig(arm)
    document = taught(rig, cycle_s=0.5)
    document = document.with_clip(Clip(id=document.next_id, name="../up: <1>", layers=(swing(rig, ELBOW, 99),)))
    assert len(exported(document, tmp_path / "a.bvh").rows) == 16
    assert sorted(tmp_path.iterdir()) == sorted(export_paths(document, tmp_path / "a.bvh"))
    assert len(Bvh(tmp_path / "a._up_1_-loop.bvh").rows) == 31
    chosen = ExportOptions(clips=("Bend", "Clip"))
    paths = export_paths(replace(document, current=1), tmp_path / "b.bvh", chosen)
    assert [path.name for path in paths] == ["b.bvh", "b.Clip-loop.bvh"]
