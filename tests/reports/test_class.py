"""A teacher's whole job, from a Moodle export to a student's own report. All names are invented."""

import json
import re
import zipfile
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


def check(essays=ESSAYS, archive="class.zip"):
    options = "--against", write("lib", {"book.txt": BOOK}), "--exclude", "Cyrille*"
    run("check", moodle(archive, essays), "--peers", *options, "--html", "out/", status=1)


@pytest.fixture(autouse=True)
def _checked_class(_own_folder):
    check()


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


def is_usable(page, axe):
    page.evaluate(axe)
    found = page.evaluate("axe.run().then((r) => r.violations.map((v) => [v.id, v.nodes[0].html]))")
    assert found == []
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def open_student(page, name):
    page.locator("tbody").get_by_role("link", name=name).click()
    return page


def dismiss(page, mark, reason):
    page.locator("mark").nth(mark).click()
    page.get_by_label("Why this passage").fill(reason)
    page.get_by_role("button", name="Dismiss").click()
    page.keyboard.press("Escape")


def test_a_folder_has_a_document_for_each_student_with_nothing_of_the_others(browser):
    pages = {path.name: path.read_text("utf-8") for path in Path("out").iterdir()}
    assert len(pages) == 5 and "Not checked" in pages["Dimitra Fox - Essay 1.docx.html"]
    assert [name for name, html in pages.items() if "<script" in html] == ["index.html"]
    assert_private(OWN)
    page = browser.new_page(java_script_enabled=False)
    page.goto(Path(OWN).resolve().as_uri())
    expect(page.locator("h1")).to_have_text("Ann Lee: Essay 1.txt")
    expect(page.locator("dd").first).to_have_text("80%")
    expect(page.locator("h3")).to_have_text(["1B book.txt", "2A another submission"])
    expect(page.locator("input, textarea, button")).to_have_count(0)
    page.close()


@pytest.mark.parametrize("width", [1280, 375])
def test_from_the_overview_to_a_students_copy_with_a_passage_dismissed(visit, axe, width):
    page, remark = visit("out/index.html", width), f"Come and see me.\n{prose('remark', 150)}"
    expect(page.locator("[data-list=unread]")).to_contain_text("Dimitra Fox: Essay 1.docx")
    pair = page.locator("[data-list=sharing] li")
    expect(pair).to_contain_text(
        "Ann Lee: Essay 1.txt and Bogdan Ray: Essay 1.txt 50% of the first"
    )
    expect(pair).to_be_in_viewport()
    assert "Main source" in printed(page) and is_usable(page, axe)
    page.get_by_label("Filter by student").fill("cyrille")
    expect(page.locator("tbody tr:visible")).to_have_count(1)
    page.get_by_label("Filter by student").fill("")
    dismiss(open_student(page, "Ann"), 0, "Set text </script> n p")
    page.get_by_label("Remarks").fill(remark)
    page.reload()
    expect(slot(page, "similarity")).to_have_text("50%")
    assert is_usable(page, axe)

    one, own = saved(page, "Save this report for staff"), saved(page, "Save the student's copy")
    page.get_by_text("Back to the overview").click()
    expect(page.locator("#beside")).to_be_visible()
    for overview in (page, visit(saved(page, "Save everything for staff"), width)):
        expect(overview.locator("tbody .reviewed")).to_have_text("50%")
    staffs = Path(one).read_text("utf-8")
    assert "Bogdan" in staffs and not any(s in staffs for s in ("Dimitra", *SECRETS[-2:]))
    expect(visit(one, width).get_by_label("Remarks")).to_have_value(remark)
    assert_private(own)
    copy = visit(own, width)
    expect(copy.locator("dd").first).to_have_text("50%")
    assert "<script" not in Path(own).read_text("utf-8") and is_usable(copy, axe)
    on_paper = printed(copy)
    for told in ("Dismissed: Set text </script> n p", remark[-60:], "another submission"):
        assert told in on_paper


