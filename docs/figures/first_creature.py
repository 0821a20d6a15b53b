"""Films docs/images/first-creature.webp, with the waits cut out. Run it as `python -m docs.figures.first_creature`."""

import tempfile
from pathlib import Path

import numpy as np

from creature_teacher.formats.files.bundled import bundled
from creature_teacher.formats.gltf.container import pack_glb, unpack_glb
from docs.figures.filming import Film, filming

EMPTY_PX = np.array([560, 400])


def bare_fox(folder: Path) -> Path:
    """The built-in fox with its skeleton and weights taken out."""
    gltf, binary = unpack_glb(bundled("rigs", "fox.glb").read_bytes())
    del gltf["skins"]
    gltf |= {"nodes": [{"name": "Fox", "mesh": 0}], "scenes": [{"nodes": [0]}]}
    for primitive in gltf["meshes"][0]["primitives"]:
        del primitive["attributes"]["JOINTS_0"], primitive["attributes"]["WEIGHTS_0"]
    path = folder / "bare-fox.glb"
    path.write_bytes(pack_glb(gltf, binary))
    return path


def rig_and_bring_to_life(film: Film, model: Path) -> None:
    window = film.window.point((620, 300)).drop(model)
    film.cut_to(lambda: window.state.rig.model.fitted).frame(10)
    film.click("offer").frame(14).key("Escape")
    film.click("tab:layers", "bring_to_life")
    film.cut_to(lambda: window.state.clip.name == "Walk").frame(18)


def perform(film: Film) -> None:
    window = film.click("draw_step")
    film.travel(EMPTY_PX, 5).drag(window.circles((34, -26), 0.8, 2.75)).frame(18)
    attack = next(clip for clip in window.state.document.clips if clip.name == "Attack")
    head = next(layer.id for layer in attack.layers if layer.name == "Head")
    film.click("clip", f"clip:{attack.id}", f"layer:{head}", f"retake:{head}")
    film.travel(EMPTY_PX, 5).send("click", 5).drag(window.swings((0, -70), 1.0, 1.0)).frame(18)


def drive_and_export(film: Film) -> None:
    window = film.click("tab:drive", "drive")
    film.cut_to(lambda: window.state.drive)
    window.send("keydown", "a").frame(12).send("keydown", "s").key("space").frame(14)
    window.send("keyup", "a", "keyup", "s").frame(4)
    film.click("export", "engine:godot").frame(14)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, filming("first-creature", "pendulum", quality=55) as film:
        rig_and_bring_to_life(film, bare_fox(Path(folder)))
        perform(film)
        drive_and_export(film)


if __name__ == "__main__":
    main()
