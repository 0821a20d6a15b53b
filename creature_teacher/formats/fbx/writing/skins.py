"""Skin weights and the bind pose."""

import numpy as np

from creature_teacher.formats.fbx.writing.nodes import Nodes
from creature_teacher.formats.fbx.writing.objects import Objects, by_columns, doubles, integers
from creature_teacher.formats.fbx.writing.records import Record
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.model.hierarchy import top_down
from creature_teacher.model.meshes import Mesh
from creature_teacher.model.model import Model


class BindPose:
    """Where the bones stood when the skin was bound, which need not be where they rest.

    glTF says only where each bone stood in the mesh's own space. FBX readers want one place for a bone in the scene,
    so each mesh is put where its topmost bone holds it, and its other bones follow from that.
    """

    def __init__(self, out: Objects, model: Model, nodes: Nodes) -> None:
        self._out, self._model, self._nodes = out, model, nodes
        self._ranks = np.argsort(top_down(model.skeleton.parents))
        self._scene_from_bone: dict[int, Floats] = {}
        self._skinned: list[tuple[Record, Record, list[Mesh], Floats]] = []

    def place(self, bindings: Ints) -> Floats:
        """(4, 4) from the space of a mesh that has these bindings to the scene's."""
        bones = self._model.binding_nodes
        placed = [binding for binding in bindings.tolist() if bones[binding] in self._scene_from_bone]
        top = min(placed or bindings.tolist(), key=lambda binding: self._ranks[bones[binding]])
        scene_from_top = self._scene_from_bone.get(
            bones[top], _unscaled(self._nodes.spaces.scene_from_rest[bones[top]])
        )
        scene_from_mesh = scene_from_top @ self._bone_from_mesh(top)
        for binding in bindings.tolist():
            self._scene_from_bone.setdefault(int(bones[binding]), self._link(binding, scene_from_mesh))
        return scene_from_mesh

    def bind(self, shown_by: Record, geometry: Record, meshes: list[Mesh], scene_from_mesh: Floats) -> None:
        self._skinned.append((shown_by, geometry, meshes, scene_from_mesh))

    def write(self) -> None:
        """Call once every mesh is bound."""
        if not self._skinned:
            return
        scene_from_node = self._whole_pose()
        posed = [(model, scene_from_node[node]) for node, model in self._nodes.models.items()]
        for shown_by, geometry, meshes, scene_from_mesh in self._skinned:
            posed.append((shown_by, np.eye(4)))
            self._add_skin(geometry, meshes, scene_from_mesh, scene_from_node)
        pose = self._out.add("Pose", "Bind pose", "BindPose", Type="BindPose", Version=100, NbPoseNodes=len(posed))
        for model, matrix in posed:
            pose.add("PoseNode").fields(Node=model.values[0], Matrix=by_columns(matrix))

    def _bone_from_mesh(self, binding: int) -> Floats:
        return self._nodes.spaces.from_gltf(self._model.binding_nodes[binding]) @ self._model.node_from_bound[binding]

    def _link(self, binding: int, scene_from_mesh: Floats) -> Floats:
        return scene_from_mesh @ transforms.invert(self._bone_from_mesh(binding))

    def _whole_pose(self) -> Floats:
        """(N + 1, 4, 4), the last for the scene. A node that holds no skin rests on its parent."""
        skeleton = self._model.skeleton
        rest = np.concatenate([self._nodes.spaces.scene_from_rest, np.eye(4)[None]])
        parent_from_rest = transforms.invert(rest[skeleton.parents]) @ rest[:-1]
        pose = rest.copy()
        for node in top_down(skeleton.parents):
            pose[node] = self._scene_from_bone.get(node, pose[skeleton.parents[node]] @ parent_from_rest[node])
        return pose

    def _add_skin(self, geometry: Record, meshes: list[Mesh], scene_from_mesh: Floats, scene_from_node: Floats) -> None:
        out, nodes = self._out, self._nodes
        skin = out.add("Deformer", "Skin", "Skin", Version=101, Link_DeformAcuracy=50.0)
        out.connect(skin, geometry)
        for binding, vertices, weights in _clusters(meshes):
            bone = int(self._model.binding_nodes[binding])
            armature = next((node for node in self._model.skeleton.lineage(bone) if node not in nodes.bones), -1)
            link = self._link(binding, scene_from_mesh)
            cluster = out.add("Deformer", nodes.names[bone], "Cluster", Version=100)
            cluster.add("UserData", "", "")
            cluster.fields(
                Indexes=integers(vertices),
                Weights=doubles(weights),
                Transform=by_columns(transforms.invert(link)),
                TransformLink=by_columns(link),
                TransformAssociateModel=by_columns(scene_from_node[armature]),
            )
            out.connect(cluster, skin)
            out.connect(nodes.models[bone], cluster)


def _unscaled(matrix: Floats) -> Floats:
    return matrix / np.array([*[float(transforms.overall_scale(matrix)) or 1.0] * 3, 1.0])


def _clusters(meshes: list[Mesh]) -> list[tuple[int, Ints, Floats]]:
    """Each binding with the vertices that it holds, numbered through all the meshes, and their weights."""
    starts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
    pairs, shares = [], []
    for mesh, start in zip(meshes, starts, strict=False):
        vertices, columns = np.nonzero(mesh.weights)
        pairs.append(mesh.bindings[vertices, columns] * starts[-1] + start + vertices)
        shares.append(mesh.weights[vertices, columns])
    distinct, places = np.unique(np.concatenate(pairs), return_inverse=True)
    weights = np.bincount(places, np.concatenate(shares))
    bindings, vertices = np.divmod(distinct, starts[-1])
    used, firsts = np.unique(bindings, return_index=True)
    return list(zip(used.tolist(), np.split(vertices, firsts[1:]), np.split(weights, firsts[1:]), strict=True))
