"""Steps and gaits made through the studio's actions, and measurements of the feet."""

from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.maths.arcs import yawed
from creature_teacher.motion.clips.curve import CHANNELS, OFFSET, Curve
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.motion.kinds import layer_kinds
from creature_teacher.teaching.handle_bar import take_hold
from tests.support.performer import Performer

TURN = np.arange(60)[:, None] / 60 * 2 * np.pi
UP = np.array([0.0, 1.0, 0.0])


class Walker(Performer):
    """`teach` adds the layer that a gesture would, which is quicker than performing it."""

    @property
    def legs(self):
        return legs_of(self.rig)

    def teach(self, kind, parts, offsets):
        """One cycle of offsets, or a single one for a pose."""
        offsets, state = np.atleast_2d(offsets), self.state
        samples = np.zeros((len(offsets), CHANNELS))
        samples[:, OFFSET] = offsets
        parts = [self.part(part) for part in parts]
        grips = take_hold(self.rig.parts, state.playback.mean_pose(state.document), parts, state.tools, 1e9)
        layer = layer_kinds()[kind](id=state.document.next_id, name=kind, grips=grips, curve=Curve(samples))
        self.state = state.with_layer(replace(layer, performed_s=1.0))
        return self

    def step(self, half=0.16, lift=0.07, leg=0, kind="reach"):
        """Sizes are shares of the leg's length; a negative `half` goes round the wrong way."""
        offsets = -np.sin(TURN) * half * np.array(self.state.anatomy.forward) + (1 - np.cos(TURN)) * lift * UP
        return self.teach(kind, self.state.anatomy.legs[leg].parts, offsets * self.legs.lengths[leg])

    def posed(self, count=60):
        return posed_from_rest(self.rig.parts, self.plan.parts_at(np.arange(count) / count * self.clip.duration_s))

    def soles(self, count=60):
        """(count, legs, 3) over the ground, from where each stands at rest, in lengths of its leg."""
        travel = self.plan.travel_at(np.arange(count) / count * self.clip.duration_s)
        return (self.legs.soles_in(self.posed(count)) + travel[:, None] - self.legs.soles) / self.legs.lengths[:, None]

    def stride(self):
        """Forward in one run of the clip, in lengths of the first leg."""
        travel = self.plan.travel_at(np.array([self.clip.duration_s]))[0]
        return travel @ self.state.anatomy.forward / self.legs.lengths[0]

    def worst_slide(self, trim=0.12, push_off=0.0):
        """The farthest any sole moves, or is off the floor, within a footfall. A foot may roll in the trimmed ends."""
        plan, legs, worst = self.plan, self.legs, 0.0
        assert plan.footfalls()
        for fall in plan.footfalls():
            lasts_s = (fall.up_s - fall.down_s) % self.clip.duration_s
            times_s = fall.down_s + lasts_s * np.linspace(trim, 1 - trim - push_off, 9)
            leg = legs.index_of[fall.foot]
            sole = legs.soles_in(posed_from_rest(legs.tree, plan.parts_at(times_s)))[:, leg]
            sole = yawed(sole, plan.heading_at(times_s)) + plan.travel_at(times_s)
            off = max(np.ptp(sole, axis=0).max(), np.abs(sole[:, 1] - legs.soles[leg, 1]).max())
            worst = max(worst, off / legs.lengths[leg])
        return worst
