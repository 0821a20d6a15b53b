"""FBX, written by the person's own Blender."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from creature_teacher.errors import InputError
from creature_teacher.formats.gltf.compression import decode_meshopt
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.gltf.schema import MESHOPT

BLENDER_VARIABLE = "CREATURE_TEACHER_BLENDER"

_SCRIPT = Path(__file__).with_name("blender_script.py")
_REFUSAL = re.compile(r"^creature-teacher: (.*)$", re.MULTILINE)
_TIMEOUT_S = 1800
_UNDER_PROGRAM_FILES = ("Blender Foundation/Blender*/blender.exe", "Steam/steamapps/common/Blender/blender.exe")
_UNDER_HOME = (".steam/steam/steamapps/common/Blender/blender", ".local/share/Steam/steamapps/common/Blender/blender")
_OR_GLB = "or export a .glb, which Godot and Unreal read as it is, and Unity with the glTFast package"


def find_blender() -> Path:
    """The one that the variable names, else the one on PATH, else the newest in the usual folders."""
    if named := os.environ.get(BLENDER_VARIABLE, "").strip('" '):
        found = shutil.which(named) or shutil.which("blender", path=named)
        if found is None:
            raise InputError(f"{BLENDER_VARIABLE} names {named}, and there is no such program")
        return Path(found)
    if on_path := shutil.which("blender"):
        return Path(on_path)
    folders = [(name, _UNDER_PROGRAM_FILES) for name in ("ProgramFiles", "ProgramFiles(x86)")] + [("HOME", _UNDER_HOME)]
    installed = [
        program
        for variable, patterns in folders
        if os.environ.get(variable)
        for pattern in patterns
        for program in Path(os.environ[variable]).glob(pattern)
    ]
    if not installed:
        raise InputError(
            "writing FBX needs Blender, and none was found; install it from blender.org, "
            f"or set {BLENDER_VARIABLE} to its program, {_OR_GLB}"
        )
    return max(installed, key=lambda program: [int(number) for number in re.findall(r"\d+", program.parent.name)])


def prepare(gltf: Appender) -> None:
    """Changes a document so that Blender's importer takes it, and leaves it at rest."""
    gltf_json = gltf.gltf_json
    for number, animation in enumerate(gltf_json.get("animations", ()), 1):
        animation["name"] = str(animation.get("name") or f"Clip {number}")
    # The importer puts the model into its first clip.
    gltf_json["animations"] = [{"name": "(rest)", "channels": [], "samplers": []}, *gltf_json.get("animations", ())]
    if set(MESHOPT).isdisjoint(gltf_json.get("extensionsUsed", ())):
        return
    compressed = bytes(gltf.binary)
    for view in gltf_json["bufferViews"]:
        extensions = view.get("extensions") or {}
        for settings in [extensions.pop(name) for name in MESHOPT if name in extensions]:
            start = int(settings.get("byteOffset") or 0)
            data = decode_meshopt(compressed[start : start + int(settings["byteLength"])], settings)
            view |= {"buffer": 0, "byteOffset": gltf.add_bytes(bytes(data))}
    del gltf_json["buffers"][1:]
    for listing in ("extensionsUsed", "extensionsRequired"):
        gltf_json[listing] = [name for name in gltf_json.get(listing, ()) if name not in MESHOPT]


def converted(program: Path, glb: bytes, fps: int) -> bytes:
    is_python = program.name.lower().startswith("python")  # with the bpy package
    launch = ["-I"] if is_python else ["--background", "--factory-startup", "--python-exit-code", "1", "--python"]
    try:
        with tempfile.TemporaryDirectory(prefix="creature-teacher-", ignore_cleanup_errors=True) as folder:
            given, made = Path(folder, "model.glb"), Path(folder, "model.fbx")
            given.write_bytes(glb)
            done = subprocess.run(
                [program, *launch, _SCRIPT, "--", given, made, str(fps)],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_TIMEOUT_S,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                check=False,
            )
            if made.is_file():
                return made.read_bytes()
    except subprocess.TimeoutExpired:
        raise InputError(f"Blender had not finished after {_TIMEOUT_S // 60} minutes") from None
    except OSError as error:
        raise InputError(f"Blender ({program}) could not be run ({error.strerror})") from None
    said = _REFUSAL.search(done.stdout.decode(errors="replace"))
    cause = said[1].strip() if said else f"it stopped with status {done.returncode}"
    raise InputError(f"Blender ({program}) could not convert it: {cause}; try a newer Blender, {_OR_GLB}")
