"""Draws docs/images/materials.webp: each kind of map on a ball, by us and by three.js, and prints how they differ.

Run as `python -m docs.figures.materials`. It needs `chromium` on PATH, and the npm package three on NODE_PATH.
"""

import io
import json
import os
import shutil
import subprocess
import tempfile
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from creature_teacher.render.context import headless_context
from creature_teacher.render.renderer import Renderer
from creature_teacher.render.target import Target
from creature_teacher.studio.view.scene import Eye, perspective
from tests.render.stage import figure_of
from tests.support.gltf_builder import Arm, translation
from tests.support.taught import arm_rig

SIZE_PX, FOV_DEG, DISTANCE = 160, 26, 5
BACKDROP = (40, 46, 58)
FLAGS = (
    *("--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)
Y, X = np.mgrid[-1:1:64j, -1:1:64j]
DISC = np.clip(12 * (0.7 - np.hypot(X, Y)), 0, 1)
WEDGE = np.clip(12 * np.minimum(X + 0.7, np.minimum(Y + 0.7, 0.2 - X - 1.5 * Y)), 0, 1) * (X < 0.8)


def png(*channels: np.ndarray | float) -> bytes:
    encoded = io.BytesIO()
    Image.fromarray(np.rint(255 * np.dstack(np.broadcast_arrays(*channels))).astype(np.uint8)).save(encoded, "PNG")
    return encoded.getvalue()


def ball(maps: dict[str, bytes], tangents: bool = False, moved: bool = False, **material: object) -> Arm:
    down, around = (each.ravel() for each in np.mgrid[0 : np.pi : 33j, -np.pi : np.pi : 65j])
    points = np.column_stack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)])
    index, arm = np.arange(len(points), dtype=np.uint16).reshape(33, 65), Arm()
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    arm.attributes["POSITION"] = arm.add_accessor(points, bounds=True)
    arm.primitive["indices"] = arm.add_accessor(np.stack([a, b, c, a, c, d], -1).ravel())
    arm.set("NORMAL", points)
    arm.set("TEXCOORD_0", np.column_stack([around, down]) * 4 / np.pi)
    arm.set("TEXCOORD_1", points[:, :2] * (1, -1))
    arm.set("JOINTS_0", np.zeros((len(points), 4), np.uint8))
    arm.set("WEIGHTS_0", np.tile([1.0, 0, 0, 0], (len(points), 1)))
    if tangents:
        arm.set("TANGENT", np.column_stack([np.cos(around), 0 * down, -np.sin(around), 1 + 0 * down]))
    metallic = float("metallicRoughnessTexture" in maps)
    layer: dict[str, object] = {"baseColorFactor": [0.6, 0.3, 0.1, 1], "metallicFactor": metallic}
    layer["roughnessFactor"] = 0.6
    for number, (name, image) in enumerate(maps.items()):
        transform = {"scale": [1.5 + number / 2, 2], "rotation": 0.4 * number + 0.3, "offset": [0.3, 0.1 * number]}
        use = {"texCoord": 1 - number % 2, "extensions": {"KHR_texture_transform": transform}} if moved else {}
        (layer if name.startswith(("base", "metal")) else material)[name] = arm.texture(image) | use
    arm.gltf_json["extensionsUsed"] = ["KHR_texture_transform"]
    arm.material(pbrMetallicRoughness=layer, **material)
    return arm


def balls() -> dict[str, Arm]:
    slope = 0.9 * DISC
    bumps = {
        "normalTexture": png((1 + X * slope) / 2, (1 - Y * slope) / 2, (1 + (1 - (X**2 + Y**2) * slope**2) ** 0.5) / 2)
    }
    metal = {"metallicRoughnessTexture": png(0, 1 - 0.4 * WEDGE, WEDGE)}
    shade, glow = {"occlusionTexture": png(1 - WEDGE, 1, 1)}, {"emissiveTexture": png(0, WEDGE / 2, WEDGE)}
    holes = {"baseColorTexture": png(1, 1, 1, 1 - 0.7 * WEDGE)}
    return {
        "No map": ball({}),
        "Normal": ball(bumps),
        "Normal, tangents": ball(bumps, tangents=True),
        "Metal-roughness": ball(metal),
        "Occlusion": ball(shade),
        "Emissive": ball(glow, emissiveFactor=[1, 1, 1]),
        "Mask": ball(holes, alphaMode="MASK", doubleSided=True),
        "Blend": ball(holes, alphaMode="BLEND", doubleSided=True),
        "Own coordinates": ball(bumps | metal | shade | glow, moved=True, emissiveFactor=[0.3, 0.3, 0.3]),
    }


