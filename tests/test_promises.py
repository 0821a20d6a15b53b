"""What has been released keeps its names and its meaning."""

import json

import pytest

from creature_teacher.formats.opening import open_file
from creature_teacher.motion.kinds import layer_kinds
from tests.samples import promises


def test_released_commands_actions_and_functions_are_all_still_there():
    assert set(promises.INTERFACE.read_text("utf-8").splitlines()) - set(promises.interface()) == set()


def test_saved_work_plays_as_it_did_to_a_millimetre():
    played = promises.poses()
    for name, stored in json.loads(promises.POSES.read_bytes()).items():
        assert played[name] == pytest.approx(stored, abs=1e-3), name


def test_the_samples_hold_every_kind_of_layer():
    projects = [open_file(path) for path in promises.SAMPLES.glob("*.creature")]
    assert {layer.kind for document in projects for clip in document.clips for layer in clip.layers} == set(
        layer_kinds()
    )
