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
