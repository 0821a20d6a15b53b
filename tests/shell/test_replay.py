import gzip
import json

import numpy as np
import pytest

import creature_teacher
from creature_teacher.formats.recording.frames import frame_to_json
from creature_teacher.shell.cli import main
from tests.support.needs import PROJECT
from tests.support.performer import Performer, ellipse

HEADER = {"format": "creature-teacher-recording", "version": 1, "rig": "pendulum"}


@pytest.fixture(scope="module")
def lines():
    performer = Performer("pendulum").select("Pendulum").perform(ellipse((0.2, 0, 0), (0, 0, 0), 0.5)).frame(5)
    return [json.dumps(line) for line in (HEADER, *map(frame_to_json, performer.frames))]


def replay(folder, data, name="given.jsonl"):
    (folder / name).write_bytes(data)
    return main(["replay", str(folder / name), "-o", str(folder / "out.glb")])


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("crlf and bom.JSONL", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
        ("é wide.jsonl", lambda text: text.encode("utf-16")),
        ("blank.jsonl", lambda text: text.replace("\n", "\n\n").rstrip().encode()),
        ("packed.jsonl.gz", lambda text: gzip.compress(text.encode())),
        ("cut.jsonl", lambda text: text.encode()[:-20]),
        ("cut.jsonl.gz", lambda text: gzip.compress(text.encode())[:-14]),
    ],
)
def test_a_recording_replays_the_same_however_it_was_saved(lines, tmp_path, capsys, name, saved):
    text = "\n".join(lines) + "\n"
    assert replay(tmp_path, text.encode()) == 0
    expected = (tmp_path / "out.glb").read_bytes()
    assert b"Clip-loop" in expected
    assert replay(tmp_path, saved(text), name) == 0
    assert (tmp_path / "out.glb").read_bytes() == expected
    assert ("warning" in capsys.readouterr().err) == name.startswith("cut")


@pytest.mark.parametrize(
    ("line", "fields", "cause"),
    [
        (0, {"version": 2}, "version 2"),
        (0, {"format": "other"}, "not a recording"),
        (0, {"rig": "gone.glb"}, "gone.glb"),
        (0, {"placement": {"scale": -1}}, "scale"),
        (0, {"project": "AAAA"}, "project"),
        (9, {"t": 0}, "line 10: time goes backwards"),
        (9, {"t": 1e6}, "4 hours"),
        (9, {"left": {"position": [0, "up", 0]}}, "position"),
        (9, {"actions": [{"do": "juggle"}]}, "line 10: unknown action"),
    ],
)
def test_a_bad_recording_is_refused_and_the_older_output_stays(lines, tmp_path, capsys, line, fields, cause):
    damaged = [*lines[:line], json.dumps(json.loads(lines[line]) | fields), *lines[line + 1 :]]
    (tmp_path / "out.glb").write_bytes(b"older")
    assert replay(tmp_path, "\n".join(damaged).encode()) == 2
    message = capsys.readouterr().err
    assert "given.jsonl" in message and cause in message
    assert sorted(path.name for path in tmp_path.iterdir()) == ["given.jsonl", "out.glb"]
    assert (tmp_path / "out.glb").read_bytes() == b"older"


def test_only_our_error_escapes_from_mutated_recordings(lines, tmp_path):
    random = np.random.default_rng(0)
    sound = "\n".join(lines[:12]).encode()
    oddities = [b"null", b"[]", b"{}", b"1e308", b"-1", b'"x"', b"true", b"\xff", b"\n", b"9" * 50]
    statuses = set()
    for index in range(80):
        data = bytearray(sound if index % 4 else gzip.compress(sound, mtime=0))
        at = random.integers(len(data))
        data[at : at + random.integers(6)] = oddities[random.integers(len(oddities))]
        statuses.add(replay(tmp_path, bytes(data)))
    assert statuses == {0, 2}


def test_the_sample_of_version_1_replays():
    _, clip = creature_teacher.replay(PROJECT / "tests/samples/recording-1.jsonl.gz").clips()
    assert [layer["name"] for layer in clip["layers"]] == ["Tail1"]
    assert clip["duration_s"] == pytest.approx(0.8, rel=0.05)
