"""Exports a project and reads the result back."""

import numpy as np

from creature_teacher.formats.export import ExportOptions, export_document
from creature_teacher.formats.gltf.container import unpack_glb
from creature_teacher.formats.models.reading import rig_from_glb
from creature_teacher.model.clips import sample_clip


class Export:
    def __init__(self, document, folder, **options):
        self.path = folder / "out.glb"
        export_document(document, self.path, ExportOptions(**options))
        self.data = self.path.read_bytes()
        self.gltf_json, self.binary = unpack_glb(self.data)
        self.animations = self.gltf_json.get("animations", [])
        self.names = [animation.get("name") for animation in self.animations]

    def reopened(self):
        return rig_from_glb(self.data, "out.glb")

    def channels(self, name):
        targets = [channel["target"] for channel in self.animations[self.names.index(name)]["channels"]]
        return {(target["node"], target["path"]) for target in targets}

    def played(self, name, times_s):
        """(T, N, 4, 4), as our reader plays the exported clip."""
        model = self.reopened().model
        pose = sample_clip(model.skeleton, model.clips[self.names.index(name)], np.asarray(times_s, float))
        return model.skeleton.model_from_node(pose)


def as_taught(document, times_s):
    """(T, N, 4, 4) of the current clip, evaluated without baking."""
    return document.rig.skeleton.model_from_node(document.plan().nodes_at(np.asarray(times_s, float)))
