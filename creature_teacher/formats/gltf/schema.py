"""Checks a document's shape once, so that the rest of the reader can index it freely.

`checked` returns a copy that holds only the fields listed here, each of the right type and each index in range. A fault
in the geometry or the skeleton is refused. A fault in something the creature can do without drops that field.
"""

from collections.abc import Callable
from typing import Any

from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import Flaws, quoted
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import MAX_MAGNITUDE, MAX_NODES, require_at_most
from creature_teacher.formats.gltf.container import COMPONENT_TYPES

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
DRACO = "KHR_draco_mesh_compression"
SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"


class _Misfit(Exception):
    def __init__(self, fault: str) -> None:
        self.fault = fault
        self.path = ""

    def within(self, step: str) -> "_Misfit":
        self.path = step + self.path
        return self


class _Context:
    def __init__(self, gltf_json: Json) -> None:
        self.counts = {kind: len(items) for kind, items in gltf_json.items() if isinstance(items, list)}
        self.dropped: list[str] = []


_Rule = Callable[[Any, _Context], Any]


def _typed(kind: type, description: str) -> _Rule:
    def rule(value: Any, _: _Context) -> Any:
        if not isinstance(value, kind):
            raise _Misfit(f"is not {description}")
        return value

    return rule


_flag, _any_list, _any_object = _typed(int, "true or false"), _typed(list, "a list"), _typed(dict, "an object")
_text = _typed(str, "text")


def _name(value: Any, _: _Context) -> str:
    """JSON can spell half of a surrogate pair, which no file or terminal can then take."""
    return str(value).encode("utf-8", "replace").decode() if isinstance(value, str | int | float) else ""


def _number(value: Any, _: _Context) -> float:
    if type(value) not in (int, float) or abs(value) > MAX_MAGNITUDE:
        raise _Misfit("is not a number of a usable size")
    return float(value)


def _whole(value: Any, _: _Context) -> int:
    if type(value) not in (int, float) or value % 1 or not 0 <= value < 1 << 53:
        raise _Misfit("is not a whole number from 0 up")
    return int(value)


def _index(kind: str) -> _Rule:
    def rule(value: Any, context: _Context) -> int:
        index, count = _whole(value, context), context.counts.get(kind, 0)
        if index >= count:
            raise _Misfit(f"refers to {kind}[{index}], and there are only {count}")
        return index

    return rule


def _one_of(*choices: object) -> _Rule:
    def rule(value: Any, _: _Context) -> Any:
        if value not in choices:
            raise _Misfit("has a value that glTF does not define")
        return choices[choices.index(value)]

    return rule


def _list(item: _Rule, *lengths: int) -> _Rule:
    def rule(value: Any, context: _Context) -> list[Any]:
        if len(_any_list(value, context)) not in lengths and lengths:
            raise _Misfit(f"does not hold {lengths[0]} numbers")
        items: list[Any] = []
        try:
            items.extend(item(entry, context) for entry in value)
        except _Misfit as misfit:
            raise misfit.within(f"[{len(items)}]") from None
        return items

    return rule


def _object(*required: str, **fields: _Rule) -> _Rule:
    def rule(value: Any, context: _Context) -> Json:
        kept = {}
        for key, entry in _any_object(value, context).items():
            if key in fields and entry is not None:
                try:
                    entry = fields[key](entry, context)
                except _Misfit as misfit:
                    raise misfit.within(f".{key}") from None
                if entry is not None:
                    kept[key] = entry
        for key in required:
            if key not in kept:
                raise _Misfit(f"has no {key}")
        return kept

    return rule


def _optional(inner: _Rule, what: str, otherwise: Any = None) -> _Rule:
    def rule(value: Any, context: _Context) -> Any:
        try:
            return inner(value, context)
        except _Misfit as misfit:
            context.dropped.append(what + misfit.path)
            return otherwise

    return rule


def _lenient(**fields: _Rule) -> _Rule:
    """An object that loses a faulty field and keeps the others."""
    return _object(**{key: _optional(field, key) for key, field in fields.items()})


def _attributes(value: Any, context: _Context) -> Json:
    used = ("POSITION", "NORMAL", "TEXCOORD_", "COLOR_0", "JOINTS_", "WEIGHTS_")
    names = [name for name in _any_object(value, context) if name.startswith(used) and name.isprintable()]
    return _object(**dict.fromkeys(names, _ACCESSOR_INDEX))(value, context)


def _draco_attributes(value: Any, context: _Context) -> Json:
    return _object(**dict.fromkeys(filter(str.isidentifier, _any_object(value, context)), _whole))(value, context)


def _numbers(*lengths: int) -> _Rule:
    return _list(_number, *lengths)


