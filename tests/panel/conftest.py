from functools import cache

import pytest

from creature_teacher.formats.models.reading import open_rig
from creature_teacher.panel.dialogs import files
from creature_teacher.studio.state import State
from tests.support.panel_driver import HEADSET, PanelDriver
from tests.support.taught import taught


@pytest.fixture(autouse=True)
def _no_system_dialog(monkeypatch):
    monkeypatch.setattr(files, "has_system_dialog", lambda: False)


@cache
def _taught_fox():
    rig = open_rig("fox")
    return State.opening(taught(rig, parts=rig.parts.nodes[3:6]))


@pytest.fixture
def taught_fox():
    """With three looping layers."""
    return _taught_fox()


@pytest.fixture
def desktop(taught_fox):
    with PanelDriver(taught_fox) as driver:
        yield driver


@pytest.fixture
def headset(taught_fox):
    """At half the pixels each way, which a software rasteriser draws four times as fast."""
    with PanelDriver(taught_fox, HEADSET["shell"], (512, 640)) as driver:
        yield driver


@pytest.fixture(params=["desktop", "headset"])
def either(request):
    return request.getfixturevalue(request.param)
