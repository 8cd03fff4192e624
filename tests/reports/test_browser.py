"""Reports as their readers meet them."""

import random
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

import echoline
from support import EXAMPLES, A, B, prose, records, run, write

HOSTILE = (
    "</script><script>alert(1)</script> <img src=x onerror=alert(2)> <!-- {{ 7 * 7 }} &amp; \x00"
)
HEBREW = "הדייג הזקן צבע אחד עשר משוטים מאחורי הסככה העקומה בזמן שבתו תיקנה רשתות קרועות ליד המזח"


def slot(page, name):
    return page.locator(f"[data-slot={name}]")


def figures(page):
    return [float(slot(page, n).get_attribute("data-share")) for n in ("similarity", "unquoted")]


def highlights(page):
    """The text of each passage, in order."""
    return page.evaluate("""() => {
        const texts = new Map();
        for (const mark of document.querySelectorAll("mark"))
            for (const n of mark.dataset.passages.split(" "))
                texts.set(n, (texts.get(n) ?? "") + mark.textContent);
        return [...texts.values()];
    }""")


def assert_shows(page, finding):
    assert figures(page) == [finding.similarity, finding.similarity_unquoted]
    assert sorted(highlights(page)) == sorted(one.query_text for one in finding.passages)


def example():
    run("check", EXAMPLES / "essay.txt", "--against", EXAMPLES / "library", "--html", "report.html")


def a_class():
    """Ada and Bo share a text, and so do Cy and Di. Ed shares none."""
    shared = {"ada": prose(1, 100), "bo": prose(1, 100), "cy": prose(2, 30), "di": prose(2, 30)}
    essays = {f"{n}.txt": f"{prose(n, 50 + 10 * len(n))} {text}" for n, text in shared.items()}
    return write("class", {**essays, "ed.txt": prose("ed")})


def test_highlights_are_the_passages_after_emoji_and_crlf(visit):
    wrapped = A.replace("behind ", "🚣 behind\r\n\r\n")
    text = f"👩‍👩‍👧 Café e\u0301 𝔘\r\n{prose(1, 30)}\r\n\r\n{wrapped} {prose(2, 200)} 🎻\r{B}\r\n"
    write(".", {"query.txt": text, "source.txt": f"🦀🦀 {prose(3)}\r\n{B} {prose(4)} {A}"})
    (found,) = records("compare", "query.txt", "source.txt", "--html", "report.html")
    page = visit()
    assert highlights(page) == [text[p["query_start"] : p["query_end"]] for p in found["passages"]]
    assert highlights(page) == [wrapped[:-1], B[:-1]]
    assert slot(page, "text").text_content() == text
    assert page.locator(".chosen .sides .prose").all_text_contents() == [wrapped[:-1], A[:-1]]


@pytest.mark.parametrize("seed", range(2))
def test_every_choice_of_sources_gives_what_exclude_gives(stocked, visit, seed):
    pick, lines = random.Random(seed), [prose(f"{seed}-{n}", 20) for n in range(16)]

    def source(name):
        first = pick.randrange(10)
        words = " ".join(lines[first : first + pick.randint(3, 8)]).split()
        if name in "ac":
            words = ["other" if n % 7 == 3 else word for n, word in enumerate(words)]
        return f"{prose(name, 40)} {' '.join(words)} {prose(name * 2, 40)}"

    store = stocked({f"{name}.txt": source(name) for name in "abcd"})
    text = " ".join(f'"{line}"' if n % 4 == 1 else line for n, line in enumerate(lines))
    finding = store.check(text)
    assert any(p.also_in for p in finding.passages) and any(m.pieces for m in finding.matches)
    echoline.report(finding).save("report.html")
    page = visit()
    names = [f"lib/{name}.txt" for name in "abcd"]
    for off in (some for size in range(5) for some in combinations(names, size)):
        # A source has a switch only once it has a passage, which may take another being off.
        page.evaluate(
            """(off) => {
                for (let pass = 0; pass < 4; pass++)
                    for (const box of document.querySelectorAll(".sources input"))
                        if (box.checked === off.includes(box.parentNode.lastChild.textContent))
                            box.click();
            }""",
            list(off),
        )
        assert_shows(page, store.check(text, exclude=off))


def test_a_passage_falls_to_its_next_best_source(stocked, visit):
    stocked({"first.txt": f"{A} {B}", "second.txt": f"{prose(1)} {A}"})
    write(".", {"query.txt": f"{prose(2, 40)} {A} {B}"})
    run("check", "query.txt", "--html", "report.html")
    (without,) = records("check", "query.txt", "--exclude", "first.txt")
    page = visit()
    before = figures(page)
    expect(page.locator(".chosen")).to_contain_text("Also in lib/second.txt")
    page.get_by_label("first.txt").uncheck()
    assert 0 < figures(page)[0] == without["similarity"] < before[0]
    expect(page.locator(".chosen h3")).to_contain_text("second.txt")
    expect(slot(page, "adjusted")).to_contain_text("Switched off: 1 source")
    page.get_by_text("Reset").click()
    assert figures(page) == before


