"""Whole reviews of a kept check, by two teachers, on a bad network. All names are invented."""

import io
import re
import zipfile
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest
from marionette_driver import By, Wait
from playwright.sync_api import expect

from serving import Server
from support import moodle, prose

READING, SHARED = prose("reading", 60), prose("shared", 100)
ESSAYS = {
    "Ann Lee/a.txt": f"{prose(1, 40)} {READING} {prose(2, 40)} {SHARED}",
    "Bogdan Ray/a.txt": f"{SHARED} {prose(3, 100)}",
    "Dimitra Fox/a.docx": b"PK\x03\x04",
}
_COURSES = count()
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("reviews") / "w", "--jobs", 1, "--rate", 1000) as running:
        running.client.put("/api/documents/a reading", json={"text": f"{prose(4, 20)} {READING}"})
        running.tokens = {name: running.token(name, "review") for name in ("Tutor", "Marker")}
        yield running


@pytest.fixture
def course(server):
    """Both teach it. `check` gives the path of a new check of its class."""
    api = server.using(server.tokens["Tutor"])
    made = api.post("/api/courses", json={"name": f"Course {next(_COURSES)}"}).json()["id"]
    api.put(f"/api/courses/{made}/members/Marker").raise_for_status()

    def check(essays=ESSAYS, name="class.zip"):
        with Path(moodle(name, essays)).open("rb") as file:
            started = api.post("/api/checks", files={"files": file}, data={"course": made})
        return f"/checks/{server.ended(started)['id']}"

    return SimpleNamespace(api=api, check=check, path=check())


@pytest.fixture
def anns_page(browser, server, course):
    """Opens it as a teacher, in a browser of their own. A script's error fails the test."""
    contexts, errors = [], []

    def opened(teacher, path=course.path):
        contexts.append(context := browser.new_context())
        context.on("weberror", lambda error: errors.append(error.error))
        (page := context.new_page()).goto(f"{server.address}/?token={server.tokens[teacher]}")
        page.goto(server.address + path)
        page.locator("tbody").get_by_role("link", name="Ann Lee").click()
        return page

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


def anns_review(course):
    reviews = course.api.get(f"/api{course.path}/reviews").json()
    (review,) = (one for query, one in reviews.items() if "Ann" in query)
    return review


def dismiss(page, mark, reason):
    page.locator("mark").nth(mark).click()
    page.get_by_label("Why this passage").fill(reason)
    page.get_by_role("button", name="Dismiss").click()


def is_saved(page):
    expect(page.locator("#saved")).to_have_text("Saved.")


def test_changes_outlast_a_cut_network_a_reload_and_a_restart(server, course, anns_page):
    page, asked = anns_page("Tutor"), []
    page.context.set_offline(True)
    page.get_by_label("Remarks").fill("Written offline")
    expect(page.locator("#saved")).to_contain_text("Not saved yet")
    expect(page.locator("#saved")).to_be_in_viewport()
    page.get_by_role("link", name="Next document").click()
    page.route("**/review", lambda route: route.abort())
    page.context.set_offline(False)
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.reload()
    assert asked == ["beforeunload"]

    server.kill()
    page.unroute("**/review")
    page.get_by_label("Remarks").fill("Written while it was down")
    expect(page.locator("#saved")).to_contain_text("cannot be reached")
    server.start()
    is_saved(page)
    reviews = course.api.get(f"/api{course.path}/reviews").json().values()
    assert {one["remarks"] for one in reviews} == {"Written offline", "Written while it was down"}
    page.reload()
    assert asked == ["beforeunload"]


def test_changes_wait_for_a_teacher_who_was_signed_out(server, course, anns_page):
    page = anns_page("Tutor")
    page.context.clear_cookies()
    page.get_by_label("Remarks").fill("After hours")
    expect(page.get_by_role("link", name="Sign in again")).to_be_in_viewport()
    page.context.new_page().goto(f"{server.address}/?token={server.tokens['Tutor']}")
    is_saved(page)
    assert anns_review(course)["remarks"] == "After hours"


def test_an_answer_that_is_lost_makes_no_conflict_with_oneself(course, anns_page):
    page = anns_page("Tutor")
    page.route("**/reviews", lambda route: route.abort())
    page.route("**/review", lambda route: (route.fetch(), route.abort()))
    page.get_by_label("Remarks").fill("It arrived")
    expect(page.locator("#saved")).to_contain_text("Not saved yet")
    page.get_by_label("Remarks").fill("It arrived, and so must this")
    page.unroute_all(behavior="wait")
    is_saved(page)
    assert anns_review(course)["remarks"] == "It arrived, and so must this"