def test_everyone_has_a_page_and_the_overview_follows_the_review(visit, axe):
    page = visit("out/index.html")
    expect(slot(open_student(page, "Cyrille"), "text")).to_have_text(prose("cy"))
    page.go_back()
    expect(open_student(page, "Dimitra").locator("#view")).to_contain_text("Not checked")
    assert is_usable(page, axe)
    for name in ("Ann", "Bogdan"):
        page.get_by_text("Back to the overview").click()
        dismiss(open_student(page, name), -1, "They wrote it together, as asked")
    page.get_by_text("Back to the overview").click()
    expect(page.locator("[data-list=sharing]")).to_be_hidden()
    expect(page.locator("#overview dd")).to_have_text(["1", "30%", "2 of 3"])
    row = page.locator("tbody tr").first
    expect(row.locator(".tag:visible, .passages, .main-source")).to_have_text(
        ["30% verbatim", "1", "book.txt"]
    )


def test_two_who_copy_one_book_are_no_pair(visit):
    book = prose("long book", 200)
    essay = f"{book} Yours, a friend."
    run(
        "check",
        write("two", {"a.txt": essay, "b.txt": essay}),
        "--peers",
        "--html",
        "two.html",
        "--against",
        write("shelf", {"book.txt": book}),
    )
    expect(visit("two.html").locator("[data-list=sharing]")).to_be_hidden()


def test_two_tabs_merge_and_the_review_outlives_a_check_with_a_late_essay(visit, axe):
    one, other = (open_student(visit("out/index.html"), "Ann") for _ in range(2))
    one.get_by_label("Remarks").fill("From the first tab")
    other.get_by_label("book.txt").uncheck()
    dismiss(other, -1, "From the second")
    expect(other.get_by_label("Remarks")).to_have_value("From the first tab")
    expect(slot(one, "adjustments")).to_contain_text("1 source. Dismissed: 1 passage")

    check(ESSAYS | {"Aaron Late/Essay 1.txt": f"{BOOK} {prose('late', 5)}"}, "class (1).zip")
    page = open_student(visit("out/index.html"), "Ann")
    expect(page.get_by_label("Remarks")).to_have_value("From the first tab")
    expect(page.get_by_label("book.txt")).not_to_be_checked()
    expect(page.get_by_label("Bogdan")).to_be_checked()
    expect(slot(page, "dismissals")).to_contain_text("From the second")


def test_a_remark_that_names_a_classmate_is_asked_about_and_numbers_hold(visit, axe):
    page = open_student(visit("out/index.html"), "Ann")
    page.get_by_label("book.txt").uncheck()
    page.get_by_label("Remarks").fill("Ann, see passage 2.")
    expect(slot(page, "naming")).to_be_hidden()
    expect(page.locator("mark")).to_have_attribute("data-label", "2A")
    page.get_by_label("Remarks").fill("Ann, passage 2 is bogdan's.")
    expect(slot(page, "naming")).to_contain_text("names Bogdan Ray")
    page.get_by_text("Back to the overview").click()
    page.get_by_role("button", name="Save the students' copies").click()
    expect(page.get_by_role("dialog")).to_contain_text("Ann Lee: Essay 1.txt names Bogdan Ray")
    assert is_usable(page, axe)
    with zipfile.ZipFile(saved(page, "Save with the names")) as archive:
        assert {*archive.namelist(), "index.html"} == {path.name for path in Path("out").iterdir()}
        archive.extractall("back")
    copy = visit(OWN.replace("out/", "back/"))
    expect(copy.locator("h3")).to_have_text(["2A another submission"])
    expect(copy.locator(".remarks")).to_contain_text("passage 2 is")


def test_the_same_job_in_two_tabs_of_firefox(firefox):
    def find(selector):
        return Wait(firefox).until(lambda _: firefox.find_elements(By.CSS_SELECTOR, selector))[0]

    first, second = firefox.current_window_handle, firefox.open(type="tab")["handle"]
    for tab in (first, second):
        firefox.switch_to_window(tab)
        firefox.navigate(Path("out/index.html").resolve().as_uri())
        find("tbody a").click()
    find("[data-slot=reason]").send_keys("Set text")
    find(".dismiss button").click()
    firefox.switch_to_window(first)
    find("textarea").send_keys("See me")
    check()
    firefox.refresh()
    assert find("[data-slot=similarity]").text == "50%"
    find("[data-slot=handBack]").click()
    (own,) = Wait(firefox, 20).until(
        lambda _: [f for f in Path("saved").glob("*.html") if f.stat().st_size]
    )
    assert_private(own)
    firefox.navigate(own.resolve().as_uri())
    assert (find("dd").text, find(".remarks p").text) == ("50%", "See me")
    assert find(".passage .adjusted").text.endswith("Set text")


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
