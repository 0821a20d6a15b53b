"""Borrowed and generated clips, met by features that were made for taught ones."""

import numpy as np
import pytest

from creature_teacher import InputError, open_studio
from creature_teacher.formats.export import ExportOptions, export_document
from creature_teacher.formats.sources.reading import open_source
from creature_teacher.shell.cli import main
from tests.support.clay import saved
from tests.support.lives import alive


def test_a_borrowed_splice_does_not_take_a_clip_of_this_project_for_its_donor(tmp_path):
    lender = open_studio("fox")
    lender.do("gait")
    donor = lender.clips()[0]["id"]
    lender.do("new_clip", name="Wag")
    lender.do("select_limb", part=lender.part("Tail1"))
    lender.do("splice", clip=donor)
    lender.save(tmp_path / "lender.creature")
    studio = open_studio("fox")
    studio.do("gait", pattern="gallop")
    studio.do("borrow", path=str(tmp_path / "lender.creature"), clips=["Wag"])
    assert [layer["kind"] for layer in studio.clips()[-1]["layers"]][-1] == "splice"
    with pytest.raises(InputError, match="in another project"):
        studio.do("refresh_splice")


@pytest.mark.parametrize("by_role", [False, True], ids=["renamed", "chosen"])
def test_a_death_by_any_name_stays_down_in_godot(tmp_path, by_role):
    studio = open_studio("pendulum" if by_role else "fox")
    if by_role:
        studio.do("new_clip", loops=False)
        studio.do("go_limp")
        studio.do("drive_role", role="death", clip=studio.clips()[-1]["id"])
    else:
        studio.do("add_move", move="Death")
    studio.do("rename_clip", name="Tod")
    studio.export(tmp_path / "out.glb", engine="godot")
    assert 'states = PackedStringArray("Tod")' in (tmp_path / "out.tscn").read_text("utf-8")


def test_the_bvh_of_a_fitted_skeleton_is_read_back_standing(tmp_path):
    studio = open_studio(saved(tmp_path, "dog"))
    for move in ("Walk", "Run", "Attack"):
        studio.do("add_move", move=move)
        studio.export(tmp_path / "move.bvh", clips=[move])
        anatomy = open_source(str(tmp_path / "move.bvh")).document.rig.anatomy
        assert len(anatomy.legs) == 4 and anatomy.forward == pytest.approx((0, 0, 1))


def test_a_captured_walk_that_starts_with_its_hips_turned_goes_straight(tmp_path):
    document = alive("person")
    export_document(document, tmp_path / "walk.bvh", ExportOptions(True, clips=("Walk",)))
    source = open_source(str(tmp_path / "walk.bvh")).document
    clip = source.moving_clips[0]
    x, _, z = source.plan(clip).travel_at(np.array([clip.duration_s]))[0]
    assert abs(x) < 0.01 * z


def test_rigging_a_project_does_not_advise_unpacking_it(tmp_path, capsys):
    open_studio("pendulum").save(tmp_path / "work.creature")
    assert main(["rig", str(tmp_path / "work.creature"), "-o", str(tmp_path / "out.glb")]) == 2
    assert "it is a project" in capsys.readouterr().err
