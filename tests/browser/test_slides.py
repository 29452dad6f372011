from playwright.sync_api import expect

from tests.driving import go_to


def type_into(page, label, text, then):
    page.get_by_label(label).click()
    page.keyboard.type(text)
    page.keyboard.press(then)


def test_a_slide_of_shares_is_asked_about_and_then_counted(page):
    go_to(page, "Classes")
    slide = "Predicted spam ham\nspam 80% 3%\nham 20% 97%"
    type_into(page, "Type or paste the counts", slide, "ControlOrMeta+Enter")
    expect(page.get_by_text("could name either axis")).to_be_visible()
    page.get_by_text("Columns", exact=True).click()
    expect(page.get_by_text("What are the real sizes of")).to_be_visible()
    type_into(page, "The real size of each class", "100 900", "Enter")
    expect(page.get_by_text("95.3% of the answers are right (953 of 1,000)")).to_be_visible()
    expect(page.get_by_text("The columns are read as the truth")).to_be_visible()
