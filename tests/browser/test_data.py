import os

from playwright.sync_api import expect

from cutline import Sweep
from tests import driving
from tests.browser.looking import counts, expect_counts, expect_data, settled, threshold
from tests.driving import enter, go_to, paste, pick, upload
from tests.lake.agreement import scored_frame
from tests.slow_answers import cells, count


def test_a_reload_keeps_data_and_settings_but_a_copied_link_opens_nothing(page, visit, own_rows):
    upload(page, own_rows[0])
    expect_data(page, "mine.csv")
    enter(page.get_by_label("Price of a miss"), "7")
    enter(page.get_by_test_id("threshold"), "1.2345")
    expect_counts(page, count(*own_rows[1:], 1.2345))
    settled(page)
    page.reload()
    expect_counts(page, count(*own_rows[1:], 1.2345))
    expect(page.get_by_label("Price of a miss")).to_have_value("7")
    expect_data(visit(page.url), "bottles.csv")


def test_bad_input_names_its_cause_and_leaves_what_was_loaded(page, file):
    enter(page.get_by_test_id("threshold"), "0.7")
    settled(page)
    upload(page, file("y,score\n1,0.9\n0,hgih\n1,0.3\n"))
    expect(page.get_by_role("alert")).to_contain_text('line 3: "hgih" is not a number')
    go_to(page, "Threshold")
    expect_counts(page, (127, 96, 113, 11_664))


def test_an_unclear_file_is_asked_about_and_the_proposed_class_swaps(page, file):
    upload(page, file("outcome;old;new\nmug;0,2;0,9\nmug;0,3;0,4\nglass;0,8;0,1\nglass;0,1;\n"))
    expect(page.get_by_role("alert")).to_contain_text("Which column is the model's score?")
    pick(page, "The model's score", "new")
    expect(page.get_by_text("a higher “new” means “mug”")).to_be_visible()
    page.get_by_role("button", name="Open the board").click()
    expect_counts(page, (1, 0, 1, 1))
    expect(page.get_by_text("1 row left out: 1 with no score.")).to_be_visible()
    page.get_by_role("button", name="Swap").click()
    expect_counts(page, (0, 1, 1, 1))
    page.get_by_role("button", name="Flip").click()
    expect_counts(page, (1, 1, 0, 1))


def test_a_pasted_table_and_a_second_file_with_the_truth(page, file):
    go_to(page, "Data")
    page.get_by_text("Paste a table").click()
    paste(
        page.get_by_label("Cells copied from a spreadsheet"), "id\tscore\na\t0.9\nb\t0.6\nc\t0.1\n"
    )
    page.get_by_role("button", name="Use this table").click()
    expect(page.get_by_role("alert")).to_contain_text("what really happened")
    for_truth = page.get_by_test_id("stFileUploader").filter(has_text="If the truth is in another")
    for_truth.locator("input[type=file]").set_input_files(file("id,label\nc,0\nb,0\na,1\n"))
    page.get_by_role("button", name="Open the board").click()
    expect_counts(page, (1, 1, 0, 1))


def test_names_from_the_file_stay_text(page, file):
    bad, good = "<img src=x>{fp}![a](b)", "<a href='c'>$x$</a> :red[d] www.e.test"
    upload(page, file(f"y,<b>score</b>\n{bad},0.9\n{good},0.1\n"))
    expect(page.get_by_test_id("sentence")).to_contain_text(f"Catches 1 of 1 {bad} and")
    for title in ("Choose", "Data", "Threshold"):
        go_to(page, title)
        settled(page)
        main = page.get_by_test_id("stMain")
        expect(main).to_contain_text("<b>score</b>")
        expect(main.locator("img, a, .katex")).to_have_count(0)


def test_the_command_line_opens_a_file_and_no_upload_touches_the_disk(
    visit, own_rows, file, tmp_path
):
    (temporary := tmp_path / "temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(temporary)}
    with driving.dashboard(own_rows[0], "--threshold", "1.5", env=environment) as (address, _):
        page = visit(address)
        expect_data(page, "mine.csv")
        assert (threshold(page), counts(page)) == (1.5, count(*own_rows[1:], 1.5))
        # A temporary file has no name to look for. But the first upload would settle its
        # folder, and with that gone the second would fail.
        upload(page, file("y,score\n" + "1,0.75\n0,0.25\n" * 200_000, "first.csv"))
        expect_data(page, "first.csv")
        temporary.rmdir()
        upload(page, file("y,score\n" + "1,0.75\n0,0.25\n" * 200_000, "second.csv"))
        expect_data(page, "second.csv")


def test_a_folder_of_parquet_files_is_counted_where_it_lies(visit, tmp_path):
    frame, *rows = scored_frame("chances", 100_000)
    frame.write_parquet(tmp_path / "part.parquet")
    with driving.dashboard(tmp_path / "*.parquet") as (address, _):
        page = visit(address)
        expect_counts(page, count(*rows, 0.5))
        enter(page.get_by_test_id("threshold"), "0.6123456")
        expect_counts(page, count(*rows, 0.6123456))
        enter(page.get_by_label("Price of a miss"), "30")
        settled(page)
        page.get_by_role("button", name="Go to cheapest").click()
        expect_counts(page, cells(Sweep(*rows).best(fn_cost=30)))
        go_to(page, "Rows")
        expect(page.get_by_role("alert")).to_contain_text("needs the rows in memory")
