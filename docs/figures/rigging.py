"""Draws docs/images/skeleton.png. Run it as `python -m docs.figures.rigging`."""

import tempfile
from pathlib import Path

from creature_teacher.formats.opening import open_file
from creature_teacher.studio.state import State
from creature_teacher.studio.view.shell_status import ShellStatus
from docs.figures.studio import IMAGES, window_picture
from tests.support import clay
from tests.support.panel_driver import PanelDriver
from tests.support.performer import rig_named


def main() -> None:
    """The built-in fox, stripped to a bare OBJ and rigged again."""
    skin = rig_named("fox").skin
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "fox.obj")).write_text(clay.obj_text(skin.positions, skin.triangles))
        state = State.opening(open_file(path))
    with PanelDriver(state, ShellStatus(title=path.name), size_px=(1000, 560)) as driver:
        driver.do("edit_skeleton")
        driver.do("select", parts=[state.rig.parts.names.index("HindThigh.L")])
        driver.click("fold:refit")
        window_picture(driver).save(IMAGES / "skeleton.png", optimize=True)


if __name__ == "__main__":
    main()
