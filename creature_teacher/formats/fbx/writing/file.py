"""From a GLB to the bytes of an FBX file."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from creature_teacher.formats.fbx.writing import records
from creature_teacher.formats.fbx.writing.geometry import add_blend_shapes, add_geometry
from creature_teacher.formats.fbx.writing.materials import MaterialWriter
from creature_teacher.formats.fbx.writing.nodes import Nodes, Spaces, bones_of
from creature_teacher.formats.fbx.writing.objects import (
    SCENE,
    Objects,
    choice,
    fbx_name,
    real,
    text,
    ticks,
    time,
    whole,
    with_properties,
)
from creature_teacher.formats.fbx.writing.painting import painted
from creature_teacher.formats.fbx.writing.records import Long, Record
from creature_teacher.formats.fbx.writing.skins import BindPose
from creature_teacher.formats.fbx.writing.takes import AnimationStack, add_takes, key_times_s
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.names import UniqueNames
from creature_teacher.formats.gltf.container import unpack_glb
from creature_teacher.formats.gltf.expressions import target_names
from creature_teacher.formats.gltf.reader import our_extras, read_glb
from creature_teacher.formats.gltf.schema import checked_gltf
from creature_teacher.model.meshes import Mesh
from creature_teacher.model.model import Model

_CREATOR = "Creature Teacher"
_AXES = {"UpAxis": 1, "UpAxisSign": 1, "FrontAxis": 2, "FrontAxisSign": 1, "CoordAxis": 0, "CoordAxisSign": 1}
_TIME_MODES = {120: 1, 100: 2, 60: 3, 50: 4, 48: 5, 30: 6, 25: 10, 24: 11, 96: 15, 72: 16}
_CUSTOM_TIME_MODE = 14


@dataclass(frozen=True)
class Fbx:
    data: bytes
    images: dict[str, bytes]  # those embedded, by the relative paths that it gives them
    node_names: dict[int, str]
    takes: list[str]  # the name of each animation's


def fbx_of(
    glb: bytes,
    fps: int,
    *,
    units_a_metre: float = 1.0,
    meshes: bool = True,
    colours_as_textures: bool = False,
    texture_prefix: str = "",
) -> Fbx:
    """One take for each animation. `texture_prefix` begins the path of each image."""
    model, original = read_glb(glb), unpack_glb(glb)[0]
    gltf_json, out = checked_gltf(original, Flaws()), Objects()
    bones = bones_of(model.skeleton, [skin["joints"] for skin in gltf_json["skins"] if skin["joints"]])
    # A node is a bone or a mesh, so a bone's own mesh is skinned to it.
    model = replace(model, meshes=tuple(replace(m, skinned=m.skinned or m.node in bones) for m in model.meshes))
    if meshes and colours_as_textures:
        model = replace(model, meshes=tuple(map(painted, model.meshes)))
    rigid = {mesh.node for mesh in model.meshes if meshes and not mesh.skinned}
    nodes = Nodes(out, Spaces(model, units_a_metre), bones, rigid, {mesh.node for mesh in model.meshes if mesh.skinned})
    materials = MaterialWriter(out, texture_prefix)
    morphs = _add_meshes(out, model, target_names(original, model.skeleton), nodes, materials) if meshes else []
    names = UniqueNames()
    takes = [
        AnimationStack(
            names.give(fbx_name(clip.name)), clip, json.dumps(extras) if (extras := our_extras(animation)) else ""
        )
        for clip, animation in zip(model.clips, original.get("animations") or (), strict=True)
    ]
    add_takes(out, nodes, morphs, takes, fps)
    data = records.encode(_file(out, takes, fps, units_a_metre))
    return Fbx(data, materials.images, nodes.names, [take.name for take in takes])


def _add_meshes(
    out: Objects, model: Model, morph_names: dict[int, str], nodes: Nodes, materials: MaterialWriter
) -> list[tuple[int, Record]]:
    """Returns each blend shape's channel, with its place in NodePose.morph."""
    skeleton, bind_pose = model.skeleton, BindPose(out, model, nodes)
    morphs: list[tuple[int, Record]] = []
    ordered = sorted(model.meshes, key=_shown_by)
    groups = [list(meshes) for _, meshes in groupby(ordered, _shown_by)]
    # The mesh with most bones settles the bind pose.
    for meshes in sorted(groups, key=lambda meshes: -len(_bindings(meshes))):
        node, skinned = _shown_by(meshes[0])
        placed = bind_pose.place(_bindings(meshes)) if skinned else nodes.spaces.from_gltf(node)
        shown_by, name = nodes.mesh_model(node, skinned)
        used = list(dict.fromkeys(mesh.material for mesh in meshes))
        geometry = add_geometry(out, name, meshes, [used.index(mesh.material) for mesh in meshes], placed)
        out.connect(geometry, shown_by)
        for material in used:
            out.connect(materials.of(material), shown_by)
        if span := skeleton.morph_spans.get(node):
            unique = UniqueNames()
            names = [unique.give(fbx_name(morph_names[place])) for place in range(*span)]
            channels = add_blend_shapes(out, geometry, meshes, names, skeleton.rest.morph[slice(*span)], placed)
            morphs += enumerate(channels, span[0])
        if skinned:
            bind_pose.bind(shown_by, geometry, meshes, placed)
    bind_pose.write()
    return morphs


