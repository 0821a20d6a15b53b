import numpy as np
import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.display"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=25, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _loud_floating_point():
    with np.errstate(divide="raise", over="raise", invalid="raise"):
        yield


@pytest.fixture(autouse=True)
def _private_user_folders(tmp_path_factory, monkeypatch):
    """Keeps settings and autosaves out of the real user's folders."""
    monkeypatch.setenv("CREATURE_TEACHER_HOME", str(tmp_path_factory.mktemp("home")))