def test_a_passage_falls_to_every_match_of_the_next_source(stocked, visit):
    text = f"{A} {prose(1, 200)} {B}"
    store = stocked({"whole.txt": text, "parts.txt": f"{B} {prose(2, 600)} {A}"})
    echoline.report(store.check(text)).save("report.html")
    page = visit()
    page.get_by_label("whole.txt").uncheck()
    assert_shows(page, store.check(text, exclude=["whole.txt"]))


def test_quoted_text_and_short_passages_can_be_switched_off(stocked, visit):
    long, quoted = prose(1, 60), prose(2, 20)
    store = stocked({"a.txt": A, "b.txt": f"{long} {quoted}"})
    text = f'{prose(3, 40)} {A} {prose(4, 40)} {long} "{quoted}" {prose(5, 40)}'
    finding = store.check(text)
    echoline.report(finding).save("report.html")
    page = visit()
    page.get_by_label("Count quoted text").uncheck()
    assert figures(page)[0] == finding.similarity_unquoted < finding.similarity
    page.get_by_label("Count quoted text").check()
    for words, passages in ((16, 2), (30, 1), (70, 1), (90, 0), (10, 3)):
        page.get_by_label("Shortest passage").fill(str(words))
        assert_shows(page, store.check(text, min_words=words))
        assert len(highlights(page)) == passages


def test_keys_and_clicks_choose_passages(visit):
    example()
    page = visit()
    for key, number in (("n", 2), ("ArrowRight", 3), ("n", 1), ("p", 3), ("ArrowLeft", 2)):
        page.keyboard.press(key)
        assert slot(page, "position").text_content() == f"Passage {number} of 3"
    assert page.locator(".chosen .sides ins").all_text_contents() == ["does"]
    assert {"hardly", "barely"} < set(page.locator(".chosen .changed").all_text_contents())
    page.locator("mark").first.click()
    expect(page.locator(".chosen h3")).to_contain_text("lighthouses.txt")

    page.get_by_role("button", name="Passages by credit").click()
    titles = ["2 passages neither quoted nor cited", "1 passage quoted and cited"]
    assert slot(page, "title").all_text_contents() == titles
    page.get_by_role("button", name="Dot plots").click()
    assert page.locator(".plots .chart").count() == 3
    page.locator(".plots .box").first.click()
    expect(page.locator(".chosen h3")).to_contain_text("tides.txt")


def test_a_long_passage_is_set_in_level_rows_and_loses_nothing(visit):
    source = prose(1, 400).replace(". ", ". 🦉 ")
    text = " ".join("other" if n % 23 == 5 else word for n, word in enumerate(source.split()))
    finding = echoline.compare(text, source)
    echoline.report(finding).save("report.html")
    cells = visit().locator(".chosen .sides .prose").all_text_contents()
    (passage,) = finding.passages
    assert ["".join(cells[::2]), "".join(cells[1::2])] == [passage.query_text, passage.source_text]
    assert len(cells) > 10
    assert [cell.split()[0] for cell in cells[::2]] == [cell.split()[0] for cell in cells[1::2]]


def test_hostile_text_stays_text(visit):
    text, name = f"{A} {HOSTILE} {B}", '<img src=x onerror=alert(3)>"\u202e'
    findings = [
        echoline.compare(echoline.Document(name + n, text), echoline.Document(n + name, text))
        for n in "12"
    ]
    echoline.report(findings[0]).save("one.html")
    assert slot(visit("one.html"), "text").text_content() == text
    echoline.report(findings).save("report.html")
    page = visit()
    page.locator("tbody a").first.click()
    expect(page.locator("h1")).to_have_text(name.replace("\u202e", "\\u202e") + "1")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert HOSTILE in slot(page, "groups").text_content()
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_disguise_is_flagged_and_hebrew_runs_from_the_right(visit):
    text = f"{A.replace('wooden', 'wоoden')}\n\n{prose(1)}\n\n{HEBREW}."
    echoline.report(echoline.compare(text, f"{HEBREW}. {prose(2)} {A}")).save("report.html")
    page = visit()
    expect(page.get_by_text("Signs of disguise in 1 passage")).to_be_visible()
    expect(page.locator(".chosen")).to_contain_text("look-alike letters: w[U+043E]oden")
    page.keyboard.press("n")
    directions = "(all) => all.map((one) => getComputedStyle(one).direction)"
    assert page.locator(".text p").evaluate_all(directions) == ["ltr", "ltr", "rtl"]
    assert page.locator(".chosen .sides .prose").evaluate_all(directions) == ["rtl", "rtl"]


