"""`app.py`, on stand-ins for what pip would install."""

import os
import signal
import subprocess
import sys
import venv

import pytest

import app


def test_a_checkout_whose_path_is_not_ascii_is_found_under_any_code_page(tmp_path, monkeypatch):
    checkout = tmp_path / "José"
    venv.create(checkout / ".venv", symlinks=os.name != "nt")
    (checkout / "in_the_checkout.py").touch()
    next(checkout.rglob("site-packages")).joinpath("_creature_teacher.pth").write_bytes(str(checkout).encode())
    python = checkout / app.PYTHON.relative_to(app.PROJECT)
    monkeypatch.setattr(app, "PROJECT", checkout)
    monkeypatch.setattr(app, "VENV", checkout / ".venv")
    app.link_by_relative_path()
    narrow = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    assert subprocess.call([python, "-P", "-c", "import in_the_checkout"], env=narrow) == 0


SLOW_TO_CLOSE = """
import time
try:
    print(flush=True)
    time.sleep(60)
except KeyboardInterrupt:
    time.sleep(0.6)
    print("autosaved")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one group of processes")
def test_ctrl_c_leaves_the_studio_time_to_write_its_autosave(tmp_path):
    (tmp_path / "creature_teacher.py").write_text(SLOW_TO_CLOSE)
    program = "import app, sys; app.install, app.PYTHON = lambda: True, sys.executable; sys.exit(app.main())"
    with subprocess.Popen(
        [sys.executable, "-c", program],
        cwd=app.PROJECT,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job inherits it ignored.
    ) as launcher:
        launcher.stdout.readline()
        os.killpg(launcher.pid, signal.SIGINT)
        assert launcher.stdout.read() == b"autosaved\n"


@pytest.mark.skipif(sys.platform == "win32", reason="making links needs a privilege on Windows")
def test_a_python_that_is_too_new_finds_one_that_will_do(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with monkeypatch.context() as too_new:
        too_new.setattr(sys, "version_info", (3, 99, 0))
        alone = app.suitable_python()
        (tmp_path / "python3.12").symlink_to(sys.executable)
        assert (alone, app.suitable_python()) == (None, ["python3.12"])
