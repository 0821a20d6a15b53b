"""Draws headset.jpg and bare-hands.jpg from submitted eyes. Run it as `xvfb-run -a python -m docs.figures.headset`."""

import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from tests.support.steamvr.bare_visitor import BareVisitor
from tests.support.steamvr.building import build
from tests.support.steamvr.stand_in import StandIn, environment
from tests.support.steamvr.visitor import visiting

IMAGES = Path(__file__).parents[1] / "images"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        library = build(Path(folder, "steamvr"))
        os.environ.update(environment(library), CREATURE_TEACHER_HOME=folder)
        stand_in = StandIn(library, eye_size_px=(1400, 1400))
        stand_in.watch_eyes()
        with visiting(stand_in, "skull", rate_hz=20, rasterise=True) as visitor:
            visitor.select("Wing.L", "WingMiddle.L", "WingTip.L").move("right", (0.24, 1.3, -0.36), frames=2)
            visitor.perform(visitor.swings((0.02, 0.1, 0), 0.8))
            stand_in.move_head((0, 1.6, 0.1), (0.25, -0.2, -1))
            visitor.move("left", (-0.06, 1.3, -0.25), (-0.3, 0.05, -1)).move("right", (0.22, 1.34, -0.24))
            visitor.point_at("save").rest(0.2)
            Image.fromarray(stand_in.eyes[1]).crop((0, 230, 1400, 1130)).save(IMAGES / "headset.jpg", quality=88)
        os.environ.update(CREATURE_TEACHER_HOME=str(Path(folder, "bare")))  # with no work to recover
        stand_in.use_bare_hands()
        stand_in.move_head((0, 1.6, 0), (0.1, -0.35, -1))
        with visiting(stand_in, "skull", person=BareVisitor) as visitor:
            visitor.select("WingTip.L", "WingTip.R").show_palm()
            _, button_m = visitor.loop.station.wearer.palm_menu.buttons[5]
            with visitor.put_fingertip("right", np.add(button_m, (0, 0.01, 0.04)), (-0.5, 0.5, -1), 2).seeing():
                visitor.frames()
            Image.fromarray(stand_in.eyes[0]).crop((400, 460, 1340, 1020)).save(IMAGES / "bare-hands.jpg", quality=88)


if __name__ == "__main__":
    main()
