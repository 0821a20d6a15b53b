import json
import sys

import numpy as np
import pytest
from PIL import Image

from creature_teacher.errors import InputError
from creature_teacher.shell.commands.loops import run
from tests.support.hand_paths import perform


@pytest.fixture
def traces(tmp_path):
    wave, dot = tmp_path / "wave.csv", tmp_path / "dot.csv"
    np.savetxt(wave, np.column_stack(perform("eight", 0.9, 0.05)), delimiter=",", header="t,x,y,z", comments="")
    dot.write_text("t,x,y,z\n0,1,1,1\n")
    return [wave, dot]


def test_json_is_one_line_a_trace_in_order(traces, capsys):
    assert run(traces, True, "adaptive", None) == 0
    wave, dot = map(json.loads, capsys.readouterr().out.splitlines())
    assert dot == {"file": str(traces[1]), "loop": None, "events": []}
    assert wave["loop"]["end_s"] - wave["loop"]["start_s"] == pytest.approx(0.9, abs=0.01)
    assert wave["events"][0] == pytest.approx({"t": 1.7, "period_s": 0.9}, abs=0.08)


def test_the_papers_rule_misses_a_small_loop(traces, capsys):
    run(traces[:1], False, "adaptive", None)
    assert "a loop of 0.90 s" in capsys.readouterr().out
    run(traces[:1], False, "paper", None)
    assert "no loop" in capsys.readouterr().out


def test_the_plot_shows_green_only_where_there_is_a_loop(traces, tmp_path):
    traces[1] = traces[1].rename(tmp_path / "$x^$ 点.csv")
    run(traces, False, "adaptive", tmp_path / "plot.png")
    with Image.open(tmp_path / "plot.png") as picture:
        rows = np.array(picture.convert("RGB"), dtype=int).reshape(2, 400, 1200, 3)[:, 70:]
    green = (rows[..., 1] - rows[..., 0] > 100).sum(axis=(1, 2))
    assert green[0] > 1000
    assert green[1] == 0


def test_without_matplotlib_a_plot_says_how_to_get_it(traces, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(InputError, match=r"plot\.png.*pip install matplotlib"):
        run(traces, False, "adaptive", tmp_path / "plot.png")
    assert run(traces, False, "adaptive", None) == 0


def test_bad_input_leaves_no_output(traces, tmp_path, capsys):
    with pytest.raises(InputError, match=r"gone\.csv"):
        run([*traces, tmp_path / "gone.csv"], True, "adaptive", tmp_path / "plot.png")
    with pytest.raises(InputError, match=r"\.png"):
        run(traces, True, "adaptive", traces[0])
    assert capsys.readouterr().out == ""
    assert sorted(tmp_path.iterdir()) == sorted(traces)
