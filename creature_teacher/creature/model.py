"""A loaded model, whatever file it came from: nodes, meshes, materials and its own clips."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats, Ints, Vec3


@dataclass(frozen=True, eq=False)
class NodePose:
    """Each node's transform in its parent node's space. Leading axes, if any, are times."""

    translation: Floats  # (..., N, 3)
    rotation: Floats  # (..., N, 4)
    scale: Floats  # (..., N, 3)
    morph: Floats  # (..., M): every node's morph weights end to end, laid out by Skeleton.morph_spans

    def __getitem__(self, times: int | slice | Ints | None) -> "NodePose":
        return NodePose(self.translation[times], self.rotation[times], self.scale[times], self.morph[times])


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Every node of the glTF document, at its index there. A parent may come after its child."""

    names: tuple[str, ...]  # as in the file: possibly empty or repeated
    parents: Ints  # (N,), -1 for none
    rest: NodePose
    joints: frozenset[int] = frozenset()  # nodes that a skin in the scene lists
    morph_spans: dict[int, tuple[int, int]] = field(default_factory=dict)  # node: start and stop in NodePose.morph

    @cached_property
    def jumps(self) -> tuple[Ints, ...]:
        return transforms.ancestor_jumps(self.parents)

    @cached_property
    def model_from_rest_node(self) -> Floats:
        return self.model_from_node(self.rest)

    def model_from_node(self, pose: NodePose) -> Floats:
        """(..., N, 4, 4)"""
        return transforms.accumulate(self.jumps, transforms.compose(pose.translation, pose.rotation, pose.scale))

    def lineage(self, node: int) -> list[int]:
        """The node, its parent, and so on to the top."""
        nodes = []
        while node >= 0:
            nodes.append(node)
            node = int(self.parents[node])
        return nodes


@dataclass(frozen=True, eq=False)
class Texture:
    encoded: bytes  # PNG, JPEG or WebP, decoded only when drawn
    repeat: tuple[bool, bool] = (True, True)
    nearest: bool = False


@dataclass(frozen=True, eq=False)
class Material:
    colour: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)  # linear
    texture: Texture | None = None  # sRGB
    emissive: Vec3 = (0.0, 0.0, 0.0)  # linear
    emissive_texture: Texture | None = None
    metallic: float = 0.0
    roughness: float = 1.0
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    unlit: bool = False


@dataclass(frozen=True, eq=False)
class Mesh:
    """One triangle primitive as one node shows it. A rigid mesh is a skin with one binding, to its own node."""

    node: int
    skinned: bool
    positions: Floats  # (V, 3) float32, before skinning
    normals: Floats  # (V, 3) float32, unit
    triangles: Ints  # (F, 3) uint32
    bindings: Ints  # (V, K) int32 into Model.binding_nodes, heaviest first; K is any number from 1
    weights: Floats  # (V, K) float32; each row sums to one
    material: Material = Material()
    uvs: Floats | None = None  # (V, 2) float32, the material's texture transform applied
    colours: Floats | None = None  # (V, 4) float32, linear
    morph_positions: Floats | None = None  # (targets, V, 3) float32 displacements
    morph_normals: Floats | None = None


@dataclass(frozen=True, eq=False)
class Track:
    node: int
    path: Literal["translation", "rotation", "scale", "weights"]
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"]
    times_s: Floats  # (K,), never decreasing
    values: Floats  # (K, width); for CUBICSPLINE (K, 3, width): in-tangent, value, out-tangent


@dataclass(frozen=True, eq=False)
class SourceClip:
    """A clip that came with the file, at its index among the file's animations."""

    name: str
    duration_s: float
    tracks: tuple[Track, ...]
    taught: bool = False  # we exported it, so a new export of the same name replaces it


@dataclass(frozen=True, eq=False)
class Model:
    skeleton: Skeleton
    meshes: tuple[Mesh, ...]
    binding_nodes: Ints  # (B,): the node that moves each binding
    node_from_bound: Floats  # (B, 4, 4): inverse bind matrices; the identity for a rigid mesh
    clips: tuple[SourceClip, ...] = ()
    source_glb: bytes = b""  # the whole file as one self-contained GLB: projects hold it, exports extend it
    forward_hint: Vec3 | None = None  # where the format fixes it, as VRM does
    warnings: tuple[str, ...] = ()

    def skin_matrices(self, model_from_node: Floats) -> Floats:
        """(..., B, 4, 4), from a mesh's own positions to model space."""
        return model_from_node.take(self.binding_nodes, axis=-3) @ self.node_from_bound

    def skinned_positions(self, mesh: Mesh, skin_matrices: Floats, morph: Floats | None = None) -> Floats:
        """(V, 3) in model space for one pose, with the file's default morph weights unless given others."""
        positions = mesh.positions.astype(float)
        if mesh.morph_positions is not None:
            start = self.skeleton.morph_spans[mesh.node][0]
            weights = (self.skeleton.rest.morph if morph is None else morph)[start : start + len(mesh.morph_positions)]
            positions += np.tensordot(weights, mesh.morph_positions, 1)
        moved = np.zeros_like(positions)
        for bindings, weights in zip(mesh.bindings.T, mesh.weights.T, strict=True):
            moved += weights[:, None] * transforms.apply(skin_matrices[bindings], positions)
        return moved
