"""The `render` command, and the filming behind it."""

from dataclasses import replace

import moderngl
import numpy as np
import pytest
from PIL import Image, ImageSequence

from creature_teacher.errors import InputError
from creature_teacher.formats.export import export_document
from creature_teacher.formats.pictures import write_picture
from creature_teacher.formats.project.archive import encode_project
from creature_teacher.motion.evaluation.baking import bake
from creature_teacher.render.filming import film
from creature_teacher.render.framing import VIEWS, eye_framing
from creature_teacher.shell.commands.render import run
from tests.support.gl import gl  # noqa: F401
from tests.support.gltf_builder import ELBOW, Arm
from tests.support.taught import arm_rig, taught

SIZE_PX = (64, 48)
pytestmark = pytest.mark.usefixtures("gl")


@pytest.fixture
def arm():
    arm = Arm()
    arm.bend(name="Armature|Bend")
    return arm


@pytest.fixture
def source(arm, tmp_path):
    (tmp_path / "arm.glb").write_bytes(arm.glb())
    return str(tmp_path / "arm.glb")


def frames_and_duration_ms(path):
    with Image.open(path) as image:
        assert image.info["loop"] == 0
        shown = [
            (np.array(frame.convert("RGB"), int), frame.info["duration"]) for frame in ImageSequence.Iterator(image)
        ]
    return np.array([frame for frame, _ in shown]), sum(duration for _, duration in shown)


def test_a_plain_rig_is_at_rest_in_a_still_and_plays_its_first_clip_in_a_strip(source, tmp_path, capsys):
    assert run(source, tmp_path / "rest.PNG", None, SIZE_PX) == 0
    assert "the rest pose" in capsys.readouterr().err
    run(source, tmp_path / "strip.png", None, SIZE_PX, "front", strip=3)
    assert "Armature|Bend" in capsys.readouterr().err
    with Image.open(tmp_path / "rest.PNG") as rest, Image.open(tmp_path / "strip.png") as strip:
        assert rest.size == SIZE_PX and strip.size == (192, 48)
        first, _, last = np.hsplit(np.array(strip, int), 3)
    assert np.abs(first - last).max() > 100


@pytest.mark.parametrize(("name", "out"), [("taught.creature", "loop.gif"), ("taught.glb", "loop.webp")])
def test_the_taught_clip_is_drawn_as_one_seamless_loop(arm, tmp_path, capsys, name, out):
    rig = arm_rig(arm)
    document = taught(rig, parts=[ELBOW], name="Wave", cycle_s=0.6)
    export_document(document, tmp_path / "taught.glb")
    (tmp_path / "taught.creature").write_bytes(encode_project(document))
    run(str(tmp_path / name), tmp_path / out, None, SIZE_PX)
    assert "Wave" in capsys.readouterr().err
    frames, duration_ms = frames_and_duration_ms(tmp_path / out)
    steps = np.abs(frames - np.roll(frames, 1, axis=0)).mean((1, 2, 3))
    assert (len(frames), duration_ms) == (18, 600)
    assert 0.5 * steps[1:].min() < steps[0] < 1.3 * steps[1:].max()


def test_a_clip_is_found_by_its_bare_name_and_an_unknown_one_lists_the_names(source, tmp_path, capsys):
    run(source, tmp_path / "bend.png", "bend", SIZE_PX)
    assert "Armature|Bend" in capsys.readouterr().err
    with pytest.raises(InputError, match=r"arm\.glb.*no clip named 'Fly'.*'Armature\|Bend'"):
        run(source, tmp_path / "fly.png", "Fly", SIZE_PX)


@pytest.mark.parametrize(
    ("out", "options", "words"),
    [
        ("old.jpg", {}, "must end in"),
        ("old.gif", {"strip": 4}, r"\.png"),
        ("old.png", {"strip": 0}, "from 1 to 64"),
        ("old.png", {"size_px": (0, 10)}, "sides"),
        ("old.png", {"view": "under"}, "three-quarter"),
    ],
)
def test_a_refusal_leaves_an_older_picture_whole(source, tmp_path, out, options, words):
    (tmp_path / out).write_bytes(b"older")
    with pytest.raises(InputError, match=words):
        run(source, tmp_path / out, None, **options)
    assert (tmp_path / out).read_bytes() == b"older"


def test_no_opengl_says_what_to_install(source, tmp_path, monkeypatch):
    def refuse(**_):
        raise Exception("libEGL.so.1 not loaded")

    monkeypatch.setattr(moderngl, "create_context", refuse)
    with pytest.raises(InputError, match=r"^OpenGL 3\.3 is not available.*install"):
        run(source, tmp_path / "arm.png", None)
    assert not (tmp_path / "arm.png").exists()


@pytest.mark.parametrize("view", VIEWS)
def test_the_camera_holds_every_point_and_wastes_little_room(view):
    points = np.random.default_rng(1).normal(size=(200, 3)) * (3, 1, 0.5) + 40
    eye = eye_framing(points, view, 1.5)
    clip = np.column_stack([points, np.ones(200)]) @ (eye.clip_from_eye @ eye.eye_from_room).T
    seen = np.abs(clip[:, :3] / clip[:, 3:])
    assert seen.max() < 1 and seen[:, :2].max() > 0.8


def test_the_floor_slides_with_travel_and_meets_itself_after_a_lap():
    rig = arm_rig()
    still = bake(taught(rig, parts=[ELBOW]).plan())
    travel = np.linspace(0, 0.77, still.frames + 1)[:, None] * rig.anatomy.forward
    start, later, *_, end = np.array(film(rig, replace(still, travel=travel, loops=False), 8, (160, 120), "top"), int)
    unmoved = film(rig, replace(still, loops=False), 8, (160, 120), "top")
    assert np.abs(end - start).max() <= 2
    assert np.abs(later - start)[:10].max() > 5 and np.array_equal(unmoved[0][:10], unmoved[1][:10])


def test_a_gif_keeps_its_tempo_and_a_dark_gradient(tmp_path):
    gradient = np.linspace((10, 14, 24), (60, 70, 90), 64).astype(np.uint8)[None].repeat(8, axis=0)
    frames = [np.roll(gradient, shift, axis=1) for shift in range(31)]
    write_picture(tmp_path / "slide.gif", frames, 31 / 30)
    read, duration_ms = frames_and_duration_ms(tmp_path / "slide.gif")
    assert duration_ms == 1030 and np.abs(read - frames).max() <= 1
