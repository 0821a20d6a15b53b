"""An OBJ, STL or PLY file as a GLB. trimesh parses it, and all that it returns is checked here."""

import io
import logging
import re
import struct
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.formats.bare.materials import BareMaterials
from creature_teacher.formats.bare.primitives import Piece, add_primitive
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.limits import MAX_MESHES, MAX_TRIANGLES, MAX_VERTICES, require_at_most
from creature_teacher.formats.files.side_files import SideFiles
from creature_teacher.formats.files.text import decode_text
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.gltf.reader import OUR_EXTRAS

_STL_HEADER, _STL_TRIANGLE = 84, 50  # bytes
_NO_SURFACE = "it is a cloud of points with no faces; make a surface of it first, as MeshLab and Blender can"
# What a parser that trusts its input raises on a damaged file.
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, AssertionError, struct.error, Warning)


def glb_from_bare_mesh(data: bytes, kind: str, path: Path) -> bytes:
    out, flaws = Appender({"asset": {"version": "2.0", "generator": "Creature Teacher"}}), Flaws()
    materials = BareMaterials(out, SideFiles(path), flaws)
    logging.getLogger("trimesh").disabled = True
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            # This is all that numpy says of text which is not a number.
            warnings.filterwarnings("error", "string or file could not be read")
            pieces = _READERS[kind](data, materials)
    except _DAMAGE:
        raise InputError(f"it is damaged, or cut short: its {kind.upper()} data cannot be read") from None
    require_at_most(len(pieces), MAX_MESHES, "materials")
    primitives = [add_primitive(out, piece, materials) for piece in pieces if len(piece.faces)]
    if not primitives:
        raise InputError(_NO_SURFACE if any(len(piece.points) for piece in pieces) else "it holds no mesh")
    # The name is not the file's, so that what is exported does not depend on that.
    node = out.add("nodes", {"name": "Body", "mesh": out.add("meshes", {"name": "Body", "primitives": primitives})})
    out.gltf_json["scene"] = out.add("scenes", {"nodes": [node]})
    if flaws.warnings():
        out.gltf_json["asset"]["extras"] = {OUR_EXTRAS: {"warnings": list(flaws.warnings())}}
    return out.glb()


def _read_obj(data: bytes, materials: BareMaterials) -> list[Piece]:
    from trimesh.exchange.obj import load_obj

    text = "\n" + decode_text(data).replace("\r\n", "\n").replace("\r", "\n").replace("\\\n", " ").replace("\t", " ")
    text = re.sub(r"\n +", "\n", text)
    text = re.sub(r"\n#.*| #.*", "", text)
    require_at_most(text.count("\nv "), MAX_VERTICES, "vertices")
    require_at_most(text.count("\nf "), MAX_TRIANGLES, "faces")
    if re.search(r"\nf [^\n]*-", text):
        text = _with_absolute_indices(text)
    if re.search(r"\nf[^\n]* (0[ /\n]|-)", text + "\n"):  # trimesh would take it for another
        raise InputError("it is damaged: some of its faces use vertices that it does not have")
    if re.fullmatch(r"f( +\S+){0,2} *", text[text.rindex("\n") + 1 :]):
        raise InputError("it is cut short: its last face is not whole")
    materials.read_libraries(re.findall(r"\nmtllib +(.*\S)", text))
    # trimesh is given each material's name alone: it would open files by its own rules, and encode images again.
    names = "".join(f"newmtl {name}\n" for name in set(re.findall(r"\nusemtl +(.*\S)", text)))
    library: Any = {"names": names}
    loaded = load_obj(io.StringIO("mtllib names" + text), library)
    return [_piece(each) for each in reversed(loaded.get("geometry", {"": loaded}).values())]


def _with_absolute_indices(text: str) -> str:
    """A negative index counts back from the line that it is on, and trimesh would count from the end of the file."""
    counts, lines = {"v": 0, "vt": 0, "vn": 0}, []
    for line in text.split("\n"):
        kind, _, rest = line.partition(" ")
        if kind in counts:
            counts[kind] += 1
        elif kind == "f":
            corners = [zip(corner.split("/"), counts.values(), strict=False) for corner in rest.split()]
            line = "f " + " ".join(
                "/".join(str(count + 1 + int(index)) if "-" in index else index for index, count in corner)
                for corner in corners
            )
        lines.append(line)
    return "\n".join(lines)


def _read_stl(data: bytes, materials: BareMaterials) -> list[Piece]:
    from trimesh.exchange.stl import load_stl_ascii, load_stl_binary

    if data.isascii() or b"facet normal" in data[:1000].lower():
        text = decode_text(data)
        require_at_most(text.count("endfacet"), MAX_TRIANGLES, "triangles")
        if "endsolid" not in text[-1000:].lower():
            raise InputError('it is cut short: it does not end with "endsolid"')
        loaded = load_stl_ascii(io.StringIO(text))
    else:
        count = int.from_bytes(data[_STL_HEADER - 4 : _STL_HEADER], "little")
        if len(data) < (size := _STL_HEADER + _STL_TRIANGLE * count):
            raise InputError(f"it is cut short: {len(data):,} of {size:,} bytes are there")
        require_at_most(count, MAX_TRIANGLES, "triangles")
        loaded = load_stl_binary(io.BytesIO(data[:size]))
    return [_piece(each).with_shared_corners() for each in loaded.get("geometry", {"": loaded}).values()]


def _read_ply(data: bytes, materials: BareMaterials) -> list[Piece]:
    from trimesh.exchange.ply import load_ply

    head, end, body = data.partition(b"end_header")
    header = decode_text(head).replace("\r\n", "\n")
    counts = {name: int(count) for name, count in re.findall(r"\nelement +(\w+) +(\d+)", header)}
    require_at_most(counts.get("vertex", 0), MAX_VERTICES, "vertices")
    require_at_most(counts.get("face", 0), MAX_TRIANGLES, "faces")
    rows = body.strip().count(b"\n") + 1 if "format ascii" in header else len(body)
    if not end or rows < sum(counts.values()):
        raise InputError("it is cut short: it holds less than its header declares")
    if not counts.get("face"):
        raise InputError(_NO_SURFACE if counts.get("vertex") else "it holds no mesh")
    loaded = load_ply(io.BytesIO(header.encode() + end + body), skip_materials=False, resolver=None, fix_texture=True)
    image = re.search(r"\ncomment +TextureFile +(.*\S)", header, re.IGNORECASE)
    return [_piece(loaded, materials.name_texture(image[1]) if image else None)]


def _piece(loaded: dict[str, Any], material: str | None = None) -> Piece:
    visual = loaded.get("visual")
    return Piece(
        points=np.asarray(loaded["vertices"], float),
        faces=loaded.get("faces", ()),
        normals=loaded.get("vertex_normals"),
        uvs=getattr(visual, "uv", None),
        colours=loaded.get("vertex_colors"),
        face_colours=loaded.get("face_colors"),
        material=material or getattr(getattr(visual, "material", None), "name", None),
    )


_READERS: dict[str, Callable[[bytes, BareMaterials], list[Piece]]] = {
    "obj": _read_obj,
    "stl": _read_stl,
    "ply": _read_ply,
}
