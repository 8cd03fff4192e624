"""A teacher's whole job, from a Moodle export to a student's own report. All names are invented."""

import json
import re
from pathlib import Path

import pypdfium2
import pytest
from marionette_driver import By, Wait
from playwright.sync_api import expect

import echoline
from support import moodle, prose, run, write

BOOK, SHARED = prose("book", 60), prose("shared", 100)
ESSAYS = {
    "Ann Lee/Essay 1.txt": f"{prose('ann', 20)} {BOOK} {prose('ann2', 20)} {SHARED}",
    "Bogdan Ray/Essay 1.txt": f"{SHARED.replace(' the ', ' zebu ')} {prose('bo', 300)}",
    "Cyrille Dee/Essay 1.txt": prose("cy"),
    "Dimitra Fox/Essay 1.docx": b"PK\x03\x04",
}
SECRETS = ("Bogdan", "Cyrille", "Dimitra", "zebu", "48101", prose("bo", 10), prose("cy", 10))
OWN = "out/Ann Lee - Essay 1.txt.html"


@pytest.fixture(autouse=True)
def _checked_class(_own_folder):
    options = (
        "--against",
        write("lib", {"book.txt": BOOK}),
        "--exclude",
        "Cyrille*",
        "--html",
        "out/",
    )
    run("check", moodle("class.zip", ESSAYS), "--peers", *options, status=1)


def slot(page, name):
    return page.locator(f"[data-slot={name}]")


def assert_private(path):
    page = Path(path).read_text("utf-8")
    assert [secret for secret in SECRETS if secret in page] == []


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    download.value.save_as(download.value.suggested_filename)
    return download.value.suggested_filename


def printed(page):
    sheets = pypdfium2.PdfDocument(page.pdf(format="A4"))
    return " ".join(" ".join(one.get_textpage().get_text_range() for one in sheets).split())


def test_a_folder_has_a_report_for_each_student_with_nothing_of_the_others(visit):
    assert len(list(Path("out").iterdir())) == 4
    assert_private(OWN)
    page = visit(OWN)
    expect(page.locator("h1")).to_have_text("Ann Lee: Essay 1.txt")
    expect(slot(page, "similarity")).to_have_text("80%")
    page.locator("mark").last.click()
    expect(page.locator(".chosen h3")).to_contain_text("another submission")


@pytest.mark.parametrize("width", [1280, 375])
def test_from_the_overview_to_a_students_copy_with_a_passage_dismissed(visit, axe, width):
    page = visit("out/index.html", width)
    expect(page.locator("#unread")).to_contain_text("Dimitra Fox: Essay 1.docx")
    expect(page.locator(".graph circle")).to_have_count(3)
    assert "Main source" in printed(page)
    page.get_by_label("Filter by student").fill("cyrille")
    expect(page.locator("tbody tr:visible")).to_have_count(1)
    page.get_by_label("Filter by student").fill("")
    page.locator("tbody a").first.click()
    page.locator("mark").first.click()
    page.get_by_label("Why this passage").fill("Set text </script> n p")
    page.get_by_role("button", name="Dismiss").click()
    page.keyboard.press("Escape")
    page.get_by_label("Remarks").fill("Please come and see me.")
    page.reload()
    expect(slot(page, "similarity")).to_have_text("50%")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.evaluate(axe)
    assert page.evaluate("axe.run().then((found) => found.violations.map((one) => one.id))") == []

    whole, own = saved(page, "Save a copy"), saved(page, "Save a copy for the student")
    page.get_by_text("Back to the overview").click()
    for overview in (page, visit(whole, width)):
        expect(overview.locator("tbody .reviewed")).to_have_text("50%")
    assert_private(own)
    copy = visit(own, width)
    expect(slot(copy, "similarity")).to_have_text("50%")
    on_paper = printed(copy)
    for told in (
        "Dismissed, 60 words: Set text </script> n p",
        "come and see me",
        "another submission",
    ):
        assert told in on_paper


def test_the_same_job_in_firefox(firefox):
    def find(selector):
        return Wait(firefox).until(lambda _: firefox.find_elements(By.CSS_SELECTOR, selector))[0]

    firefox.navigate(Path("out/index.html").resolve().as_uri())
    find("tbody a").click()
    find("[data-slot=reason]").send_keys("Set text")
    find(".dismiss button").click()
    firefox.refresh()
    assert find("[data-slot=similarity]").text == "50%"
    find("[data-slot=handBack]").click()
    (own,) = Wait(firefox, 20).until(
        lambda _: [f for f in Path("saved").glob("*.html") if f.stat().st_size]
    )
    assert_private(own)
    firefox.navigate(own.resolve().as_uri())
    assert find("[data-slot=similarity]").text == "50%"
    assert find(".dismissals").text.endswith("Set text")


def test_a_book_opens_at_the_chosen_sentence_and_shows_what_was_cut(visit):
    first, cut, second = prose("first", 3000), prose("cut", 400), prose("second", 1500)
    text = f"{first} {prose('new', 300)}\n\n{second}"
    echoline.report(echoline.compare(text, f"{first} {cut} {second}")).save("book.html")
    page, wanted = visit("book.html"), first.split(". ")[250]
    page.get_by_label("Find in the text").fill(wanted.upper())
    page.keyboard.press("Enter")
    expect(page.locator(".finder output")).to_have_text("1 of 1")
    box = "(name) => [...CSS.highlights.get(name)][0].getClientRects()[0].toJSON()"
    found = page.evaluate(box, "found")
    page.mouse.click(found["x"] + 3, found["y"] + 5)
    assert page.evaluate("String([...CSS.highlights.get('sentence')][0])").startswith(wanted)
    assert 0 < page.evaluate(box, "sentence")["y"] < 800
    page.locator("mark").last.focus()
    page.keyboard.press("Enter")
    page.get_by_text("Cut before this passage: 400 words").click()
    expect(slot(page, "cutText")).to_have_text(cut[:-1])


def test_a_pair_that_shows_from_one_side_opens_from_both(visit):
    long = prose("long", 1500)
    words = long.split()
    summary = " and so ".join(" ".join(words[at : at + 8]) for at in range(100, 1400, 160))
    run("pairs", write("two", {"long.txt": long, "summary.txt": summary}), "--html", "pairs.html")
    data = re.search(r'id="data">(.*?)</script>', Path("pairs.html").read_text("utf-8"))[1]
    assert [view["counts"] for view in json.loads(data)["views"]] == [False, True]
    page = visit("pairs.html")
    page.locator(".clusters").get_by_role("link", name="long.txt").click()
    expect(page.locator("h1")).to_have_text("long.txt")
    expect(slot(page, "similarity")).to_have_text("0%")
    expect(page.locator("mark").first).to_be_visible()
