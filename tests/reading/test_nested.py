"""What a cell holds inside it becomes working columns."""

import uuid
from datetime import time, timedelta
from decimal import Decimal

import polars as pl
import pytest

from cutline.reading import limits
from cutline.reading.formats.nested import working_columns


def spread(cells, header="p", dtype=None):
    values = [pl.Series(cells, dtype=dtype), pl.Series(range(len(cells)))]
    headers, columns = working_columns([header, "id"], values)
    return {name: column.to_list() for name, column in zip(headers[:-1], columns, strict=False)}


@pytest.mark.parametrize(
    "form",
    [
        "[{}]",
        "[[{}]]",
        "tensor({})",
        "tensor([{}])",
        "tensor({}, device='cuda:0')",
        "tensor([{}], device='cuda:0', grad_fn=<SigmoidBackward0>)",
        "np.float32({})",
        "array([{}], dtype=float32)",
        "tf.Tensor({}, shape=(), dtype=float32)",
    ],
)
def test_one_number_in_its_wrapping(form):
    assert spread([None, form.format(0.93), form.format("1.e-05")]) == {"p": [None, 0.93, 1e-5]}
    assert spread([form.format(1), form.format(0)]) == {"p": [1, 0]}


@pytest.mark.parametrize(
    "form",
    [
        "[{},{}]",
        "[{}, {}]",
        "[ {}\n  {} ]",
        "tensor([[{}, {}]])",
        "[np.float32({}), np.float32({})]",
        '{{"type":1,"values":[{},{}]}}',
    ],
)
def test_a_vector_as_text(form):
    cells = [form.format(0.07, 0.93), None, form.format(1.0, 0.0)]
    assert spread(cells) == {"p[0]": [0.07, None, 1.0], "p[1]": [0.93, None, 0.0]}


def test_a_wrong_cell_stays_for_the_message_to_name():
    assert spread(["tensor(0.5)", "failed"]) == {"p": ["0.5", "failed"]}


def test_a_label_in_its_wrapping():
    assert spread(["['not spam']", "np.str_('007')"]) == {"p": ["not spam", "007"]}


@pytest.mark.parametrize("dtype", [pl.List(pl.Float64), pl.Array(pl.Float64, 2)])
def test_a_list_column(dtype):
    assert spread([None, [0.25, 0.75]], dtype=dtype) == {"p[0]": [None, 0.25], "p[1]": [None, 0.75]}


def test_a_spark_vector():
    dense = {"type": 1, "size": None, "indices": None, "values": [0.25, 0.75]}
    assert spread([dense]) == {"p[0]": [0.25], "p[1]": [0.75]}
    sparse = {"type": 0, "size": 9, "indices": [3, 5], "values": [0.25, 0.75]}
    assert spread([sparse]) == {"p": [sparse]}


def test_fields_go_by_dotted_names():
    assert spread([{"a": {"b": 1}, "c": [1, 0]}, None]) == {
        "p.a.b": [1, None],
        "p.c[0]": [1, None],
        "p.c[1]": [0, None],
    }
    assert spread(['{"a": {"b": 1.50}}', "", "{'c': 'x'}"]) == {
        "p.a.b": ["1.50", None, None],
        "p.c": [None, None, "x"],
    }


def test_labels_with_scores_give_a_column_for_each_label():
    rows = [
        [{"label": "a", "score": 0.75}, {"label": "b", "score": 0.25}],
        [{"label": "b", "score": 0.9}, {"label": "a", "score": 0.1}],
    ]
    expected = {"p.a": ["0.75", "0.1"], "p.b": ["0.25", "0.9"]}
    assert spread(rows) == spread(list(map(str, rows))) == expected
    maps = [{"a": 0.75, "b": 0.25}, {"b": 0.9, "a": 0.1}]
    assert spread(maps, dtype=pl.Map(pl.String, pl.Float64)) == expected
    assert spread([row[:1] for row in rows]) == {"p.label": ["a", "b"], "p.score": ["0.75", "0.9"]}


@pytest.mark.parametrize(
    "cells",
    [
        [[1], [1, 2]],
        ["[1]", "[1, 2]"],
        [["a", "b"]],
        ["[18, 25)", "[25, 40)"],
        ["[draft]", "[final]"],
        ["A(1)", "B(1)"],
        ["(0.93)"],
        ["[]"],
        ['{"a": 1}', "{oops"],
        [[0.5] * 768],
        [str([0.5] * 768)],
        [f'{{"k{at}": 1}}' for at in range(2000)],
    ],
)
def test_what_stays_whole(cells):
    assert spread(cells, "extra") == {"extra": cells}


def test_a_long_vector_of_chances_or_scores_is_spread():
    assert len(spread([[0.01] * 100], "out")) == len(spread([[-3.0] * 100], "logits")) == 100


def test_spreading_never_passes_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 4)
    assert list(spread([{"a": [1, 2], "b": [3, 4]}])) == ["p.a[0]", "p.a[1]", "p.b"]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (timedelta(days=1, hours=2), "1d 2h"),
        (time(9, 30), "09:30:00"),
        (Decimal("12345678901234567890.10"), "12345678901234567890.10"),
        (b"spam", "spam"),
        (b"\xff\x00", "ff00"),
        (uuid.UUID(int=7).bytes, str(uuid.UUID(int=7))),
        (None, None),
    ],
)
def test_other_types_become_text(value, text):
    assert spread([value]) == {"p": [text]}
