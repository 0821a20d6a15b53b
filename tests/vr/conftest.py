import contextlib
import ctypes

import pytest

from tests.support.display import _x_server, display  # noqa: F401
from tests.support.needs import need


@pytest.fixture(autouse=True)
def _no_headless_context():
    """Xlib ends the process if a window's context is made current while an earlier test's EGL context still is."""
    with contextlib.suppress(OSError):
        ctypes.CDLL("libEGL.so.1").eglReleaseThread()


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    from tests.support.steamvr import building

    need(building.CAN_BUILD, "a C compiler on x86-64 Linux")
    return building.build(tmp_path_factory.mktemp("steamvr"))


@pytest.fixture
def stand_in(library, monkeypatch):
    """It fails any test in which the runtime was misused, or left connected."""
    from tests.support.steamvr.stand_in import StandIn, environment

    for name, value in environment(library).items():
        monkeypatch.setenv(name, value)
    stand_in = StandIn(library)
    yield stand_in
    assert stand_in.take_complaints() == []
    assert not stand_in.world.connected


@pytest.fixture
def visit(stand_in, display):  # noqa: F811
    """`with visit("fox") as visitor:`"""
    from tests.support.steamvr.visitor import visiting

    return lambda file="pendulum", **options: visiting(stand_in, file, **options)
