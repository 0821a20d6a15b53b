"""From the playhead to skin matrices, beside three.js's AnimationMixer with the same layers as additive actions."""

import json
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.equipment import three_js
from benchmarks.findings import Finding
from benchmarks.specimens import bush, swinging
from benchmarks.timing import least_s
from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.effects import ROTVEC, Turn
from creature_teacher.motion.evaluation.baking import DEFAULT_FPS
from creature_teacher.studio.state import Playhead, State
from creature_teacher.studio.view.presenter import shown_pose, work

FRAMES = 90  # one round of the clip, in a headset
_SIZES = ((60, 8, 1.0), (256, 64, 0.25), (1024, 256, 0.15))  # joints, layers, and the most of three.js's time
_TURNS = 7


def playing(document: Document) -> Callable[[], Floats]:
    """Plays the clip once as the presenter does, and gives the last skin matrices."""
    opened = State.opening(document)
    states = [replace(opened, playhead=Playhead(frame / FRAMES)) for frame in range(FRAMES)]
    while work(opened):
        pass

    def play() -> Floats:
        for state in states:
            skin_matrices = shown_pose(state, 1 / FRAMES).skin_matrices
        return skin_matrices

    return play


def _for_three_js(rig: Rig, document: Document) -> dict[str, Any]:
    """Each layer's turns, keyed at the rate of our own table."""
    times_s = np.linspace(0, 1, DEFAULT_FPS + 1)
    layers = [
        dict(zip(turn.parts.tolist(), turns.swapaxes(0, 1).reshape(len(turn.parts), -1).tolist(), strict=True))
        for turn in document.plan().of_kind(Turn)
        for turns in [quat.from_rotvec(turn.deltas_at(times_s)[..., ROTVEC])]
    ]
    return {
        "parents": rig.skeleton.parents.tolist(),
        "translations": rig.skeleton.rest.translation.tolist(),
        "joints": rig.model.binding_nodes.tolist(),
        "times": times_s.tolist(),
        "layers": layers[::-1],  # It multiplies each action on the right, and we each layer on the left.
        "frames": FRAMES,
    }


def _mixed(question: str, environment: dict[str, str]) -> dict[str, Any]:
    command = ["node", str(Path(__file__).with_name("mixer.cjs"))]
    answer: dict[str, Any] = json.loads(subprocess.check_output(command, input=question, env=environment, text=True))
    return answer


def measure() -> Iterator[Finding]:
    environment = three_js()
    for joint_count, layer_count, most in _SIZES:
        rig = bush(joint_count)
        document = swinging(rig, layer_count)
        play, question = playing(document), json.dumps(_for_three_js(rig, document))
        ours_s = theirs_s = np.inf
        for _ in range(_TURNS):
            answer = _mixed(question, environment)
            ours_s, theirs_s = min(ours_s, *least_s(play)), min(theirs_s, answer["seconds"])
        theirs = np.reshape(answer["skinMatrices"], (-1, 4, 4)).swapaxes(1, 2)
        assert np.allclose(play(), theirs, atol=1e-3 * rig.size), "the two did not play the same motion"
        detail = f"{ours_s / FRAMES * 1e6:.0f} us against r{answer['revision']}'s {theirs_s / FRAMES * 1e6:.0f} us"
        work = f"Playing {joint_count:,} joints and {layer_count} layers, against three.js"
        yield Finding(work, ours_s / theirs_s, "x", most, detail)
