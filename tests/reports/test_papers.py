"""Sources by their titles, other versions, and sections. All names are invented."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import echoline
from support import edited, prose, records, run, sheet, write

TAKEN, OTHER, QUOTED = prose("taken", 60), prose("other", 40), prose("quoted", 20)
VELMOUTH = {
    "id": "4501",
    "title": "A History of Velmouth",
    "author": "Ina Haldenbach",
    "url": "https://example.org/velmouth?a=1&b=2",
    "date": "2014-03-02",
    "text": f"{prose(1)} {TAKEN}",
}
NAMED = "A History of Velmouth (Ina Haldenbach, 2014-03-02)"


def slot(page, name):
    return page.locator(f"[data-slot={name}]")


def share(page, name="similarity"):
    return float(slot(page, name).get_attribute("data-share"))


def index(*rows):
    write(".", {"library.jsonl": "\n".join(map(json.dumps, rows))})
    run("index", "library.jsonl")


def test_a_source_is_named_by_title_authors_and_date_with_a_link(visit):
    index(VELMOUTH)
    write("in", {"a.txt": f"{prose(2)} {TAKEN}", "b.txt": prose(3)})
    row = sheet("check", "in", "--html", "report.html")[0]
    facts = ("title", "author", "url", "date")
    assert [row[f"source_{key}"] for key in facts] == [VELMOUTH[key] for key in facts]
    page = visit()
    expect(page.locator("tbody")).to_contain_text(f"{NAMED} example.org")
    page.get_by_role("link", name="a.txt").click()
    for place in (".sources li", ".leading li", ".chosen h3"):
        expect(page.locator(place)).to_contain_text(NAMED)
        link = page.locator(f"{place} a")
        assert link.get_attribute("href") == VELMOUTH["url"]
        assert "noreferrer" in link.get_attribute("rel")


@pytest.mark.parametrize(
    "url",
    ["javascript:alert(1)", "file:///notes.txt", "https://ina:secret@example.org/", "http://["],
)
def test_only_a_plain_address_of_the_web_becomes_a_link(store, visit, url):
    store.add([VELMOUTH | {"url": url, "title": "<img src=x> & co"}])
    page = echoline.report(store.check(f"{prose(2)} {TAKEN}"))
    page.save("report.html")
    assert url not in page.html
    shown = visit()
    expect(shown.locator(".sources bdi")).to_contain_text("<img src=x> & co")
    assert shown.locator(".outward, img").count() == 0


def test_two_sources_of_one_title_are_told_apart(store, visit):
    store.add([VELMOUTH, VELMOUTH | {"id": "4502", "text": f"{prose(5)} {OTHER}"}])
    echoline.report(store.check(f"{TAKEN} {prose(2)} {OTHER}")).save("report.html")
    names = visit().locator(".sources bdi").all_text_contents()
    assert len(set(names)) == 2 and all(name.startswith(NAMED) for name in names)


def test_pairs_go_by_titles_and_a_long_list_of_authors_is_cut(store, visit):
    many = "; ".join(f"{name} Quinn" for name in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo"))
    store.add([VELMOUTH, {"id": "b", "author": many, "text": f"{prose(5)} {TAKEN}"}])
    echoline.report(store.pairs()).save("report.html")
    expect(visit().locator("tbody bdi")).to_have_text([NAMED, "Ann Quinn et al.: b"])


def test_a_students_copy_has_nothing_of_a_classmates_title_or_address(visit):
    theirs = {"title": "Quokka Diaries", "url": "https://quokka.example/bo", "date": "1999-12-31"}
    theirs |= {
        "id": "7",
        "author": "Bogdan Ray",
        "submission": "yes",
        "text": f"{prose(5)} {OTHER}",
    }
    index(VELMOUTH, theirs)
    write(".", {"ann.txt": f"{TAKEN} {prose(2)} {OTHER}"})
    run("check", "ann.txt", "--html", "out/")
    assert "quokka.example" in Path("out/index.html").read_text("utf-8")
    page = visit("out/index.html")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the student's copy").click()
    download.value.save_as("copy.html")
    for path in ("out/ann.txt.html", "copy.html"):
        html = Path(path).read_text("utf-8").lower()
        assert [word for word in ("quokka", "bogdan", "1999-12") if word in html] == []
        expect(visit(path).locator(".cited bdi")).to_have_text([NAMED, "another submission"])


def paper(title, author, sections):
    body = "".join(f"<sec><title>{name}</title>{text}</sec>" for name, text in sections.items())
    given, family = author.split()
    name = f"<name><surname>{family}</surname><given-names>{given}</given-names></name>"
    return (
        f"<article><front><article-meta><title-group><article-title>{title}</article-title>"
        f'</title-group><contrib-group><contrib contrib-type="author">{name}</contrib>'
        f"</contrib-group></article-meta></front><body>{body}</body></article>"
    )


SECTIONS = {
    "Introduction": f'<p>🦀 {prose(6, 100)} "{QUOTED}" (Orlov, 2020). {prose(7, 50)}</p>',
    "Methods": f"<p>{prose(8)}</p><sec><title>Salt</title><p>{TAKEN} {prose(9, 50)}</p></sec>"
    f"<sec><title>Silt</title><p>{prose(10, 50)}</p></sec>",
    "Results": f"<p>{prose(11)} {OTHER}</p>",
}


def test_figures_by_section_and_of_own_work_follow_the_switches(visit):
    own = {"id": "1", "author": "Tara Quinn", "text": f"{prose(12)} {OTHER}"}
    index(VELMOUTH, own, {"id": "2", "text": f"{prose(13)} {QUOTED}"})
    write(".", {"paper.xml": paper("On Tides", "Tara Quinn", SECTIONS)})
    (found,) = records("check", "paper.xml", "--html", "report.html")
    page = visit(width=340)

    def assert_shows(finding):
        listed = [one for one in finding["sections"] if one["level"] == 1 or one["similarity"]]
        *rows, rest = slot(page, "sectionRows").locator("tr").all()
        assert rest.locator("th, td").all_text_contents()[:3] == ["Under no heading", "2", "0%"]
        assert [row.locator("th, td").all_text_contents()[:4] for row in rows] == [
            [
                s["title"],
                f"{s['words']}",
                f"{s['similarity']:.0%}",
                f"{s['similarity_unquoted']:.0%}",
            ]
            for s in listed
        ]
        assert share(page, "sameAuthor") == finding["similarity_same_author"] > 0
        return [one["title"] for one in listed]

    assert assert_shows(found) == ["Introduction", "Methods", "Salt", "Results"]
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.locator(".leading li").first).to_contain_text("in Salt")
    page.get_by_role("button", name="Results", exact=True).click()
    expect(slot(page, "text").get_by_text("Results", exact=True)).to_be_in_viewport()
    page.get_by_label("Velmouth").uncheck()
    assert "Salt" not in assert_shows(records("check", "paper.xml", "--exclude", "*4501")[0])

    run("check", "paper.xml", "--skip-section", "Methods", "--html", "report.html")
    page = visit()
    expect(page.get_by_role("row", name="Methods")).to_contain_text("left out")
    expect(slot(page, "leftOut")).to_contain_text("of the skipped sections")


def test_one_switch_sets_every_other_version_aside(visit, axe):
    index(VELMOUTH)
    for number in (1, 2):
        sections = SECTIONS | {"Results": f"<p>{edited(prose(11), number, 0.05)}</p>"}
        write("old", {f"v{number}.xml": paper("On Tides", "Tara Quinn", sections)})
    run("index", "old")
    write(".", {"v3.xml": paper("On Tides", "Tara Quinn", SECTIONS)})
    (found,) = records("check", "v3.xml", "--html", "report.html")
    (without,) = records("check", "v3.xml", "--exclude-versions", "--html", "without.html")
    page = visit()
    expect(slot(page, "versionNames").locator("bdi")).to_have_count(2)
    assert share(page) == found["similarity"] > 0.8
    page.evaluate(axe)
    assert page.evaluate("axe.run().then((found) => found.violations.map((one) => one.id))") == []
    page.get_by_label(f"Set them aside, which leaves {without['similarity']:.0%}").check()
    page.reload()
    assert 0 < share(page) == without["similarity"] < 0.2
    expect(page.locator(".leading li")).to_contain_text(NAMED)
    slot(page, "versionsOff").uncheck()
    assert share(page) == found["similarity"]
    expect(slot(visit("without.html"), "setAside")).to_contain_text("On Tides (Tara Quinn)")