def ours(models: list[Arm]) -> list[np.ndarray]:
    ctx, pictures = headless_context(), []
    renderer, target = Renderer(ctx), Target(ctx, (SIZE_PX, SIZE_PX))
    for model in models:
        renderer.prepare_alone(figure_of(arm_rig(model)))
        renderer.draw_alone(Eye(translation(0, 0, -DISTANCE), perspective(np.radians(FOV_DEG), 1, 0.1, 50)), target)
        pictures.append(target.read(4))
    return pictures


def by_three_js(models: list[Arm]) -> list[np.ndarray]:
    three = next(
        each for folder in os.environ["NODE_PATH"].split(os.pathsep) if (each := Path(folder, "three")).is_dir()
    )
    job = {"count": len(models), "size": SIZE_PX, "fov": FOV_DEG, "distance": DISTANCE}
    served = {"/": Path(__file__).with_suffix(".html").read_bytes(), "/job": json.dumps(job).encode()}
    served |= {f"/model/{number}": model.glb() for number, model in enumerate(models)}
    scripts = {f"/three/{path.relative_to(three).as_posix()}": path for path in three.rglob("*.js")}
    pictures: list[np.ndarray] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/javascript" if self.path in scripts else "text/html")
            self.end_headers()
            self.wfile.write(scripts[self.path].read_bytes() if self.path in scripts else served.get(self.path, b""))

        def do_POST(self) -> None:
            pixels = np.frombuffer(self.rfile.read(4 * SIZE_PX**2), np.uint8)
            pictures.append(pixels.reshape(SIZE_PX, SIZE_PX, 4)[::-1])
            self.do_GET()

        def log_message(self, *_: object) -> None:
            pass

    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with (
        HTTPServer(("127.0.0.1", 0), Handler) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
    ):
        address, server.timeout, until_s = f"http://127.0.0.1:{server.server_port}/", 1, time.monotonic() + 120
        command = [shutil.which("chromium") or "chromium", *FLAGS, *as_root, f"--user-data-dir={home}", address]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as browser:
            while len(pictures) < len(models) and time.monotonic() < until_s:
                server.handle_request()
            browser.terminate()
    return pictures


def main() -> None:
    models = balls()
    premultiplied = np.array([draw(list(models.values())) for draw in (ours, by_three_js)], float)
    rows = premultiplied[..., :3] + (1 - premultiplied[..., 3:] / 255) * BACKDROP
    on_ball = premultiplied[0, 0, ..., 3] == 255
    print("| Material | Mean difference, of 255 | Correlation of what the map changes |\n|---|---|---|")
    for number, name in enumerate(models):
        changes = (rows[:, number] - rows[:, 0])[:, on_ball].reshape(2, -1)
        alike = f"{np.corrcoef(changes)[0, 1]:.2f}" if number else ""
        print(f"| {name} | {np.abs(rows[0, number] - rows[1, number])[on_ball].mean():.1f} | {alike} |")
    figure = Image.new("RGB", (SIZE_PX * len(models), 2 * SIZE_PX + 28), BACKDROP)
    figure.paste(Image.fromarray(np.vstack([np.hstack(row) for row in rows]).clip(0, 255).astype(np.uint8)), (0, 28))
    for number, name in enumerate(models):
        ImageDraw.Draw(figure).text(((number + 0.5) * SIZE_PX, 16), name, "white", ImageFont.load_default(17), "mm")
    figure.save(Path(__file__).parents[1] / "images" / "materials.webp", quality=88)


if __name__ == "__main__":
    main()
