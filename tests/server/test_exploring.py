"""A researcher's whole job in a browser, and the tables that it rests on."""

import csv
import io
import re
from pathlib import Path

import httpx
import pytest
from browsers import is_usable, press
from playwright.sync_api import expect

import echoline
from serving import Server
from support import prose

YEARS = range(1850, 1856)
CLUSTERS = 60
FORMULA = "=HYPERLINK(1)<b>"
SLOW = "SELECT count(*) FROM range(1000000000000) WHERE hash(range) = 1"
expect.set_options(timeout=30_000)


def annual(year):
    """It has "grey heron" ten times for each year since 1849, and twenty shared passages."""
    lines = [
        f"😀 {prose(100 * year + n, 60)} The Grey\nheron left." for n in range(10 * (year - 1849))
    ]
    lines += [
        f"{prose(1000 * year + n, 80)}\n\n{prose(n, 30)}"
        for n in range(CLUSTERS)
        if n % 3 == year % 3
    ]
    return "\n\n".join(lines)


TEXTS = {f"annuals/{year}": annual(year) for year in YEARS}
TEXTS["annuals/1855"] += "\n\n" + prose("long", 12_000) + " Finis heron."
TEXTS[FORMULA] = "A grey heron stood."
HITS = sum(10 * (year - 1849) for year in YEARS) + 1


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    root = tmp_path_factory.mktemp("exploring") / "w"
    with echoline.open(root, create=True) as warehouse:
        warehouse.add(
            echoline.Document(name, text, author=f"Hand {at % 2}", metadata=labels)
            for at, (name, text) in enumerate(TEXTS.items())
            for labels in [{"year": name[-4:]} if name != FORMULA else {}]
        )
    with Server(root, "--jobs", 1, sql_seconds=600, sheet_rows=1000) as running:
        yield running


def table(server, kind, params=None, **asked):
    return server.client.post("/api/tables", json={"kind": kind, **asked}, params=params)


def rows_of(text):
    return list(csv.reader(io.StringIO(text, newline="")))


@pytest.mark.parametrize(
    "asked",
    [
        {"kind": "concordance", "pattern": "grey heron", "sort": "1L", "having": "THE grey heron"},
        {"kind": "collocates", "word": "heron", "span": 3, "order": "together"},
        {"kind": "frequencies", "by": "year", "min_count": 10, "order": "grp", "descending": False},
        {"kind": "keyness", "among": [{"field": "year", "value": "1855"}], "min_count": 12},
    ],
    ids=lambda asked: asked["kind"],
)
def test_the_pages_together_are_the_download(server, asked):
    sheet = table(server, params={"format": "csv"}, **asked)
    total = int(sheet.headers["X-Total-Count"])
    size = total // 3 + 1
    pages = [table(server, **asked, offset=size * n, limit=size).json() for n in range(4)]
    assert total > 3 and {one["total"] for one in pages} == {total}
    shown = [[str(value) for value in row] for one in pages for row in one["rows"]]
    assert rows_of(sheet.text) == [pages[0]["columns"], *shown]


@pytest.mark.parametrize(
    ("conditions", "years"),
    [
        ([("year", "from", "1852"), ("year", "up to", "1853")], ["1852", "1853"]),
        ([("year", "from", "900"), ("author", "is", "Hand 1")], ["1851", "1853", "1855"]),
        ([("author", "is not", "Hand 1")], ["1850", "1852", "1854", None]),
        ([("name", "has", "ANNUALS/1854")], ["1854"]),
        ([("year", "is missing", "")], [None]),
    ],
)
def test_conditions_choose_the_documents(server, conditions, years):
    among = [dict(zip(("field", "test", "value"), one, strict=True)) for one in conditions]
    found = table(server, "distribution", pattern="grey heron", by="year", among=among).json()
    assert [row[:2] for row in found["rows"]] == [
        [year, 10 * (int(year) - 1849) if year else 1] for year in years
    ]