@pytest.mark.parametrize("text", ["", "Two words"])
def test_a_report_without_passages_opens(visit, text):
    echoline.report(echoline.compare(text, A)).save("report.html")
    page = visit()
    page.keyboard.press("n")
    expect(page.get_by_text("No passage was found")).to_be_visible()
    assert figures(page) == [0, 0]


def test_the_overview_sorts_and_leads_to_each_finding(visit):
    found = records("check", a_class(), "--peers", "--html", "report.html")
    page = visit()
    names = page.locator("tbody th bdi")
    assert names.all_inner_texts() == [Path(one["query"]).name for one in found]
    clusters = [text.split() for text in page.locator(".clusters li").all_inner_texts()]
    assert list(map(set, clusters)) == [{"1", "ada.txt", "bo.txt"}, {"2", "cy.txt", "di.txt"}]
    for first in ("ada.txt", "ed.txt"):
        page.get_by_role("button", name="Document").click()
        assert names.first.inner_text() == first
    page.get_by_role("button", name="Words").click()
    assert names.all_inner_texts()[:3] == ["ed.txt", "ada.txt", "bo.txt"]
    for one in found[:2]:
        names.get_by_text(Path(one["query"]).name).click()
        expect(page.locator("h1")).to_have_text(Path(one["query"]).name)
        assert figures(page)[0] == one["similarity"]
        page.go_back()


def test_a_pair_leads_to_both_directions(visit):
    pair = records("pairs", a_class(), "--html", "report.html")[0]
    page = visit()
    assert page.locator("tbody tr").count() == page.locator(".clusters li").count() == 2
    for side in "ab":
        page.locator("tbody").get_by_text(Path(pair[side]).name).click()
        assert figures(page)[0] == pair[f"{side}_share"]
        page.get_by_text("Back to the overview").click()


def test_paper_has_every_view_and_a_phone_needs_no_sideways_scrolling(visit):
    example()
    page = visit(width=340)
    page.locator("mark").first.click()
    expect(page.locator(".chosen .sides")).to_be_in_viewport()
    page.keyboard.press("Escape")
    for tab in page.locator(".tabs button").all():
        tab.click()
        assert page.evaluate("document.documentElement.scrollWidth") == 340
    page = visit()
    page.pdf()
    page.emulate_media(media="print")
    for selector in ("mark", ".passage", ".plots .chart"):
        assert page.locator(f"{selector}:visible").count() == 3


def test_a_finding_displays_itself_in_a_notebook(visit):
    frame = echoline.compare(f"{B} {A}", A)._repr_html_()
    write(".", {"notebook.html": f'<meta charset="utf-8">{frame}'})
    expect(visit("notebook.html").frame_locator("iframe").locator("mark")).to_have_text(A[:-1])


def test_without_scripts_there_is_a_preview(browser):
    example()
    page = browser.new_page(java_script_enabled=False)
    page.goto(Path("report.html").resolve().as_uri())
    assert "The keeper carried oil" in page.locator("main").inner_text()
    page.close()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_nothing_serious(visit, axe, scheme, width):
    def serious(page):
        page.emulate_media(color_scheme=scheme)
        if not page.evaluate("'axe' in window"):
            page.evaluate(f"() => {{ {axe} }}")
        found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
        grave = (one for one in found if one["impact"] in ("serious", "critical"))
        return [(one["id"], one["nodes"][0]["html"]) for one in grave]

    example()
    page = visit(width=width)
    page.locator("mark").nth(1).click()
    assert serious(page) == []
    page.keyboard.press("Escape")
    for tab in page.locator(".tabs button").all()[1:]:
        tab.click()
        assert serious(page) == []
    command = ["pairs"] if scheme == "dark" else ["check", "--peers"]
    run(*command, a_class(), "--html", "class.html")
    assert serious(visit("class.html", width)) == []


def test_a_translation_stands_sentence_beside_sentence(visit, model):
    source = EXAMPLES / "library/tides.txt"
    run("compare", EXAMPLES / "aufsatz.txt", source, "--meaning", "--html", "report.html")
    chosen = slot(visit(), "chosen")
    rows = chosen.locator(".sides .prose").all_text_contents()
    assert [row.split()[1] for row in rows] == ["Mond", "moon", "Ozean", "ocean", "Sonne", "the"]
    expect(chosen).to_contain_text("en → de")
    expect(chosen.locator(".answers").first).to_contain_text("Wasser = water")
