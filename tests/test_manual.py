import re

import pytest

from docs.figures import actions
from tests.support.needs import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]


def test_the_page_of_actions_is_current():
    assert actions.PAGE.read_text("utf-8") == actions.page(), "run python docs/figures/actions.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_each_step_of_a_frame_is_where_the_architecture_page_says():
    page = (PROJECT / "docs" / "architecture.md").read_text("utf-8")
    places = re.findall(r"`(\w+)` in `([\w/]+\.py)`", page)
    assert len(places) > 15
    for name, file in places:
        assert re.search(rf"(def|class) {name}\b", (PROJECT / "creature_teacher" / file).read_text("utf-8")), name


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(PROJECT).as_posix()})" not in readme] == []
