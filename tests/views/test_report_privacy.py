"""A reader who unpacks a report finds no id, no small segment, and no row's amount or weight."""

import base64
import gzip
import json
import re
from html import unescape
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import cutline
from cutline.analyses.study import Study
from cutline.policy.policy import Policy, Scenario
from cutline.policy.settings import Settings
from cutline.views.board_table import board_of
from cutline.views.report import board_report

FRAUD = Path(__file__).parents[2] / "data" / "fraud.csv"
SUMS = [cell + units for cell in ("tp", "fp", "fn", "tn") for units in ("", "_units")]


def unpacked(html):
    """The board's table and state, and the words of the record."""
    packed = re.findall(r'unpack\("([^"]+)"\)', html)[-1]
    data = json.loads(gzip.decompress(base64.b64decode(packed)))
    record = "".join(re.findall(r"<article.*</article>", html, re.S))
    return data["table"], data["state"], unescape(re.sub(r"<[^>]+>", " ", record))


def stops_of(table):
    columns = table["stops"]
    return [dict(zip(columns, each, strict=True)) for each in zip(*columns.values(), strict=True)]


def named_stops(state):
    cuts = [*state.values(), *(cut for each in state["scenarios"] for cut in each.values())]
    return [cut for cut in cuts if isinstance(cut, dict) and "step" in cut]


def flags(stop, scores):
    return scores >= float(stop["threshold"] or "inf")


def given_away(sums, values, tolerance=1e-8):
    """The values that are one of the sums, or the difference of two."""
    sums = np.unique([0, *sums])
    gaps = np.sort(np.abs(sums[:, None] - sums).ravel())
    ends = np.searchsorted(gaps, [values - tolerance, values + tolerance])
    return values[ends[1] > ends[0]]


def attack(table, state, values, scale=(1, 1)):
    """`values` are those of the positives and of the negatives."""
    stops = stops_of(table) + (named_stops(state) if state else [])
    found = []
    for name in SUMS:
        side = name[:2] in ("fp", "tn")
        sums = [stop[name] / scale[side] for stop in stops if name in stop]
        found += given_away(sums, values[side]).tolist()
    return set(found)


def random_rows(seed, size=600):
    rng = np.random.default_rng(seed)
    truth = rng.random(size) < rng.uniform(0.1, 0.5)
    return pl.DataFrame(
        {
            "truth": truth.astype(int),
            "score": (1 / (1 + np.exp(-rng.normal(2.5 * truth - 1)))).round(rng.choice([2, 9])),
            "amount": rng.lognormal(3, 1, size) * (rng.random(size) > rng.choice([0, 0.6])),
            "w": rng.lognormal(0, 1, size),
        }
    )


def study_of(frame, tmp_path, weight="", **settings):
    frame.write_parquet(path := tmp_path / "rows.parquet")
    data = cutline.read(path, truth="truth", score="score", weight=weight)
    return Study(data, Settings(**settings))


def values_of(frame, weight):
    """Each class's amounts, and its weights and what is summed of them."""
    sides = [frame.filter(truth=side) for side in (1, 0)]
    found = [
        [s["amount"], s["w"], s["w"] * s["amount"]] if weight else [s["amount"]] for s in sides
    ]
    return [np.setdiff1d(np.concatenate(each), [0]) for each in found]


def test_the_attack_works_on_the_dashboard_which_keeps_every_stop(tmp_path):
    frame = random_rows(0).with_columns(score=np.linspace(0, 1, 600))
    study = study_of(frame, tmp_path, fn_cost="amount")
    board_report(study)
    values = values_of(frame, "")
    assert attack(board_of(study).table(), None, values) == set(values[0])


