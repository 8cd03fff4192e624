"""Whole jobs of a teacher and a librarian, with a reload, no network and a restart on the way."""

import re
from pathlib import Path

import pytest
from browsers import is_usable, press
from playwright.sync_api import expect

from echoline.warehouse.writer import writing
from serving import Server
from support import moodle, prose, write

READING = prose("reading", 60)
ESSAYS = {"Ann Lee/a.txt": f"{prose(1, 80)} {READING}", "Bo Ray/a.txt": prose(2)}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("app") / "w", "--jobs", 1) as running:
        yield running


def link_for(server, name, role):
    """Its session outlasts a restart."""
    return f"{server.address}/?token={server.token(name, role)}"


def drop(page, zone, *paths):
    """As from a file manager, which alone can drop a folder."""
    page.locator(zone).scroll_into_view_if_needed()
    box, session = page.locator(zone).bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(Path(one).resolve()) for one in paths]}
    place = {"x": box["x"] + 20, "y": box["y"] + 20, "data": data | {"dragOperationsMask": 1}}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, **place})


def is_sound(page, axe):
    return is_usable(page, axe) and not re.search(r"\s--[a-z]", page.inner_text("body"))


def test_a_teacher_loses_no_check(server, sign_in, axe):
    server.client.put("/api/documents/reading", json={"text": READING})
    page = sign_in(link_for(server, "A teacher", "review"), 375)
    jobs = page.locator("#check .jobs")

    def check(name, text=""):
        page.get_by_label("Name of this check").fill(name)
        page.get_by_label("Or paste a text").fill(text)
        press(page, "Check")

    with writing(server.root):  # an upload waits for it, and holds up the queue
        server.client.post("/api/documents", files={"files": ("late.txt", prose("late"))})
        page.set_input_files("#check input[multiple]", moodle("class.zip", ESSAYS))
        check("The class")
        expect(jobs).to_contain_text("Waiting, with 1 job ahead")
        check("A mistake", prose(3))
        expect(jobs).to_contain_text("Waiting, with 2 jobs ahead")
        page.reload()
        press(page, "Cancel A mistake")
        expect(jobs).to_contain_text("Cancelled.")

        page.context.set_offline(True)
        check("A late essay", READING)
        expect(page.locator("#check .outcome")).to_contain_text("cannot be reached")
        expect(page.get_by_label("Or paste a text")).to_have_value(READING)
        assert is_sound(page, axe)
        page.context.set_offline(False)
        press(page, "Check")
        expect(page.locator("#show-jobs")).to_have_text("Jobs (2)")
        server.kill()
    expect(page.locator("#connection")).to_be_visible()
    server.start()
    expect(jobs).to_contain_text("2 documents checked")
    expect(page.locator("#kept-list a > bdi")).to_have_text(["A late essay", "The class"])
    expect(page.locator("#connection")).to_be_hidden()

    row = page.locator("#kept-list > li", has_text="The class")
    press(page, "Add to the library: The class")
    press(page, "Add them")
    expect(row).to_contain_text("2 documents added")
    page.reload()
    expect(row).to_contain_text("2 documents added")
    assert is_sound(page, axe)
    press(page, "2 in the library", "link")
    expect(page.locator("#entries .folder")).to_contain_text("Folder of 2 documents")
    press(page, "All folders", "link")
    expect(page.locator("#entries li", has_text="reading").locator("input")).to_have_count(0)
    expect(page.get_by_label("Select submissions/")).to_have_count(0)
    expect(page.locator("#entries li")).to_have_count(3)
    assert is_sound(page, axe)

    press(page, "Check", "link")
    press(page, "Delete: The class")
    expect(page.locator("#question")).to_contain_text("The library has 2 texts from it")
    assert is_sound(page, axe)
    page.get_by_label("Remove those from the library too").check()
    press(page, "Delete the check")
    expect(page.locator("#kept")).to_contain_text("2 documents removed from the library")
    expect(page.locator("#library-size")).to_have_text("2 documents")
    press(page, "Open the report", "link")
    expect(page.locator("#view mark").first).to_be_visible()


