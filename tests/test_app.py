"""`app.py`, on stand-ins for what pip would install."""

import os
import subprocess
import venv

import app


def test_a_checkout_whose_path_is_not_ascii_is_found_under_any_code_page(tmp_path, monkeypatch):
    project = tmp_path / "José"
    venv.create(project / ".venv", symlinks=os.name != "nt")
    (project / "in_the_checkout.py").touch()
    next(project.rglob("site-packages")).joinpath("_creature_teacher.pth").write_bytes(str(project).encode())
    python = project / app.PYTHON.relative_to(app.PROJECT)
    monkeypatch.setattr(app, "PROJECT", project)
    monkeypatch.setattr(app, "VENV", project / ".venv")
    app.link_by_relative_path()
    narrow = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    assert subprocess.call([python, "-P", "-c", "import in_the_checkout"], env=narrow) == 0
