"""From a file to a decision, away from the checkout. `make test-lowest` runs this on the wheel."""

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

import cutline
from tests import driving
from tests.browser.looking import counts, expect_counts, expect_data, threshold
from tests.slow_answers import count


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def drag_and_check(page, truth, scores):
    expect(driving.slider(page)).to_be_visible()
    before = counts(page)
    driving.point_at(page, driving.slider(page), 0.3)
    page.mouse.down()
    driving.point_at(page, driving.slider(page), 0.7)
    assert counts(page) == count(truth, scores, threshold(page)) != before
    page.mouse.up()


@pytest.mark.parametrize("form", ["csv", "parquet", "xlsx", "jsonl"])
def test_the_commands_choose_a_cut_and_apply_it(command, answer, own_rows, form):
    path, truth, scores = own_rows
    rows, name = pl.read_csv(path).head(500), f"rows.{form}"
    writer = {"xlsx": "excel", "jsonl": "ndjson"}.get(form, form)
    getattr(rows, f"write_{writer}")(name)
    truth, scores = truth[:500], scores[:500]
    costs = [fp + 5 * fn for _, fp, fn, _ in (count(truth, scores, cut) for cut in scores)]

    answer("best", name, "--fn-cost", 5, "--save", "decision.json")
    answer("apply", "decision.json", name, "-o", "labelled.csv")
    flagged = pl.read_csv("labelled.csv").to_series(-1).to_numpy() == 1
    assert np.sum(flagged & (truth == 0)) + 5 * np.sum(~flagged & (truth == 1)) == min(costs)
    status, rule, _ = command("rule", "decision.json", "sql")
    assert (status, "y_score" in rule) == (0, True)


def test_the_board_from_python(visit, own_rows, tmp_path):
    _, truth, scores = own_rows
    cutline.board(truth, scores, fn_cost=5).save("board.html")
    drag_and_check(visit((tmp_path / "board.html").as_uri(), offline=True), truth, scores)


def test_the_report(answer, visit, own_rows, tmp_path):
    answer("report", own_rows[0], "--fn-cost", 5, "-o", "report.html")
    drag_and_check(visit((tmp_path / "report.html").as_uri(), offline=True), *own_rows[1:])


def test_the_dashboard(visit, own_rows):
    path, truth, scores = own_rows
    with driving.dashboard() as (address, _):
        page = visit(address)
        expect_data(page, "bottles.csv")
        driving.upload(page, path)
        expect_data(page, "mine.csv")
        expect_counts(page, count(truth, scores, 0))
        drag_and_check(page, truth, scores)
