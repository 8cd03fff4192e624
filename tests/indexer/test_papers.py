"""JATS, and the titles and sections of every format."""

import pytest
from papers import article, reference, section

from echoline import Document, Labels, read_one
from echoline.indexer.headings import plain_sections
from saving import docx, epub, odt, paragraph, pdf, run, zipped
from support import held_in, prose, write

BODY = prose(1, 60)


def read(name, content):
    return read_one(write(".", {name: content}) / name)


def outline(document):
    return [(one.level, one.title) for one in document.sections]


def listed(store):
    return store.sql("SELECT title, url, date FROM documents ORDER BY name").fetchall()


@pytest.mark.parametrize("name", ["a.xml", "a.nxml", "a"])
def test_a_paper_has_its_imprint_authors_and_sections(name):
    body = section("Methods", f"<p>{BODY}</p>" + section("Counting", "<p>By eye.</p>"))
    paper = read(name, article(body, reference(1)))
    assert paper.imprint == ("Herons in winter", "https://doi.org/10.5555/heron", "2014-03-02")
    assert paper.authors == ["Ina Haldenbach", "The Marsh Survey"]
    assert outline(paper) == [
        *((1, "Abstract"), (1, "Methods"), (2, "Counting")),
        *((1, "Funding"), (1, "Licence"), (1, "References")),
    ]
    methods = paper.sections[1]
    assert (
        paper.text[methods.start : methods.end] == f"Methods\n\n{BODY}\n\nCounting\n\nBy eye.\n\n"
    )
    assert paper.text.startswith("Herons in winter\n\nAbstract\n\nWe counted.\n\nMethods")
    assert paper.text.endswith(
        "Wrenfield T, Oduya I. 2011. Larvae of mudflat 1. Annals 44:210–233."
    )
    assert not any(debris in paper.text for debris in ("Journal", "DOI", "reviewers", "Editor"))


def cite(text, number=None):
    return f'<xref ref-type="bibr" rid="r{number or text}">{text}</xref>'


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f"fish<sup>{cite(1)},{cite(2)}</sup>.", "fish [1,2]."),
        (f"fish.{cite('<sup>1</sup>', 1)}<sup>–</sup>{cite('<sup>2</sup>', 2)}", "fish.[1–2]"),
        (f"fish [{cite(1)}, {cite(2)}].", "fish [1, 2]."),
        (f"fish [{cite(1)}, p. 4].", "fish [1, p. 4]."),
        (f"fish ({cite(2)}).", "fish [2]."),
        (f"fish {cite('[1]', 1)}.", "fish [1]."),
        (f"fish{cite('', 2)}.", "fish [2]."),
        (f"fish ({cite('Wrenfield, 2011', 1)}).", "fish (Wrenfield, 2011)."),
        ("10<sup>3</sup> fish", "10³ fish"),
        (
            "fish <fig><label>Figure 1.</label><caption><p>A bird.</p></caption></fig>swim.",
            "fish swim.\n\nFigure 1.\n\nA bird.",
        ),
    ],
)
def test_a_sentence_reads_as_it_is_printed(markup, text):
    paper = read("a.xml", article(f"<p>{markup}</p>", reference(1) + reference(2)))
    assert f"\n\n{text}\n\n" in paper.text
    assert ("\n[2] Wrenfield" in paper.text) == ("[" in text)


def test_the_reference_list_is_what_the_markup_says(stocked):
    odd = f"<ref><mixed-citation>{prose(2, 30)}</mixed-citation></ref>"
    files = {
        f"{n}.xml": article(f"<p>{prose(n, 50)}</p>", odd, licence="", front="") for n in (3, 4)
    }
    store = stocked(files)
    finding = store.check(read("q.xml", article(f"<p>{BODY}</p>", odd, licence="", front="")))
    assert [(one.reason, one.words) for one in finding.left_out] == [("references", 31)]
    assert not finding.passages and not store.pairs().pairs


def test_a_file_does_not_say_who_handed_it_in(tmp_path):
    files = {"Ann Roe_48100_assignsubmission_file_/a.xml": article(f"<p>{BODY}</p>")}
    assert read("class.zip", zipped(files)).author == "Ann Roe"


def styled(text, style):
    return paragraph(run(text), f'<w:pStyle w:val="{style}"/>')