def test_what_cannot_be_answered_is_not_an_empty_table(server):
    for cause, answer in {
        "called yaer": table(server, "frequencies", among=[{"field": "yaer", "value": "1850"}]),
        "year is 1900": table(server, "frequencies", among=[{"field": "year", "value": "1900"}]),
        "Say which": table(server, "keyness"),
        "sorted by": table(server, "frequencies", order="1; DROP VIEW texts"),
        "may have 1,000": table(server, "frequencies", {"format": "csv"}, n=2),
    }.items():
        assert answer.status_code == 422 and cause in answer.json()["detail"]


def test_a_query_whose_client_hangs_up_is_stopped(server):
    for _ in range(2):
        with pytest.raises(httpx.ReadTimeout):
            server.client.post("/api/sql", json={"query": SLOW}, timeout=1)
    assert server.client.post("/api/sql", json={"query": "SELECT 1"}).json()["rows"] == [[1]]


def downloaded(page):
    with page.expect_download() as saved:
        press(page, "Download as CSV")
    return rows_of(Path(saved.value.path()).read_bytes().decode("utf-8-sig"))


def marked(page):
    """The reader's mark, which is in sight and is what its address names."""
    expect(page.locator("#text mark").first).to_be_in_viewport()
    asked = httpx.URL(page.url).params
    text = "".join(page.locator("#text mark").all_text_contents())
    assert text.split() == TEXTS[asked["name"]][int(asked["start"]) : int(asked["end"])].split()
    return " ".join(text.split())