def _shown_by(mesh: Mesh) -> tuple[int, bool]:
    return mesh.node, mesh.skinned


def _bindings(meshes: list[Mesh]) -> np.ndarray:
    return np.unique(np.concatenate([mesh.bindings[mesh.weights > 0] for mesh in meshes]))


def _file(out: Objects, takes: list[AnimationStack], fps: int, units_a_metre: float) -> Record:
    top = Record("")
    header = top.add("FBXHeaderExtension").fields(FBXHeaderVersion=1003, FBXVersion=records.VERSION, EncryptionType=0)
    stamp = header.add("CreationTimeStamp").fields(Version=1000, Year=1970, Month=1, Day=1)
    stamp.fields(Hour=10, Minute=0, Second=0, Millisecond=0)
    header.fields(Creator=_CREATOR)
    top.fields(FileId=records.FILE_ID, CreationTime=records.CREATION_TIME, Creator=_CREATOR)
    lengths_s = [float(key_times_s(take.clip, fps)[-1]) for take in takes]
    settings = [
        *(whole(name, value) for name, value in _AXES.items()),
        *(real(name, 100 / units_a_metre) for name in ("UnitScaleFactor", "OriginalUnitScaleFactor")),  # centimetres
        choice("TimeMode", _TIME_MODES.get(fps, _CUSTOM_TIME_MODE)),
        real("CustomFrameRate", fps),
        time("TimeSpanStart", 0),
        time("TimeSpanStop", max(lengths_s, default=1.0)),
    ]
    with_properties(top.add("GlobalSettings").fields(Version=1000), settings)
    document = top.add("Documents").fields(Count=1).add("Document", Long(1), "Scene", "Scene")
    with_properties(document, [text("ActiveAnimStackName", takes[0].name if takes else "")]).fields(RootNode=SCENE)
    top.add("References")
    counts = Counter(["GlobalSettings", *(record.name for record in out.objects.children)])
    definitions = top.add("Definitions").fields(Version=100, Count=counts.total())
    for kind, count in counts.items():
        definitions.add("ObjectType", kind).fields(Count=count)
    top.children += [out.objects, out.connections]
    listing = top.add("Takes").fields(Current="")
    for number, (take, length_s) in enumerate(zip(takes, lengths_s, strict=True), 1):
        entry = listing.add("Take", take.name).fields(FileName=f"Take_{number}.tak")
        for span in ("LocalTime", "ReferenceTime"):
            entry.add(span, ticks(0), ticks(length_s))
    return top
