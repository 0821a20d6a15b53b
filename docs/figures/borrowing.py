"""Draws docs/images/borrowing.webp. Run it as `python -m docs.figures.borrowing`."""

import tempfile
from dataclasses import replace
from pathlib import Path

from creature_teacher.formats.opening import open_file
from creature_teacher.formats.sources.reading import open_source
from creature_teacher.studio.state import State
from creature_teacher.studio.view.shell_status import ShellStatus
from docs.figures.studio import IMAGES, window_picture
from tests.support.animated import fox_file
from tests.support.panel_driver import PanelDriver


def main() -> None:
    state = replace(State.opening(open_file("roach")), open_source=open_source)
    with tempfile.TemporaryDirectory() as folder, PanelDriver(state, ShellStatus(title="roach")) as driver:
        Path(folder, "fox.glb").write_bytes(fox_file())
        driver.do("borrow_from", path=str(Path(folder, "fox.glb")))
        driver.click("preview_borrowed:2", "tick_borrowed:2", "show_pairs:True")
        window_picture(driver).save(IMAGES / "borrowing.webp", quality=88)


if __name__ == "__main__":
    main()
