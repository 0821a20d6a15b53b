import re
import shutil
import subprocess
import sys

import pytest

import creature_teacher as ct
from creature_teacher.formats.files.bundled import bundled
from tests.support.needs import PROJECT


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = re.search(r"```python\n(.*?)```", (PROJECT / "docs/python.md").read_text("utf-8"), re.DOTALL)[1]
    exec(example, {})
    assert [clip["name"] for clip in ct.open_studio("skull.glb").info()["clips"]] == ["Fly-loop"]
    ct.open_studio("skull.creature").export("again.glb")
    assert (tmp_path / "again.glb").read_bytes() == (tmp_path / "skull.glb").read_bytes()


def test_what_cannot_be_done_raises_our_one_error(tmp_path):
    source = shutil.copy(bundled("rigs", "pendulum.glb"), tmp_path)
    studio = ct.open_studio(source)
    for mistake, cause in [
        (lambda: studio.do("undo"), "Nothing to undo"),
        (lambda: studio.do("quit"), "window"),
        (lambda: studio.part("Tail"), "Tail"),
        (lambda: studio.perform([(0, 0, 0)]), "select a part"),
        (lambda: studio.perform([(0, 0)]), "three finite numbers"),
        (lambda: studio.export(source), "overwrite"),
        (lambda: studio.save(source), "must end in .creature"),
    ]:
        with pytest.raises(ct.InputError, match=cause):
            mistake()
    assert {"undo", "select", "retime"} <= ct.actions().keys()


def test_info_and_replay_import_no_gl_vr_or_panel(tmp_path):
    recording, out = bundled("recordings", "walkthrough.jsonl.gz"), tmp_path / "out.glb"
    program = (
        "import sys; from creature_teacher.shell.cli import main;"
        f"assert main(['info', 'fox']) == main(['replay', {str(recording)!r}, '-o', {str(out)!r}]) == 0;"
        "sys.exit(' '.join({'moderngl', 'glfw', 'openvr', 'imgui_bundle'} & set(sys.modules)) or None)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
