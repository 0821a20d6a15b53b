"""A scripted stick, stepped through the studio as live input is."""

from functools import cache

import numpy as np

from creature_teacher.controls.frame import Frame, Stick
from creature_teacher.document.document import Document
from creature_teacher.drive.puppet import Puppet
from creature_teacher.formats.opening import open_file
from creature_teacher.maths import transforms
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.studio.driving import repertoire_in
from creature_teacher.studio.state import State
from creature_teacher.studio.step import step
from tests.support.animated import animated_fox
from tests.support.needs import corpus
from tests.support.walkers import Walker

# With no head the viewer looks along -Z, so a creature that faces +Z has these to its front, left and so on.
AHEAD, LEFT, RIGHT, BACK, NOTHING = (0, -1), (1, 0), (-1, 0), (0, 1), (0, 0)


@cache
def opened(name):
    """A file of the corpus, a built-in creature, or "animated fox"."""
    if name == "animated fox":
        return State.opening(Document.for_rig(animated_fox()))
    return State.opening(open_file(corpus(f"rigs/{name}") if "." in name else name))


@cache
def walking(name):
    """A built-in creature that has been taught a walk."""
    taught = Walker(name).step(0.25).act("gait").state
    return State.opening(taught.document)


class Driver:
    """Keeps each frame's body and, if it `draws`, its posture and which feet were held."""

    def __init__(self, state, controller="blend", rate_hz=60, draws=False):
        self.state, self.rate_hz, self._draws = state, rate_hz, draws
        self.t_s, self.frames, self.bodies, self.postures, self.held = 0.0, [], [], [], []
        self._puppet = None
        self.act("drive_controller", name=controller).act("drive", on=True)

    @property
    def body(self):
        return self.state.drive.body

    @property
    def repertoire(self):
        return repertoire_in(self.state)

    @property
    def roles(self):
        return {role: clip.name.rpartition("|")[2] for role, clip in self.repertoire.cast.items()}

    def act(self, do, **fields):
        stick = self.frames[-1].stick if self.frames else None
        return self.frame(stick=stick, actions=({"do": do, **fields},))

    def frame(self, **fields):
        self.frames.append(Frame(round(self.t_s, 5), **fields))
        self.state, self.requests = step(self.state, self.frames[-1])
        return self

    def hold(self, push, seconds, jump=False, head=None):
        for _ in range(round(seconds * self.rate_hz)):
            self.frame(stick=Stick(*push, jump), head=head)
            self.bodies.append(self.body)
            if self._draws:
                self._draw()
            self.t_s += 1 / self.rate_hz
        return self

    def _draw(self):
        if self._puppet is None or self._puppet.repertoire is not self.repertoire:
            self._puppet = Puppet(self.repertoire)
        self.postures.append(self._puppet.posture(self.body, self.state.drive_setup.controller))
        self.held.append(self._puppet.locks and self._puppet.locks.held.copy())

    def tips(self):
        """(frames, parts, 3) in model space, in the creature's own sizes."""
        tree, posed = self.state.rig.parts, np.array([posture.posed for posture in self.postures])
        return transforms.apply(posed[:, tree.nodes], tree.tips[list(tree.nodes)]) / self.state.rig.size

    def soles(self):
        """(frames, legs, 3) over the ground, in lengths of each leg."""
        legs = legs_of(self.state.rig)
        posed = np.array([posture.ground_from_model @ posture.posed for posture in self.postures])
        return legs.soles_in(posed) / legs.lengths[:, None]

    def heights(self):
        """Of the main body above its place at rest, in the creature's own sizes."""
        rig = self.state.rig
        anchor = rig.parts.anchors[rig.parts.root]
        roots = np.array([posture.ground_from_model @ posture.posed[rig.parts.root] for posture in self.postures])
        return (transforms.apply(roots, anchor) - anchor)[:, 1] / rig.size
