"""The Khronos validator, three.js and Blender load our exports of varied rigs, and pose them as we do."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.formats.bvh.writing import joint_names
from creature_teacher.formats.export import ExportOptions, export_document
from creature_teacher.formats.fbx.blender import BLENDER_VARIABLE
from creature_teacher.formats.opening import open_file
from creature_teacher.motion.evaluation.baking import bake
from tests.support.animated import animated_fox
from tests.support.judges import Posing, blender_poses, bpy_python, three_poses, validator_errors
from tests.support.needs import CORPUS, corpus
from tests.support.taught import taught

pytestmark = pytest.mark.engines

TOLERANCE = 1e-3  # of the creature's size
FRAMES = [0, 7, 13]
TIMES_S = tuple(frame / 30 for frame in FRAMES)
CLIP = "Clip-loop"
CORPUS_RIGS = {
    "paws on the root": "quaternius_wolf.glb",
    "matrix nodes": "khronos_cesium_man.gltf",
    "rigid parts": "kenney_robot/character.glb",
    "textures, large units": "sketchfab_phoenix.glb",
    "morphs, two skins": "robot_expressive.glb",
    "from FBX": "quaternius_dragon.fbx",
    "VRM": "vrm0_sphere.vrm",
    "Draco": "quaternius_mech_draco.glb",
    "meshopt": "quaternius_mannequin_meshopt.glb",
}
RIGS = {"built-in": "skull", "with clips": "fox"} | (CORPUS_RIGS if CORPUS.exists() else {})
IN_THREE = [kind for kind in RIGS if kind != "Draco"]  # its Draco decoder needs a browser
IN_BLENDER = [kind for kind in RIGS if kind != "meshopt"]  # Blender 5.0 has no decoder
AS_FBX = [
    kind
    for kind in ("with clips", "paws on the root", "rigid parts", "textures, large units", "meshopt")
    if kind in RIGS
]
# Blender places the rigid meshes of this file unlike three.js, in the source as in the export.
BLENDER_MISPLACES_MESHES = "morphs, two skins"


@dataclass
class Case:
    rig: Rig
    document: Document
    stem: Path

    def export(self, ending, **options):
        """With the taught clip and the first of the file's own, unless told otherwise."""
        path = self.stem.with_name(self.stem.name + ending)
        clips = (CLIP, *(clip.name for clip in self.rig.model.clips[:1] if ending != ".bvh"))
        export_document(self.document, path, ExportOptions(**{"clips": clips} | options))
        return path

    def ours(self):
        """Node matrices, and each mesh's vertices, at the judged frames."""
        model, poses = self.rig.model, bake(self.document.plan()).poses[FRAMES]
        matrices = model.skeleton.model_from_node(poses)
        skins = list(zip(model.skin_matrices(matrices), poses.morph, strict=True))
        return matrices, [np.array([model.skinned_positions(mesh, *skin) for skin in skins]) for mesh in model.meshes]

    def require_agreement(self, theirs, names=None, meshes=True):
        """Blender knows nodes by name, so those that share one cannot be compared."""
        matrices, vertices = self.ours()
        parts, in_file = list(self.rig.parts.nodes), self.rig.skeleton.names
        names = names or [in_file[part] or f"Node_{part}" for part in parts]
        shared = {name for name in in_file if name and in_file.count(name) > 1}
        pairs = [(part, name) for part, name in zip(parts, names, strict=True) if in_file[part] not in shared]
        assert len(pairs) >= 0.75 * len(parts)
        errors = [np.abs(theirs.joints[name] - matrices[:, part, :3, 3]).max() for part, name in pairs]
        assert max(errors) < TOLERANCE * self.rig.size
        if meshes:
            cloud = np.concatenate(vertices, axis=1)
            assert np.abs(theirs.bounds - np.stack([cloud.min(1), cloud.max(1)], 1)).max() < TOLERANCE * self.rig.size


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """Every other rig is taught on top of one of its own clips."""
    folder, made = tmp_path_factory.mktemp("exports"), {}
    for number, (kind, name) in enumerate(RIGS.items()):
        rig = animated_fox() if name == "fox" else open_file(corpus(f"rigs/{name}") if "." in name else name).rig
        document = taught(rig, base=rig.model.clips[0] if number % 2 and rig.model.clips else None, cycle_s=0.5)
        made[kind] = Case(rig, document, folder / Path(name).stem)
    return made


