"""Signing in and out, and the pages of courses and of the audit, in a browser."""

import time

import pytest
from browsers import is_usable, press
from identity import log_in, provider
from playwright.sync_api import expect

from echoline.api.state.database import Database
from echoline.server.access.sessions import Sessions
from echoline.server.tokens import Tokens, digest_of
from serving import TOKEN, Server, free_port
from support import moodle, prose

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    root, port = tmp_path_factory.mktemp("signing") / "w", free_port()
    with (
        provider(f"http://127.0.0.1:{port}") as options,
        Server(root, "--jobs", 1, *options, port=port) as running,
    ):
        yield running


@pytest.fixture
def opened(browser, server):
    contexts, errors = [], []

    def open_page(path="/", width=1280):
        contexts.append(context := browser.new_context(viewport={"width": width, "height": 800}))
        context.on("weberror", lambda error: errors.append(error.error))
        (page := context.new_page()).goto(server.address + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


def test_a_session_expires_and_lasts_only_as_long_as_its_token(tmp_path, monkeypatch):
    tokens = Tokens(database := Database(tmp_path / "s"))
    sessions = Sessions(database, tokens, 100)
    given = tokens.make("Tutor", "review"), tokens.admit("kept"), tokens.admit()
    cookies = [sessions.begin(digest_of(one)) for one in given]
    assert not any(one.encode() in database.path.read_bytes() for one in cookies)
    (tokens := Tokens(database)).admit("kept")
    restarted = Sessions(database, tokens, 100)
    assert [bool(restarted.user(one)) for one in cookies] == [True, True, False]
    tokens.renew("Tutor")
    assert not restarted.user(cookies[0]) and not tokens.user(given[0])
    later = time.time() + 101
    monkeypatch.setattr(time, "time", lambda: later)
    assert not restarted.user(cookies[1])


def test_a_token_signs_in_at_the_page_that_was_asked_for_and_out_again(server, opened, axe):
    token, page = server.token("Ms Reyes", "review"), opened("/library", 375)
    page.get_by_label("link or token").fill("wrong")
    press(page, "Sign in")
    expect(page.locator(".outcome")).to_contain_text("does not work")
    assert is_usable(page, axe)
    page.get_by_label("link or token").fill(f"{server.address}/?token={token}")
    press(page, "Sign in")
    expect(page.locator("h1")).to_have_text("Library")
    (cookie,) = page.context.cookies()
    assert cookie["httpOnly"] and cookie["value"] != token
    press(page, "Sign out")
    expect(page.locator("h1")).to_have_text("Sign in")
    page.context.add_cookies([cookie])
    assert page.reload().status == 401 and server.using(token).get("/api/status").is_success
    assert page.goto(f"{server.address}/?token={token}").status == 200
    server.client.delete("/api/tokens/Ms Reyes")
    server.token("Ms Reyes", "review")
    assert page.reload().status == 401


def test_a_school_account_signs_in_only_if_it_was_given_access(server, opened, axe):
    admin = opened(f"/?token={TOKEN}")
    press(admin, "Access", "link")
    admin.get_by_label("Their name", exact=True).fill("Mr Voss")
    admin.get_by_label("e-mail address").fill("Voss@school.example")
    admin.get_by_label("They may").select_option("review")
    press(admin, "Give access")
    expect(admin.locator("#token .outcome")).to_contain_text("can now sign in")
    assert is_usable(admin, axe)

    def refusal(login):
        log_in(page := opened(), login)
        expect(page.get_by_role("alert")).to_contain_text("has not been given access")
        return page

    assert is_usable(refusal("1:pupil@school.example"), axe)
    refusal("unverified:voss@school.example")
    log_in(page := opened("/courses#top"), "2:voss@school.example")
    expect(page.locator("#user")).to_have_text("Mr Voss")
    assert page.url == f"{server.address}/courses#top"
    refusal("3:voss@school.example")  # the address has gone to another account
    server.client.delete("/api/tokens/Mr Voss")
    assert page.reload().status == 401
    assert server.using(None).get("/sign-in/callback?code=a&state=b").status_code == 401
    assert "pupil" not in server.log.read_text()


def test_two_teachers_keep_their_own_classes(server, opened, axe):
    tokens = [server.token(name, "review") for name in ("Ms Okafor", "Mr Lindqvist")]
    one, other = opened(f"/?token={tokens[0]}"), opened(f"/?token={tokens[1]}", 375)
    press(one, "Courses", "link")
    one.get_by_label("Name of the course").fill("<i>History</i> 101")
    press(one, "Start it")
    expect(one.locator(".course h2")).to_have_text("<i>History</i> 101")
    press(one, "Check", "link")
    essay = prose("history", 120)
    one.set_input_files("#check input[multiple]", moodle("class.zip", {"Ann Lee/a.txt": essay}))
    one.get_by_label("Course, whose teachers").select_option(label="<i>History</i> 101")
    one.get_by_label("Name of this check").fill("Essay 1")
    press(one, "Check")
    press(one, "Add to the library: Essay 1")
    press(one, "Add them")
    expect(one.locator("#kept")).to_contain_text("1 document added")

    other.get_by_label("Or paste a text").fill(essay)
    press(other, "Check")
    press(other, "Open the report", "link")
    expect(other.locator("main")).to_contain_text("101 (ask Ms Okafor)")
    assert "Ann Lee" not in other.content() and is_usable(other, axe)

    press(one, "Courses", "link")
    one.get_by_label("Add a colleague").select_option("Mr Lindqvist")
    press(one, "Add")
    expect(one.locator(".members li")).to_have_count(2)
    for part in one.locator(".course summary").all():
        part.click()
    one.get_by_label("Days to keep").fill("365")
    press(one, "Save")
    expect(one.locator(".course .summary")).to_contain_text("erased after 365 days")
    assert is_usable(one, axe)
    other.reload()
    expect(other.locator("main")).to_contain_text("Ann Lee")
    other.goto(f"{server.address}/courses")
    own = other.get_by_role("region", name="Mr Lindqvist’s checks")
    own.get_by_text("Checks", exact=True).click()
    expect(own.locator(".checks select")).to_be_visible()
    assert is_usable(other, axe)
    own.get_by_role("button", name="Move").last.click()
    press(other, "Move the check")
    expect(own.locator(".summary")).to_contain_text("0 checks")

    for width in (1280, 375):
        press(admin := opened(f"/?token={TOKEN}", width), "Audit", "link")
        expect(admin.locator("#audit")).to_contain_text("to the library: Essay 1")
        assert is_usable(admin, axe)
    admin.get_by_label("Show").select_option("opened")
    expect(admin.locator("#audit li").first).to_contain_text("Mr Lindqvist opened a check")
