"""A file as people save it gives the same rows as the clean one."""

import csv
import gzip
import io
import json
import sys

import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cutline
from cutline.data.dataset import read_scored
from cutline.reading.formats.dispatch import read_table
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.source import Source

TRUTH, SCORES = [True, False, True, False, False], [0.9, 0.6, 0.4, 0.037, 0.2]
CLEAN = "label,score\n1,0.9\n0,0.6\n1,0.4\n0,0.037\n0,0.2\n"
BODY = CLEAN.split("\n", 1)[1]
ROWS = list(zip(map(int, TRUTH), SCORES, strict=True))


def lines(header, row):
    return header + "\n" + "".join(row.format(n + 1, *cells) + "\n" for n, cells in enumerate(ROWS))


def workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def parquet(frame):
    frame.write_parquet(saved := io.BytesIO())
    return saved.getvalue()


FORMS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": lines("città,label,score", "Zürich,{1},{2}").encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2).rstrip(),
    "blank rows": "\n\n" + CLEAN.replace("0.6\n", "0.6\n\n,\n   \n,,,\n"),
    "title": "Scores for March, as exported\n\n" + CLEAN,
    "padded title": "Scores for March,\nRows,5\n,\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "units under the header": "label,score\n(0 or 1),(chance)\n" + BODY,
    "fenced": f"```csv\n{CLEAN}```\n",
    "no header": BODY,
    "pandas' numbered columns": lines(",0,1", "{0},{1},{2}"),
    "pandas' index": lines(",label,score", "{0},{1},{2}"),
    "pandas' index, saved twice": lines("Unnamed: 0,label,score", "{0},{1},{2}"),
    "R's write.csv": lines('"","label","score"', '"{0}",{1},{2}'),
    "R's write.table": lines('"label" "score"', '"{0}" {1} {2}'),
    "aligned with spaces": lines("  label    score", "{1:>7} {2:>8}"),
    "pipes": CLEAN.replace(",", " | "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "case and spaces": " LABEL , Score \n Yes ,0.9\nNO, 0.6\nyes,0.4 \nno,0.037\nNo,0.2\n",
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'label,score\n1,"0,9"\n0,"0,6"\n1,"0,4"\n0,"0,037"\n0,"0,2"\n',
    "exponents and bare points": "label,score\n1,9E-01\n0,6e-1\n1,+.4\n0,.037\n0,2.0e-001\n",
    "percentages": "label,score\n1,90%\n0,60 %\n1,40.0%\n0,3.7%\n0,20%\n",
    "labels as floats": lines("label,score", "{1}.0,{2}"),
    "another order": lines("score,id,label", "{2},{0},{1}"),
    "a quote inside a field": lines("part,label,score", '5" nail,{1},{2}'),
    "a line break in a field": lines("note,label,score", '"a,\nb",{1},{2}'),
    "spaces before quotes": lines("label, note, score", '{1}, "a, b", {2}'),
    "lists in a field": lines("tags,label,score", "a;b;c,{1},{2}"),
    "a NUL after a label": "note,label,score\n"
    + "".join(f"a b,{r}\n" for r in BODY.replace("1,", "1\0,", 1).split()),
    "json lines": "".join(json.dumps({"label": bool(y), "score": s}) + "\n" for y, s in ROWS),
    "json array": json.dumps([{"label": y, "score": s} for y, s in ROWS], indent=1),
    "parquet": parquet(pl.DataFrame({"label": TRUTH, "score": SCORES, "tags": [[1]] * 5})),
    "excel": workbook({"About": [["Model 7"]], "Data": [["March"], [], ["label", "score"], *ROWS]}),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_rows_as_the_clean_file(form, file):
    scored = cutline.read(file(FORMS[form], "my scores [v2]*.txt"))
    assert (scored.is_positive.tolist(), scored.scores.tolist()) == (TRUTH, SCORES)
    assert not scored.left_out


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert cutline.read("-").scores.tolist() == SCORES


@pytest.mark.parametrize(
    ("amounts", "score"),
    [
        (["1,234.50", "12", "1,000,000"], "0.5"),
        (["1.234,50", "12", "1.000.000"], "0,5"),
        (["$1 234.5", "$12", "$1 000 000"], "0.5"),
        (["1'234.5", "12", "10,00,000"], "0.5"),
    ],
)
def test_thousands_separators(amounts, score, file):
    text = "label;score;amount\n" + "".join(f"1;{score};{amount}\n" for amount in amounts)
    assert cutline.read(file(text)).amounts("amount").values.tolist() == [1234.5, 12, 1e6]


@pytest.mark.parametrize(
    ("score", "amount", "expected"),
    [
        ("0,5", "1.234", 1234),
        ("0.5", "1.234", 1.234),
        ("0,5", "1,234", 1.234),
        ("0.5", "1,234", 1234),
    ],
)
def test_the_other_columns_settle_an_unclear_mark(score, amount, expected, file):
    scored = cutline.read(file(f"label;score;amount\n1;{score};{amount}\n0;{score};7\n"))
    assert scored.amounts("amount").values[0] == expected


def test_a_score_column_that_starts_with_whole_numbers(file):
    scored = cutline.read(file("label,score\n" + "0,0\n1,1\n" * 20_000 + "1,0.25\n"))
    assert scored.scores[-1] == 0.25


def test_excel_numbers_keep_their_last_digit(file):
    scores = [0.1234567890123456, 1.5e-12, 0.5]
    rows = [["label", "score"], *zip([1, 0, 1], scores, strict=True)]
    assert cutline.read(file(workbook({"Data": rows}))).scores.tolist() == scores


def test_a_choice_of_sheet(file):
    table = [["label", "score"], *ROWS]
    path = file(workbook({"March": table, "April": table[:4]}))
    with pytest.raises(cutline.Doubt, match='"March" and "April"'):
        cutline.read(path)
    assert cutline.read(path, sheet="april").rows == 3


def test_float32_parquet_agrees_with_its_csv(file):
    frame = pl.DataFrame({"label": [1, 0, 1], "score": np.array([0.7, 0.69, 0.1], np.float32)})
    sweeps = [cutline.read(file(saved)).sweep for saved in (parquet(frame), frame.write_csv())]
    assert sweeps[0].at(0.7) == sweeps[1].at(0.7) == cutline.Cut(1, 0, 1, 1, 0.7, 1)
    assert sweeps[0].best() == sweeps[1].best()


@settings(max_examples=300)
@given(
    scores=st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=12),
    labels=st.sampled_from([("1", "0"), ("1.0", "-1.0"), ("TRUE", "FALSE"), ("yes", "no")]),
    separator=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from(["", "Résumé of the week", "Model 7, run 12"]),
    order=st.permutations(range(4)),
    packed=st.booleans(),
)
def test_random_tables_in_random_forms(
    scores, labels, separator, decimal, quoting, line_end, encoding, title, order, packed
):
    scores = [0.25, *scores]
    writer = csv.writer(
        text := io.StringIO(), delimiter=separator, quoting=quoting, lineterminator=line_end
    )
    if title:
        writer.writerows([[title], []])
    rows = [["ID", "Label", "Score", "Town"]] + [
        [at, labels[at % 2], repr(score).replace(".", decimal), "São Paulo"]
        for at, score in enumerate(scores)
    ]
    writer.writerows([row[at] for at in order] for row in rows)
    data = text.getvalue().encode(encoding)
    table = read_table(Source("random", gzip.compress(data) if packed else data))
    scored = read_scored(table, ColumnRoles())
    assert scored.scores.tolist() == scores
    assert scored.is_positive.tolist() == [at % 2 == 0 for at in range(len(scores))]
    assert table.column("town", "").values[0] == "São Paulo"
