"""Makes a fall a layer of a clip."""

from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import Clip, Layer
from creature_teacher.motion.clips.deltas import deltas_of
from creature_teacher.motion.clips.once import Once
from creature_teacher.motion.evaluation.plan import plan_of
from creature_teacher.motion.falling.fall import FPS, Fall, fallen, limp_parts
from creature_teacher.motion.layers.limp import Limp


def limp_layer(rig: Rig, clip: Clip, stance: Clip, at_beats: float, fall: Fall, shove: Layer | None = None) -> Limp:
    """From this beat of a one-shot, with the speed that it has there. It has no id yet.

    A `shove` is a gesture that is played first, as part of the layer. The fall then has only the speed of its push.
    """
    clip = replace(clip, speed=1.0, warp=(), trim=None)  # Retiming applies to the fall as it does to the rest.
    moves_until_s, start_s, shoved_frames = clip.duration_s * clip.has_cycle, at_beats * clip.beat_s, 0
    if shove is not None and shove.once is not None:
        clip = clip.with_layer(replace(shove, once=replace(shove.once, start_beats=at_beats)))
        shoved_frames = round(shove.once.length_beats * clip.beat_s * FPS)
    plan, released_s = plan_of(rig, clip, stance), start_s + shoved_frames / FPS

    def poses_at(since_s: Floats) -> PartPose:
        return plan.parts_at(np.clip(released_s + since_s, released_s if shove else 0, clip.duration_s))

    poses = fallen(rig, fall, poses_at, max(moves_until_s - released_s, 0.0))
    if shoved_frames:
        poses = PartPose.joined([plan.parts_at(start_s + np.arange(shoved_frames) / FPS), poses])
    parts = limp_parts(rig, fall.parts)
    once = Once(at_beats, (len(poses.rotation) - 1) / FPS / clip.beat_s)
    return Limp(id=0, name="Go limp", once=once, moved=parts, deltas=deltas_of(poses)[:, list(parts)])
