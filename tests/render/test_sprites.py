"""Sprite sheets, from the command and from the studio."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from creature_teacher import progress
from creature_teacher.errors import InputError
from creature_teacher.formats.export import ExportOptions
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.project.archive import save_project
from creature_teacher.formats.sprites.layout import MOST_SHEET_PX, Cell, laid_out
from creature_teacher.formats.sprites.options import SpriteOptions
from creature_teacher.render.sprites import sprite_files
from creature_teacher.shell.cli import main
from creature_teacher.shell.results import write_result
from tests.support.gl import gl  # noqa: F401
from tests.support.gltf_builder import QUARTER_ABOUT_X, SKIN, Arm
from tests.support.performer import Performer
from tests.support.sitting import Sitting

pytestmark = pytest.mark.usefixtures("gl")
ODD_NAME = 'Bow "/../{é}'


@pytest.fixture
def arm(tmp_path):
    """Unlit orange. It bends once, or to and fro."""
    arm = Arm()
    arm.material(pbrMetallicRoughness={"baseColorFactor": [1, 0.2, 0, 1]}, extensions={"KHR_materials_unlit": {}})
    arm.clip([[0, 0, 0, 1], QUARTER_ABOUT_X], name=ODD_NAME)
    arm.clip([[0, 0, 0, 1], QUARTER_ABOUT_X, [0, 0, 0, 1]], times=(0, 0.35, 0.7), name="Wave-loop")
    (tmp_path / "arm.glb").write_bytes(arm.glb())
    return tmp_path / "arm.glb"


def drawn(source, folder, *flags):
    assert main(["sprites", str(source), "-o", str(folder / "sheet.png"), *flags]) == 0
    atlas = json.loads((folder / "sheet.json").read_text())
    sheet = np.asarray(Image.open(folder / atlas["meta"]["image"]))
    assert sheet.shape == (atlas["meta"]["size"]["h"], atlas["meta"]["size"]["w"], 4)
    boxes = {name: frame["frame"].values() for name, frame in atlas["frames"].items()}
    cut = {name: sheet[y : y + height, x : x + width] for name, (x, y, width, height) in boxes.items()}
    return atlas, {name: np.array([cut[each] for each in frames]) for name, frames in atlas["animations"].items()}


def bounds_px(sprite, atlas):
    """Left, right, bottom and top, from the pivot."""
    rows, columns = np.nonzero(sprite[..., 3] > 127)
    x, y = atlas["meta"]["pivot"].values()
    return np.array([columns.min() - x, columns.max() + 1 - x, y - rows.max() - 1, y - rows.min()])


def test_every_clip_has_one_scale_and_pivot_on_a_transparent_ground(arm, tmp_path):
    atlas, sprites = drawn(arm, tmp_path, "--size", "48", "--fps", "4", "--directions", "4", "--elevation", "0")
    assert list(sprites) == [f"{clip}_{way}" for clip in (ODD_NAME, "Wave") for way in "ESWN"]
    assert max(atlas["meta"]["cell"].values()) == 48
    scale = atlas["meta"]["pixelsPerUnit"]
    for frames in sprites.values():
        assert bounds_px(frames[0], atlas) == pytest.approx(scale * np.array([-0.1, 0.1, 0, 2]), abs=1)
        assert not frames[:, [0, -1]].any() and not frames[:, :, [0, -1]].any()
        # Straight alpha: an edge has the creature's colour, with no dark fringe.
        edge = frames[(frames[..., 3] > 60) & (frames[..., 3] < 200)]
        assert len(edge) and np.abs(edge[:, :3].astype(int) - (255, 124, 0)).max() <= 5
    reaches = sorted(np.abs(bounds_px(sprites[f"{ODD_NAME}_{way}"][-1], atlas)[:2]).max() for way in "ESWN")
    assert reaches == pytest.approx(scale * np.array([0.1, 0.1, 1, 1]), abs=1)


@pytest.mark.parametrize("saved", ["marked.creature", "marked.glb"])
def test_the_atlas_keeps_each_clips_length_its_looping_and_its_markers(arm, tmp_path, saved):
    marked = Performer(str(arm)).act("switch_clip", name=ODD_NAME).act("add_marker", name='Hit"\n', at_s=0.52)
    write_result(marked.state.document, tmp_path / saved, ExportOptions())
    atlas, _ = drawn(tmp_path / saved, tmp_path, "--size", "16", "--fps", "4")
    tag = next(tag for tag in atlas["meta"]["frameTags"] if tag["markers"])
    name = marked.clip.markers[0].name
    assert tag["markers"] == [{"name": name, "frame": 2, "time": pytest.approx(0.52, abs=0.02)}]
    assert (tag["to"] - tag["from"], tag["loop"], tag["repeat"]) == (4, False, "1")
    assert atlas["frames"][str(tag["from"] + 2)]["markers"] == [name]
    assert [atlas["frames"][frame]["duration"] for frame in atlas["animations"]["Wave"]] == [233, 234, 233]


def test_a_walk_faces_and_travels_each_way_that_it_is_named(tmp_path):
    walker = Performer("fox").act("gait", pattern="walk")
    save_project(tmp_path / "fox.creature", walker.state.document)
    atlas, sprites = drawn(tmp_path / "fox.creature", tmp_path, "--directions", "8", "--fps", "1", "--size", "32")
    speed = atlas["meta"]["pixelsPerUnit"] * walker.state.document.plan(walker.clip).ground_speed
    for eighths, tag in enumerate(atlas["meta"]["frameTags"]):
        assert tag["facing"] == ["E", "SE", "S", "SW", "W", "NW", "N", "NE"][eighths] and speed > 0
        way = np.array([np.cos(eighths * np.pi / 4), np.sin(eighths * np.pi / 4) / 2])
        assert list(tag["velocity"].values()) == pytest.approx(speed * way, abs=0.02 * speed)
    east, _, _, _, west, *_ = (frames[0, ..., 3] for frames in sprites.values())
    assert np.nonzero(east > 127)[1][0] > atlas["meta"]["pivot"]["x"] > np.nonzero(west > 127)[1][0]  # its ears


def test_a_fixed_scale_and_chosen_clips(arm, tmp_path):
    atlas, sprites = drawn(arm, tmp_path, "--pixels-per-unit", "10", "--clip", "wave", "--fps", "2")
    assert list(sprites) == ["Wave"] and bounds_px(sprites["Wave"][0], atlas).tolist() == [-1, 1, 0, 20]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--clip", "Run"), "no clip called"),
        (("--elevation", "nan"), "from 0 to 90"),
        (("--pixels-per-unit", "0"), "above 0"),
        (("--pixels-per-unit", "1e30"), "1,024 pixels a side"),
        (("--size", "1024", "--directions", "8", "--fps", "30"), "a sheet of 8,192 a side holds"),
        (("-o", "sheet.gif"), "must end in .png"),
    ],
)
def test_what_cannot_be_drawn_is_refused_and_nothing_is_written(arm, tmp_path, capsys, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    assert main(["sprites", str(arm), "-o", "sheet.png", *flags]) == 2
    assert cause in capsys.readouterr().err and [path.name for path in tmp_path.glob("*.*")] == ["arm.glb"]


def test_no_clip_no_mesh_and_too_many_sprites_are_refused(arm, tmp_path):
    slow = Arm()
    slow.bend(times=(0, 30))
    (tmp_path / "slow.glb").write_bytes(slow.glb())
    for document, options, cause in (
        (open_file("pendulum"), SpriteOptions(), "no clip to draw"),
        (replace(open_file(str(arm)), hidden_meshes=frozenset({SKIN})), SpriteOptions(), "meshes are hidden"),
        (open_file(str(tmp_path / "slow.glb")), SpriteOptions(8, fps=60), "10,000 at most"),
    ):
        with pytest.raises(InputError, match=cause):
            sprite_files(document, tmp_path / "sheet.png", options)


def test_only_an_earlier_sheet_is_replaced_unasked_and_both_files_or_neither(arm, tmp_path):
    sheet, atlas = tmp_path / "sheet.png", tmp_path / "sheet.json"
    command = ["sprites", str(arm), "-o", str(sheet), "--size", "16", "--fps", "1"]
    sheet.write_bytes(b"a texture")
    assert main(command) == 2
    atlas.mkdir()
    assert main([*command, "--overwrite"]) == 2 and sheet.read_bytes() == b"a texture"
    atlas.rmdir()
    assert main([*command, "--overwrite"]) == main(command) == 0 and sheet.read_bytes().startswith(b"\x89PNG")


def test_sprites_never_overlap_or_leave_the_sheet():
    random = np.random.default_rng(0)
    for _ in range(40):
        size_px, counts = random.integers(16, 200, 2), random.integers(1, 40, random.integers(1, 40)).tolist()
        layout = laid_out(Cell(tuple(size_px.tolist()), (0, 0), 1.0), counts)
        corners = np.array(layout.corners_px)
        assert len(set(layout.corners_px)) == sum(counts) and not (corners % size_px).any()
        assert (corners + size_px <= layout.size_px).all() and max(layout.size_px) <= MOST_SHEET_PX


def test_the_studio_draws_the_same_sheet_in_its_worker_with_progress(arm, tmp_path):
    sitting, options, shares = Sitting(arm), SpriteOptions(size_px=16, fps=2), []
    sitting.files.export(tmp_path / "sheet", ".png", options)
    sitting.settle().files.close(given_up=True)
    with progress.heard_by(shares.append):
        files = sprite_files(sitting.state.document, tmp_path / "sheet.png", options)
    assert all(path.read_bytes() == data for path, data in files.items())
    assert shares == sorted(shares) and shares[-1] > 0.7