def test_a_researchers_job_across_a_cut_and_a_restart(server, sign_in, axe):
    page = sign_in(f"{server.address}/?token={server.token('Ria', 'review')}")
    said, rows = page.locator(".results .outcome:visible"), page.locator("tbody tr:visible")
    box = page.get_by_label("A query that only reads")

    def open_view(name):
        press(page, name, "link")
        expect(page.get_by_role("region", name=name, exact=True)).to_be_visible()

    def is_usable_at_both_widths():
        page.set_viewport_size({"width": 375, "height": 800})
        assert is_usable(page, axe)
        page.set_viewport_size({"width": 1280, "height": 800})
        return not re.search(r"\s--[a-z]", page.inner_text("body")) and is_usable(page, axe)

    # A slow query runs all the while, and holds nothing up.
    press(page, "Explore", "link")
    open_view("SQL")
    box.fill(SLOW)
    press(page, "Run")
    open_view("Concordance")
    page.get_by_role("textbox", name="A word or a phrase").fill("grey heron")
    press(page, "Find")
    expect(said).to_contain_text(f"{HITS} hits")
    open_view("SQL")
    press(page, "Cancel")
    expect(said).to_have_text("Cancelled.")
    open_view("Concordance")
    assert is_usable_at_both_widths()
    sheet = downloaded(page)
    assert len(sheet) == 1 + HITS and sheet[1][0] == f"'{FORMULA}"

    page.context.set_offline(True)
    press(page, "Next")
    expect(said).to_contain_text("cannot be reached")
    expect(rows).to_have_count(50)
    page.context.set_offline(False)
    press(page, "Try again")
    expect(page.locator(".range:visible")).to_have_text(f"51 to 100 of {HITS}")
    page.get_by_role("spinbutton", name="Page").fill("5")
    page.keyboard.press("Enter")
    expect(rows).to_have_count(HITS - 200)
    rows.last.get_by_role("link").click()
    assert marked(page) == "Grey heron" and is_usable_at_both_widths()

    # The reader reaches the end of a long text, across a restart.
    server.kill()
    page.get_by_label("Find in this document").fill("finis")
    press(page, "Find the next")
    expect(page.locator("#tools")).to_contain_text("cannot be reached")
    server.start()
    press(page, "Try again")
    expect(page.locator("#tools")).to_contain_text("1 of 1")
    assert marked(page) == "Finis"
    while page.locator("#earlier").is_visible():
        before = page.locator("#text > span").count()
        press(page, "Show earlier text")
        expect(page.locator("#text > span")).to_have_count(before + 1)
    assert page.text_content("#text") == TEXTS["annuals/1855"]
    page.go_back()
    expect(page.locator(".range:visible")).to_have_text(f"201 to {HITS} of {HITS}")

    open_view("Frequency plot")
    press(page, "Plot")
    expect(page.locator("#distribution circle")).to_have_count(len(YEARS))
    assert is_usable_at_both_widths()
    press(page, "1851", "link")
    expect(said).to_contain_text("20 hits")
    page.go_back()
    page.get_by_label("Over the field").fill("author")
    press(page, "Plot")
    expect(page.locator(".rates bdi")).to_have_text(["Hand 0", "Hand 1"])

    open_view("Collocates")
    press(page, "Count")
    press(page, "logDice")
    expect(page.locator("th[aria-sort]:visible")).to_have_text("logDice")
    assert [row[0] for row in downloaded(page)[1:51]] == rows.locator("a").all_inner_texts()
    open_view("Word lists")
    page.get_by_role("spinbutton", name="Words in a phrase").fill("3")
    page.get_by_role("combobox", name="Stay within").select_option("sentence")
    press(page, "Count")
    expect(rows.first).to_contain_text("grey heron left")
    open_view("Keyness")
    page.get_by_role("textbox", name="Value").fill("1854")
    press(page, "Compare")
    expect(said).to_contain_text("for 1 document")
    assert is_usable_at_both_widths()

    open_view("Parallels")
    page.get_by_role("textbox", name="A text").fill(line := prose(7, 30))
    press(page, "Find parallels")
    expect(said).to_contain_text("places")
    assert line.split()[1] not in page.url and is_usable_at_both_widths()
    rows.first.get_by_role("link").click()
    assert marked(page) in " ".join(line.split())
    page.go_back()
    expect(said).to_contain_text("places")

    open_view("Clusters")
    page.get_by_label("Field that tells").fill("year")
    press(page, "Find the clusters")
    expect(said).to_contain_text(f"{CLUSTERS} clusters, with {2 * CLUSTERS} places")
    assert len(downloaded(page)) == 1 + 2 * CLUSTERS and is_usable_at_both_widths()
    page.get_by_role("searchbox").fill(" ".join(line.split()[3:8]))
    press(page, "Filter")
    expect(rows).to_have_count(2)
    assert len(downloaded(page)) == 3
    rows.first.get_by_role("link").first.click()
    expect(page.locator(".beside")).to_have_count(1)
    assert is_usable(page, axe)
    page.locator(".beside a").last.click()
    assert " ".join(line.split()[3:8]) in marked(page)

    press(page, "Explore", "link")
    open_view("SQL")
    box.fill("SELECT '😀',\n  'é' FORM documents")
    press(page, "Run")
    expect(page.locator("#fault mark")).to_have_text("documents")
    box.fill("SELECT name, uuid()::VARCHAR AS chance FROM documents ORDER BY name")
    press(page, "Run")
    expect(rows).to_have_count(len(TEXTS))
    box.fill("SELECT 'never run'")
    page.get_by_label("Start from a question").select_option(index=1)
    assert [row[1] for row in downloaded(page)[1:]] == rows.locator("td + td").all_inner_texts()
    page.reload()
    page.locator("#history summary").press("Enter")
    expect(page.locator("#history")).to_contain_text(SLOW)
    press(page, "SELECT 'never run'")
    expect(box).to_have_value("SELECT 'never run'")
    page.locator("#schema summary").press("Enter")
    expect(page.locator("#schema")).to_contain_text("documents.author")
    assert is_usable_at_both_widths()
    box.fill("SELECT 'typed last'")
    press(page, "Sign out")
    expect(page.locator("h1")).to_have_text("Sign in")
    assert page.evaluate("localStorage.length") == 0
