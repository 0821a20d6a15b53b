"""What each engine wants of an export."""

import re
from collections import Counter
from dataclasses import dataclass

from creature_teacher.formats.files.names import printable
from creature_teacher.motion.clips.names import LOOP_SUFFIX, free_name, playable_name, without_loop_ending

# Godot acts on these words wherever one of these marks comes before them.
_MARKED_LOOP = re.compile(r"[-_$](?=loop|cycle)", re.IGNORECASE)


@dataclass(frozen=True)
class Engine:
    label: str
    suffixes: tuple[str, ...]  # that it reads, the best first
    fbx_units_a_metre: float = 1.0


ENGINES: dict[str, Engine] = {
    "godot": Engine("Godot", (".glb", ".gltf")),
    "unity": Engine("Unity", (".fbx", ".glb", ".gltf")),
    # Unreal converts any other unit by scaling the root bone, which upsets root motion and physics.
    "unreal": Engine("Unreal", (".fbx", ".glb", ".gltf"), 100.0),
}


def names_for_engines(clips: list[tuple[str, bool]]) -> list[str]:
    """From each clip's name and whether it loops, names that no engine changes but for the ending of a loop.

    They lose the armature's name, which Blender puts first, unless that is all that tells two apart.
    """
    short = [without_loop_ending(name.rpartition("|")[2]) for name, _ in clips]
    uses = Counter(name.casefold() for name in short)
    names: list[str] = []
    for (name, loops), own in zip(clips, short, strict=True):
        stem = own if own and uses[own.casefold()] == 1 else without_loop_ending(name)
        stem = _MARKED_LOOP.sub(" ", playable_name(printable(stem))).strip()
        names.append(free_name(stem or "Clip", names) + LOOP_SUFFIX * loops)
    return names
