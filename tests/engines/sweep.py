"""Every judge on every export that it reads, for any rigs: `python -m tests.engines.sweep RIG...`.

Prints the worst distance of a joint, and of a vertex, from where we put it, in percent of the creature's size.
It needs what the engines tests need. Blender takes minutes over a model with thousands of nodes.
"""

import sys
import tempfile
from pathlib import Path

from creature_teacher.formats.bvh.writing import joint_names
from creature_teacher.formats.opening import open_file
from tests.support import judges
from tests.support.engine_cases import TOLERANCE, Case, in_metres
from tests.support.godot import godot_poses

FBX = [("-plain.fbx", {}), ("-unity.fbx", {"engine": "unity"}), ("-unreal.fbx", {"engine": "unreal"})]
GODOT, BVH = ("-godot.glb", {"engine": "godot"}), (".bvh", {})
EXPORTS = {
    "ufbx": (judges.ufbx_poses, FBX),
    "Autodesk": (judges.autodesk_poses, FBX),
    "three.js": (judges.three_poses_by_name, [*FBX, BVH]),
    "Blender": (judges.blender_poses, [*FBX, BVH, GODOT]),
    "Godot 3": (godot_poses, [GODOT]),
    "Babylon.js": (judges.babylon_poses, [GODOT]),
    "PlayCanvas": (judges.playcanvas_poses, [("-bare.glb", {"engine": "unity", "animation_only": True})]),
}


def errors(case, program, ending, seen):
    names = joint_names(case.rig, list(case.rig.parts.nodes)) if ending == ".bvh" else None
    seen = in_metres(seen) if (program, ending) == ("three.js", "-unreal.fbx") else seen
    skins = seen.points is not None and seen.points.size and (program != "three.js" or case.has_few_weights)
    return [case.joint_error(seen, names), *([case.skin_error(seen)] if skins else [])]


def main(rigs):
    worst, posings = 0.0, {}
    with tempfile.TemporaryDirectory() as folder:
        cases = [Case.of(open_file(rig).rig, Path(folder, f"{n}_{Path(rig).stem}")) for n, rig in enumerate(rigs)]
        for program, (judge, exports) in EXPORTS.items():
            asked = [(case, ending, options) for case in cases for ending, options in exports]
            for case, ending, options in asked:
                if (case.stem, ending) not in posings:
                    posings[case.stem, ending] = case.posing(ending, **options)
            answers = judge(*(posings[case.stem, ending] for case, ending, _ in asked))
            for (case, ending, _), seen in zip(asked, answers, strict=True):
                name, found = case.stem.name + ending, errors(case, program, ending, seen)
                worst = max(worst, *found)
                print(f"{program:11}{name:50}", *(f"{100 * each:8.4f}" for each in found), flush=True)
    return int(worst > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
