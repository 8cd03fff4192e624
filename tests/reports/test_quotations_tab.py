"""The tab of checked quotations. All texts are invented."""

from playwright.sync_api import expect

import echoline
from echoline import Document

LOG = "Nobody would believe that the harbour lay silent for eleven days. Gulls nested <b>there</b>."
ESSAY = """😀 We read that “the harbour lay silent for six days”, and in “The Long Way Home” that
“a whale <i>swallowed</i> the bell at noon”. Also “copper kettles beneath the chapel”."""


def test_quotations_have_a_tab_though_there_is_no_passage(store, visit):
    handed_in = {"author": "Ann Lee", "metadata": {"submission": "yes"}}
    store.add(
        [Document("log", LOG), Document("hers", "Copper kettles beneath the chapel.", **handed_in)]
    )
    finding = store.check(ESSAY)
    echoline.report(finding).save("report.html")
    page = visit()
    expect(page.locator("[data-slot=quoting]")).to_contain_text("1 exact, 1 altered, 1 not found")
    page.get_by_role("button", name="See them").click()
    altered, missing, exact = page.locator("[data-pane=quotations] > section").all()
    assert altered.locator("ins").all_inner_texts() == ["six", "eleven"]
    expect(missing).to_contain_text("Only the library was searched")
    expect(missing).to_contain_text("<i>swallowed</i>")
    expect(exact).to_contain_text("Ann Lee")
    expect(page.locator("[data-pane=quotations]").get_by_text("The Long Way Home")).to_be_hidden()
    altered.get_by_role("button", name="This text, line 1").click()
    expect(page.locator("[data-slot=text]")).to_be_visible()

    theirs = echoline.hand_back([finding], "out")[1].read_text("utf-8")
    assert "eleven days" in theirs and "Ann Lee" not in theirs and "Copper" not in theirs
