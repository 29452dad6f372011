"""Questions about a file, the second file and the filter, with real keys."""

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

from tests.browser.looking import expect_counts, expect_data, settled
from tests.driving import enter, go_to, pick, type_over, upload
from tests.slow_answers import count


@pytest.fixture
def frame():
    rng = np.random.default_rng(4)
    truth = rng.random(400) < 0.3
    return pl.DataFrame(
        {
            "id": [f"p{n}" for n in range(400)],
            "site": rng.choice(["north", "south"], 400),
            "outcome": np.where(truth, "Poor", "Good"),
            "score_a": (truth * 0.3 + rng.random(400) * 0.7).round(3),
            "score_b": (truth * -0.1 + 0.1 + rng.random(400) * 0.9).round(3),
        }
    )


def matrix(frame, score="score_a"):
    return count((frame["outcome"] == "Poor").to_numpy(), frame[score].to_numpy(), 0.5)


def add_filter(page, column, sign, value):
    page.get_by_role("button", name="Filter", exact=True).click()
    pick(page, "Use only rows where", column)
    pick(page, "Comparison", sign)
    type_over(page.get_by_label("Value", exact=True), value)
    page.get_by_role("button", name="Add the filter").click()


def test_a_filter_is_a_chip_on_every_page_and_survives_a_reload(page, file, frame):
    upload(page, file(frame.drop("score_b").write_csv()))
    expect_counts(page, matrix(frame))
    enter(page.get_by_label("Price of a miss"), "7")
    settled(page)
    add_filter(page, "site", "is", "west")
    expect(page.get_by_role("alert")).to_contain_text("No row of scores.csv")
    enter(page.get_by_label("Value", exact=True), "North")
    north = matrix(frame.filter(site="north"))
    expect_counts(page, north)
    for title in ("Choose", "Rows", "Segments", "Share", "Data", "Threshold"):
        go_to(page, title)
        settled(page)
        expect(page.get_by_role("button", name="site=North")).to_be_visible()
    page.reload()
    expect_counts(page, north)
    expect_data(page, "scores.csv where site=North")
    page.get_by_role("button", name="site=North").click()
    expect_counts(page, matrix(frame))
    expect(page.get_by_label("Price of a miss")).to_have_value("7")


def test_a_filter_settles_a_label_that_means_ignore(page, file):
    upload(page, file("target,preds\n1,0.9\n0,0.6\n1,0.4\n0,0.1\n0,0.2\n-1,0.8\n"))
    expect(page.get_by_role("alert")).to_contain_text("3 classes")
    add_filter(page, "target", "is not", "-1")
    page.get_by_role("button", name="Open the board").click()
    expect_counts(page, (1, 1, 1, 2))


def test_the_positive_class_stays_when_the_score_changes(page, file, frame):
    upload(page, file(frame.write_csv()))
    pick(page, "The model's score", "score_a")
    expect(page.get_by_text("a higher “score_a” means “Poor”")).to_be_visible()
    pick(page, "The model's score", "score_b")
    page.get_by_role("button", name="Open the board").click()
    expect_counts(page, matrix(frame, "score_b"))


@pytest.mark.parametrize("truth_first", [False, True])
def test_half_of_the_data_brings_an_offer_to_add_the_rest(truth_first, page, file, frame):
    scores = file(frame.select("id", "score_a").write_csv())
    truth = file(frame.select(patient="id", outcome="outcome").reverse().write_csv(), "truth.csv")
    first, second = (truth, scores) if truth_first else (scores, truth)
    upload(page, first)
    expect(page.get_by_text("in another file, add it here")).to_be_visible()
    page.locator("input[type=file]").nth(1).set_input_files(second)
    page.get_by_role("button", name="Open the board").click()
    expect_counts(page, matrix(frame))


def test_a_measurement_is_not_taken_for_the_score_and_nothing_is_lost(page, file):
    rows = "".join(f"{n},{'left' if n % 3 else 'stayed'},{n * 7 % 72}\n" for n in range(200))
    upload(page, file("id,status,tenure\n" + rows))
    expect(page.get_by_role("alert")).to_contain_text('It could be "tenure"')
    go_to(page, "Threshold")
    expect_counts(page, (168, 384, 72, 11_376))


def test_the_picker_names_another_code_page(page, file):
    upload(page, file("y;score\nšťastný;0,9\nžádný;0,2\nšťastný;0,7\n".encode("cp1250")))
    expect(page.get_by_role("alert")).to_be_visible()
    settled(page)
    page.get_by_role("combobox", name="Code page").click()
    page.get_by_role("option", name="1250").click()
    expect(page.get_by_text("means “šťastný”")).to_be_visible()
