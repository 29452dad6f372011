import json

import pytest

from cutline.counts.decimals import parse_threshold
from cutline.errors import InputError
from cutline.policy.goal import Requirement
from cutline.policy.settings import Settings, parse_price
from cutline.typed import number_text, parse_count, parse_number

CLEAR = {
    "0,30": 0.3,
    "0,125": 0.125,
    ",5": 0.5,
    "1,5": 1.5,
    "−2,25": -2.25,
    "1234,567": 1234.567,
    "1,200.50": 1200.5,
    "1.200,50": 1200.5,
    "1 200,50": 1200.5,
    "1'200.50": 1200.5,
    "1,200,000": 1_200_000,
    "1.200.000": 1_200_000,
    "1,5E-3": 0.0015,
}


@pytest.mark.parametrize(("text", "value"), CLEAR.items())
def test_either_mark_is_read_everywhere(text, value):
    assert parse_number(text) == parse_count(text) == parse_threshold(text) == value
    assert parse_price(text) == (value, None)
    assert parse_price(f"{text} × order value") == (value, "order value")
    assert Requirement.parse(f"flagged <= {text}").bound == value


def test_one_mark_before_three_digits():
    assert parse_count("1,000") == parse_count("1.000") == 1000
    assert Requirement.parse("flagged<=1,000").bound == 1000
    assert parse_number("1.200") == 1.2
    for read in (parse_price, parse_threshold, lambda text: parse_price(f"{text}*amount")):
        with pytest.raises(InputError, match=r'"1,200" could be 1200 or 1\.2\.'):
            read("1,200")


@pytest.mark.parametrize("text", ["", "1,2,3", "1.2.3", "12,34.5", "1 2", "$5", "nan", "-", "٣"])
def test_what_is_no_number_is_refused(text):
    for read in (parse_number, parse_count, parse_price):
        with pytest.raises(InputError, match="is not a number"):
            read(text)


@pytest.mark.parametrize("value", [1.234, 123.456, 1000, 1e-7, 1e22, 0.1 + 0.2, -5.125])
def test_what_is_stored_reads_back(value):
    assert parse_number(number_text(value)) == value
    assert parse_count(number_text(value, is_count=True)) == value


def test_settings_hold_the_plain_spelling():
    typed = Settings(fp_cost="0,30", fn_cost="0,02 × a, b", require=("recall>=1,1%",))
    assert typed == Settings(fp_cost="0.30", fn_cost="0.02*a, b", require=("recall>=0.011",))


def test_the_command_line_takes_a_decimal_comma(answer, file, tmp_path):
    path, saved = file("y,score\n1,0.9\n0,0.8\n1,0.3\n0,0.1\n"), tmp_path / "decision.json"
    prices = ("--fp-cost", "0,30", "--fn-cost", "1.200,50")
    found = answer("at", path, "--threshold", "0,5", *prices)
    assert found["cost"]["total"] == pytest.approx(1200.8)
    answer("best", path, *prices, "--save", saved)
    settings = json.loads(saved.read_text())["settings"]
    assert (settings["fp_cost"], settings["fn_cost"]) == ("0.30", "1200.50")
