import pytest

from tests.support.needs import need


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
def visit(stand_in, display):
    """`with visit("fox") as visitor:`"""
    from tests.support.steamvr.visitor import visiting

    return lambda file="pendulum", **options: visiting(stand_in, file, **options)


@pytest.fixture
def visit_bare(visit, stand_in):
    from tests.support.steamvr.bare_visitor import BareVisitor

    stand_in.use_bare_hands()
    return lambda file="pendulum", **options: visit(file, person=BareVisitor, **options)
