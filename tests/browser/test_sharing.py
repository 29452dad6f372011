import re

import nbformat
import polars as pl
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from cutline import Sweep
from tests.browser.looking import counts, expect_counts, expect_data, settled, threshold
from tests.driving import ROOT, download, enter, go_to, point_at, slider, type_over
from tests.slow_answers import cells, count

FRAUD = ROOT / "data" / "fraud.csv"


def keep_scenario(page, name):
    page.get_by_role("button", name="Scenarios").click()
    enter(page.get_by_label("Name of the scenario"), name)
    page.keyboard.press("Escape")


@pytest.fixture
def report(answer, visit, own_rows, tmp_path):
    answer("report", own_rows[0], "-o", tmp_path / "report.html")
    page = visit((tmp_path / "report.html").as_uri(), offline=True)
    expect_data(page, "mine.csv")
    return page


def test_the_report_is_live_with_no_network(report, own_rows):
    rows = own_rows[1:]
    point_at(report, slider(report), 0.3)
    report.mouse.down()
    point_at(report, slider(report), 0.6)
    assert counts(report) == count(*rows, threshold(report))
    report.mouse.up()
    type_over(report.get_by_label("Price of a miss"), "12")
    report.get_by_role("button", name="Go to cheapest").click()
    best = Sweep(*rows).best(fn_cost=12)
    assert (counts(report), threshold(report)) == (cells(best), best.threshold)
    expect(report.get_by_test_id("cost")).to_have_text(f"{best.fp + 12 * best.fn:,}")
    enter(report.get_by_test_id("threshold"), "1.23456789")
    assert threshold(report) == pytest.approx(1.2346, abs=0.01)
    assert counts(report) == count(*rows, threshold(report))


def test_presenting_scenarios_dots_and_pictures(report, tmp_path):
    first = counts(report)
    keep_scenario(report, "today")
    slider(report).press("PageUp")
    type_over(report.get_by_label("Price of a miss"), "9")
    keep_scenario(report, "<b>cautious</b>")
    picture = download(report, "Save image", tmp_path / "matrix.png")
    assert picture.read_bytes().startswith(b"\x89PNG")

    size = report.get_by_test_id("sentence").bounding_box()["height"]
    slider(report).press("p")
    assert report.get_by_test_id("sentence").bounding_box()["height"] > 1.2 * size
    expect(report.get_by_role("button", name="Pin as in use")).to_be_hidden()
    report.keyboard.press("1")
    assert counts(report) == first
    expect(report.get_by_label("Price of a miss")).to_have_value("1")
    expect(report.get_by_test_id("dots")).to_contain_text(f"{first[0] / 20:.0f} caught")
    report.keyboard.press("s")
    expect(report.get_by_test_id("scenarios").get_by_role("button")).to_have_text(
        ["today", "<b>cautious</b>"]
    )


def test_the_record_prints_on_one_page(answer, visit, tmp_path):
    decision = ROOT / "tests" / "cli" / "decision_v1.json"
    answer("report", FRAUD, "--decision", decision, "--split", "split", "-o", tmp_path / "r.html")
    page = visit((tmp_path / "r.html").as_uri())
    for words in ("held-out", "country is BR", "at most 1,000 rows flagged", "cautious"):
        expect(page.locator(".record")).to_contain_text(words)
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1


def test_the_report_of_many_classes_keeps_names_as_text(answer, visit, file, tmp_path):
    odd = "</script><img src=x>"
    path = file(f"truth,pred\n{odd},b\nb,b\nc,{odd}\n", "<i>names.csv")
    answer("report", path, "-o", tmp_path / "r.html")
    page = visit((tmp_path / "r.html").as_uri(), offline=True)
    expect(page.get_by_test_id("cell-0-1")).to_have_text("1")
    expect(page.locator(".record")).to_contain_text(odd)
    expect(page.locator("img, i")).to_have_count(0)


def test_a_link_to_a_sample_reopens_the_same_view(page, visit):
    enter(page.get_by_label("Price of a miss"), "25")
    enter(page.get_by_test_id("threshold"), "0.7")
    keep_scenario(page, "today")
    expect(page).to_have_url(re.compile("scenarios"))
    other = visit(page.url)
    expect_counts(other, (127, 96, 113, 11_664))
    expect(other.get_by_label("Price of a miss")).to_have_value("25")
    expect(other.get_by_test_id("scenarios")).to_contain_text("today")
    expect_data(visit(page.url.replace("threshold=0.7", "threshold=high")), "score ≥ 0.5")


def test_save_load_check_and_apply_agree_with_the_board(visit, address, answer, tmp_path):
    page = visit(f"{address}/?sample=fraud&threshold=0.31415&fp_cost=7")
    expect_data(page, "0.31415")
    keep_scenario(page, "today")
    settled(page)
    shown, cost = counts(page), page.get_by_test_id("cost").inner_text()
    go_to(page, "Share")
    saved = download(page, "Save the decision", tmp_path / "decision.json")
    assert tuple(answer("check", saved, FRAUD)["matrix"].values()) == shown
    page.locator("input[type=file]").last.set_input_files(FRAUD)
    labelled = pl.read_csv(download(page, "Download the labelled rows", tmp_path / "labels.csv"))
    assert labelled.filter(prediction="fraud")["outcome"].to_list().count("fraud") == shown[0]
    expect_counts(visit(download(page, "Download the report", tmp_path / "r.html").as_uri()), shown)

    other = visit(f"{address}/share?sample=fraud")
    other.locator("input[type=file]").first.set_input_files(saved)
    expect(other.get_by_text("made on this very data")).to_be_visible()
    go_to(other, "Threshold")
    expect_counts(other, shown)
    expect(other.get_by_test_id("cost")).to_have_text(cost)
    expect(other.get_by_test_id("scenarios")).to_contain_text("today")


def test_the_board_in_a_notebook(visit, file):
    code = "import cutline\ncutline.board([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1], fn_cost=3)"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    NotebookClient(notebook, timeout=60).execute()
    (output,) = notebook.cells[0].outputs
    page = visit(
        file(f"<meta charset=utf-8>{output.data['text/html']}", "notebook.html").as_uri(),
        offline=True,
    )
    board = page.frame_locator("iframe")
    expect_counts(board, (2, 1, 0, 1))
    slider(board).press("ArrowRight")
    expect_counts(board, (1, 1, 1, 1))
    expect(board.get_by_test_id("cost")).to_have_text("4")
