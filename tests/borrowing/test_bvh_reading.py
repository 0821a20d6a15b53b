import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from creature_teacher.errors import InputError
from creature_teacher.formats.bvh.reading import read_bvh
from creature_teacher.formats.sources.reading import source_from
from creature_teacher.maths import quat
from creature_teacher.model.clips import sample_clip
from tests.support.borrowing import Played, borrowed, capture, walker
from tests.support.captures import Z_UP, bvh_text

ARM = """HIERARCHY
ROOT Upper arm
{
  OFFSET 0 0 0
  CHANNELS 5 Zrotation Xposition Xrotation Yposition Yrotation
  JOINT Motion {
    OFFSET 0 2 0
    CHANNELS 4 Xposition Yposition Zposition Zrotation
    End Site
    {
      OFFSET 0 1 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0 2 0 0
90 5 90 1 0 0 2 0 90
"""


def joints(text, time_s=0.5):
    skeleton, clip = read_bvh(text, "Take")
    return skeleton.model_from_node(sample_clip(skeleton, clip, np.array([time_s])))[0, :, :3, 3]


def test_channels_apply_in_the_order_given():
    skeleton, clip = read_bvh(ARM, "Take")
    assert skeleton.names == ("Upper arm", "Motion", "Motion_End") and clip.duration_s == 0.5
    assert np.allclose(joints(ARM), [(5, 1, 0), (5, 1, 2), (5, 0, 2)])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace("\n", "  \n\n").rstrip(),
        lambda text: text.replace("0.5", "0,5").replace("Frames: ", "Frames :"),
        lambda text: text.replace(" 0 2 0 ", " 0 0 0 "),  # positions that add to the offset
        lambda text: text.replace("Frames: 2", "Frames: 3"),
        str.lower,
        str.upper,
    ],
)
def test_it_reads_alike_however_it_was_saved(saved):
    assert np.allclose(joints(saved(ARM)), joints(ARM))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("HIERARCHY", "<html>", "not a BVH file"),
        ("Yrotation", "Wrotation", 'line 5: "wrotation" is not a channel'),
        ("90 5", "90 nan", 'line 19: "nan" is not a usable number'),
        (" 0 90\n", "\n", "line 19 has 7 numbers, and the joints have 9 channels"),
        ("Frames: 2", "Frames: 9", "2 of its 9 frames"),
        ("Time: 0.5", "Time: 0", "frame time is 0 s"),
        ("Time: 0.5", "Time: 99999", "the limit is 14,400 s"),
        ("}\nMOTION", "MOTION", 'line 14: "motion" stands where OFFSET'),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(InputError, match=f"^take.bvh: .*{cause}"):
        source_from("take.bvh", ARM.replace(old, new).encode())


SHORT = bvh_text(seconds=0.05)
WORDS = ["{", "}", "\n", "JOINT", "ROOT a {", "End Site {", "CHANNELS 0", "0", "-1", "1e12", "1e999", "nan", "\0", ""]


@settings(max_examples=120)
@given(
    st.sampled_from([ARM, SHORT]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), st.sampled_from(WORDS) | st.text(max_size=4)), max_size=3),
)
def test_any_text_gives_a_clip_or_one_clear_error(text, changes):
    words = text.replace("\n", " \n ").split(" ")
    for share, count, word in changes:
        place = int(share * len(words))
        words[place : place + count] = [word]
    try:
        rig = source_from("take.bvh", " ".join(words).encode(errors="replace")).document.rig
    except InputError as error:
        assert str(error).startswith("take.bvh: ") and str(error).isprintable() and len(str(error)) < 250
    else:
        (clip,) = rig.model.clips
        assert np.isfinite(rig.skeleton.model_from_node(sample_clip(rig.skeleton, clip, np.linspace(0, 1, 3)))).all()


@pytest.fixture(scope="module")
def plain():
    return Played(borrowed(capture(), walker())).anchors()


@pytest.mark.parametrize(
    ("conventions", "within"),
    [
        ({"order": "YZX", "units": 100}, 1e-3),
        ({"order": "XYZ", "turned": Z_UP, "named": lambda name: f"b{sum(name.encode())}"}, 1e-3),
        ({"turned": quat.about_y(np.pi)}, 1e-3),
        ({"own_axes": True}, 0.05),
    ],
)
def test_order_units_and_axes_make_no_difference(plain, conventions, within):
    assert np.abs(Played(borrowed(capture(**conventions), walker())).anchors() - plain).max() < within


def test_a_t_pose_before_the_first_frame_is_not_played(plain):
    head, rows = bvh_text().split("0.01666667\n")
    first, others = rows.split("\n", 1)
    calibrated = f"{head}0.01666667\n{' '.join(first.split()[:3] + ['0'] * (len(first.split()) - 3))}\n{others}"
    played = Played(borrowed(source_from("take.bvh", calibrated.encode()).document, walker())).anchors()
    assert np.abs(played[:5] - plain[:5]).max() < 0.05
