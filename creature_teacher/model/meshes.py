"""Meshes and their materials."""

from dataclasses import dataclass
from typing import Literal

from creature_teacher.maths.arrays import Floats, Ints, Vec3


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
    normal_texture: Texture | None = None  # tangent space, +Y up
    name: str = ""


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
    # What it takes to write new weights into the file.
    skin: Ints | None = None  # the binding of each joint of its skin, in the file's order; None if it is rigid
    primitive: int = 0  # its index in its node's mesh
    source_vertices: Ints | None = None  # (V,) each vertex's index in that primitive, unless it is the same
