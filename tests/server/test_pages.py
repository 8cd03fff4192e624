"""A teacher's whole job in a browser, from an empty folder to the students' reports."""

import zipfile
from pathlib import Path

import pytest
from browsers import is_usable, press
from playwright.sync_api import expect

from platforms import zipped
from serving import Server
from support import moodle, prose, write

READING, STOLEN = prose("reading", 60), prose("stolen", 120)
ESSAYS = {
    "Ann Lee/a.txt": f"{prose(1, 80)} {READING}",
    "Bo Ray/a.txt": f"Bosword {STOLEN}",
    "Cy Day/a.txt": f"{STOLEN} {prose(2, 40)}",
}
expect.set_options(timeout=30_000)


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "w", "--jobs", 1) as running:
        yield running


def test_from_an_empty_folder_to_students_reports_across_a_restart(server, sign_in, visit, axe):
    page = sign_in(server.link, 375)
    assert (
        "token" not in page.url and "480 MB" in page.inner_text("#meaning") and is_usable(page, axe)
    )
    write(".", {"<b>reading.txt": READING, "broken.pdf": "%PDF-1.4"})
    page.set_input_files("#add input[multiple]", ["<b>reading.txt", "broken.pdf"])
    page.get_by_label("Published sources").check()
    press(page, "Add to the library")
    expect(page.locator("#add .jobs")).to_contain_text("1 document added.")
    page.set_input_files("#check input[multiple]", moodle("class.zip", ESSAYS))
    page.get_by_label("Name of this check").fill("<i>History</i>")
    press(page, "Check")
    press(page, "Open the report", "link")
    press(page, "Ann Lee: a.txt", "link")
    page.locator("#view mark").first.click()
    page.get_by_placeholder("Why it should not count").fill("The set reading")
    press(page, "Dismiss")
    expect(page.locator("#saved")).to_have_text("Saved.")

    server.kill()
    page.get_by_label("Remarks").fill("Lost")
    expect(page.locator("#saved")).to_contain_text("Not saved")
    server.start()
    assert page.goto(server.address).status == 401
    page.goto(server.link)
    with page.expect_download() as saved:
        press(page, "Students’ reports (ZIP)", "link")
    assert server.client.get("/api/status").json()["documents"] == 1
    zipfile.ZipFile(saved.value.path()).extractall("back")
    assert sorted(one.name[:3] for one in Path("back").iterdir()) == ["Ann", "Bo ", "Cy "]
    assert not any(
        word in Path("back/Cy Day - a.txt.html").read_text("utf-8")
        for word in ("Bo Ray", "Bosword")
    )
    own = visit("back/Ann Lee - a.txt.html").inner_text("body")
    assert "Dismissed by administrator: The set reading" in own and "Dismissed: 1 passage" in own

    press(page, "Add to the library: <i>History</i>")
    press(page, "Add them")
    expect(page.locator("#kept-list .jobs")).to_contain_text("3 documents added")
    expect(page.locator("#kept a").first).to_have_text("<i>History</i>")
    assert is_usable(page, axe)
    press(page, "Delete: <i>History</i>")
    press(page, "Delete the check")
    expect(page.locator("#kept")).to_contain_text("There are none yet")

    press(page, "Library", "link")
    expect(page.locator("#problems")).to_contain_text("broken.pdf")
    expect(page.get_by_role("link", name="_b_reading.txt")).to_be_visible()
    assert is_usable(page, axe)

    press(page, "Explore", "link")
    page.get_by_role("textbox", name="A word or a phrase").fill("bosw* *")
    press(page, "Find")
    expect(page.locator("#concordance .outcome")).to_contain_text("1 hit")
    press(page, "Clusters", "link")
    press(page, "Find the clusters")
    press(page, "Open the 2 clusters", "link")
    expect(page.locator("#clusters tbody tr")).to_have_count(4)
    assert is_usable(page, axe)


def test_each_role_sees_only_its_own(server, sign_in, axe):
    admin, pages = sign_in(server.link), {}
    press(admin, "Access", "link")
    for role in ("search", "review"):
        admin.get_by_label("Their name", exact=True).fill(f"A {role}")
        admin.get_by_label("They may").select_option(role)
        press(admin, "Make a link")
        expect(admin.locator("#token .outcome")).to_contain_text(f"A {role}")
        pages[role] = sign_in(admin.inner_text("#token code"))
    assert is_usable(admin, axe)
    pages["review"].get_by_label("Or paste a text").fill(STOLEN)
    press(pages["review"], "Check")
    report = pages["review"].get_by_role("link", name="Open the report").evaluate("a => a.href")
    assert pages["search"].locator(".bar nav a").all_inner_texts() == ["Check"]
    for role, path, status in (
        ("search", report, 404),
        ("search", f"{server.address}/library", 403),
        ("search", f"{server.address}/explore", 403),
        ("review", f"{server.address}/access", 403),
        ("review", report, 200),
    ):
        assert pages[role].goto(path).status == status
    press(admin, "Revoke: A review")
    press(admin, "Revoke their access")
    expect(admin.locator("#tokens li")).to_have_count(1)
    assert pages["review"].goto(report).status == 401


def test_erasing_shows_the_choice_and_what_would_go(server, sign_in, axe):
    files = {f"leeann_{number}_9{number}_a.txt": prose(number) for number in (7101, 7102)}
    page = sign_in(server.link)
    page.set_input_files("#add input[multiple]", zipped("a.zip", files))
    page.get_by_label("Students’ work").check()
    press(page, "Add to the library")
    expect(page.locator("#add .jobs")).to_contain_text("2 documents added.")
    press(page, "Access", "link")
    page.get_by_label("Their name, as the author").fill("leeann")
    press(page, "Show what would go")
    press(page, "This one")
    going = ["a.zip/leeann_7101_97101_a.txt", "An author with a like name: leeann"]
    expect(page.locator("#plan li")).to_have_text(going)
    assert server.client.get("/api/status").json()["documents"] == 2 and is_usable(page, axe)
    press(page, "Erase for good")
    expect(page.locator("#erase .outcome")).to_contain_text("Erased 1 document")
    press(page, "Lift")
    expect(page.locator("#lift ul")).to_have_text("Nobody has been erased.")
