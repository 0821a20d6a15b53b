"""Checks a document's shape once, so that the rest of the reader can index it freely.

`checked_gltf` returns a copy that holds only the fields listed here, each of the right type and each index in range.
A fault in the geometry or the skeleton is refused. A fault in something the creature can do without drops that field.
"""

from typing import Any

from creature_teacher.checking import (
    Misfit,
    Rule,
    any_object,
    any_text,
    checked,
    flag,
    list_of,
    number,
    object_of,
    one_of,
    text,
)
from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import Flaws, quoted
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import MAX_NODES, require_at_most
from creature_teacher.formats.gltf.container import COMPONENT_TYPES

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
DRACO = "KHR_draco_mesh_compression"
POINTER = "KHR_animation_pointer"
SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"


class _Context:
    def __init__(self, gltf_json: Json) -> None:
        self.counts = {kind: len(items) for kind, items in gltf_json.items() if isinstance(items, list)}
        self.dropped: list[str] = []


def _name(value: Any, context: _Context) -> str:
    return text(str(value), context) if isinstance(value, str | int | float) else ""


def _whole(value: Any, _: _Context) -> int:
    if type(value) not in (int, float) or value % 1 or not 0 <= value < 1 << 53:
        raise Misfit("is not a whole number from 0 up")
    return int(value)


def _index(kind: str) -> Rule:
    def rule(value: Any, context: _Context) -> int:
        index, count = _whole(value, context), context.counts.get(kind, 0)
        if index >= count:
            raise Misfit(f"refers to {kind}[{index}], and there are only {count}")
        return index

    return rule


def _optional(inner: Rule, what: str, otherwise: Any = None) -> Rule:
    def rule(value: Any, context: _Context) -> Any:
        try:
            return inner(value, context)
        except Misfit as misfit:
            context.dropped.append(what + misfit.path)
            return otherwise

    return rule


def _lenient(**fields: Rule) -> Rule:
    """An object that loses a faulty field and keeps the others."""
    return object_of(**{key: _optional(field, key) for key, field in fields.items()})


def _attributes(value: Any, context: _Context) -> Json:
    used = ("POSITION", "NORMAL", "TEXCOORD_", "COLOR_0", "JOINTS_", "WEIGHTS_")
    names = [name for name in any_object(value, context) if name.startswith(used) and name.isprintable()]
    tangents = _optional(_ACCESSOR_INDEX, "TANGENT")
    return object_of(**dict.fromkeys(names, _ACCESSOR_INDEX), TANGENT=tangents)(value, context)


def _draco_attributes(value: Any, context: _Context) -> Json:
    return object_of(**dict.fromkeys(filter(str.isidentifier, any_object(value, context)), _whole))(value, context)


def _numbers(*lengths: int) -> Rule:
    return list_of(number, *lengths)