_ACCESSOR_INDEX, _NODE_INDEX, _VIEW_INDEX = _index("accessors"), _index("nodes"), _index("bufferViews")
_SPAN: Json = {"buffer": _index("buffers"), "byteOffset": _whole, "byteLength": _whole, "byteStride": _whole}
_MESHOPT_VIEW = _object(
    *("buffer", "byteLength", "byteStride", "count", "mode"),
    **_SPAN,
    count=_whole,
    mode=_one_of("ATTRIBUTES", "TRIANGLES", "INDICES"),
    filter=_one_of("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"),
)
_SPARSE = _object(
    *("count", "indices", "values"),
    count=_whole,
    indices=_object(
        "bufferView",
        "componentType",
        bufferView=_VIEW_INDEX,
        byteOffset=_whole,
        componentType=_one_of(5121, 5123, 5125),
    ),
    values=_object("bufferView", bufferView=_VIEW_INDEX, byteOffset=_whole),
)
_ACCESSOR = _object(
    *("componentType", "count", "type"),
    bufferView=_VIEW_INDEX,
    byteOffset=_whole,
    componentType=_one_of(*COMPONENT_TYPES, 5124),
    normalized=_flag,
    count=_whole,
    type=_one_of("SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"),
    sparse=_SPARSE,
)
_PRIMITIVE = _object(
    "attributes",
    attributes=_attributes,
    indices=_ACCESSOR_INDEX,
    material=_optional(_index("materials"), "material"),
    mode=_one_of(*range(7)),
    targets=_list(_attributes),
    extensions=_object(
        **{DRACO: _object("bufferView", "attributes", bufferView=_VIEW_INDEX, attributes=_draco_attributes)}
    ),
)
_NODE = _object(
    name=_name,
    children=_list(_NODE_INDEX),
    mesh=_index("meshes"),
    skin=_index("skins"),
    matrix=_numbers(16),
    translation=_numbers(3),
    rotation=_numbers(4),
    scale=_numbers(3),
    weights=_optional(_numbers(), "weights"),
    extensions=_optional(_lenient(KHR_node_visibility=_lenient(visible=_flag)), "extensions"),
)
_TEXTURE_USE = _lenient(
    index=_index("textures"),
    texCoord=_whole,
    extensions=_lenient(
        KHR_texture_transform=_lenient(offset=_numbers(2), rotation=_number, scale=_numbers(2), texCoord=_whole)
    ),
)
_MATERIAL = _lenient(
    name=_name,
    pbrMetallicRoughness=_lenient(
        baseColorFactor=_numbers(4, 3),
        baseColorTexture=_TEXTURE_USE,
        metallicFactor=_number,
        roughnessFactor=_number,
        metallicRoughnessTexture=_TEXTURE_USE,
    ),
    emissiveFactor=_numbers(3, 4),
    emissiveTexture=_TEXTURE_USE,
    alphaMode=_one_of("OPAQUE", "MASK", "BLEND"),
    alphaCutoff=_number,
    doubleSided=_flag,
    extensions=_lenient(
        KHR_materials_unlit=_object(),
        KHR_materials_emissive_strength=_lenient(emissiveStrength=_number),
        KHR_materials_transmission=_lenient(transmissionFactor=_number, transmissionTexture=_TEXTURE_USE),
        KHR_materials_pbrSpecularGlossiness=_lenient(
            diffuseFactor=_numbers(4, 3),
            diffuseTexture=_TEXTURE_USE,
            specularFactor=_numbers(3),
            glossinessFactor=_number,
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
_ANIMATION = _object(
    name=_name,
    channels=_list(_lenient(sampler=_whole, target=_lenient(node=_NODE_INDEX, path=_text))),
    samplers=_list(
        _lenient(input=_ACCESSOR_INDEX, output=_ACCESSOR_INDEX, interpolation=_one_of("LINEAR", "STEP", "CUBICSPLINE"))
    ),
)
_LISTS = {
    "buffers": _object("byteLength", byteLength=_whole, uri=_text),
    "bufferViews": _object(
        "buffer", "byteLength", **_SPAN, extensions=_object(**dict.fromkeys(MESHOPT, _MESHOPT_VIEW))
    ),
    "accessors": _ACCESSOR,
    "meshes": _object(name=_name, primitives=_list(_PRIMITIVE), weights=_optional(_numbers(), "weights")),
    "nodes": _NODE,
    "skins": _object("joints", joints=_list(_NODE_INDEX), inverseBindMatrices=_ACCESSOR_INDEX),
    "scenes": _object(nodes=_list(_NODE_INDEX)),
    "materials": _optional(_MATERIAL, "material", {}),
    "textures": _optional(_TEXTURE, "texture", {}),
    "samplers": _optional(_lenient(magFilter=_whole, wrapS=_whole, wrapT=_whole), "sampler", {}),
    "images": _lenient(name=_name, uri=_text, bufferView=_VIEW_INDEX),
    "animations": _ANIMATION,
}
_DOCUMENT = _object(
    **{kind: _list(rule) for kind, rule in _LISTS.items()},
    scene=_optional(_index("scenes"), "scene"),
    extensions=_any_object,
    extensionsUsed=_list(_text),
    extensionsRequired=_list(_text),
)


def checked(gltf_json: Json, flaws: Flaws) -> Json:
    """Every top-level list is present in the result, if only empty."""
    _require_version_2(gltf_json)
    context = _Context(gltf_json)
    require_at_most(context.counts.get("nodes", 0), MAX_NODES, "nodes")
    try:
        sound = _DOCUMENT(gltf_json, context)
    except _Misfit as misfit:
        raise InputError(f"it is damaged: {misfit.path.removeprefix('.')} {misfit.fault}") from None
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
