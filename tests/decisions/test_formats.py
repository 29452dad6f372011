import json
from dataclasses import fields, replace
from pathlib import Path

import pytest

from cutline.decisions import format_2
from cutline.decisions.decision import Decision
from cutline.policy.settings import Settings
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.source import Source, read_file
from tests.driving import ROOT

FRAUD = ROOT / "data" / "fraud.csv"
VERSION_1 = ROOT / "tests" / "cli" / "decision_v1.json"
RELEASED = [VERSION_1, *sorted(Path(__file__).parent.glob("decision_v1_*.json"))]
"""Never change these files: every later release must open them."""


def only_keys_of(old, new):
    if isinstance(old, list):
        return list(map(only_keys_of, old, new)) + new[len(old) :]
    if not isinstance(old, dict):
        return new
    return {key: only_keys_of(old[key], new[key]) for key in old}


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_format_2_keeps_every_key_of_format_1_in_its_place(path):
    old, decision = json.loads(path.read_bytes()), Decision.load(read_file(path))
    assert only_keys_of(old, json.loads(decision.to_bytes())) == old | {"version": 2}
    assert Decision.load(Source("again.json", decision.to_bytes())) == decision


def test_a_file_of_format_1_means_what_it_meant(answer):
    decision = Decision.load(read_file(VERSION_1))
    assert (decision.rule.thresholds, decision.settings.require) == ((0.3576,), ("flagged<=1000",))
    (kept,) = decision.policies.scenarios
    assert (kept.name, kept.policy.thresholds) == ("cautious", (0.1,))
    assert (kept.settings.price("fp"), kept.settings.price("fn")) == ((4, None), (2, "amount"))
    assert decision.columns.where == ()
    assert answer("check", VERSION_1, FRAUD)["matrix"] == decision.expected["matrix"]


@pytest.mark.parametrize(
    ("live", "saved"),
    [(ColumnRoles, format_2.Columns), (Settings, format_2.Settings)],
)
def test_the_newest_format_saves_every_field(live, saved):
    """A new field needs a key with a default in the format, or saving would lose it."""
    assert {each.name for each in fields(live)} == set(saved.__struct_fields__)


def test_a_filter_is_saved():
    decision = Decision.load(read_file(VERSION_1))
    saved = replace(decision, columns=replace(decision.columns, where=("country=BR",))).to_bytes()
    assert json.loads(saved)["columns"]["where"] == ["country=BR"]
    assert Decision.load(Source("d.json", saved)).columns.where == ("country=BR",)


def test_format_2_says_how_the_data_was_written(answer, file, tmp_path):
    data = file("y;Label;my  score\n Yes;YES;90,5%\n no;No;80%\n Yes;no;60%\n no;yes;55%\n")
    options = ("--score", "my score", "--predicted", "Label", "--score-is", "confidence")
    answer("best", data, *options, "--save", saved := tmp_path / "d.json")
    content = json.loads(saved.read_bytes())
    assert content["data"]["score_range"] == [0.55, 0.905]
    assert content["written"]["score"] == {"header": "my  score", "numbers": "percent"}
    assert content["written"]["predicted_positive"] == ["YES", "yes"]
    assert content["written"]["predicted_negative"] == ["No", "no"]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "y,score\n1,0.9", "damaged"),
        (lambda text: text.replace('"version": ', '"version": 7'), "version 7"),
        (lambda text: text.replace('"threshold": 0.3576', '"threshold": "high"'), "threshold"),
        (lambda text: text.replace('"columns"', '"colums"'), "columns"),
        (lambda text: text.replace('"lower"', '"lowr"'), "lower"),
        (lambda text: text.replace('"rest": false,', ""), "rest"),
        (lambda text: text.replace('"rest"', '"were": ["a=1"], "rest"'), "columns.were"),
        (lambda text: text.replace("flagged<=1000", "flagged"), "requirement"),
    ],
)
def test_a_damaged_decision_gets_a_clear_message(version, damage, words, command, file):
    whole = Decision.load(read_file(VERSION_1)).to_bytes()
    text = (VERSION_1.read_bytes() if version == 1 else whole).decode()
    status, _, errors = command("check", file(damage(text)), FRAUD)
    assert (status, words in errors) == (2, True)
