"""The built-in creatures with clips of their own, saved as Blender saves them: from frame 1, and unmarked."""

from functools import cache

import numpy as np

from creature_teacher.formats.gltf.container import Appender, unpack_glb
from creature_teacher.formats.models.reading import rig_from_glb
from creature_teacher.maths import quat
from creature_teacher.model.clips import rest_poses
from tests.support.performer import rig_named
from tests.support.walkers import Walker

FPS = 30
X, Y, Z = np.eye(3)


class Animated(Appender):
    def __init__(self, creature):
        self.rig = rig_named(creature)
        super().__init__(*unpack_glb(self.rig.model.source_glb))
        self.nodes = self.gltf_json["nodes"]

    def clip(self, name, poses, first_frame=1):
        """`poses` has a key for each frame."""
        times = self.add_accessor((first_frame + np.arange(len(poses.morph))) / FPS, bounds=True)
        targets = [(part, "rotation") for part in self.rig.parts.nodes] + [(self.rig.parts.root, "translation")]
        outputs = [self.add_accessor(getattr(poses, path)[:, node]) for node, path in targets]
        channels = [{"sampler": n, "target": {"node": node, "path": path}} for n, (node, path) in enumerate(targets)]
        samplers = [{"input": times, "output": output} for output in outputs]
        self.add("animations", {"name": name, "channels": channels, "samplers": samplers})
        return self

    def turning(self, name, shares, rise=0.0, **turns):
        """At each frame, the named parts turn by that share of their rotation vectors, and the body rises likewise."""
        poses = rest_poses(self.rig.skeleton, len(shares))
        for part, turn in turns.items():
            node = self.rig.parts.names.index(part)
            poses.rotation[:, node] = quat.mul(poses.rotation[:, node], quat.from_rotvec(np.outer(shares, turn)))
        poses.translation[:, self.rig.parts.root, 1] += rise * shares
        return self.clip(name, poses)

    def opened(self):
        return rig_from_glb(self.glb(), "animated.glb")


@cache
def _walker(pattern, half):
    return Walker("fox").step(half).act("gait", pattern=pattern)


def gait_poses(pattern, frames, half=0.2, **settings):
    """One cycle on the spot, without the key that would repeat the first, and how far it would travel."""
    walker = Walker(rig_named("fox"), document=_walker(pattern, half).state.document)
    plan = (walker.act("tune_gait", **settings) if settings else walker).plan
    duration_s = plan.clip.duration_s
    return plan.nodes_at(np.arange(frames) / frames * duration_s), plan.travel_at(np.array([duration_s]))[0]


def sway(frames):
    return np.sin(np.linspace(0, 2 * np.pi, frames + 1))


def there_and_back(frames):
    return np.sin(np.linspace(0, np.pi, frames + 1)) ** 2


@cache
def fox_file():
    fox = Animated("fox").turning("Idle", sway(40), Tail1=0.15 * Y, Tail2=0.1 * Y, Head=0.05 * X)
    fox.clip("Walk", gait_poses("walk", 30)[0]).clip("Run", gait_poses("run", 9, 0.3)[0])
    fox.turning("Jump", there_and_back(24), rise=0.3, Neck=-0.3 * X)
    fox.turning("Bite", there_and_back(20), Neck=0.9 * X, Head=-0.4 * X)
    fox.turning("Death", there_and_back(60)[:31], rise=-0.25, Hips=1.5 * Z, Tail1=0.6 * X, Tail2=0.5 * X)
    fox.turning("Wag", sway(15), Tail1=0.7 * Y, Tail2=0.4 * Y)
    fox.turning("Sit", 1 + 0.02 * sway(30), rise=-0.15, Hips=-0.6 * X)
    fox.turning("Turn_Left", sway(30), Neck=0.4 * Y).turning("Turn_Right", sway(30), Neck=-0.4 * Y)
    return fox.turning("Rest Pose", np.zeros(5)).glb()


@cache
def animated_fox():
    return rig_from_glb(fox_file(), "fox.glb")
