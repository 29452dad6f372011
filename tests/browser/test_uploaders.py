import urllib.request

from playwright.sync_api import expect

from tests import driving
from tests.browser.looking import expect_data, settled


def test_streamlit_keeps_no_copy_of_any_upload(visit, answer, own_rows, file, tmp_path):
    def expect_no_copy():
        settled(page)
        with urllib.request.urlopen(f"{address}/_stcore/metrics") as metrics:
            held = metrics.read().decode()
        assert "cache_memory_bytes{" in held
        assert "UploadedFileManager" not in held

    def give(label, path):
        uploader = page.get_by_test_id("stFileUploader").filter(has_text=label)
        uploader.locator("input[type=file]").set_input_files(path)

    answer("best", own_rows[0], "--fn-cost", 5, "--save", tmp_path / "decision.json")
    with driving.dashboard() as (address, _):
        page = visit(address)
        for name in ("first.csv", "second.csv"):
            driving.upload(page, file(own_rows[0].read_bytes(), name))
            expect_data(page, name)
            expect_no_copy()
        driving.go_to(page, "Share")
        give("Load a decision", tmp_path / "decision.json")
        expect(page.get_by_text("Loaded decision.json")).to_be_visible()
        expect_no_copy()
        give("A file with scores", own_rows[0])
        expect(page.get_by_role("button", name="Download the labelled rows").first).to_be_visible()
        expect_no_copy()