_ACCESSOR_INDEX, _NODE_INDEX, _VIEW_INDEX = _index("accessors"), _index("nodes"), _index("bufferViews")
_SPAN: Json = {"buffer": _index("buffers"), "byteOffset": _whole, "byteLength": _whole, "byteStride": _whole}
_MESHOPT_VIEW = object_of(
    *("buffer", "byteLength", "byteStride", "count", "mode"),
    **_SPAN,
    count=_whole,
    mode=one_of("ATTRIBUTES", "TRIANGLES", "INDICES"),
    filter=one_of("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"),
)
_SPARSE = object_of(
    *("count", "indices", "values"),
    count=_whole,
    indices=object_of(
        "bufferView",
        "componentType",
        bufferView=_VIEW_INDEX,
        byteOffset=_whole,
        componentType=one_of(5121, 5123, 5125),
    ),
    values=object_of("bufferView", bufferView=_VIEW_INDEX, byteOffset=_whole),
)
_ACCESSOR = object_of(
    *("componentType", "count", "type"),
    bufferView=_VIEW_INDEX,
    byteOffset=_whole,
    componentType=one_of(*COMPONENT_TYPES, 5124),
    normalized=flag,
    count=_whole,
    type=one_of("SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"),
    sparse=_SPARSE,
)
_PRIMITIVE = object_of(
    "attributes",
    attributes=_attributes,
    indices=_ACCESSOR_INDEX,
    material=_optional(_index("materials"), "material"),
    mode=one_of(*range(7)),
    targets=list_of(_attributes),
    extensions=object_of(
        **{DRACO: object_of("bufferView", "attributes", bufferView=_VIEW_INDEX, attributes=_draco_attributes)}
    ),
)
_NODE = object_of(
    name=_name,
    children=list_of(_NODE_INDEX),
    mesh=_index("meshes"),
    skin=_index("skins"),
    matrix=_numbers(16),
    translation=_numbers(3),
    rotation=_numbers(4),
    scale=_numbers(3),
    weights=_optional(_numbers(), "weights"),
    extensions=_optional(_lenient(KHR_node_visibility=_lenient(visible=flag)), "extensions"),
)
_TEXTURE_USE = _lenient(
    index=_index("textures"),
    texCoord=_whole,
    scale=number,
    strength=number,
    extensions=_lenient(
        KHR_texture_transform=_lenient(offset=_numbers(2), rotation=number, scale=_numbers(2), texCoord=_whole)
    ),
)
_MATERIAL = _lenient(
    name=_name,
    pbrMetallicRoughness=_lenient(
        baseColorFactor=_numbers(4, 3),
        baseColorTexture=_TEXTURE_USE,
        metallicFactor=number,
        roughnessFactor=number,
        metallicRoughnessTexture=_TEXTURE_USE,
    ),
    emissiveFactor=_numbers(3, 4),
    emissiveTexture=_TEXTURE_USE,
    normalTexture=_TEXTURE_USE,
    occlusionTexture=_TEXTURE_USE,
    alphaMode=one_of("OPAQUE", "MASK", "BLEND"),
    alphaCutoff=number,
    doubleSided=flag,
    extensions=_lenient(
        KHR_materials_unlit=object_of(),
        KHR_materials_emissive_strength=_lenient(emissiveStrength=number),
        KHR_materials_transmission=_lenient(transmissionFactor=number, transmissionTexture=_TEXTURE_USE),
        KHR_materials_pbrSpecularGlossiness=_lenient(
            diffuseFactor=_numbers(4, 3),
            diffuseTexture=_TEXTURE_USE,
            specularFactor=_numbers(3),
            glossinessFactor=number,
            specularGlossinessTexture=_TEXTURE_USE,
        ),
    ),
)
_IMAGE_SOURCE = _lenient(source=_index("images"))
_TEXTURE = _lenient(
    source=_index("images"),
    sampler=_index("samplers"),
    extensions=_lenient(
        EXT_texture_webp=_IMAGE_SOURCE, MSFT_texture_dds=_IMAGE_SOURCE, KHR_texture_basisu=_IMAGE_SOURCE
    ),
)
_TARGET = _lenient(node=_NODE_INDEX, path=any_text, extensions=_lenient(**{POINTER: _lenient(pointer=text)}))
_ANIMATION = object_of(
    name=_name,
    channels=list_of(_lenient(sampler=_whole, target=_TARGET)),
    samplers=list_of(
        _lenient(input=_ACCESSOR_INDEX, output=_ACCESSOR_INDEX, interpolation=one_of("LINEAR", "STEP", "CUBICSPLINE"))
    ),
)
_LISTS = {
    "buffers": object_of("byteLength", byteLength=_whole, uri=any_text),
    "bufferViews": object_of(
        "buffer", "byteLength", **_SPAN, extensions=object_of(**dict.fromkeys(MESHOPT, _MESHOPT_VIEW))
    ),
    "accessors": _ACCESSOR,
    "meshes": object_of(name=_name, primitives=list_of(_PRIMITIVE), weights=_optional(_numbers(), "weights")),
    "nodes": _NODE,
    "skins": object_of("joints", joints=list_of(_NODE_INDEX), inverseBindMatrices=_ACCESSOR_INDEX),
    "scenes": object_of(nodes=list_of(_NODE_INDEX)),
    "materials": _optional(_MATERIAL, "material", {}),
    "textures": _optional(_TEXTURE, "texture", {}),
    "samplers": _optional(_lenient(magFilter=_whole, wrapS=_whole, wrapT=_whole), "sampler", {}),
    "images": _lenient(name=_name, uri=any_text, bufferView=_VIEW_INDEX),
    "animations": _ANIMATION,
}
_DOCUMENT = object_of(
    **{kind: list_of(rule) for kind, rule in _LISTS.items()},
    scene=_optional(_index("scenes"), "scene"),
    extensions=any_object,
    extensionsUsed=list_of(any_text),
    extensionsRequired=list_of(any_text),
)


def checked_gltf(gltf_json: Json, flaws: Flaws) -> Json:
    """Every top-level list is present in the result, if only empty."""
    _require_version_2(gltf_json)
    context = _Context(gltf_json)
    require_at_most(context.counts.get("nodes", 0), MAX_NODES, "nodes")
    sound = checked(_DOCUMENT, gltf_json, context=context, preface="it is damaged: ")
    for field in context.dropped:
        flaws.note("some settings are invalid and are ignored", field)
    return {kind: [] for kind in _LISTS} | sound


def _require_version_2(gltf_json: Json) -> None:
    asset = gltf_json.get("asset")
    if not isinstance(asset, dict) or "version" not in asset:
        raise InputError("it is JSON, but not a glTF model (it has no asset version)")
    version = str(asset["version"])
    if version.partition(".")[0] != "2":
        raise InputError(f"it is glTF version {quoted(version)}, and only 2 can be read; export it again as glTF 2.0")
