from pathlib import Path

import pytest

from creature_teacher.formats.opening import open_file
from tests.support.animated import animated_fox
from tests.support.engine_cases import Case
from tests.support.needs import CORPUS, corpus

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
ON_THEIR_OWN_CLIPS = ("textures, large units", "from FBX", "Draco")


@pytest.fixture(scope="session")
def cases(tmp_path_factory):
    """By what is special about each. Without the corpus there are two."""
    folder = tmp_path_factory.mktemp("exports")
    made = {
        "built-in": Case.of(open_file("skull").rig, folder / "skull"),
        "fox": Case.of(animated_fox(), folder / "fox"),
    }
    for kind, name in CORPUS_RIGS.items() if CORPUS.exists() else ():
        rig = open_file(corpus(f"rigs/{name}")).rig
        made[kind] = Case.of(rig, folder / Path(name).stem, kind in ON_THEIR_OWN_CLIPS)
    return made