TEI = f"""<TEI><teiHeader><fileDesc><titleStmt><title>Herons</title></titleStmt></fileDesc>
</teiHeader><text><body><div><head>Methods</head><div><head>Counting</head>
<p>{BODY}</p></div></div></body></text></TEI>"""
PAGE = f"<h1>Methods</h1><h2>Counting</h2><p>{BODY}</p>"
FORMATS = {
    "a.html": f"<html><head><title>Herons</title></head><body>{PAGE}</body></html>",
    "a.md": f"---\ntitle: Herons\n---\n# Methods\n\n## Counting\n\n{BODY}",
    "a.tex": "\\documentclass{article}\\title{Herons}\\begin{document}\\maketitle"
    f"\\section{{Methods}}\\subsection{{Counting}}{BODY}\\end{{document}}",
    "a.tei": TEI,
    "a.eml": f"Subject: Herons\nContent-Type: text/html\n\n{PAGE}",
    "a.docx": docx(
        styled("Herons", "Title")
        + styled("Methods", "Heading1")
        + styled("Counting", "Heading2")
        + paragraph(run(BODY))
    ),
    "a.odt": odt(
        '<text:p text:style-name="Title">Herons</text:p><text:h text:outline-level="1">Methods'
        f'</text:h><text:h text:outline-level="2">Counting</text:h><text:p>{BODY}</text:p>'
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_other_formats_give_what_they_have(name):
    document = read(name, FORMATS[name])
    outer, inner = document.sections
    assert (document.title, outer.title, inner.level - outer.level) == ("Herons", "Methods", 1)
    assert document.text[inner.start : inner.end].strip() == f"Counting\n\n{BODY}"


def test_a_book_has_its_chapters():
    assert outline(read("a.epub", epub(one=PAGE))) == [(1, "Methods"), (2, "Counting")]


def test_a_pdf_has_the_bookmarks_that_its_text_has():
    def bookmark(title, more=""):
        return f"<</Title({title})/Parent 4 0 R/Dest[7 0 R/Fit]{more}>>"

    lines = [(60, 500, "We came."), (60, 440, "2 Counting herons"), (60, 380, "We left.")]
    first = bookmark("Counting Herons", "/Next 6 0 R")
    outlines = ["<</First 5 0 R/Last 6 0 R>>", first, bookmark("Elsewhere")]
    document = read(
        "a.pdf", pdf(lines, [(60, 500, "Other matters.")], catalog="/Outlines 4 0 R", more=outlines)
    )
    assert outline(document) == [(1, "2 Counting herons")]
    assert document.text[: document.sections[0].start].strip() == "We came."
    assert document.sections[0].end == document.pages[1]


@pytest.mark.parametrize(
    ("claimed", "title"),
    [("Herons in winter", "Herons in winter"), ("Thesis template", None), ("a.doc", None)],
)
def test_a_title_of_the_properties_must_stand_in_the_text(claimed, title):
    files = {
        "word/document.xml": "<document><p><t>Herons in Winter, a.doc</t></p></document>",
        "docProps/core.xml": f"<properties><title>{claimed}</title></properties>",
    }
    assert read("a.docx", zipped(files)).title == title


@pytest.mark.parametrize(
    "junk", ["Microsoft Word - x.doc", "Untitled Document", "index.html", "1", "essay", "Essay_v2"]
)
def test_junk_is_no_title(junk):
    assert read("a.html", f"<html><head><title>{junk}</title></head><p>{BODY}</p>").title is None


def test_footnotes_are_in_no_section():
    source = f"\\documentclass{{a}}\\begin{{document}}\\section{{End}}{BODY}\\footnote{{A note.}}"
    document = read("a.tex", source)
    assert document.text[document.sections[0].end :].strip() == "A note."


def test_rows_and_labels_give_an_imprint(store):
    store.add(
        [
            {"id": "a", "text": BODY, "Headline": "Fog", "doi": "10.5555/x", "year": 2014},
            Document("b", prose(2), title="Tides", url="https://example.org/t", date="May 2020"),
        ]
    )
    both = [
        ("Fog", "https://doi.org/10.5555/x", "2014"),
        ("Tides", "https://example.org/t", "May 2020"),
    ]
    assert listed(store) == both
    store.label("a", author=None, metadata={"title": "Mist"})
    store.label("b", author=None, metadata={"year": "1999"})
    store.add([{"id": "c", "text": prose(3)}])
    store.compact()
    assert listed(store) == [("Mist", None, None), both[1], (None, None, None)]


def test_a_label_outranks_the_file_and_erasure_takes_both(stocked, tmp_path):
    files = {"a.xml": article(section("Counting herons", f"<p>{BODY}</p>")), "b.txt": prose(2)}
    store = stocked(files)
    assert listed(store)[0][0] == "Herons in winter"
    assert store.index(tmp_path / "lib", prefix="lib").relabelled == 0
    store.index(tmp_path / "lib", prefix="lib", labels=Labels(metadata={"date": "2001"}))
    assert listed(store)[0] == ("Herons in winter", "https://doi.org/10.5555/heron", "2001")
    assert store.sql("SELECT max(len(sections)) FROM documents").fetchall() == [(4,)]
    store.erase("Ina Haldenbach")
    assert not any(word in held_in(store.root) for word in ("herons in", "counting her", "10.5555"))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Materials and Methods\n\nCounting\n\n{}\n\nRESULTS\n\n{}", [1, 2, 1]),
        ("Introduction\n\n{}\n\nThe salt market\n\n{}", [1, 1]),
        ("1 Birds\n\n1.1 Herons\n\n{}\n\n2 Fish\n\n{}", [1, 2, 1]),
        ("# Birds\n\n{}\n\n## Herons\n{}", [1, 2]),
        ("{}\nMethods:\r\n{}", [1]),
        ("Dear Ann,\n\n{}\n\nShe left.\n\n{}", []),
        ("1. Buy flour\n2. Buy salt\n\n{}\nand these were the\nresults\n{}", []),
    ],
)
def test_plain_text_has_the_headings_that_are_plain(text, found):
    sections = plain_sections(text.format(*[f"{BODY}."] * 2))
    assert [one.level for one in sections] == found
