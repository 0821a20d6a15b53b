"""Small scenes whose pixels can be worked out by hand."""

from dataclasses import replace

import numpy as np

from creature_teacher.studio.view.scene import Eye, Figure, Ground, Scene, perspective
from tests.support.gltf_builder import translation

SIZE_PX = (128, 128)
# The test arm stands at the origin, 2 high and 0.2 thick. This eye faces its middle from 3 in front.
EYE = Eye(translation(0, -1, -3), perspective(0.8, 1.0, 0.1, 50.0))
NO_GROUND = Ground((0.0, -100.0, 0.0), 1.0, 1.0)
FOREARM, UPPER_ARM = (0, 1.7, 0.1), (0, 0.3, 0.1)


def figure_of(rig, pose=None, **fields):
    pose = pose or rig.skeleton.rest
    figure = Figure(rig, np.eye(4), rig.model.skin_matrices(rig.skeleton.model_from_node(pose)), pose.morph)
    return replace(figure, **fields)


def scene_of(rig, ground=NO_GROUND, **fields):
    figure = {
        name: fields.pop(name)
        for name in ("ghost", "tints", "hidden", "hidden_meshes", "room_from_model")
        if name in fields
    }
    return Scene(figure_of(rig, **figure), ground, **fields)


def at(picture, point, eye=EYE):
    x, y, _, w = eye.clip_from_eye @ eye.eye_from_room @ np.append(point, 1)
    return picture[int((1 - y / w) / 2 * picture.shape[0]), int((1 + x / w) / 2 * picture.shape[1])].astype(int)