def test_a_librarian_adds_finds_labels_and_removes(server, sign_in, axe):
    page = sign_in(link_for(server, "A librarian", "admin"))
    press(page, "Library", "link")
    books = {f"shelf/{number:03}.txt": prose(f"book {number}", 20) for number in range(120)}
    write("books", {**books, "keeper.txt": f"{prose(7)} The lamp was lit.", ".hidden": "x"})
    write(".", {"notes.csv": f"key,note\nn1,{prose(8)}\nn2,{prose(9)}\n"})
    jobs, entries = page.locator("#add .jobs"), page.locator("#entries li")

    def add():
        page.get_by_label("Published sources").check()
        press(page, "Add to the library")

    drop(page, "#add .drop", "books")
    expect(page.locator(".chosen")).to_contain_text("121 files")
    drop(page, "#add .drop", "notes.csv")
    expect(page.locator(".chosen")).to_contain_text("122 files")
    with writing(server.root):
        add()
        expect(jobs).to_contain_text("Adding 122 files")
        page.reload()
        expect(jobs).to_contain_text("Waiting for another change to the library")
        assert is_sound(page, axe)
        server.kill()
    server.start()
    expect(jobs).to_contain_text("121 documents added")
    expect(jobs).to_contain_text("(it has: key, note). Name the column that has the text")
    page.set_input_files("#add input[multiple]", "notes.csv")
    expect(page.locator("#column-names option")).to_have_text(["key", "note"])
    page.get_by_label("column with the text").fill("note")
    page.get_by_label("column with the ids").fill("key")
    assert is_sound(page, axe)
    add()
    expect(entries.filter(has_text="notes.csv")).to_contain_text("Collection of 2 documents")
    expect(page.locator("#problems")).to_be_hidden()

    press(page, "books", "link")
    page.get_by_label("Select shelf/").check()
    press(page, "Label")
    page.get_by_label("Labels, as key").fill("Donor = The <b>Guild</b>")
    assert is_sound(page, axe)
    press(page, "Save")
    expect(page.locator("#documents .jobs")).to_contain_text("120 documents labelled")
    page.get_by_label("Name, title, author or label").fill("donor: the <b>guild")
    expect(page.locator(".range")).to_have_text("1 to 50 of 120")
    press(page, "Next")
    expect(page.locator(".range")).to_have_text("51 to 100 of 120")
    page.reload()
    expect(entries.first).to_contain_text("shelf/050.txt")
    page.get_by_label("Select shelf/050.txt").check()
    press(page, "Label")
    expect(page.get_by_label("Labels, as key")).to_have_value("donor = The <b>Guild</b>")
    page.get_by_label("Labels, as key").fill("")
    server.client.patch("/api/documents/books/shelf/050.txt", json={"metadata": {"donor": "Ann"}})
    press(page, "Save")
    expect(page.locator("#labels .outcome")).to_contain_text("“donor” is now “Ann”")
    press(page, "Save")
    expect(page.locator(".range")).to_have_text("51 to 100 of 119")

    page.get_by_label("Select all that are shown").check()
    press(page, "Remove")
    page.context.set_offline(True)
    press(page, "Remove 50 documents")
    expect(page.locator("#documents .outcome")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    expect(page.locator("#connection")).to_be_hidden()
    press(page, "Remove")
    press(page, "Remove 50 documents")
    expect(page.locator(".range")).to_have_text("51 to 69 of 69")

    page.get_by_label("Name, title, author or label").fill("")
    page.get_by_label("A word or phrase in the text").fill("lamp was")
    expect(page.locator("#entries mark")).to_have_text(["lamp was"])
    page.get_by_label("Select keeper.txt").check()
    assert is_sound(page, axe)
    page.set_viewport_size({"width": 375, "height": 700})
    assert is_sound(page, axe)
    press(page, "keeper.txt", "link")
    expect(page.locator("mark")).to_have_text("lamp was")
    page.go_back()
    press(page, "All folders", "link")
    page.get_by_label("Select books/").check()
    press(page, "Remove")
    press(page, "Remove 71 documents")
    expect(page.locator("#documents .jobs")).to_contain_text("71 documents removed")
    expect(entries.filter(has_text="books")).to_have_count(0)
