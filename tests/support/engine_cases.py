"""A taught creature, its exports, and how far a judge's poses are from ours."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from creature_teacher.document.document import Document
from creature_teacher.formats.export import ExportOptions, export_document
from creature_teacher.formats.takes.baking import baked
from creature_teacher.motion.gaits.pace import with_default_gait
from tests.support.judges import Posing
from tests.support.taught import taught

TOLERANCE = 1e-3  # of the creature's size
FRAMES = [0, 5, 10]  # also whole frames at 24 a second, as Autodesk's reader bakes them
TIMES_S = tuple(frame / 30 for frame in FRAMES)
CLIP = "Clip-loop"


def turning_walk(document, turn_rad=0.6):
    walk = with_default_gait(document.rig, document.clip, document.next_id, turn_rad=turn_rad)
    return document.with_clip(walk)


@dataclass
class Case:
    document: Document
    stem: Path

    @staticmethod
    def of(rig, stem, on_its_own_clip=False):
        """With swings from root to leaf. One with legs also walks in a curve, unless it plays a clip of its own."""
        base = rig.model.clips[0] if on_its_own_clip and rig.model.clips else None
        document = taught(rig, base=base, cycle_s=0.5)
        return Case(turning_walk(document) if rig.anatomy.legs and base is None else document, stem)

    @property
    def rig(self):
        return self.document.rig

    def export(self, ending, **options):
        """With root motion, the taught clip and the first of the file's own, unless told otherwise."""
        path = self.stem.with_name(self.stem.name + ending)
        clips = (CLIP, *(clip.name for clip in self.rig.model.clips[:1] if not ending.endswith((".bvh", ".vrma"))))
        export_document(self.document, path, ExportOptions(**{"clips": clips, "root_motion": True} | options))
        return path

    def posing(self, ending, **options):
        return Posing(self.export(ending, **options), CLIP, TIMES_S)

    @cached_property
    def take(self):
        return baked(self.document, self.document.clip, CLIP, ExportOptions(root_motion=True))

    @cached_property
    def matrices(self):
        """Of every node at the judged frames."""
        return self.rig.skeleton.model_from_node(self.take.poses[FRAMES])

    @cached_property
    def vertices(self):
        """Of each mesh at the judged frames."""
        model = self.rig.model
        skins = list(zip(model.skin_matrices(self.matrices), self.take.poses.morph[FRAMES], strict=True))
        return [np.array([model.skinned_positions(mesh, *skin) for skin in skins]) for mesh in model.meshes]

    def joint_error(self, seen, names=None):
        """As a share of its size. Judges know nodes by name, respelt their own way, so namesakes are left out."""
        parts, skeleton = list(self.rig.parts.nodes), self.rig.skeleton
        ours = [_letters(name or f"Node_{node}") for node, name in enumerate(skeleton.names)]
        theirs = {_letters(name): places for name, places in seen.joints.items()}
        wanted = [_letters(name) for name in names] if names else [ours[part] for part in parts]
        pairs = [pair for pair in zip(parts, wanted, strict=True) if ours.count(ours[pair[0]]) == 1]
        assert len(pairs) >= 0.5 * len(parts)
        return max(np.abs(theirs[name] - self.matrices[:, part, :3, 3]).max() for part, name in pairs) / self.rig.size

    def skin_error(self, seen):
        """How far the farthest of their vertices is from any of ours, as they do not keep the order."""
        clouds = zip(np.concatenate(self.vertices, axis=1), seen.points, strict=True)
        return max(KDTree(np.unique(ours, axis=0)).query(theirs)[0].max() for ours, theirs in clouds) / self.rig.size

    @property
    def has_few_weights(self):
        """three.js reads four a vertex."""
        return not any(mesh.weights[:, 4:].any() for mesh in self.rig.model.meshes)


def in_metres(seen):
    """For a judge that ignores a file's centimetres."""
    return replace(seen, joints={name: path / 100 for name, path in seen.joints.items()}, points=seen.points / 100)


def _letters(name):
    """Godot 3 also drops the zeros that lead a number."""
    return re.sub(r"[\W_]|(?<!\d)0+(?=\d)", "", name).casefold()
