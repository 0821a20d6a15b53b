"""A model's nodes as FBX models and bones."""

import numpy as np

from creature_teacher.formats.fbx.writing.objects import Objects, animatable, choice, fbx_name, real, whole
from creature_teacher.formats.fbx.writing.records import Record
from creature_teacher.formats.files.names import UniqueNames
from creature_teacher.formats.takes.sizes import bound_sizes
from creature_teacher.maths import euler, quat, transforms
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.hierarchy import top_down
from creature_teacher.model.model import Model
from creature_teacher.model.skeleton import NodePose, Skeleton

CHANNELS = {"T": "Lcl Translation", "R": "Lcl Rotation", "S": "Lcl Scaling"}

_SCENE_NAME = "RootNode"  # Autodesk's name for the scene itself
_SCALE_INHERITED_AS_IN_GLTF = 1


class Spaces:
    """Each node's space in the file: the glTF node's, in the file's units and with no overall scale when bound."""

    def __init__(self, model: Model, units_a_metre: float) -> None:
        skeleton = model.skeleton
        self.skeleton, self.units_a_metre = skeleton, units_a_metre
        self._sizes = units_a_metre * bound_sizes(model)  # of each node's unit, in the file's
        self.pre_rotations_deg = _xyz_degrees(skeleton.rest.rotation[None])[0]
        self.rest = {name: keys[0] for name, keys in self.channels(skeleton.rest[None]).items()}
        local = transforms.compose(self.rest["T"], skeleton.rest.rotation, self.rest["S"])
        self.scene_from_rest = skeleton.hierarchy.root_from_node(local)

    def channels(self, poses: NodePose) -> dict[str, Floats]:
        """Keys (T, N, 3) for each of CHANNELS. Angles count from the rest pose, which keeps them from gimbal lock."""
        return {
            "T": poses.translation * self._sizes[self.skeleton.parents, None],
            "R": _xyz_degrees(quat.mul(quat.inverse(self.skeleton.rest.rotation), poses.rotation)),
            "S": poses.scale * (self._sizes[self.skeleton.parents] / self._sizes[:-1])[:, None],
        }

    def from_gltf(self, node: int) -> Floats:
        """(4, 4) from the glTF node's space to the FBX node's."""
        return np.diag([*[self._sizes[node]] * 3, 1.0])


def _xyz_degrees(rotations: Floats) -> Floats:
    """FBX turns about x first."""
    return np.degrees(euler.unwrapped_angles(rotations, "zyx"))[..., ::-1]


def bones_of(skeleton: Skeleton, skins: list[list[int]]) -> set[int]:
    """The joints, and the nodes that join them up: readers end a skeleton at the first node that is not a bone."""
    bones = {joint for joints in skins for joint in joints}
    for joints in skins:
        lineages = [set(skeleton.lineage(joint)) for joint in joints]
        bones |= set.union(*lineages) - set.intersection(*lineages)
    for bone in list(bones):
        above = skeleton.lineage(bone)
        bones.update(above[: max(place for place, node in enumerate(above) if node in bones)])
    return bones


class Nodes:
    """Adds a model for each node. A node that is in `skinned` and does nothing but show its mesh is left to that."""

    def __init__(self, out: Objects, spaces: Spaces, bones: set[int], rigid: set[int], skinned: set[int]) -> None:
        self._out, self.spaces, self.bones = out, spaces, bones
        skeleton = spaces.skeleton
        self._unique = UniqueNames([_SCENE_NAME])
        self.names = {
            node: self._unique.give(fbx_name(skeleton.names[node]).strip() or f"Node_{node}")
            for node in sorted(range(len(skeleton.names)), key=lambda node: node not in bones)
        }
        self._rigid = rigid
        left = skinned - rigid - bones - set(skeleton.parents.tolist())
        self.models: dict[int, Record] = {}
        for node in top_down(skeleton.parents):
            if node not in left:
                self._add(node)

    def mesh_model(self, node: int, skinned: bool) -> tuple[Record, str]:
        """The model that shows a node's mesh, and its name. A skinned mesh stands unmoved at the top of the scene."""
        if not skinned:
            return self.models[node], self.names[node]
        name = self._unique.give(f"{self.names[node]}_mesh") if node in self.models else self.names[node]
        model = self._model(name, "Mesh", [])
        self._out.connect(model, None)
        return model, name

    def _add(self, node: int) -> None:
        spaces, name = self.spaces, self.names[node]
        kind = "LimbNode" if node in self.bones else "Mesh" if node in self._rigid else "Null"
        placed = [("PreRotation", "Vector3D", "Vector", "", *spaces.pre_rotations_deg[node].tolist())]
        placed += [animatable(label, label, spaces.rest[channel][node]) for channel, label in CHANNELS.items()]
        model = self.models[node] = self._model(name, kind, placed)
        self._out.connect(model, self.models.get(int(spaces.skeleton.parents[node])))
        if kind != "Mesh":
            flags = "Skeleton" if kind == "LimbNode" else "Null"
            size = real("Size", spaces.units_a_metre)
            self._out.connect(self._out.add("NodeAttribute", name, kind, [size], TypeFlags=flags), model)

    def _model(self, name: str, kind: str, placed: list[tuple]) -> Record:
        properties = [
            ("RotationActive", "bool", "", "", 1),  # or the pre-rotation is ignored
            choice("InheritType", _SCALE_INHERITED_AS_IN_GLTF),
            whole("DefaultAttributeIndex", 0),
            *placed,
        ]
        return self._out.add("Model", name, kind, properties, Version=232, Shading=True, Culling="CullingOff")
