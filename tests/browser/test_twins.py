"""The browser's twins of Python's functions give the same answers."""

import itertools
import json
import math
import random

import pytest

from cutline.counts.decimals import parse_threshold
from cutline.errors import InputError
from cutline.typed import parse_count, parse_number
from cutline.views import numerals


@pytest.fixture
def in_browser(visit, address):
    page = visit(f"{address}/_stcore/health")
    script = """async ([module, name, calls]) => {
        const found = await import(module);
        return JSON.parse(calls).map((call) => found[name](...call));
    }"""
    return lambda module, name, calls: page.evaluate(
        script, [f"/cutline/live/{module}.js", name, json.dumps(calls)]
    )


def test_numbers_are_shown_alike_on_every_tie(in_browser):
    rng = random.Random(0)
    values = [k / n for n in (8, 16, 80, 200, 400, 2000, 20_000) for k in range(min(n, 2000) + 1)]
    values += [whole + k / 200 for whole in (1, 9, 10, 999, 1_234_567) for k in range(201)]
    values += [rng.random() * 10.0 ** rng.randint(-12, 24) for _ in range(2000)]
    values += [1e-300, 1e-6, 9.996e-7, 1_000_000_000.5, 1e23]
    values += [-value for value in values[::7]]
    for name in ("percent", "count", "number", "money"):
        shown = in_browser("format", name, [[value] for value in values])
        assert shown == list(map(getattr(numerals, name), values))
    assert (numerals.percent(5 / 16), numerals.money(1.005)) == ("31.3%", "1.01")


def test_typed_numbers_are_read_and_refused_alike(in_browser):
    parts = ["", "0", "1", "12", "200", ",", ".", " ", "-"]
    texts = sorted({"".join(each) for each in itertools.product(parts, repeat=4)})
    texts += ["1,200.50", "1.200,50", "1.200.000", "1\u00a0200,5", "1'200", "−1,5E3", "0x10"]
    texts += ["inf", "-Infinity", "nan", "none", "1e", "٣", "1_000", "+,5", "1,2,3"]

    def in_python(read, text):
        try:
            value = read(text)
        except InputError as error:
            return str(error)
        return "nothing" if value is None else value

    for read, name, more in [
        (parse_number, "typedNumber", ["number"]),
        (parse_count, "typedNumber", ["count", True]),
        (parse_threshold, "typedThreshold", []),
    ]:
        found = in_browser("typed", name, [[text, *more] for text in texts])
        assert [
            each["refusal"] or ("nothing" if math.isnan(each["value"]) else each["value"])
            for each in found
        ] == [in_python(read, text) for text in texts]
