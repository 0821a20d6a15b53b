"""A private X server for tests that open the real window."""

import contextlib
import ctypes
import os
import shutil
import subprocess

import pytest

from tests.support.needs import need


@pytest.fixture(scope="session")
def _x_server():
    need(shutil.which("Xvfb"), "Xvfb")
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    server = subprocess.Popen(command, pass_fds=[writer], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    os.close(writer)
    with os.fdopen(reader) as announced:
        yield f":{announced.readline().strip()}"
    server.terminate()
    server.wait()


@pytest.fixture
def display(_x_server, monkeypatch):
    """Points DISPLAY at it, for this process and its children."""
    # Xlib ends the process if a window's context is made current while an earlier test's EGL context still is.
    with contextlib.suppress(OSError):
        ctypes.CDLL("libEGL.so.1").eglReleaseThread()
    monkeypatch.setenv("DISPLAY", _x_server)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    return _x_server
