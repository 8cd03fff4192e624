"""Stock wording is shown apart, and a mosaic's short passages count."""

from xml.etree import ElementTree

import pytest
from chosen import finding_of, match
from playwright.sync_api import expect

import echoline
from echoline.reports import finding_rows, hand_back, write_pan
from support import prose

TEXT = prose("text", 200)


def slot(page, name):
    return page.locator(f"[data-slot={name}]")


@pytest.fixture
def finding(scratch_store):
    stock = [match(name, 0, 40, is_stock=True) for name in ("d0", "d1", "d2")]
    return finding_of(scratch_store([TEXT] * 3), TEXT, [*stock, match("d0", 100, 20)])


def test_stock_wording_is_laid_to_no_source(finding, visit):
    echoline.report(finding).save("report.html")
    page = visit()
    expect(slot(page, "similarity")).to_have_text("10%")
    expect(page.get_by_text("20% more is stock wording")).to_be_visible()
    assert page.locator(".sources bdi").all_text_contents() == ["d0"]
    assert page.locator(".leading li").count() == 1
    expect(slot(page, "position")).to_have_text("Passage 1 of 1")
    page.locator("mark.stock").click()
    expect(page.locator(".chosen h3")).to_have_text("stock Stock wording")
    expect(page.get_by_role("button", name="Dismiss")).to_be_hidden()
    page.keyboard.press("n")
    expect(slot(page, "position")).to_have_text("Passage 1 of 1")
    page.get_by_label("d0").uncheck()
    expect(slot(page, "similarity")).to_have_text("0%")
    expect(slot(page, "stock")).to_have_text("20%")
    page.get_by_role("button", name="Passages by credit").click()
    assert slot(page, "title").all_text_contents() == ["1 passage of stock wording"]


def test_stock_wording_shows_nothing_of_a_classmate_who_holds_it(scratch_store):
    store = scratch_store([TEXT.replace(" the ", " quokka ")])
    theirs = match("d0", 0, 40, kind="edited", is_stock=True, is_peer=True)
    overview, own = hand_back([finding_of(store, TEXT, [theirs])], "out")
    assert "quokka" in overview.read_text("utf-8") and "quokka" not in own.read_text("utf-8")


def test_pan_leaves_stock_wording_out_and_rows_mark_it(finding):
    (path,), _ = write_pan([finding], "pan")
    offsets = [one.get("this_offset") for one in ElementTree.parse(path).getroot()]
    assert offsets == [str(finding.passages[1].query_start)]
    rows = [(row["stock"], row["similarity_stock"]) for row in finding_rows([finding])]
    assert rows == [(True, 0.2), (False, 0.2)]


def test_the_length_control_starts_at_a_mosaics_shortest_passage(scratch_store, visit):
    runs = [match("d0", 0, 6), match("d1", 10, 9), match("d0", 100, 15), match("d1", 108, 14)]
    finding = finding_of(scratch_store([TEXT] * 2), TEXT, runs)
    assert finding.similarity == 30 / 200
    echoline.report(finding).save("report.html")
    page = visit()
    expect(page.get_by_text("10 words, or 6 where several stand together")).to_be_visible()
    expect(page.get_by_label("Shortest passage")).to_have_value("6")
    for words, counted in ((7, 24), (10, 15), (6, 30)):
        page.get_by_label("Shortest passage").fill(str(words))
        assert float(slot(page, "similarity").get_attribute("data-share")) == counted / 200
