"""Draws docs/images/studio.png, timeline.png and panel-headset.png. Run it as `python -m docs.figures.studio`."""

from dataclasses import replace
from pathlib import Path

from PIL import Image

from creature_teacher.devices.desktop import help as mouse_help
from creature_teacher.devices.desktop.camera import Camera
from creature_teacher.devices.desktop.mouse import Mouse
from creature_teacher.render.renderer import Renderer
from creature_teacher.render.target import Target
from creature_teacher.studio.state import State
from creature_teacher.studio.view.presenter import Presenter, work
from creature_teacher.studio.view.shell_status import ShellStatus
from tests.support.moments import attack
from tests.support.panel_driver import HEADSET, PanelDriver
from tests.support.performer import Performer, ellipse, stroke

IMAGES = Path(__file__).parents[1] / "images"


def idling_fox() -> State:
    """Taught by scripted hands."""
    performer = Performer("fox").act("rename_clip", name="Idle")
    size = performer.rig.size
    performer.select("Head").perform(ellipse((0, 0.02 * size, 0), (0.01 * size, 0, 0), 1.6))
    performer.act("select_limb", part=performer.part("Tail2"))
    performer.perform(ellipse((0.12 * size, 0, 0), (0, 0.03 * size, 0), 0.8))
    return replace(performer.act("trails").state, last_frame=None)


def timed_attack() -> State:
    fox = attack().act("ground", on=True).act("move_layer", start_s=0.25).act("add_marker", name="Hit", at_s=0.6)
    fox.act("scrub", time_s=0.4).select("Tail1").perform(stroke((0.1, 0, 0))).act("scrub", time_s=0.6)
    return replace(fox.state.saying(""), last_frame=None)


def window_picture(driver: PanelDriver) -> Image.Image:
    """The panel over the scene, as the window shows them."""
    state, camera, presenter = driver.state, Camera(), Presenter(driver.state)
    camera.size_px, camera.free_area_px = driver.size_px, driver.panel.free_area_px
    camera.greet(state)
    driver.tell(hints=mouse_help.hints(Mouse(camera), state), controls=mouse_help.CONTROLS)
    while work(state):
        pass
    renderer, target = Renderer(driver.ctx), Target(driver.ctx, driver.size_px)
    renderer.prepare(presenter.scene(state, 0.0))
    renderer.draw(camera.eye(), target)
    behind = Image.fromarray(target.read())
    renderer.release()
    target.release()
    return driver.picture(behind)


def main() -> None:
    state = idling_fox()
    with PanelDriver(state, ShellStatus(title="fox", unsaved=True)) as driver:
        window_picture(driver).save(IMAGES / "studio.png", optimize=True)
    with PanelDriver(timed_attack(), ShellStatus(title="fox")) as driver:
        driver.picture().crop((0, 520, 944, 692)).save(IMAGES / "timeline.png", optimize=True)
    sheet = Image.new("RGB", (4 * 512 + 36, 640), "white")
    with PanelDriver(state, **HEADSET) as driver:
        for number, keys in enumerate((["tab:layers"], ["tab:tools"], ["bars"], ["tab:layers", "rename_clip"])):
            driver.click(*keys)
            sheet.paste(driver.picture().reduce(2), (number * 524, 0))
    sheet.save(IMAGES / "panel-headset.png", optimize=True)


if __name__ == "__main__":
    main()
