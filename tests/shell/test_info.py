import io
import json
from dataclasses import replace

from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.document.document import Document
from creature_teacher.model.clips import SampledClip
from creature_teacher.shell.cli import main
from creature_teacher.shell.commands import info
from tests.support.sketches import Sketch


def test_json_describes_parts_and_legs(capsys):
    assert info.run("roach", as_json=True) == 0
    described = json.loads(capsys.readouterr().out)
    parts = {part["node"]: part for part in described["parts"]}
    assert [part["parent"] for part in parts.values()].count(None) == 1
    assert all(len(part[key]) == 3 for part in parts.values() for key in ("anchor", "tip", "point"))
    assert described["forward"] == [0, 0, 1]
    assert len(described["legs"]) == 6
    assert all(parts[leg["parts"][1]]["parent"] == leg["parts"][0] for leg in described["legs"])


def test_text_lists_every_part(capsys):
    info.run("fox", as_json=False)
    text = capsys.readouterr().out
    assert "Legs (4)" in text
    assert "Faces    +Z" in text
    parts = info.open_file("fox").rig.parts
    assert all(parts.names[part] in text for part in parts.nodes)


def test_names_cannot_drive_the_terminal_and_are_piped_as_utf_8_whatever_the_code_page(monkeypatch, capsys):
    sketch = Sketch()
    sketch.chain("\x1b[2J尾\n", -1, [(0, 0, 0), (0, 1, 0), (0, 2, 0)])
    model = replace(sketch.model(), clips=(SampledClip("ring\a", 1.0, ()),), warnings=("odd \x1b]0;",))
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(info, "open_file", lambda _: Document.for_rig(build_rig(model)))
    monkeypatch.setattr("sys.stdout", stream)
    assert main(["info", "odd.glb"]) == 0
    text = stream.buffer.getvalue().decode()
    assert r"\x1b[2J尾\n0" in text
    assert r"ring\x07" in text
    assert capsys.readouterr().err == "warning: odd \\x1b]0;\n"
