import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from tests.slow_answers import count

BOTH = ("--score", "new", "--score", "old")
BAND = ("--fp-cost", 4, "--fn-cost", "amount", "--review-cost", 1.5)


def orders(seed=0, rows=2000):
    rng = np.random.default_rng(seed)
    truth = rng.random(rows) < 0.1
    new, old = (1 / (1 + np.exp(3 - gap * truth - rng.normal(size=rows))) for gap in (2.5, 1.5))
    amount = rng.lognormal(4, 1, rows).round(2)
    return pl.DataFrame({"y": truth.astype(int), "new": new, "old": old, "amount": amount})


def cells(model):
    return [model["matrix"][cell] for cell in ("tp", "fp", "fn", "tn")]


@pytest.mark.parametrize("turned", ["new", "old"])
def test_each_score_has_its_own_direction(turned, answer, command, file):
    frame = orders()
    path = file(frame.with_columns(-pl.col(turned)).write_csv())
    status, _, errors = command("compare", path, *BOTH)
    assert (status, f'"{turned}" points' in errors, "--lower-score" in errors) == (2, True, True)
    assert command("compare", path, *BOTH, "--lower")[0] == 2

    models = answer("compare", path, *BOTH, "--lower-score", turned)["models"]
    for model in models:
        assert model["roc_auc"] == pytest.approx(roc_auc_score(frame["y"], frame[model["score"]]))
        assert model["rule"] == ("<=" if model["score"] == turned else ">=")
    assert "For “old”, a" in command("compare", path, *BOTH, "--lower-score", turned)[1]


def test_lower_is_about_all_scores_and_lower_score_names_one_of_them(answer, command, file):
    path = file(orders().with_columns(-pl.col("new", "old")).write_csv())
    assert [m["rule"] for m in answer("compare", path, *BOTH, "--lower")["models"]] == ["<="] * 2
    assert "point the other way" in " ".join(answer("compare", path, *BOTH)["notes"])
    status, _, errors = command("compare", path, *BOTH, "--lower-score", "amount")
    assert (status, '"amount"' in errors) == (2, True)


def test_directions_in_python():
    frame = orders()
    scores = {"new": frame["new"], "old": -frame["old"]}
    with pytest.raises(cutline.Doubt, match=r'"old" points.*lower_score'):
        cutline.compare(frame["y"], scores)
    with pytest.raises(cutline.InputError, match="older"):
        cutline.compare(frame["y"], scores, lower_score="older")
    found = cutline.compare(frame["y"], list(scores.values()), lower_score=[2])
    assert found.aucs[1].value == pytest.approx(roc_auc_score(frame["y"], frame["old"]))


def test_a_rival_that_is_only_useless_raises_no_question():
    frame = orders(rows=400)
    noise = np.random.default_rng(5).random(400)
    noise *= 1 if roc_auc_score(frame["y"], noise) < 0.5 else -1
    assert cutline.compare(frame["y"], [frame["new"], noise]).aucs[1].value < 0.5


def test_a_rival_in_grades_is_met_where_it_can_cut(answer, command, file):
    frame = orders().with_columns(old=(pl.col("old").rank() - 1) // 200)
    words = ("compare", file(frame.write_csv()), *BOTH, "--threshold", 0.5)
    found, own = answer(*words), (frame["new"] >= 0.5).sum()
    assert [model["metrics"]["flagged"] for model in found["models"]] == [200, 200]
    assert found["moved_from"]["threshold"] == 0.5
    assert f"would flag {own} rows" in found["notes"][0]
    assert "compared at 200" in command(*words)[1]
    new, old = answer(*words, "--match", "recall")["models"]
    assert new["matrix"]["tp"] == old["matrix"]["tp"] == found["models"][1]["matrix"]["tp"]


@pytest.mark.parametrize("match", ["flagged", "recall", "best"])
def test_with_a_review_band_the_first_model_costs_what_best_says(match, answer, file):
    frame = orders()
    path = file(frame.write_csv())
    found = answer("compare", path, *BOTH, *BAND, "--match", match)
    new, old = found["models"]
    assert new["cost"]["total"] == answer("best", path, "--score", "new", *BAND)["cost"]["total"]

    acts, seen = (frame["old"] >= each["threshold"] for each in (old, old["review"]))
    fraud = frame["y"] == 1
    cost = 4 * (acts & ~fraud).sum() + 1.5 * (seen & ~acts).sum()
    cost += frame["amount"].filter(fraud & ~seen).sum()
    assert old["cost"]["total"] == pytest.approx(cost)
    (difference,) = found["differences"]
    low, high = difference["saving"]["interval"]
    assert low < difference["saving"]["value"] == pytest.approx(cost - new["cost"]["total"])
    assert difference["saving"]["value"] < high
    if match == "flagged":
        assert new["review"]["reviewed"] == old["review"]["reviewed"] > 0
        assert new["metrics"]["flagged"] == old["metrics"]["flagged"]
    if match == "recall":
        assert difference["catches"]["value"] == 0

    prices = {"fp_cost": 4, "fn_cost": frame["amount"], "review_cost": 1.5}
    both = cutline.compare(frame["y"], [frame["new"], frame["old"]], **prices)
    cuts = both.at((new["threshold"], new["review"]["threshold"]), match)
    assert cuts[1].cost == pytest.approx(cost)


def test_with_a_review_band_a_typed_threshold_is_the_one_to_act_on(answer, file):
    found = answer("compare", file(orders().write_csv()), *BOTH, *BAND, "--threshold", 0.8)
    assert found["models"][0]["threshold"] == 0.8 > found["models"][0]["review"]["threshold"]


@pytest.mark.parametrize("how", ["file", "split"])
@pytest.mark.parametrize("cut", [(), ("--threshold", 0.2)])
def test_final_figures_are_of_the_test_rows(how, cut, answer, command, file):
    development, test = (orders(seed).with_columns(-pl.col("old")) for seed in (0, 1))
    gap = pl.when(pl.int_range(pl.len()) >= 5).then("old")
    test = test.with_columns(old=gap)
    options = (*BOTH, "--lower-score", "old", "--fn-cost", 9, *cut)
    alone = answer("compare", path := file(development.write_csv(), "first.csv"), *options)
    if how == "file":
        words = (path, "--test-file", file(test.write_csv(), "second.csv"))
    else:
        parts = [development.with_columns(part=pl.lit("valid"))]
        parts.append(test.with_columns(part=pl.lit("test")))
        words = (file(pl.concat(parts).write_csv()), "--split", "part")
    found = answer("compare", *words, *options)
    assert found["development"]["models"] == alone["models"]
    assert (found["rows"], found["left_out"]) == (1995, 5)
    test = test.drop_nulls()
    for model, chosen, sign in zip(found["models"], alone["models"], (1, -1), strict=True):
        scores, truth = sign * test[model["score"]].to_numpy(), test["y"].to_numpy() == 1
        assert model["threshold"] == chosen["threshold"]
        assert cells(model) == list(count(truth, scores, sign * model["threshold"]))
        assert model["roc_auc"] == pytest.approx(roc_auc_score(truth, scores))
    text = command("compare", *words, *options)[1]
    assert text.index("(final test rows)") < text.index("(development rows)")


def test_a_rival_on_another_scale_in_the_test_file_is_refused(command, file):
    second = file(orders(1).with_columns(pl.col("old") * 100).write_csv(), "second.csv")
    status, _, errors = command("compare", file(orders().write_csv()), *BOTH, "--test-file", second)
    assert (status, '"old"' in errors) == (2, True)