@pytest.mark.parametrize("weight", ["", "w"])
@pytest.mark.parametrize(
    ("seed", "settings"),
    list(
        enumerate(
            [
                {},
                {"fp_cost": "0.1*amount", "tp_cost": "-amount"},
                {"review_cost": 0.5, "review_capacity": 40},
                {"prevalence": 0.02, "volume": 5000},
                {"rank_by_loss": True, "fp_cost": "9"},
                {"maximize": "f1", "require": ("recall>=0.99",)},
                {"require": ("recall>=0.99", "precision>=0.99")},
            ]
        )
    ),
)
def test_no_difference_of_sums_is_a_row_s_value(seed, settings, weight, tmp_path):
    frame = random_rows(seed)
    study = study_of(frame, tmp_path, weight, fn_cost="amount", **settings)
    truth, scores = study.data.is_positive, study.data.scores
    # One miss; then cuts that differ by one positive, and one that catches a single one.
    ranked = [str(score) for score in np.sort(scores[truth]).tolist()]
    middle = len(ranked) // 2
    scenarios = tuple(
        Scenario(
            f"s{at}",
            Policy.typed(*[ranked[at]] * len(study.evaluation.cuts)),
            study.settings.with_factors(fp=2, fn=3),
        )
        for at in (middle + 1, -1)
    )
    study = study.with_policies(
        current=Policy.typed(ranked[1], ranked[0]),
        in_use=Policy.typed(ranked[middle]),
        scenarios=scenarios,
    )
    table, state, record = unpacked(board_report(study).html)

    values = values_of(frame, weight)
    assert attack(table, state, values, study.costs.sweep.class_scale) == set()
    assert state["cut"]["threshold"] == ranked[1].removesuffix(".0")
    assert "approximate" in record
    stops = stops_of(table)
    assert len(stops) > 5
    amounts, weights = frame["amount"].to_numpy(), frame["w"].to_numpy() if weight else 1
    both = bool(weight) or "tp_cost" in settings or "rank_by_loss" in settings
    for one, other in pairwise(stops):
        between = flags(other, scores) & ~flags(one, scores)
        summed = [truth, truth & (amounts != 0), *[~truth] * both]
        assert not any(0 < (between & rows).sum() < 5 for rows in summed)
        missed = (amounts * weights)[truth & ~flags(other, scores)].sum()
        assert other["fn_units"] == pytest.approx(
            missed * study.costs.sweep.class_scale[0], abs=1e-6
        )


