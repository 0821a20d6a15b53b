"""The `.meta` file beside an FBX: a generic rig, its root bone, and each clip's range, loop and events.

Unity reads a narrow kind of YAML, which a general library does not keep to, so the lines are written here.
"""

import hashlib
import os
import re
from pathlib import Path

from creature_teacher.formats.fbx.writing.file import Fbx
from creature_teacher.formats.files.names import in_double_quotes
from creature_teacher.formats.takes.baking import Take
from creature_teacher.motion.clips.names import without_loop_ending

_SETTINGS = """\
fileFormatVersion: 2
guid: {guid}
ModelImporter:
  serializedVersion: 20200
  internalIDToNameTable: []
  externalObjects: {{}}
  materials:
    materialImportMode: 2
    materialName: 0
    materialSearch: 1
    materialLocation: 1
  animations:
    resampleCurves: 1
    motionNodeName: {root}
    animationCompression: 0
{clips}    isReadable: 0
  meshes:
    globalScale: 1
    useSRGBMaterialColor: 0
    importBlendShapes: 1
    fileIdsGeneration: 2
    useFileUnits: 1
    weldVertices: 1
    preserveHierarchy: 1
    skinWeightsMode: 1
    maxBonesPerVertex: 32
    minBoneWeight: 0.001
    useFileScale: 1
  tangentSpace:
    normalImportMode: 0
    tangentImportMode: 3
    blendShapeNormalImportMode: 0
  importAnimation: 1
  humanDescription:
    serializedVersion: 3
    human: []
    skeleton: []
    globalScale: 1
    rootMotionBoneName: {root}
    skeletonHasParents: 1
  animationType: 2
  avatarSetup: 1
"""
# `loopBlend...` is the inspector's Bake Into Pose, and `loopBlend` alone is Loop Pose.
_CLIP = """\
    - serializedVersion: 16
      name: {name}
      takeName: {take}
      internalID: 0
      firstFrame: 0
      lastFrame: {frames}
      wrapMode: 0
      loopTime: {loops:d}
      loopBlend: 0
      loopBlendOrientation: {keeps_heading:d}
      loopBlendPositionY: 1
      loopBlendPositionXZ: {stays:d}
      keepOriginalOrientation: 1
      keepOriginalPositionY: 1
      keepOriginalPositionXZ: 1
      curves: []
{events}      transformMask: []
      maskType: 3
      maskSource: {{instanceID: 0}}
"""
# Its time is a share of the clip. With `messageOptions: 1`, it is no error that nothing listens.
_EVENT = """\
      - time: {share:.7f}
        functionName: {function}
        data: {data}
        objectReferenceParameter: {{instanceID: 0}}
        floatParameter: 0
        intParameter: 0
        messageOptions: 1
"""
_CLIP_LIST = re.compile(r"^    clipAnimations:.*\n(?:(?:    - |     ).*\n|\n)*", re.MULTILINE)
_ROOT_FIELDS = re.compile(r"^(    (?:motionNodeName|rootMotionBoneName):).*$", re.MULTILINE)
_GUID = re.compile(r"^guid: ([0-9a-f]{32})$", re.MULTILINE)


def unity_files(fbx: Fbx, takes: list[Take], model: Path, root: int) -> dict[Path, bytes]:
    """The settings, and the textures, since Unity uses an embedded one only once it has been extracted.

    Settings that are there already keep all but their clips and root: scenes find the model by the id in them.
    """
    path, root_name = model.with_name(model.name + ".meta"), in_double_quotes(fbx.node_names[root])
    listed = [_clip(take, name, fbx) for take, name in zip(takes, fbx.takes, strict=True)]
    clips, older = _listing("    clipAnimations:", listed), _older_settings(path)
    if _CLIP_LIST.search(older):
        text = _CLIP_LIST.sub(lambda _: clips, _ROOT_FIELDS.sub(lambda field: f"{field[1]} {root_name}", older), 1)
    else:
        fresh = hashlib.sha256(model.name.encode(errors="replace") + fbx.data).hexdigest()[:32]
        text = _SETTINGS.format(guid=found[1] if (found := _GUID.search(older)) else fresh, root=root_name, clips=clips)
    textures = {model.parent / name: data for name, data in fbx.images.items()}
    # One that is there already is the same picture, or has been painted over on purpose.
    return {path: text.encode()} | {file: data for file, data in textures.items() if not os.path.lexists(file)}


def _older_settings(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace")
    except OSError:  # If it is there, the writing will say what is wrong with it.
        return ""


def _clip(take: Take, name: str, fbx: Fbx) -> str:
    table, (travel, heading_rad) = take.table, take.root_path
    moments = [(marker.at_s, "OnMarker", marker.name) for marker in table.markers]
    moments += [(fall.down_s, "OnFootfall", fbx.node_names[fall.foot]) for fall in table.footfalls]
    events = [
        _EVENT.format(share=min(at_s / table.duration_s, 1.0), function=function, data=in_double_quotes(data))
        for at_s, function, data in sorted(moments)
    ]
    return _CLIP.format(
        name=in_double_quotes(without_loop_ending(name)),
        take=in_double_quotes(name),
        frames=table.frames,
        loops=table.loops,
        keeps_heading=not heading_rad.any(),
        stays=not travel.any(),
        events=_listing("      events:", events),
    )


def _listing(heading: str, items: list[str]) -> str:
    return f"{heading}\n{''.join(items)}" if items else f"{heading} []\n"
