"""The export command and its guard."""

import pytest

from creature_teacher.errors import InputError
from creature_teacher.formats.export import ExportOptions
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.project.archive import save_project
from creature_teacher.shell.commands.export import run
from tests.support.gltf_builder import Arm
from tests.support.taught import taught


@pytest.fixture
def saved(tmp_path):
    """A model, and a project made from it."""
    model, project = tmp_path / "arm.gltf", tmp_path / "arm.creature"
    model.write_bytes(Arm().gltf())
    rig = open_file(model).rig
    save_project(project, taught(rig))
    return model, project


def test_it_prints_what_it_wrote_and_may_replace_an_earlier_export(saved, tmp_path, capsys):
    out = tmp_path / "new folder" / "game.glb"
    assert [run(str(saved[1]), out, ExportOptions(), overwrite=False) for _ in range(2)] == [0, 0]
    assert capsys.readouterr().out.splitlines() == [str(out)] * 2
    assert [clip.name for clip in open_file(out).rig.model.clips] == ["Clip-loop"]


@pytest.mark.parametrize("opened", [0, 1], ids=["the model", "its project"])
def test_the_source_is_replaced_only_when_asked(saved, opened):
    model = saved[0]
    respelt = model.parent / ".." / model.parent.name / model.name
    with pytest.raises(InputError, match=r"arm\.gltf.*--overwrite"):
        run(str(saved[opened]), respelt, ExportOptions(), overwrite=False)
    assert model.read_bytes() == Arm().gltf()
    run(str(saved[opened]), respelt, ExportOptions(), overwrite=True)
    assert model.read_bytes() != Arm().gltf()


def test_fbx_needs_no_other_program_and_ignores_the_variable_that_once_named_one(saved, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CREATURE_TEACHER_BLENDER", str(tmp_path / "gone"))
    run(str(saved[1]), tmp_path / "game.fbx", ExportOptions(), overwrite=False)
    assert [clip.name for clip in open_file(tmp_path / "game.fbx").rig.model.clips] == ["Clip-loop"]
