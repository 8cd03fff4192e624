"""What a report puts first, what it folds away, and what its filter hides."""

from playwright.sync_api import expect

import echoline
from support import edited, prose

PARTS = {
    "short": prose("short", 30),
    "quoted": prose("quoted", 120),
    "loose": prose("loose", 100),
    "long": prose("long", 90),
}


def slot(page, name):
    return page.locator(f"[data-slot={name}]")


def report_on_four_passages(stocked):
    parts = PARTS | {"quoted": f'"{PARTS["quoted"]}" (Orlov, 2020).'}
    parts["loose"] = edited(parts["loose"], 1, 0.15)
    store = stocked({f"{name}.txt": text for name, text in PARTS.items()})
    finding = store.check(
        "\n\n".join(f"{prose(n, 80)}\n\n{one}" for n, one in enumerate(parts.values()))
    )
    assert [one.kind == "edited" for one in finding.passages] == [False, False, True, False]
    echoline.report(finding).save("report.html")


def test_long_close_and_uncredited_passages_lead(stocked, visit, browser):
    report_on_four_passages(stocked)
    page = visit(width=360)
    order = [f"lib/{name}.txt" for name in ("long", "loose", "short", "quoted")]
    assert page.locator(".leading [data-slot=source]").all_text_contents() == order
    page.locator(".leading button").first.click()
    expect(slot(page, "position")).to_have_text("Passage 4 of 4")
    expect(page.locator("mark.current")).to_be_in_viewport()

    page.get_by_label("Why this passage").fill("Allowed")
    page.get_by_role("button", name="Dismiss").click()
    assert page.locator(".leading [data-slot=source]").all_text_contents() == order[1:]

    preview = browser.new_page(java_script_enabled=False)
    preview.goto(page.url)
    assert preview.locator("h3 bdi").all_text_contents() == order
    preview.close()


def test_a_filter_hides_passages_and_changes_no_figure(stocked, visit):
    report_on_four_passages(stocked)
    page = visit()

    def figures():
        return page.locator(".figures, .credits, .sources, [data-slot=kinds]").all_inner_texts()

    def marked():
        return [one.get_attribute("data-passages") for one in page.locator("mark").all()]

    before, text = figures(), slot(page, "text").text_content()
    page.get_by_label("Closeness").select_option("90% or more")
    assert marked() == ["1", "2", "4"] and page.locator(".leading li").count() == 3
    expect(slot(page, "filtered")).to_contain_text("hides 1 of 4 passages")
    for number in (2, 4):
        slot(page, "next").click()
        expect(slot(page, "position")).to_have_text(f"Passage {number} of 4")
    page.get_by_role("button", name="Show all").click()
    page.get_by_label("word for word").uncheck()
    assert marked() == ["3"]
    assert (figures(), slot(page, "text").text_content()) == (before, text)
    expect(slot(page, "adjusted")).to_be_hidden()

    page.get_by_role("button", name="Passages by credit").click()
    assert slot(page, "groups").locator(".passage").count() == 1
    page.locator('.strip [data-passages="4"]').click()
    assert marked() == ["1", "2", "3", "4"]


def test_a_source_is_folded_away_until_it_adds_something(stocked, visit):
    first, second = prose(1, 60), prose(2, 40)
    files = {"all.txt": f"{first} {second}", "most.txt": first, "less.txt": first[:200]}
    echoline.report(stocked(files).check(f"{prose(3)} {first} {second}")).save("report.html")
    page = visit()
    shown = page.locator(".sources bdi:visible")
    expect(shown).to_have_text(["lib/all.txt"])
    expect(slot(page, "idleCount")).to_have_text("2 more sources add nothing")
    page.get_by_label("all.txt").uncheck()
    expect(shown).to_have_text(["lib/all.txt", "lib/most.txt"])
    page.get_by_text("1 more source adds nothing").click()
    expect(shown).to_have_count(3)
