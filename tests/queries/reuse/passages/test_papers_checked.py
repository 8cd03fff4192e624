"""Sections, the authors' own work, versions, and sources by their titles."""

import pytest
from papers import article, section

import echoline
from echoline import Document, read_one
from echoline.api.reading import read_uploads
from support import prose, records, run, write

METHOD, RESULT = prose(1, 60), prose(2, 40)
BODY = section("1. Introduction", f"<p>{prose(3, 90)}</p>")
BODY += section("2. Methods", section("2.1 Counting", f"<p>{METHOD}</p>"))
BODY += section("3. Results", f"<p>{RESULT} {prose(4, 50)}</p>")
OTHER = {"title": "Beetles", "doi": "10.5555/beetle", "team": "", "front": ""}


@pytest.fixture
def library(stocked, tmp_path):
    write(tmp_path, {"paper.xml": article(BODY)})
    own = article(f"<p>{METHOD} {prose(5, 300)}</p>", **OTHER)
    other = article(
        f"<p>{RESULT} {prose(10, 300)}</p>", **OTHER | {"title": "Moths", "author": "Oskevold"}
    )
    return stocked({"own.xml": own, "other.xml": other})


def test_figures_by_section_and_for_the_authors_own_work(library):
    finding = library.check(read_one("paper.xml"))
    assert [(one.section, one.stock) for one in finding.passages] == [
        *(("2.1 Counting", False), ("3. Results", False), ("Licence", True))
    ]
    shares = {one.title: (one.words, one.similarity) for one in finding.sections}
    assert (shares["1. Introduction"], shares["3. Results"]) == ((92, 0), (92, 40 / 92))
    assert shares["2. Methods"][1] == 60 / shares["2. Methods"][0]
    assert finding.similarity_same_author == 60 / finding.words
    assert finding.similarity == 100 / finding.words
    assert not any(one.is_version for one in finding.sources)


@pytest.mark.parametrize("title", ["methods", "2. METHODS", "IV. Methods:"])
def test_a_section_is_skipped_with_its_subsections(library, title):
    whole = library.check(read_one("paper.xml"))
    (finding,) = records("check", "paper.xml", "--skip-section", title)
    skipped = [one["title"] for one in finding["sections"] if one["skipped"]]
    assert skipped == ["2. Methods", "2.1 Counting"] and not finding["warnings"]
    ((reason, words),) = [(one["reason"], one["words"]) for one in finding["left_out"]]
    assert (reason, finding["words"]) == ("section", whole.words - words)
    assert finding["similarity"] == 40 / finding["words"]


def test_a_section_that_is_not_there_is_said_and_fails_nothing(library):
    shown = run("check", "paper.xml", "--skip-section", "Method", "--fail-above", "0.9").stdout
    assert "no section “Method” to skip. Its sections are: Abstract; 1. Introduction" in shown


def test_plain_text_in_python_and_sql(library):
    text = f"Methods\n\n{METHOD}.\n\nResults\n\n{RESULT}."
    assert echoline.compare(text, text, skip_sections="Methods").words == 41
    passages = "SELECT section, words FROM passages($text, skip_sections := ['methods'])"
    assert library.sql(passages, {"text": text}).fetchall() == [("Results", 40)]


def test_a_stored_paper_is_checked_in_sql_with_its_columns(library):
    library.add(
        [
            read_one("paper.xml"),
            Document("again", read_one("paper.xml").text, author="Ina Haldenbach"),
        ]
    )
    found = library.sql(
        """SELECT [v.source FOR v IN f.excluded_versions], f.sections[1].title
        FROM documents d JOIN texts t USING (doc_id), finding(
            t.text, excluding := [d.doc_id], author := d.author, title := d.title, url := d.url,
            sections := d.sections, exclude_versions := true
        ) f WHERE d.title = 'Herons in winter'"""
    )
    assert found.fetchall() == [(["again"], "Abstract")]


def test_a_licence_hides_nothing_that_its_source_has_as_text():
    write(".", {"a.xml": article("", licence=METHOD)})
    assert echoline.compare(read_one("a.xml"), METHOD).similarity > 0.5