def test_colleagues_are_merged_and_two_remarks_are_a_conflict(course, anns_page, axe):
    tutor, marker = anns_page("Tutor"), anns_page("Marker")
    marker.context.set_offline(True)
    dismiss(marker, -1, "Group work")
    marker.get_by_label("Remarks").fill("Marker's view")
    tutor.get_by_label("a reading").uncheck()
    tutor.get_by_label("Remarks").fill("Tutor's view")
    is_saved(tutor)
    marker.context.set_offline(False)
    conflict = marker.get_by_role("group", name="A conflict")
    expect(conflict).to_contain_text(re.compile("Tutor saved this.*Tutor's view", re.S))
    expect(marker.locator("#saved")).to_contain_text("conflicts")
    kept = anns_review(course)
    assert (kept["remarks"], kept["sources"]) == ("Tutor's view", ["a reading"])
    assert [(one["reason"], one["by"]) for one in kept["dismissed"]] == [("Group work", "Marker")]
    marker.evaluate(axe)
    assert marker.evaluate("axe.run().then((r) => r.violations.map((v) => v.id))") == []

    marker.on("dialog", lambda dialog: dialog.accept())
    marker.reload()
    conflict.get_by_role("button", name="Keep both").click()
    is_saved(marker)
    for page in (tutor, marker):
        expect(page.get_by_label("Remarks")).to_have_value("Tutor's view\n\nMarker's view")
        expect(page.locator("[data-slot=similarity]")).to_have_text("0%")


def test_a_late_essay_keeps_the_review_within_the_course(server, course, anns_page):
    page = anns_page("Tutor")
    page.get_by_label("Bogdan").uncheck()
    dismiss(page, 0, "The set reading")
    is_saved(page)
    late = course.check(ESSAYS | {"Aaron Late/a.txt": f"{prose(5)} {READING}"}, "class (1).zip")
    page = anns_page("Marker", late)
    expect(page.locator(".dismissals")).to_contain_text("The set reading by Tutor")
    expect(page.get_by_label("Bogdan")).not_to_be_checked()
    expect(page.get_by_label("a reading")).to_be_checked()
    with Path("class.zip").open("rb") as file:
        elsewhere = server.ended(server.client.post("/api/checks", files={"files": file}))
    assert server.client.get(f"/api/checks/{elsewhere['id']}/reviews").json() == {}


def test_a_source_opens_in_the_reader_and_a_classmate_in_their_report(anns_page):
    page = anns_page("Tutor")
    link = urlsplit(page.get_by_role("link", name="Read it in the source").get_attribute("href"))
    start = len(prose(4, 20)) + 1
    place = {"start": [str(start)], "end": [str(start + len(READING) - 1)]}
    assert (link.path, parse_qs(link.query)) == ("../read", {"name": ["a reading"], **place})
    page.get_by_role("link", name="Open their report").click()
    expect(page.locator("h1")).to_have_text("Bogdan Ray: a.txt")


def test_the_zip_is_refused_while_a_remark_names_a_classmate(course, anns_page):
    page, path = anns_page("Tutor"), f"/api{course.path}/reports.zip"
    page.get_by_label("Remarks").fill("Ann, this is Dimitra's.")
    is_saved(page)
    refusal = course.api.get(path)
    assert refusal.status_code == 409 and "Ann Lee: a.txt names Dimitra Fox" in refusal.text
    content = course.api.get(path, params={"with_names": True}).content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert sorted(name[:3] for name in archive.namelist()) == ["Ann", "Bog", "Dim"]
        assert b"Remarks by Tutor" in archive.read("Ann Lee - a.txt.html")


def test_two_tabs_of_firefox_across_a_restart(server, course, firefox):
    def find(selector):
        return Wait(firefox).until(lambda _: firefox.find_elements(By.CSS_SELECTOR, selector))[0]

    def told(words):
        Wait(firefox, 30).until(lambda _: words in find("#saved").text)

    firefox.navigate(f"{server.address}/?token={server.tokens['Tutor']}")
    first, second = firefox.current_window_handle, firefox.open(type="tab")["handle"]
    for tab in (first, second):
        firefox.switch_to_window(tab)
        firefox.navigate(server.address + course.path)
        find("tbody").find_element(By.PARTIAL_LINK_TEXT, "Ann").click()
    server.kill()
    find("textarea").send_keys("See me")
    firefox.switch_to_window(first)
    find("[data-slot=reason]").send_keys("Set text")
    find(".dismiss button").click()
    told("Not saved yet")
    server.start()
    for tab in (first, second):
        firefox.switch_to_window(tab)
        told("Saved.")
    kept = anns_review(course)
    assert (kept["remarks"], kept["dismissed"][0]["reason"]) == ("See me", "Set text")
