import numpy as np
import pytest

from creature_teacher.formats.gltf.container import unpack_glb
from creature_teacher.formats.models.reading import read_model
from creature_teacher.maths import quat
from creature_teacher.model.clips import sample_clip
from creature_teacher.motion.clips.timing import marker_times, time_at
from creature_teacher.studio import counting_in
from tests.support.moments import tips_at
from tests.support.window_driver import studio_window

pytestmark = [pytest.mark.gui, pytest.mark.usefixtures("display")]


def out_and_back_px(offset_px, frames):
    return np.sin(np.linspace(0, np.pi, frames + 1))[1:, None] ** 2 * offset_px


def name_file(window, path):
    window.click("text").key("ctrl+a").type(str(path)).key("Return")


def middle_s(clip, layer):
    return time_at(clip, layer.once.start_beats + layer.once.length_beats / 2)


def test_a_bite_is_dragged_onto_a_lunge_corrected_marked_exported_and_reopened(tmp_path):
    project, out, nowhere_px = tmp_path / "attack.creature", tmp_path / "out.glb", (330, 110)
    with studio_window("fox", size_px=(800, 460)) as window:
        files, locate = window.loop.files, window.loop.panel.locate
        window.click("tab:clips", "new_one_shot", "tab:layers", "bars", "view:side")
        head_px, steps = window.pixel_of("Head"), len(window.state.history.past)

        window.key("ctrl+a").point(nowhere_px).drag(out_and_back_px((-40, 0), 18))
        (lunge,) = window.state.clip.layers
        duration_s = window.state.clip.duration_s

        # The bite is counted in, and still comes late.
        window.key("Escape").key("Home").tap(head_px).key("space").point(nowhere_px).send("mousedown", 1)
        frame_s, window.frame_s = window.frame_s, 0.3
        while not counting_in.count(window.frame().state):
            assert window.state.last_frame.t_s < 60
        assert [counting_in.count(window.frame().state) for _ in range(6)][:4] == [3, 2, 2, 1]
        window.frame(1).frame_s = frame_s
        window.glide(out_and_back_px((0, 35), 10)).send("mouseup", 1)
        bite = window.state.clip.layers[-1]
        assert middle_s(window.state.clip, bite) > 0.9
        assert (window.state.clip.duration_s, window.state.offer) == (duration_s, "lengthen_clip")

        to_the_lunge_px = locate(f"bar:{lunge.id}")[0] - window.frame().loop.panel.locate(f"bar:{bite.id}")[0]
        window.point(locate(f"bar:{bite.id}")).drag(np.linspace((0, 0), (to_the_lunge_px, 0), 4)[1:])
        window.tap((locate(f"bar:{lunge.id}")[0], locate("scrub")[1]))
        hit_s, uncorrected = window.state.playhead.time_s, window.state.plan
        window.point(nowhere_px).drag(np.linspace((0, 0), (25, 0), 4)[1:])
        window.click("add_marker", "suggest:Hit")
        assert len(window.state.history.past) == steps + 5
        made = window.state.document

        name_file(window.click("save"), project)
        window.until(lambda: not files.workspace.unsaved)
        before = files.workspace
        name_file(window.key("ctrl+o"), project)
        window.until(lambda: files.workspace is not before)
        reopened = window.state.document
        name_file(window.click("export", "ok"), out)
        window.until(out.exists)

    clip, times_s = reopened.clip, np.linspace(0, duration_s, 20)
    assert [layer.is_correction for layer in clip.layers] == [False, False, True]
    assert [middle_s(clip, layer) for layer in clip.layers] == pytest.approx([hit_s] * 3, abs=0.05)
    assert marker_times(clip) == (("Hit", pytest.approx(hit_s)),)
    assert np.array_equal(tips_at(reopened.plan(), times_s), tips_at(made.plan(), times_s))

    model, tree = read_model(out), made.rig.parts
    (marker,) = unpack_glb(out.read_bytes())[0]["animations"][0]["extras"]["creature_teacher"]["markers"]
    assert marker == {"name": "Hit", "at_s": pytest.approx(hit_s, abs=0.02)}
    keys_s, head = np.arange(round(duration_s * 30) + 1) / 30, tree.names.index("Head")
    keys = sample_clip(model.skeleton, model.clips[0], keys_s)
    lunged = np.linalg.norm(keys.translation[:, tree.root] - keys.translation[0, tree.root], axis=1)
    bitten = 1 - np.abs(keys.rotation[:, head] @ keys.rotation[0, head])
    assert keys_s[[lunged.argmax(), bitten.argmax()]] == pytest.approx([marker["at_s"]] * 2, abs=0.11)
    at_hit = keys.rotation[round(marker["at_s"] * 30), head]
    with_it, without = (plan.nodes_at(np.array([hit_s])).rotation[0, head] for plan in (made.plan(), uncorrected))
    assert quat.nearest(at_hit, with_it) == pytest.approx(with_it, abs=1e-4) and abs(at_hit @ without) < 0.999