def test_a_version_is_named_and_counts_until_it_is_set_aside(library, stocked):
    stocked({"first.xml": article(BODY.replace(prose(3, 90), prose(6, 90)))})
    shown = run("check", "paper.xml").stdout
    assert "another version of this text" in shown and "--exclude-versions" in shown
    finding = library.check(read_one("paper.xml"), exclude_versions=True)
    assert [one.source for one in finding.excluded_versions] == ["lib/first.xml"]
    assert {one.source for one in finding.sources} == {"lib/own.xml", "lib/other.xml"}
    assert finding.similarity == 100 / finding.words
    assert "Set aside, as another version" in run("check", "paper.xml", "--exclude-versions").stdout


TEXT, DOI = prose(7, 200), "https://doi.org/10.5555/x"
PART = f"{' '.join(TEXT.split()[:60])} {prose(8, 140)}"


@pytest.mark.parametrize(
    ("text", "ours", "theirs", "is_version"),
    [
        (TEXT, {"author": "Ann Roe; Bo Li"}, {"author": "Bo Li"}, True),
        (PART, {"author": "Bo Li"}, {"author": "Bo Li"}, False),
        (PART, {"author": "Bo Li", "title": "FOG"}, {"author": "Bo Li", "title": "Fog"}, True),
        (TEXT, {"author": "Bo K. Li", "title": "Fog"}, {"author": "Bo Li", "title": "Fog"}, True),
        (TEXT, {"url": "doi:10.5555/X"}, {"author": "Bo Li", "url": DOI}, True),
        (f"{TEXT} {prose(9, 900)}", {"author": "Bo Li"}, {"author": "Bo Li"}, False),
        (" ".join(TEXT.split()[:20]), {"url": DOI}, {"url": DOI}, True),
        (TEXT, {}, {}, False),
        (TEXT, {"title": "Fog"}, {"title": "Fog"}, False),
        (TEXT, {"author": "Ann Roe", "url": DOI}, {"author": "Bo Li", "url": DOI}, False),
    ],
)
def test_what_makes_a_version(text, ours, theirs, is_version):
    both = Document("query", TEXT, **ours), Document("source", text, **theirs)
    assert [one.is_version for one in echoline.compare(*both).sources] == [is_version]
    assert bool(echoline.compare(*both, exclude_versions=True).similarity) != is_version


def test_a_copy_among_peers_is_no_version(store):
    essays = [Document(name, TEXT, title="Fog", url=DOI) for name in "ab"]
    found = store.check_many(essays, peers=True, exclude_versions=True)
    assert [one.similarity for one in found] == [1, 1]


@pytest.mark.parametrize(
    ("url", "is_link"), [("https://example.org/v", True), ("javascript:go()", False)]
)
@pytest.mark.parametrize("command", ["check", "sources"])
def test_a_source_is_shown_by_its_title(store, command, url, is_link):
    row = {"title": "Velmouth", "authors": ["Ann Roe"], "date": "2014-03-02", "url": url}
    store.add([{"id": "4501", "text": TEXT, **row}])
    write(".", {"essay.txt": TEXT})
    shown = run(command, "essay.txt").stdout
    assert "Velmouth (Ann Roe, 2014-03-02)" in shown and "4501" in shown
    assert (url in shown) == is_link
    assert store.check(TEXT).sources[0].url == url


def test_the_terminal_counts_the_sources_that_add_nothing(store):
    store.add(Document(f"copy-{n}", f"{TEXT} {prose(20 + n, 50)}") for n in range(7))
    write(".", {"essay.txt": TEXT})
    shown = run("check", "essay.txt").stdout
    assert shown.count("which holds") == 3 and "and 3 more, which add nothing" in shown


def test_a_section_is_skipped_by_whole_words_of_its_title():
    titles = "# New methods of counting", "## Materials and methods", "## Methodsmen", "## Results"
    lines = "".join(f"{title}\n\nWe counted the herons at dawn.\n\n" for title in titles)
    (query,) = read_uploads([("paper.md", lines.encode())])
    finding = echoline.compare(query, "Another text.", skip_sections="Methods")
    assert finding.skipped_sections == ["Materials and methods"]
    assert not finding.warnings
