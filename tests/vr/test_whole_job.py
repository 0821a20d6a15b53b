"""From a bare mesh to an exported move set, without taking the headset off."""

import numpy as np
import pytest

import creature_teacher as ct
from creature_teacher.formats.models.reading import read_model
from creature_teacher.formats.settings import Folders
from creature_teacher.maths.arrays import unit
from creature_teacher.motion.layers.limp import Limp
from tests.support import clay

pytestmark = pytest.mark.vr
HEAD_M, HOME_M = (0, 1.6, 0), (0.15, 1.1, -0.25)
BRIGHTER_THAN_THE_ROOM = 125


class Job:
    """Each step goes through the hands and the panel alone."""

    def __init__(self, visitor, stand_in):
        self.visitor, self.stand_in, self.files = visitor, stand_in, visitor.loop.files

    @property
    def state(self):
        return self.visitor.state

    def finished(self, done):
        def is_over():
            notice = self.visitor.loop.dialogue.notice
            assert notice is None or not notice.is_error, notice.text
            return done() and not self.files.busy

        self.visitor.until(is_over).frames(3)

    def look(self, step):
        """At the creature and the panel. Each must be in sight of both eyes, where their lenses put it."""
        visitor, stand_in, state = self.visitor, self.stand_in, self.state
        creature_m = state.placement.to_room(state.rig.middle)
        stand_in.move_head(HEAD_M, unit(np.subtract([creature_m, visitor.board.centre_m], HEAD_M)).sum(axis=0))
        with visitor.seeing():
            visitor.frames()
        for eye, pixels in enumerate(stand_in.eyes):
            for name, place_m in (("creature", creature_m), ("panel", visitor.board.centre_m)):
                x, y = stand_in.pixel_of(eye, place_m).astype(int)
                rows, columns = np.indices(pixels.shape[:2])
                around = pixels[np.hypot(columns - x, rows - y) < len(pixels) / 8]
                assert around.max() > BRIGHTER_THAN_THE_ROOM, f"no {name} after {step}"
        assert (stand_in.eyes[0] != stand_in.eyes[1]).any()

    def open_and_rig(self):
        self.visitor.click("menu:open", "open", "file:dog.obj")
        self.finished(lambda: self.files.workspace.title.startswith("dog"))
        assert len(self.state.anatomy.legs) == 4
        self.look("rigging")

    def move_a_joint(self):
        visitor, before = self.visitor, self.state.rig
        if self.state.skeleton_mode is None:
            visitor.click("tab:parts", "parts_page:Skeleton", "edit_skeleton")
        knee, placement = before.anatomy.legs[0].parts[1], self.state.placement
        visitor.move("right", placement.to_room(before.parts.anchors[knee]), frames=3)
        visitor.perform(np.linspace((0, 0, 0), (0, 0.02, 0), 4))
        self.finished(lambda: self.state.rig is not before)
        moved_m = (self.state.rig.parts.anchors[knee] - before.parts.anchors[knee]) * placement.scale
        assert moved_m == pytest.approx((0, 0.02, 0), abs=0.004)
        self.look("moving a joint")
        visitor.move("right", HOME_M, frames=2).click("edit_skeleton")
        assert self.state.skeleton_mode is None

    def bring_to_life(self):
        self.visitor.click("tab:clips", "bring_to_life")
        self.finished(lambda: len(self.state.document.clips) >= 9)
        self.look("bringing it to life")

    def switch_to(self, name):
        (clip,) = (clip for clip in self.state.document.clips if clip.name == name)
        self.visitor.click("tab:clips", f"switch_clip:{clip.id}")
        assert self.state.clip.id == clip.id

    def retake_a_layer(self):
        self.switch_to("Attack")
        visitor = self.visitor.click("tab:layers")
        old = next(layer for layer in self.state.clip.layers if layer.name == "Tail")
        if old is not self.state.clip.layers[-1]:
            visitor.click(f"layer:{old.id}")
        assert visitor.click(f"retake:{old.id}").state.retake == old.id
        visitor.trigger("right", 1).trace(visitor.swings((0.1, 0, 0), 0.5, 0.6))
        self.look("taking hold for a retake")
        new = visitor.trace(np.linspace((0, 0, 0), (0.05, 0, 0), 4)).trigger("right", 0).state.clip.layer(old.id)
        assert (new.name, new.kind != old.kind, self.state.retake) == ("Tail", True, None)

    def knock_it_over(self):
        visitor = self.visitor.click("tab:layers", "select_none", "tab:clips")
        visitor.find("new_one_shot", upwards=True)
        visitor.click("new_one_shot", "tab:refine", "fold:limp", "go_limp")
        self.finished(lambda: self.state.clip.layers_of(Limp))
        (slump,) = self.state.clip.layers
        visitor.click("offer").move("right", HOME_M, frames=2).perform(np.linspace((0, 0, 0), (-0.1, 0, -0.1), 10))
        self.finished(lambda: self.state.clip.layers[0] is not slump)
        assert self.state.status.startswith("Knocked over")
        visitor.rest(0.8)
        self.look("knocking it over")

    def trim(self):
        visitor, before_s = self.visitor.click("bars"), self.state.clip.duration_s
        (start_px, _), (end_px, y_px) = visitor.find("clip:start"), visitor.find("clip:end")
        visitor.drag_px((end_px, y_px), (end_px - (end_px - start_px) / 4, y_px))
        assert self.state.clip.duration_s == pytest.approx(0.73 * before_s, rel=0.08)
        self.look("trimming")

    def borrow(self):
        self.visitor.click("menu:open", "choose_source", "file:swish.glb")
        self.finished(lambda: self.state.borrowing)
        self.look("choosing what to borrow")
        self.visitor.click("borrow")
        self.finished(lambda: self.state.borrowing is None)
        assert self.state.clip.base is not None

    def export(self, out):
        self.visitor.click("export", "engine:godot")
        self.look("choosing an engine")
        self.visitor.click("ok")
        self.finished(out.exists)


@pytest.mark.parametrize("hands", ["visit", "visit_bare"], ids=["controllers", "bare hands"])
def test_the_whole_job(request, stand_in, hands):
    documents = Folders.of_user().documents
    documents.mkdir(parents=True)
    clay.saved(documents, "dog")
    source = ct.open_studio("fox")
    tail = [part["node"] for part in source.info()["parts"] if "Tail" in part["name"]]
    source.do("select", parts=tail)
    source.perform(0.3 * np.sin(np.linspace(0, 7 * np.pi, 200))[:, None] * (1, 0, 0))
    source.do("rename_clip", name="Swish")
    source.export(documents / "swish.glb")

    stand_in.watch_eyes()
    with request.getfixturevalue(hands)(rate_hz=30) as visitor:
        job = Job(visitor, stand_in)
        job.open_and_rig()
        job.move_a_joint()
        job.bring_to_life()
        job.retake_a_layer()
        job.knock_it_over()
        job.trim()
        fall = visitor.state.clip
        job.borrow()
        job.export(documents / "dog.glb")

    lengths_s = {clip.name: clip.duration_s for clip in read_model(documents / "dog.glb").clips}
    assert {"Idle-loop", "Walk-loop", "Attack", "Death", "Swish-loop"} <= lengths_s.keys()
    assert lengths_s[fall.name] == pytest.approx(fall.duration_s, abs=0.034)
