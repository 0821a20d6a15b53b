"""One rule finds a clip by name, in every command; and messages name the real cause."""

from dataclasses import replace

import pytest

import creature_teacher as ct
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.project.archive import decode_project, encode_project, save_project
from creature_teacher.motion.evaluation import plan
from creature_teacher.shell.cli import main
from tests.support.taught import taught
from tests.support.walkers import Walker


@pytest.fixture
def exported(tmp_path):
    fox = Walker("fox").step().act("rename_clip", name="Walk").act("new_clip", name="Trot").step(0.3)
    save_project(tmp_path / "fox.creature", fox.state.document)
    assert main(["export", str(tmp_path / "fox.creature"), "-o", str(tmp_path / "fox.glb")]) == 0
    return tmp_path / "fox.glb"


@pytest.mark.parametrize("name", ["Walk", "walk", "Walk-loop"])
def test_every_command_finds_a_clip_with_or_without_its_loop_ending(exported, name, capsys):
    out = exported.with_name("one.glb")
    assert main(["export", str(exported), "--clip", name, "-o", str(out)]) == 0
    assert [clip.name for clip in open_file(out).rig.model.clips] == ["Walk-loop"]
    assert main(["compare", str(exported), "--clip", name]) == 0
    assert "Distance from Walk-loop" in capsys.readouterr().out
    studio = ct.open_studio(exported)
    studio.do("switch_clip", name=name)
    assert [clip["name"] for clip in studio.clips() if clip["current"]] == ["Walk-loop"]


def test_asking_for_an_empty_clip_says_so(tmp_path, capsys):
    assert main(["export", "fox", "--clip", "Clip", "-o", str(tmp_path / "a.glb")]) == 2
    assert '"Clip" has no motion' in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_built_in_creature_exports_to_the_same_file_twice(tmp_path):
    assert [main(["export", "fox", "-o", str(tmp_path / "a.glb")]) for _ in range(2)] == [0, 0]


def test_info_describes_a_project_with_its_corrections(tmp_path, capsys):
    studio = ct.open_studio("fox")
    studio.do("mark_leg", on=False, parts=[studio.part("FrontPaw.L")])
    studio.save(tmp_path / "a.creature")
    assert len(studio.info()["legs"]) == 3
    assert main(["info", str(tmp_path / "a.creature")]) == 0 and "Legs (3)" in capsys.readouterr().out


def test_a_bug_in_evaluation_is_not_blamed_on_the_project(monkeypatch):
    data = encode_project(taught(open_file("fox").rig))
    monkeypatch.setattr(plan, "node_pose", lambda *_: [][0])
    with pytest.raises(IndexError):
        decode_project(data, "a.creature")


def test_a_base_from_another_file_is_stored_whole(exported):
    document, elsewhere = open_file("fox"), open_file(exported).rig.model.clips[0]
    document = document.with_clip(replace(document.clip, base=elsewhere))
    again = decode_project(encode_project(document), "a.creature")
    times_s = elsewhere.tracks[0].times_s
    assert (again.plan().nodes_at(times_s).rotation == document.plan().nodes_at(times_s).rotation).all()
    assert again.plan().nodes_at(times_s).rotation.std(0).max() > 0.01
