"""Meshes and their materials."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from creature_teacher.maths.arrays import Floats, Ints, Vec3

MapName = Literal["colour", "emission", "normal", "metal_roughness", "occlusion"]
MAP_NAMES: tuple[MapName, ...] = get_args(MapName)
# Most texels of most maps of metal and roughness are non-metal and fairly rough.
USUAL_METALLIC, USUAL_ROUGHNESS = 0.1, 0.7


@dataclass(frozen=True, eq=False)
class Texture:
    encoded: bytes  # PNG, JPEG or WebP, decoded only when drawn
    repeat: tuple[bool, bool] = (True, True)
    nearest: bool = False
    mirrored: tuple[bool, bool] = (False, False)  # every other repeat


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
    normal_scale: float = 1.0
    metal_roughness_texture: Texture | None = None  # blue and green, which multiply the factors
    occlusion_texture: Texture | None = None  # red
    occlusion_strength: float = 1.0

    def map(self, name: MapName) -> Texture | None:
        details = (self.emissive_texture, self.normal_texture, self.metal_roughness_texture, self.occlusion_texture)
        return (self.texture, *details)[MAP_NAMES.index(name)]

    @property
    def plain_finish(self) -> tuple[float, float]:
        """Metallic and roughness, for where their map cannot be used."""
        if self.metal_roughness_texture is None:
            return self.metallic, self.roughness
        return self.metallic * USUAL_METALLIC, self.roughness * USUAL_ROUGHNESS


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
    uvs: Floats | None = None  # (V, 2) float32, of the material's first map, with its transform applied
    colours: Floats | None = None  # (V, 4) float32, linear
    morph_positions: Floats | None = None  # (targets, V, 3) float32 displacements
    morph_normals: Floats | None = None
    # What it takes to write new weights into the file.
    skin: Ints | None = None  # the binding of each joint of its skin, in the file's order; None if it is rigid
    primitive: int = 0  # its index in its node's mesh
    source_vertices: Ints | None = None  # (V,) each vertex's index in that primitive, unless it is the same
    map_uvs: dict[MapName, Floats] = field(default_factory=dict)  # of the maps that do not lie as the first does
    tangents: Floats | None = None  # (V, 4) float32, for a normal map; the last is the side of the bitangent

    def uvs_of(self, name: MapName) -> Floats | None:
        return self.map_uvs.get(name, self.uvs)
