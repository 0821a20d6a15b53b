"""An export for a game engine: the model as that engine needs it, and the files that go beside it."""

from dataclasses import replace
from pathlib import Path

from creature_teacher.document.document import Document
from creature_teacher.formats.fbx.writing.file import fbx_of
from creature_teacher.formats.files.names import in_file_name
from creature_teacher.formats.gltf.writing.assembly import assembled
from creature_teacher.formats.gltf.writing.root_bone import add_root_bone
from creature_teacher.formats.gltf.writing.uncompressing import uncompress
from creature_teacher.formats.godot.files import godot_files
from creature_teacher.formats.takes.baking import all_baked
from creature_teacher.formats.takes.choosing import Choice, Taught, choose_clips, own_clip
from creature_teacher.formats.takes.engines import ENGINES, names_for_engines
from creature_teacher.formats.takes.options import ExportOptions
from creature_teacher.formats.unity.meta import unity_files


def engine_files(document: Document, path: Path, options: ExportOptions) -> dict[Path, bytes]:
    suffix, choice = path.suffix.lower(), _all_to_be_baked(document, options)
    takes = all_baked(document, choice.taught, options)
    on_the_spot = [replace(take, poses=take.table.poses) for take in takes]
    # The FBX writer reads the meshes for the bind pose, and leaves them out itself.
    pruned = replace(options, animation_only=options.animation_only and suffix != ".fbx")
    gltf = assembled(document, choice, on_the_spot, pruned)
    root = add_root_bone(gltf, document.rig, takes)
    uncompress(gltf)
    if suffix != ".fbx":
        beside = godot_files(document, takes, path, root.name, options) if options.engine == "godot" else {}
        return {path: gltf.as_text() if suffix == ".gltf" else gltf.glb()} | beside
    is_unity = options.engine == "unity"
    fbx = fbx_of(
        gltf.glb(),
        options.fps,
        units_a_metre=ENGINES[str(options.engine)].fbx_units_a_metre,
        meshes=not options.animation_only,
        colours_as_textures=True,
        texture_prefix=f"Textures/{in_file_name(path.stem)}_" if is_unity else "",
    )
    return {path: fbx.data} | (unity_files(fbx, takes, path, root.node) if is_unity else {})


def _all_to_be_baked(document: Document, options: ExportOptions) -> Choice:
    """The file's own clips too: they must start at zero, last whole frames, and leave their travel to the root.

    Names are given among all clips, so that leaving one out renames no other. Taught clips choose first.
    """
    every, chosen = choose_clips(document, None), choose_clips(document, options.clips)
    own = {index: own_clip(document, index) for index in every.kept}
    wanted = [(entry.name, entry.clip) for entry in every.taught] + [(clip.name, clip) for clip in own.values()]
    given = names_for_engines([(name, clip.loops) for name, clip in wanted])
    names = {clip: name for (_, clip), name in zip(wanted, given, strict=True)}
    clips = [*(own[index] for index in chosen.kept), *(entry.clip for entry in chosen.taught)]
    return Choice((), tuple(Taught(clip, names[clip], None) for clip in clips))