def test_other_peoples_rigs_are_among_those_judged(cases):
    corpus("rigs")
    assert cases.keys() >= CORPUS_RIGS.keys()


def test_the_validator_finds_no_error_that_the_source_lacks(cases):
    paths = []
    for case in cases.values():
        paths += [case.export("-source.glb", clips=None)]
        paths[-1].write_bytes(case.rig.model.source_glb)
        paths += [case.export("-all.glb", clips=None), case.export("-some.gltf", fps=24)]
        paths += [case.export("-bare.glb", animation_only=True)]
        document = open_file(paths[-2])
        rig = document.rig
        again = taught(rig, replace(document, current=document.clips[-2].id))
        paths += [replace(case, rig=rig, document=again).export("-again.glb", fps=12)]
    errors = validator_errors(*paths)
    added = {path.name: errors[number] - errors[number - number % 5] for number, path in enumerate(paths)}
    assert {name: codes for name, codes in added.items() if codes} == {}


def test_three_js_puts_every_node_and_vertex_where_we_do(cases):
    endings = [".gltf" if number % 3 == 0 else ".glb" for number in range(len(IN_THREE))]
    paths = [cases[kind].export(ending) for kind, ending in zip(IN_THREE, endings, strict=True)]
    for kind, theirs in zip(IN_THREE, three_poses(*(Posing(path, CLIP, TIMES_S) for path in paths)), strict=True):
        (matrices, vertices), size = cases[kind].ours(), cases[kind].rig.size
        assert np.abs(theirs.model_from_node - matrices)[..., 3].max() < TOLERANCE * size, kind
        for mesh, one, other in zip(cases[kind].rig.model.meshes, theirs.vertices, vertices, strict=True):
            few_weights = ~mesh.weights[:, 4:].any(1)  # three.js reads four
            assert np.abs(one - other)[:, few_weights].max() < TOLERANCE * size, kind
        assert max(np.ptp(mesh, axis=0).max() for mesh in vertices) > 20 * TOLERANCE * size, kind


@pytest.fixture(scope="module")
def blender(cases):
    """What Blender makes of each (kind, ending), from one start of it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(BLENDER_VARIABLE, bpy_python())
        paths = {(kind, ".fbx"): cases[kind].export(".fbx") for kind in AS_FBX}
        paths["built-in", "-bare.fbx"] = cases["built-in"].export("-bare.fbx", animation_only=True)
    paths |= {(kind, ".glb"): cases[kind].export(".glb") for kind in IN_BLENDER}
    paths |= {(kind, ".bvh"): cases[kind].export(".bvh") for kind in RIGS}
    paths["built-in", "-bare.glb"] = cases["built-in"].export("-bare.glb", animation_only=True)
    return dict(zip(paths, blender_poses(*(Posing(path, CLIP, TIMES_S) for path in paths.values())), strict=True))


def test_blender_poses_our_glb_as_we_do(cases, blender):
    for kind in IN_BLENDER:
        cases[kind].require_agreement(blender[kind, ".glb"], meshes=kind != BLENDER_MISPLACES_MESHES)


def test_blender_poses_our_bvh_as_we_do(cases, blender):
    for kind, case in cases.items():
        case.require_agreement(blender[kind, ".bvh"], joint_names(case.rig, list(case.rig.parts.nodes)), meshes=False)


def test_our_fbx_has_a_take_for_each_clip_and_its_textures(cases, blender):
    for kind in AS_FBX:
        theirs, model = blender[kind, ".fbx"], cases[kind].rig.model
        cases[kind].require_agreement(theirs)
        assert set(theirs.clips) == {CLIP, *(clip.name for clip in model.clips[:1])}
        assert (theirs.images > 0) == any(mesh.material.texture for mesh in model.meshes)


def test_the_binary_fbx_that_blender_wrote_reads_back(cases, blender):
    case = cases["with clips"]
    rig = open_file(case.stem.with_suffix(".fbx")).rig
    assert len(rig.anatomy.legs) == 4 and {clip.name.rpartition("|")[2] for clip in rig.model.clips} == {CLIP, "Idle"}
    assert rig.size == pytest.approx(case.rig.size, rel=0.1)


def test_animation_only_files_pose_the_skeleton(cases, blender):
    for ending in ("-bare.glb", "-bare.fbx"):
        cases["built-in"].require_agreement(blender["built-in", ending], meshes=False)
        assert not blender["built-in", ending].bounds.any()
