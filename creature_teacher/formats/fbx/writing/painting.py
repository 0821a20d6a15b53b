"""Vertex colours as a texture, since the materials that Unity and Unreal make for a model ignore them."""

import io
import math
from dataclasses import replace

import numpy as np

from creature_teacher.maths.colour import srgb_from_linear
from creature_teacher.model.meshes import Mesh, Texture

_CELL_PX = 4  # the block of texture compression
_MOST_PX = 2048  # engines shrink a larger texture by default
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


def painted(mesh: Mesh) -> Mesh:
    """Each triangle gets a square of texels, across which filtering blends its corners' colours.

    The result's `uvs` are (F, 3, 2), for corners and not vertices. A mesh with a texture of its own is left as it is.
    """
    material = mesh.material
    if mesh.colours is None or material.texture or material.normal_texture or material.emissive_texture:
        return mesh
    colours = mesh.colours * np.array(material.colour)
    if not np.ptp(colours, axis=0).any():
        return replace(mesh, colours=None, material=replace(material, colour=tuple(colours[0].tolist())))
    side = 2 ** math.ceil(math.log2(len(mesh.triangles)) / 2)
    cell_px = _CELL_PX if side * _CELL_PX <= _MOST_PX else 2
    colours[:, :3] = srgb_from_linear(colours[:, :3])
    order = _by_colour(colours[mesh.triangles].mean(1), side)
    first, second, third = colours[mesh.triangles[order]].transpose(1, 0, 2)[:, :, None, None]
    shares = np.linspace(0, 1, cell_px)
    cells = first + (second - first) * shares[None, :, None] + (third - first) * shares[:, None, None]
    texels = cells.reshape(side, side, cell_px, cell_px, 4).swapaxes(1, 2).reshape(side * cell_px, side * cell_px, 4)
    places = np.unique(order, return_index=True)[1]
    origins = np.column_stack([places % side, places // side]) * cell_px + 0.5
    uvs = (origins[:, None] + (cell_px - 1) * np.array([[0, 0], [1, 0], [0, 1]])) / (side * cell_px)
    texture = Texture(_png(texels if material.alpha_mode != "OPAQUE" else texels[..., :3]), repeat=(False, False))
    surface = replace(material, colour=(1.0, 1.0, 1.0, 1.0), texture=texture)
    return replace(mesh, colours=None, uvs=uvs.astype(np.float32), material=surface)


def _by_colour(colours: np.ndarray, side: int) -> np.ndarray:
    """The triangle in each of the squares, some more than once. Like lies beside like, as mipmaps mix neighbours."""
    spread = np.arange(side * side) * len(colours) // (side * side)
    rows = np.argsort(colours[:, :3] @ _LUMINANCE, kind="stable")[spread].reshape(side, side)
    warmth = colours[:, 0] - colours[:, 2]
    return np.take_along_axis(rows, np.argsort(warmth[rows], axis=1, kind="stable"), 1).ravel()


def _png(texels: np.ndarray) -> bytes:
    from PIL import Image

    encoded = io.BytesIO()
    Image.fromarray(np.rint(255 * texels.clip(0, 1)).astype(np.uint8)).save(encoded, "PNG", compress_level=3)
    return encoded.getvalue()