def leaves(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from leaves(each)
    else:
        yield value


@pytest.mark.parametrize("weight", ["", "w"])
def test_but_for_estimates_the_file_is_the_same_whatever_each_row_of_a_pool_has(weight, tmp_path):
    """This reaches what no list of sums does: curves, histograms, scales and intervals."""
    frame = random_rows(1).with_columns(pl.col("amount") + 1).sort("score", descending=True)
    policies = {"current": Policy((frame.filter(truth=1)["score"][-2],)), "in_use": Policy((0.5,))}

    def report(rows):
        study = study_of(rows, tmp_path, weight, fn_cost="amount", fp_cost="0")
        table, state, record = unpacked(board_report(study.with_policies(**policies)).html)
        del table["id"], table["roc_auc"], table["average_precision"]
        return table, named_stops(state), record[: record.index("What it costs")]

    table, *others = report(frame)
    pool = sum(flags(stop, frame["score"].to_numpy()) for stop in stops_of(table))
    turned = frame.with_columns(pool=pool).with_columns(
        pl.col("amount", "w").reverse().over("pool", "truth")
    )
    assert (turned["amount"] != frame["amount"]).mean() > 0.7
    again = list(report(turned.drop("pool")))
    assert list(leaves(again)) == pytest.approx(list(leaves([table, *others])), abs=1e-6)


@pytest.mark.parametrize("options", [[], ["--threshold", "0.2"], ["--split", "split"]])
def test_the_fraud_sample_gives_no_amount_away(options, answer, tmp_path):
    prices = ["--score", "score_new", "--positive", "fraud", "--fp-cost", 4, "--fn-cost", "amount"]
    answer("report", FRAUD, *prices, *options, "-o", tmp_path / "r.html")
    table, state, record = unpacked((tmp_path / "r.html").read_text("utf-8"))
    frauds = pl.read_csv(FRAUD).filter(outcome="fraud")
    frauds = frauds.filter(split="development") if "--split" in options else frauds
    scores, amounts = frauds["score_new"].to_numpy(), frauds["amount"].to_numpy()

    # Amounts in cents can equal a sum of others by chance, so only the rows between count.
    stops = {stop["tp"]: stop for stop in stops_of(table) + named_stops(state)}
    assert len(stops) > len(frauds) / 8
    flagged = {caught: flags(stop, scores) for caught, stop in stops.items()}
    for one, other in combinations(stops, 2):
        between = amounts[flagged[one] != flagged[other]]
        gap = abs(stops[one]["fn_units"] - stops[other]["fn_units"])
        assert len(between) >= 5
        assert np.abs(between - gap).min() > 0.005
    missed = amounts[~flags(state["cut"], scores)].sum()
    assert state["cut"]["fn_units"] == pytest.approx(missed)
    assert f"{missed:,.2f} in amount" in record
    assert "country is BR" in record
    assert state["notes"] == []


def test_one_miss_keeps_its_count_and_costs_the_average():
    amounts = [10, 20, 30, 40, 50, 777.77, 0, 0]
    scores = [0.9, 0.8, 0.7, 0.6, 0.55, 0.1, 0.3, 0.2]
    made = cutline.board([1] * 6 + [0] * 2, scores, threshold=0.5, fn_cost=amounts)
    _, state, _ = unpacked(made.html)
    cut = state["cut"]
    assert (cut["threshold"], cut["tp"], cut["fn"], cut["fp"]) == ("0.5", 5, 1, 0)
    assert cut["fn_units"] == pytest.approx(sum(amounts) / 6)
    assert "Sums at the chosen cut (0.5) are approximate" in state["notes"][0]


def test_the_values_of_a_class_of_under_five_rows_are_withheld():
    def made(amount, weight):
        truth, scores = [1] + [0] * 9, np.linspace(0.9, 0.1, 10)
        prices = {"fn_cost": [amount] + [0] * 9, "prevalence": 0.3, "threshold": 0.95}
        table, state, _ = unpacked(
            cutline.board(truth, scores, 1, [weight] + [2] * 9, **prices).html
        )
        return table | {"id": ""}, state

    assert made(123.45, 6.5) == made(987.65, 7.5)
    assert "withheld" in " ".join(made(123.45, 6.5)[1]["notes"])


def test_ranking_by_loss_shows_only_round_thresholds(tmp_path):
    frame = random_rows(2).with_columns(score=pl.col("score").round(), amount=pl.col("w") * 100)
    study = study_of(frame, tmp_path, fn_cost="amount", fp_cost="30", rank_by_loss=True)
    table, state, record = unpacked(board_report(study.with_policies(current=Policy((55.0,)))).html)
    stops = [stop for stop in stops_of(table) + named_stops(state) if stop["threshold"]]
    thresholds = np.array([float(stop["threshold"]) for stop in stops])
    assert thresholds.tolist() == [float(f"{each:.2g}") for each in thresholds]
    assert set(re.findall(r"≥ ([\d.]+)", record)) <= {stop["threshold"] for stop in stops}
    # The track ends at a stop, and not at the largest amount.
    slope, _ = np.polyfit([stop["at_score"] for stop in stops], thresholds, 1)
    assert slope * 0.97 == pytest.approx(thresholds.max())


def test_the_final_test_s_only_miss_is_withheld(tmp_path):
    rows = random_rows(3).with_columns(split=pl.lit("dev"))
    test = {"truth": [1] * 7 + [0], "score": [1.0] * 6 + [0.0] * 2, "amount": 4321.0, "w": 1.0}
    frame = pl.concat([rows, pl.DataFrame(test | {"split": "test"})])
    study = study_of(frame, tmp_path, fn_cost="amount", fp_cost="20", split="split")
    record = unpacked(board_report(study.or_recommended()).html)[2]
    assert "its figures are withheld" in record
    assert "4,321" not in record


@pytest.mark.parametrize("threshold", [[], ["--threshold", "0.5"], ["--threshold", "0.36"]])
@pytest.mark.parametrize("size", [40, 900])
def test_many_classes_give_no_weight_away(size, threshold, answer, tmp_path):
    rng = np.random.default_rng(size)
    truth, weights = rng.integers(0, 3, size), rng.lognormal(size=size)
    scores = rng.dirichlet([1] * 3, size) + 0.5 * np.eye(3)[truth]
    frame = pl.DataFrame(scores / 1.5, ["p_0", "p_1", "p_2"])
    frame.with_columns(truth=truth, sample_weight=weights).write_parquet(tmp_path / "k.parquet")
    answer("report", tmp_path / "k.parquet", *threshold, "-o", tmp_path / "r.html")
    table, state, record = unpacked((tmp_path / "r.html").read_text("utf-8"))
    stops = [*stops_of(table), state["cut"]]
    names = ("cells", "column_totals", "right", "flagged", "unsure")
    sums = np.array([np.hstack([stop[name] for name in names]) for stop in stops])
    assert not any(len(given_away(each, weights)) for each in sums.T)
    assert not len(given_away([*sums[-1], *table["row_totals"]], weights))
    assert "average weight" in record
    if size > 100:
        right = weights[(truth == 0) & (scores.argmax(axis=1) == 0)].sum()
        assert stops[-2]["cells"][0] == pytest.approx(right)
        assert len(stops) > 3


def with_segments(**columns):
    """The cut misses every positive of the first 40 rows, and few others."""
    truth = np.arange(1200) % 2
    score = np.where((truth == 1) & (np.arange(1200) >= 40) & (np.arange(1200) % 50 != 1), 0.9, 0.1)
    return pl.DataFrame({"truth": truth, "score": score, **columns})


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("customer_id", "7{:04}"),
        ("x", "p{}@example.org"),
        ("x", "CUS-{:04}"),
        ("x", "49170555{:04}"),
    ],
)
def test_no_id_is_named_though_it_repeats(name, spelling, answer, tmp_path):
    ids = [spelling.format(row // 40) for row in range(1200)]
    country = ["BR"] * 40 + ["DE"] * 1160
    with_segments(**{name: ids}, country=country).write_csv(tmp_path / "rows.csv")
    answer("report", tmp_path / "rows.csv", "-o", tmp_path / "r.html")
    table, state, record = unpacked((tmp_path / "r.html").read_text("utf-8"))
    assert re.findall(r"Where (\S+) is", record) == ["country"]
    assert "Findings that are not named here: 1." in record
    assert not any(each in f"{record} {table['name']} {state['notes']}" for each in ids)


@pytest.mark.parametrize(("rows", "is_named"), [(19, False), (20, True)])
def test_a_segment_needs_twenty_rows(rows, is_named, tmp_path):
    frame = with_segments(country=["IS"] * rows + ["DE"] * (1200 - rows))
    record = unpacked(cutline.report(study_of(frame, tmp_path).data).html)[2]
    assert ("country is IS" in record) == is_named
    assert ("not named here" in record) != is_named


def test_classes_that_are_people_are_numbered(answer, file, tmp_path):
    people = [f"{name}@example.org" for name in "abc"]
    lines = [f"{truth},{said}" for truth in people for said in (*people, truth)]
    answer("report", file("\n".join(["truth,pred", *lines])), "-o", tmp_path / "r.html")
    table, _, record = unpacked((tmp_path / "r.html").read_text("utf-8"))
    assert table["rows"] == ["class 1", "class 2", "class 3"]
    assert "@" not in record + json.dumps(table)


@pytest.mark.parametrize("header", ["truth", "speaker_id"])
def test_the_report_of_classes_has_the_doubts_that_name_nobody(header, answer, file, tmp_path):
    def record(lines):
        path = file("\n".join([f"{header},pred", *lines * 30]))
        answer("report", path, "--truth", header, "--predicted", "pred", "-o", tmp_path / "r.html")
        return unpacked((tmp_path / "r.html").read_text("utf-8"))[2]

    assert "Every answer is right" in record(["kiwi,kiwi", "plum,plum", "lime,lime"])
    said = record(["kiwi,kiwi", "KIWI,plum", "plum,plum", "lime,lime", "lime,quince"])
    if header == "truth":
        assert "No row is really “quince”" in said
        assert "letter case is ignored" in said
    else:
        assert not re.search("(?i)kiwi|plum|lime|quince", said)
        assert "names classes, and is left out" in said


def test_the_sender_is_told_that_the_review_cut_s_cost_is_approximate(command, file, tmp_path):
    rows = ["1,0.9,100", "0,0.5,10", "1,0.5,100", "0,0.1,10", "0,0.1,10"] * 20 + ["1,0.1,7"]
    path = file("\n".join(["y,score,amount", *rows]))
    prices = ["--fp-cost", 20, "--fn-cost", "amount", "--review-cost", 1]
    status, said, _ = command("report", path, *prices, "-o", tmp_path / "r.html")
    assert (status, "Sums at the review cut (0.5) are approximate" in said) == (0, True)
