"""Tells from its first bytes what a file is, and what to do about one that is not a model we read."""

from creature_teacher.errors import InputError
from creature_teacher.formats.files.text import decode_text
from creature_teacher.formats.gltf.container import GLB_MAGIC

SNIFF_BYTES = 4096
BARE_SUFFIXES = (".obj", ".stl", ".ply")

_READABLE = "glTF (.glb, .gltf), VRM, FBX, OBJ, STL or PLY"
_ARCHIVE = f"it is an archive; unpack it, and open the {_READABLE} file inside"
_BLENDER = "it is a Blender file; in Blender, choose File > Export > glTF 2.0, and open the .glb"
_CONVERT = f"its format is not one that can be read here; export or convert it to {_READABLE}, as Blender can"
_NATIVE = "it is a modelling program's own file; export it from that program as GLB or FBX"
_WEB_PAGE = "it is a web page, not a model; download it again with the site's own download button"
_BY_SUFFIX = {
    **dict.fromkeys((".blend", ".blend1"), _BLENDER),
    **dict.fromkeys((".7z", ".rar", ".gz", ".tar", ".unitypackage"), _ARCHIVE),
    **dict.fromkeys(
        (".dae", ".usd", ".usda", ".usdc", ".usdz", ".abc", ".x", ".pmx", ".3ds", ".3mf", ".vox"), _CONVERT
    ),
    **dict.fromkeys((".ma", ".mb", ".max", ".c4d", ".bbmodel"), _NATIVE),
    ".bvh": f"it holds motion but no mesh; open the character's {_READABLE} file, and borrow this one's motion",
    ".mtl": "it holds the materials of an OBJ model; open the .obj file beside it",
    ".bin": "it is the data of a glTF model; open the .gltf file beside it",
}
_BY_START = {
    "version https://git-lfs": 'it is a Git LFS pointer, not the model; run "git lfs pull", or download the file',
    "<!doctype html": _WEB_PAGE,
    "<html": _WEB_PAGE,
    "pk\x03\x04": _ARCHIVE,
    "blender": _BLENDER,
}


def model_kind(start: bytes, suffix: str) -> str:
    """The contents count for more than the lower-case `suffix`, as downloads are often misnamed."""
    if not start:
        raise InputError("it is empty")
    if start.startswith(GLB_MAGIC):
        return "glb"
    text = decode_text(start).lstrip().lower()
    if text.startswith(("kaydara fbx binary", "; fbx")) or "fbxheaderextension" in text:
        return "fbx"
    if suffix in _BY_SUFFIX:
        raise InputError(_BY_SUFFIX[suffix])
    for opening, advice in _BY_START.items():
        if text.startswith(opening):
            raise InputError(advice)
    if text.startswith(("ply\n", "ply\r")):
        return "ply"
    if suffix in BARE_SUFFIXES:
        return suffix[1:]
    if text.startswith("{") or suffix == ".gltf":
        return "gltf"
    raise InputError(f"it is not a {_READABLE} model")
