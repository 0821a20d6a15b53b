"""Godot 3, with no display, as a judge; and a reader of Godot 4's scene files."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tests.support.judges import SCRIPTS, Seen
from tests.support.needs import need

_PROGRAM = "godot3-server"
_PRESET = """[preset.0]
name="pack"
platform="Linux/X11"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
patch_list=PoolStringArray(  )
[preset.0.options]
"""


@dataclass(frozen=True)
class InGodot(Seen):
    loops: tuple[str, ...] = ()
    travel: np.ndarray | None = None  # by root motion, at the last of the times
    heading_rad: float = 0.0


def godot_poses(*posings):
    """Of GLB files, each imported with the settings that lie beside it."""
    need(shutil.which(_PROGRAM), f"Godot 3 (the Debian package {_PROGRAM})")
    with tempfile.TemporaryDirectory() as home:
        project, questions = Path(home, "project"), []
        project.mkdir()
        for number, one in enumerate(posings):
            for ending in ("", ".import"):
                shutil.copy(f"{one.path}{ending}", project / f"{number}.glb{ending}")
            questions.append({"path": f"res://{number}.glb", "clip": one.clip, "times": list(one.times_s)})
        (project / "project.godot").write_text("config_version=4\n")
        (project / "export_presets.cfg").write_text(_PRESET)
        (project / "questions.json").write_text(json.dumps(questions))
        environment = {"PATH": os.environ["PATH"], "HOME": home}
        # Packing is the one way to make it import and then quit. It prints errors even when all is well.
        for arguments in (["--export-pack", "pack", Path(home, "unused.pck")], ["-s", SCRIPTS / "godot3.gd"]):
            command = [_PROGRAM, "--path", project, *arguments]
            done = subprocess.run(command, env=environment, capture_output=True, errors="replace", timeout=120)
        assert (project / "answers.json").exists(), done.stderr[-3000:]
        answers = json.loads((project / "answers.json").read_bytes())
    return [
        InGodot(
            {name: np.array(path) for name, path in answer["joints"].items()},
            answer["clips"],
            loops=tuple(answer["loops"]),
            travel=np.array(answer["root_motion"]["travel"]),
            heading_rad=answer["root_motion"]["heading"],
        )
        for answer in answers
    ]


_STRING = r'"(?:[^"\\\n]|\\.)*"'
_CALL = re.compile(rf"{_STRING}|&|\w+\(|\)")


def scene_sections(text):
    """Each (tag, attributes, properties). `Kind(a, b)` becomes ["Kind", a, b]. It refuses any other line."""
    sections = []
    for line in filter(None, text.split("\n")):
        if heading := re.fullmatch(r"\[(\w+)(.*)\]", line):
            pattern = rf" (\w+)=({_STRING}|\d+|\w+\({_STRING}\))"
            assert not re.sub(pattern, "", heading[2]), line
            sections.append((heading[1], {key: _value(each) for key, each in re.findall(pattern, heading[2])}, {}))
        elif not line.startswith(";"):
            key, value = re.fullmatch(r"([\w/]+) = (.*)", line).groups()
            sections[-1][2][key] = _value(value)
    return sections


def _value(text):
    def as_json(token):
        word = token[0]
        if word.endswith("(") and not word.startswith('"'):
            return f'["{word[:-1]}"' + ", " * (not text.startswith(")", token.end()))
        return {"&": "", ")": "]"}.get(word, word)

    return json.loads(_CALL.sub(as_json, text))
