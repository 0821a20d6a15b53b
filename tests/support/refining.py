"""Creatures with motion to refine, and measures of what refining must not break."""

from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.document.document import Document
from creature_teacher.formats.project.archive import decode_edits, encode_edits
from creature_teacher.motion.clips.curve import CHANNELS, OFFSET, Curve
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.motion.refining.capturing import tips_at
from tests.support.needs import corpus
from tests.support.performer import Performer, ellipse, rig_named
from tests.support.taught import swing


def with_path(creature, part, offsets, **clip_fields):
    """A performer whose clip has one layer, in which the hand took these evenly spaced offsets."""
    rig = rig_named(creature)
    document, samples = Document.for_rig(rig), np.zeros((len(offsets), CHANNELS))
    samples[:, OFFSET] = offsets
    layer = replace(swing(rig, rig.parts.names.index(part), document.next_id), curve=Curve(samples))
    return Performer(rig, document=document.with_clip(replace(document.clip, layers=(layer,), **clip_fields)))


def flapping(shake=0.0, start=0.0):
    turn = 2 * np.pi * (np.arange(64)[:, None] / 64 + start)
    noise = np.random.default_rng(0).uniform(-shake, shake, (64, 3))
    return with_path("skull", "Wing.L", np.sin(turn) * [0, 0.15, 0] + np.cos(turn) * [0, 0, 0.03] + noise)


def walking():
    fox = Performer("fox").select("FrontThigh.L", "FrontShin.L", "FrontPaw.L").act("reach", on=True)
    return fox.perform(ellipse([0, 0, 0.06], [0, 0.025, 0], 0.7)).act("gait", pattern="walk").act("reach", on=False)


def imported(clip):
    return Performer(rig_named(corpus("rigs/m2m_fox.glb"))).act("switch_clip", name=clip)


def seam_roughness(performer, frames=120):
    """The sharpest change of velocity at the seam, over the sharpest elsewhere."""
    tips = tips_at(performer.plan, np.arange(frames) * (performer.clip.duration_s / frames))
    bends = np.linalg.norm(np.roll(tips, 1, 0) - 2 * tips + np.roll(tips, -1, 0), axis=-1).max(1)
    return max(bends[0], bends[-1]) / bends[1:-1].max()


def soles_at(performer, times_s):
    """(T, legs, 3) over the ground."""
    plan = performer.plan
    posed = posed_from_rest(performer.rig.parts, plan.parts_at(times_s))
    return legs_of(performer.rig).soles_in(posed) + plan.travel_at(times_s)[:, None]


def worst_slide(performer):
    """How far a sole strays in the middle of a footfall, as a share of the creature's size."""
    feet, duration_s, slides = [leg.parts[-1] for leg in performer.plan.anatomy.legs], performer.clip.duration_s, []
    for fall in performer.plan.footfalls():
        times_s = fall.down_s + np.linspace(0.15, 0.6, 8) * ((fall.up_s - fall.down_s) % duration_s)
        slides.append(np.ptp(soles_at(performer, times_s)[:, feet.index(fall.foot)], axis=0).max())
    return max(slides) / performer.rig.size


def reopened(performer):
    return Performer(
        performer.rig, document=decode_edits(performer.rig, encode_edits(performer.state.document), "test")
    )
