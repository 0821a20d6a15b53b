import errno
import time
from pathlib import Path

import pytest

from creature_teacher.errors import InputError
from creature_teacher.formats.files.writing import write_atomically


@pytest.fixture
def held(tmp_path, monkeypatch):
    """Makes a file that cannot be replaced for so many seconds, as on Windows while another program has it open."""

    def hold(seconds):
        path, waited_s, replace = tmp_path / "walk.glb", [], Path.replace
        path.write_bytes(b"old")

        def replace_if_free(draft, target):
            if sum(waited_s) < seconds:
                raise PermissionError(errno.EACCES, "Access is denied")
            return replace(draft, target)

        monkeypatch.setattr(time, "sleep", waited_s.append)
        monkeypatch.setattr(Path, "replace", replace_if_free)
        return path

    return hold


def test_a_file_that_is_briefly_held_is_waited_for(held):
    path = held(0.5)
    write_atomically(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_file_that_stays_held_is_left_whole(held):
    path = held(60)
    with pytest.raises(InputError, match="access is denied"):
        write_atomically(path, b"new")
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == b"old"
