"""What is left out, what is refused, and what the message says."""

import gzip

import pytest

import cutline
from cutline import InputError


def test_missing_values_are_left_out_counted_and_viewable(file):
    rows = ["1,0.9", "0,", "1,NA", "", "0,nan", "1,null", "0,#N/A", ",0.5", "N/A,0.5", "0,0.1"]
    scored = cutline.read(file("y,score\n" + "\n".join(rows)))
    assert (scored.rows, scored.rows_left_out) == (2, 7)
    shown = scored.left_out_rows(most=6)
    assert shown["Where"].to_list() == [f"line {n}" for n in (3, 4, 6, 7, 8, 9)]
    assert shown["Why"].to_list() == ["no score"] * 5 + ["no truth"]


def test_a_first_row_with_a_gap_is_no_header(file):
    scored = cutline.read(file("what,s\nyes,NA\nno,0.2\nno,0.3\nno,0.1\n"), truth="what")
    assert (scored.rows, scored.rows_left_out) == (3, 1)


@pytest.mark.parametrize("odd", ["0.5x", "0.5 0.6", "0x1p-1", "1_0", "0.5.1"])
def test_a_late_cell_that_only_starts_like_a_number(odd, file):
    with pytest.raises(InputError, match="line 602"):
        cutline.read(file("y,score\n" + "1,0.9\n0,0.1\n" * 300 + f"1,{odd}\n"))


def test_late_spellings_in_columns_that_began_plainly(file):
    scored = cutline.read(file("y,score\n" + "1,0.9\n0,0.1\n" * 300 + "1.0,50%\n0,NA\n"))
    assert (scored.is_positive[-1], scored.scores[-1], scored.rows_left_out) == (True, 0.5, 1)


def test_none_can_be_a_class(file):
    assert cutline.read(file("y,score\ncrack,0.9\nNone,0.1\n"), positive="crack").rows == 2


FAULTS = {
    "a word": ("y,score\n1,0.9\n\n0,hgih\n1,0.3\n", ['"score"', "line 4", '"hgih"']),
    "a word in the first row": ("y,score\n1,hgih\n0,0.2\n1,0.3\n", ["line 2", '"hgih"']),
    "a word, with no header": ("1,hgih\n0,0.2\n1,0.3\n0,0.1\n", ["line 1", '"hgih"']),
    "after a line break": ('note,y,score\n"a\nb",1,0.9\nc,0,x\nd,0,0.1\n', ["line 4", '"x"']),
    "mixed marks": ("y;score\n1;0.9\n0;0,6\n1;0.3\n", ["line 3", "decimal mark"]),
    "too many fields": ("y,score\n1,0.9\n0,0,6\n1,0.3\n", ["line 3", "0 | 0 | 6", "more fields"]),
    "too many, far down": ("y,score\n" + "1,0.9\n" * 999 + "0,1,2,3,4\n", ["line 1001", "fields"]),
    "unquoted decimal commas": ("id,y,score\n1,1,0,9\n2,0,0,6\n", ["line 2", "decimal comma"]),
    "an open quote": ('y,score\n1,0.9\n0,"0.6\n1,0.3\n', ["line 3", "quote"]),
    "a negative weight": ("y,score,weight\n1,0.9,1\n0,0.1,-2\n", ['"weight"', "line 3", '"-2"']),
    "too many digits": ("y,score\n1,9007199254740993\n0,1\n", ["line 2", "more digits"]),
    "empty": ("", ["is empty"]),
    "blank": (" \n,,\n", ["is empty"]),
    "a header alone": ("y,score\n", ["no rows"]),
    "no usable row": ("y,score\n1,\n0,NA\n", ["2 with no score"]),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", ["no format"]),
    "broken gzip": (gzip.compress(b"y,score\n1,0.9\n")[:-6], ["damaged gzip"]),
    "broken parquet": (b"PAR1 and nothing else", ["damaged Parquet"]),
    "broken workbook": (b"PK\x03\x04 and nothing else", ["no Excel workbook"]),
    "broken json": ('{"y": 1, "score": 0.9}\n{"y": 0,\n', ["line 2", "not JSON"]),
    "a word in json after blank lines": (
        '\n{"y": 1, "score": 0.9}\n \n{"y": 0, "score": "x"}',
        ["line 4", '"x"'],
    ),
    "bottomless json": (
        '{"y": 1, "score": 0.9}\n{"y":' + "[" * 10**6 + "]" * 10**6 + "}",
        ["nested too deeply"],
    ),
    "a word among padded columns": (
        "  y  score\n\n  1    0.9  \n  0   high\n",
        ["line 4", '"high"'],
    ),
    "a word in json": ('{"y": 1, "score": 0.9}\n{"y": 0, "score": "x"}\n', ["line 2", '"x"']),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_message_names_the_cause(fault, file):
    content, words = FAULTS[fault]
    with pytest.raises(InputError) as raised:
        cutline.read(file(content))
    assert [word for word in words if word not in str(raised.value)] == []


def test_a_file_that_is_not_there(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        cutline.read(tmp_path / "absent.csv")


SCORES = "id,score\na,0.9\nb,0.6\nc,0.4\n"


def test_two_files_joined_on_an_id_report_rows_with_no_partner(file):
    truth = file("ID,label\nz,1\nc,1\n a ,0\n", "truth.csv")
    scored = cutline.read(file(SCORES), truth_file=truth, on="id")
    assert (scored.scores.tolist(), scored.is_positive.tolist()) == ([0.9, 0.4], [False, True])
    assert scored.left_out_rows(9)["id"].to_list() == ["b", "z"]
    assert all("no partner" in reason for reason in scored.left_out)


def test_two_files_of_one_column_each(file):
    truth = file("label\nnot fraud\nfraud\nnot fraud\n", "truth.csv")
    scored = cutline.read(file("score\n0,1\n0,9\n0,3\n"), truth_file=truth, positive="fraud")
    assert scored.scores[scored.is_positive].tolist() == [0.9]


@pytest.mark.parametrize(
    ("scores", "truth", "on", "words"),
    [
        (SCORES, "id,label\na,1\nb,0\na,0\n", "id", 'line 4: "a" is also on line 2'),
        (SCORES, "id,label\nx,1\ny,0\n", "id", 'No "id"'),
        (SCORES, "label\n1\n0\n", None, "3 rows and truth.csv has 2"),
        (SCORES, "id,label\nx,1\ny,0\na,0\n", None, "not the same ids"),
        ("score\n0.1\n\n0.3\n0.4\n", "label\n1\n0\n\n1\n", None, "blank lines"),
    ],
)
def test_two_files_that_do_not_pair(scores, truth, on, words, file):
    with pytest.raises(InputError, match=words):
        cutline.read(file(scores), truth_file=file(truth, "truth.csv"), on=on)
