"""Names stay text, in any script."""

import unicodedata

import pytest
from imgui_bundle import imgui

from creature_teacher.panel.toolkit import fonts
from creature_teacher.panel.toolkit.scripts import drawable


def picture_of_name(driver, name):
    driver.do("play", on=False)
    driver.do("rename_clip", name=name)
    return driver.picture().crop(driver.panel.box_px("clip")).tobytes()


def test_imguis_own_marks_are_shown_as_they_are(desktop):
    names = ("a", "a##b", "a###b", "a%", "a%%", "a%s%n")
    assert len({picture_of_name(desktop, name) for name in names}) == len(names)


def test_long_names_that_differ_at_their_ends_look_different(desktop):
    assert picture_of_name(desktop, "Long " * 40 + "1") != picture_of_name(desktop, "Long " * 40 + "2")


@pytest.mark.parametrize(("font", "names"), [("notosanscjk-regular", ("尻尾", "左足")), ("dejavusans", ("זנב", "רגל"))])
def test_a_system_font_is_loaded_only_when_a_name_needs_it(desktop, font, names):
    if font not in fonts._system_fonts():
        pytest.skip(f"needs the font {font}")
    picture_of_name(desktop, "Хвост é")
    sources = imgui.get_io().fonts.sources.size()
    assert sources == 3
    assert picture_of_name(desktop, names[0]) != picture_of_name(desktop, names[1])
    assert imgui.get_io().fonts.sources.size() == sources + 1


def test_arabic_is_joined_and_runs_from_the_right():
    names = [unicodedata.name(letter).removeprefix("ARABIC LETTER ") for letter in drawable("ذيل")]
    assert names == ["LAM FINAL FORM", "YEH INITIAL FORM", "THAL ISOLATED FORM"]
    assert drawable("L_אב 12.x") == "L_12 בא.x"


def test_what_cannot_be_drawn_on_one_line_is_tamed():
    assert drawable("a\nb\0c\u202ed\udc80e\u0301") == "a b cd?é"
