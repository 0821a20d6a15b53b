"""The export command, its guard, and finding Blender."""

import sys

import pytest

from creature_teacher.errors import InputError
from creature_teacher.formats.export import ExportOptions, export_document
from creature_teacher.formats.fbx.blender import BLENDER_VARIABLE, find_blender
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.project.archive import save_project
from creature_teacher.shell.commands.export import run
from tests.support.gltf_builder import Arm
from tests.support.taught import arm_rig, taught


@pytest.fixture
def saved(tmp_path):
    """A model, and a project made from it."""
    model, project = tmp_path / "arm.gltf", tmp_path / "arm.creature"
    model.write_bytes(Arm().gltf())
    rig = open_file(model).rig
    save_project(project, taught(rig))
    return model, project


@pytest.fixture
def no_blender(tmp_path, monkeypatch):
    monkeypatch.delenv(BLENDER_VARIABLE, raising=False)
    for variable in ("PATH", "HOME", "ProgramFiles", "ProgramFiles(x86)"):
        monkeypatch.setenv(variable, str(tmp_path))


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


def test_without_blender_fbx_says_what_to_do(no_blender, tmp_path, monkeypatch):
    rig = arm_rig()
    with pytest.raises(InputError, match=r"a\.fbx.*needs Blender.*blender\.org"):
        export_document(taught(rig), tmp_path / "a.fbx")
    monkeypatch.setenv(BLENDER_VARIABLE, str(tmp_path / "gone"))
    with pytest.raises(InputError, match="gone, and there is no such program"):
        export_document(taught(rig), tmp_path / "a.fbx")


def test_the_newest_installed_blender_is_found(no_blender, tmp_path):
    programs = [tmp_path / "Blender Foundation" / f"Blender {v}" / "blender.exe" for v in ("4.2", "4.10", "3.6")]
    for program in programs:
        program.parent.mkdir(parents=True)
        program.touch()
    assert find_blender() == programs[1]


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for Blender is a shell script")
def test_a_blender_that_fails_leaves_the_older_file(no_blender, tmp_path):
    program, out = tmp_path / "blender", tmp_path / "a.fbx"
    program.write_text('#!/bin/sh\necho "creature-teacher: started with $1"\nexit 1\n')
    program.chmod(0o755)
    out.write_bytes(b"older")
    rig = arm_rig()
    with pytest.raises(InputError, match=r"a\.fbx.*could not convert it: started with --background"):
        export_document(taught(rig), out)
    assert out.read_bytes() == b"older"
