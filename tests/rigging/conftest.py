import pytest

from creature_teacher.formats.opening import open_file
from tests.support import clay


@pytest.fixture(scope="session")
def dog_file(tmp_path_factory):
    """With an eye that is a piece of its own."""
    path = tmp_path_factory.mktemp("bare") / "dog.obj"
    path.write_text(clay.obj_text(*clay.with_ball(clay.sculpt("dog"), (0.08, 0.96, 0.72), 0.025)))
    return path


@pytest.fixture(scope="session")
def dog(dog_file):
    return open_file(dog_file)
