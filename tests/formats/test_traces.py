import numpy as np
import pytest

from creature_teacher.errors import InputError
from creature_teacher.formats.traces.reading import parse_trace, read_trace

PLAIN = "t,x,y,z\n0,0.1,1.25,-0.3\n0.5,0.2,1.5,-0.4\n"
SEMICOLONS = PLAIN.replace(",", ";")
SAVED_AS = {
    "plain": PLAIN,
    "Windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "old Mac": PLAIN.replace("\n", "\r"),
    "UTF-16 with tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": 't,x,y,z\n0,"0,1","1,25","-0,3"\n"0,5","0,2","1,5","-0,4"\n',
    "aligned with spaces": "  t    x     y     z\n  0  0.1  1.25  -0.3\n0.5  0.2   1.5  -0.4  \n",
    "title in another code page": ("sep=;\nHände, März\n\n" + SEMICOLONS).encode("cp1252"),
    "reordered, with extras": "Note, Z ,Y,X,Time\nup,-0.3,1.25,0.1,0\n,,,,\n\n# rest\n,\u22120.4,1.5,2e-1,.5,\n",
    "units in the headings": "t (ms),x [cm],y_mm,z (m)\n0,10,1250,-0.3\n500,20,1500,-0.4",
    "a row of units": "t,x,y,z\nms,cm,cm,cm\n0,10,125,-30\n500,20,150,-40",
    "two files joined": PLAIN.replace("\n0.5", "\nt,x,y,z\n0.5"),
    "numpy's header": "# " + PLAIN,
}


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_it_reads_the_same_however_it_was_saved(saved):
    trace = parse_trace(saved if isinstance(saved, bytes) else saved.encode())
    assert trace.times_s == pytest.approx([0, 0.5])
    assert trace.positions_m == pytest.approx(np.array([[0.1, 1.25, -0.3], [0.2, 1.5, -0.4]]))


def test_rows_without_a_position_are_counted_and_left_out():
    trace = parse_trace((PLAIN + "0.6,,,\n0.7,NaN,NaN,NaN\n0.8,1,1,1").encode())
    assert (trace.times_s.tolist(), trace.untracked_rows) == ([0, 0.5, 0.8], 2)


REFUSED = [
    ("", "no header"),
    ("0,1,2,3\n", "no header"),
    ("t,x,y\n0,1,2\n", "no column z"),
    ("t,x,y,z\n", "no samples"),
    ("t,x,y,z,X\n0,1,2,3,4\n", "more than one column is called x"),
    ("t,x (in),y,z\n0,1,2,3\n", "x is in 'in'"),
    ("t,x,y,z\nup,down,left,right\n", "line 2: t is 'up'"),
    (PLAIN + "#DIV/0!,1,2,3", "line 4: t is '#DIV/0!'"),
    (PLAIN + "1,1e999,2,3", "not a number"),
    (PLAIN + "1,1e200,2,3", "100 km"),
    (PLAIN + "1,2", "line 4 has only 2 of 4"),
    (PLAIN.replace(".", ","), "decimal commas"),
    ('t,x,y,z\n"1,250",0.5,1,1\n', "could be 1.250 or 1250"),
    (PLAIN + "0.2,1,2,3", "line 4: t goes back"),
    (PLAIN + "20000,1,2,3", "milliseconds"),
    (PLAIN + "1" * 200_000, "line 4 is not CSV"),
    ("PK\x03\x04", "save it as CSV"),
]


@pytest.mark.parametrize(("text", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_refusal_names_the_file_and_the_cause(tmp_path, text, cause):
    path = tmp_path / "wave.csv"
    path.write_bytes(text.encode())
    with pytest.raises(InputError, match=f"wave.csv: .*{cause}"):
        read_trace(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: cannot read"):
        read_trace(tmp_path / "gone.csv")
