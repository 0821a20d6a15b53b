"""The source's own glTF document, with the chosen clips."""

from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.gltf.writing import animations, ball, pruning, sliced_json
from creature_teacher.formats.takes.baking import baked
from creature_teacher.formats.takes.choosing import Choice
from creature_teacher.formats.takes.options import ExportOptions
from creature_teacher.motion.key_slices import key_slices
from creature_teacher.motion.slices import Slices


def assembled(rig: Rig, document: Document, choice: Choice, options: ExportOptions) -> Slices[Appender]:
    # Every taught clip keys all that any clip keys, so that switching to it leaves nothing stale.
    channels: set[animations.Channel] = {(rig.parts.root, "rotation")}
    for index in (*choice.kept, *(entry.clip.base for entry in choice.taught if entry.clip.base is not None)):
        channels |= animations.source_channels(rig, [index])
        yield
    takes = []
    for entry in choice.taught:
        takes.append((yield from baked(rig, document, entry.clip, entry.name, options)))
        for keys in key_slices(rig, takes[-1].table.frames + 1):
            channels |= animations.changed_channels(rig, takes[-1].poses[keys])
            yield
    keyed = sorted(channel for channel in channels if not (options.animation_only and channel[1] == "weights"))

    gltf_json, binary = yield from sliced_json.unpacked(rig.model.source_glb)
    sources = gltf_json.get("animations") or []
    placed = {index: sources[index] for index in choice.kept}
    if options.animation_only:
        binary = yield from pruning.keep_only_motion(gltf_json, binary, placed)
    elif len(placed) < len(sources):
        binary = yield from pruning.keep_animations(gltf_json, binary, list(placed.values()))
    gltf = Appender(gltf_json, binary)
    yield
    for number, (entry, take) in enumerate(zip(choice.taught, takes, strict=True)):
        place = len(sources) + number if entry.replaces is None else entry.replaces
        placed[place] = yield from animations.animation_of(gltf, rig, take, keyed)
        yield from ball.add_balls(gltf, placed[place], take)
    if takes:
        animations.unfold_matrices(gltf_json, rig.skeleton, keyed)
    gltf_json["animations"] = [placed[place] for place in sorted(placed)]
    if not placed:
        del gltf_json["animations"]
    return gltf
