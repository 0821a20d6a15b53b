"""The source's own glTF document, with the chosen clips."""

from creature_teacher.document.document import Document
from creature_teacher.formats.gltf.container import Appender, unpack_glb
from creature_teacher.formats.gltf.writing import animations, ball, pointers, pruning
from creature_teacher.formats.gltf.writing.skeleton import current_glb
from creature_teacher.formats.takes.baking import Take
from creature_teacher.formats.takes.choosing import Choice
from creature_teacher.formats.takes.options import ExportOptions
from creature_teacher.motion.evaluation.sampling import poses_at_once, runs


def assembled(document: Document, choice: Choice, takes: list[Take], options: ExportOptions) -> Appender:
    """`takes` are those of the taught clips."""
    rig = document.rig
    # Every taught clip keys all that any clip keys, so that switching to it leaves nothing stale.
    channels: set[animations.Channel] = {(rig.parts.root, "rotation")}
    for clip in (
        *(rig.model.clips[index] for index in choice.kept),
        *(entry.clip.played_base for entry in choice.taught),
    ):
        channels |= {(track.node, track.path) for track in (clip.tracks if clip else ())}
    for take in takes:
        for keys in runs(take.table.frames + 1, poses_at_once(rig)):
            channels |= animations.changed_channels(rig, take.poses[keys])
    keyed = sorted(channel for channel in channels if not (options.animation_only and channel[1] == "weights"))

    gltf_json, binary = unpack_glb(current_glb(rig.model))
    sources = gltf_json.get("animations") or []
    placed = {index: sources[index] for index in choice.kept}
    if options.animation_only:
        binary = pruning.keep_only_motion(gltf_json, binary, placed)
    elif len(placed) < len(sources):
        binary = pruning.keep_animations(gltf_json, binary, list(placed.values()))
    gltf = Appender(gltf_json, binary)
    for number, (entry, take) in enumerate(zip(choice.taught, takes, strict=True)):
        place = len(sources) + number if entry.replaces is None else entry.replaces
        placed[place] = animations.animation_of(gltf, rig, take, keyed)
        if not options.animation_only:
            pointers.add_pointer_channels(gltf, placed[place], take)
        ball.add_balls(gltf, placed[place], take)
    if takes:
        animations.unfold_matrices(gltf_json, rig.model.saved_pose or rig.skeleton.rest, keyed)
    gltf_json["animations"] = [placed[place] for place in sorted(placed)]
    if not placed:
        del gltf_json["animations"]
    return gltf
