"""Borrowed and generated clips, met by features that were made for taught ones."""

import pytest

from creature_teacher import InputError, open_studio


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
    with pytest.raises(InputError, match="not in this project"):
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
