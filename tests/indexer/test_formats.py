"""Each format, from files that real programs saved (see make_saved.py) and from bare markup."""

import io
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

import echoline
from echoline import InputError, read_documents, read_one
from echoline.core import processes
from echoline.indexer.reading import isolation
from echoline.indexer.reading.options import ReadLimits
from saving import pdf
from support import A, B, prose, write

SAVED = Path(__file__).parent / "saved"
ESSAYS = sorted(SAVED.glob("essay.*"))


def flowing(path):
    return " ".join(read_one(path).text.split())


def text_of(name, content):
    return read_one(write(".", {name: content}) / name).text


def column(x, text, top=500):
    words = text.split()
    return [(x, top - 4 * at, " ".join(words[at : at + 3])) for at in range(0, len(words), 3)]


@pytest.mark.parametrize("essay", ESSAYS, ids=lambda path: path.suffix)
def test_an_essay_reads_alike_in_every_format(essay):
    text = flowing(essay)
    for part in (prose(1, 60), "“best” day, Љубав.", f"{A}¹", prose(3, 60), prose(4, 20)):
        assert text.count(part) == 1
    assert "example.org" not in text and len(text.split()) < 245


@pytest.mark.parametrize("essay", ESSAYS, ids=lambda path: path.suffix)
def test_footnotes_and_block_quotes_give_credit(essay):
    noted, quoted = (echoline.compare(read_one(essay), source).passages[0] for source in (A, B))
    assert (noted.cited, noted.quoted) == (True, False)
    assert quoted.quoted


@pytest.mark.parametrize("essay", ESSAYS, ids=lambda path: path.suffix)
def test_the_extension_may_be_in_upper_case_or_missing(essay):
    names = [essay.name.upper(), *["essay"] * (essay.suffix not in (".md",))]
    assert {text_of(name, essay.read_bytes()) for name in names} == {read_one(essay).text}


@pytest.mark.parametrize("form", ["docx", "odt", "rtf"])
def test_text_in_corners_is_read_once_and_deleted_text_never(form):
    text = flowing(SAVED / f"corners.{form}")
    assert [text.count(prose(seed, 10)) for seed in ("footnote", "table", "box", "inserted")] == [
        1
    ] * 4
    assert "Before¹ and after." in text
    assert not any(gone in text for gone in (prose("deleted", 10), prose("comment", 10), "Running"))


@pytest.mark.parametrize("form", ["docx", "odt"])
def test_an_indented_paragraph_is_a_block_quote(form):
    assert echoline.compare(read_one(SAVED / f"corners.{form}"), B).passages[0].quoted


def test_a_passage_runs_on_over_columns_pages_and_running_heads():
    assert flowing(SAVED / "columns.pdf") == prose(5, 400)
    ending = " ".join(prose(5, 400).split()[-20:])
    (passage,) = echoline.compare(read_one(SAVED / "columns.pdf"), ending).passages
    assert (passage.query_page, passage.source_page) == (3, None)


def test_a_word_broken_over_two_lines_is_whole():
    (passage,) = echoline.compare(read_one(SAVED / "hyphens.pdf"), A).passages
    assert (passage.kind, passage.words, passage.cited) == ("verbatim", 15, True)


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("columns", [2, 3])
def test_columns_drawn_row_by_row_are_read_one_by_one(columns, turned):
    texts = [prose(seed, 30) for seed in range(columns)]
    lines = [line for n, text in enumerate(texts) for line in column(40 + 180 * n, text)]
    page = [(40, 540, B), *sorted(lines, key=lambda line: -line[1])]
    assert text_of("a.pdf", pdf(page, turned=turned)).split() == " ".join([B, *texts]).split()


def test_text_that_recurs_on_two_pages_is_not_lost_as_a_running_head():
    assert text_of("a.pdf", pdf(column(40, A), column(40, A))).split() == f"{A} {A}".split()
    pages = ([(40, 540, A), *column(40, prose(seed, 30))] for seed in (1, 2))
    assert A in text_of("b.pdf", pdf(*pages))


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        (
            "a.html",
            "<title>t</title><style>p{}</style><p>o<b>a</b>r<script>x</script><p>s&amp;",
            "oar\n\ns&",
        ),
        ("a.html", "<p>o<span hidden>x</span>a<!-- c -->r</p></body></html>net", "oar\n\nnet"),
        ("a.html", "<font>" * 500 + "oar", "oar"),
        ("a.html", '<meta charset="windows-1251"><p>вёсла'.encode("cp1251"), "вёсла"),
        ("a.html", "", ""),
        ("a.html", "<title>t</title><main><p>oar</main>", "oar"),
        ("a.md", "A <title> or <!-- oar\n\nnet", "A <title> or <!-- oar\n\nnet"),
        (
            "a.rtf",
            r"{\rtf1\deff0{\fonttbl{\f0\fcharset204 A;}{\f1\fcharset0 B;}}\'e0\f1 \'e9\plain \'e1}",
            "аéб",
        ),
        ("a.rtf", r"{\rtf1\ansicpg932 \'83e\'95\\}", "テ表"),
        ("a.rtf", r"{\rtf1\mac{\fonttbl\f0\fswiss H;}\f0 d\'8ej\'88}", "déjà"),
        ("a.rtf", r"{\rtf1 A {\upr{??}{\*\ud{\u1055?\u1088?}}}{\pict\bin 89}}", "A Пр"),
        ("a.md", "---\ntitle: t\n---\n\n# An *oar*\n\n![x](y.png)net", "An oar\n\nnet"),
        ("a.txt", "<html># An *oar*", "<html># An *oar*"),
        ("a.notes", "An *oar*", "An *oar*"),
        ("a.tex", "An oar% no\n\\cite[3]{k} \\input{/x}\\'e \\unknown{net}", "An oar[@k] é net"),
        ("a.rtf", r"{\rtf1\ansi caf\'e9 \u-10179?\u-8704?{\v hidden}}", "café 😀"),
        ("a.xml", "<r><a>oar</a><a>n<i>e</i>t</a></r>", "oar\n\nnet"),
        (
            "a.xml",
            """<!DOCTYPE TEI [<!ENTITY n "net">]><TEI><teiHeader>head</teiHeader>
            <text><body><p>boat-
            <lb break="no"/>house <choice><sic>ore</sic> <corr>oar</corr></choice>
            &n;<note>so</note>
            </p></body></text></TEI>""",
            "boathouse oar net¹\n\nso",
        ),
    ],
    ids=lambda value: ascii(value[:16]),
)
def test_markup_is_not_text(name, content, text):
    assert text_of(name, content) == text


def test_xml_entities_read_no_file_and_do_not_multiply(tmp_path):
    outside = (write(tmp_path, {"outside.txt": B}) / "outside.txt").as_uri()
    declared = f'<!DOCTYPE TEI SYSTEM "{outside}" [<!ENTITY x SYSTEM "{outside}">]>'
    assert text_of("a.xml", f"{declared}<TEI><body>oar&x;</body></TEI>") == "oar"
    nested = '<!DOCTYPE TEI [<!ENTITY a "net"><!ENTITY b "&a;&a;&a;">]>'
    assert text_of("b.xml", f"{nested}<TEI><body>oar&b;</body></TEI>") == "oar"


def _docx(body):
    content = io.BytesIO()
    with ZipFile(content, "w") as file:
        file.writestr("word/document.xml", f"<document><body>{body}</body></document>")
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", (SAVED / "scan.pdf").read_bytes(), r"no text layer \(1 page of images\)"),
        ("a.pdf", (SAVED / "locked.pdf").read_bytes(), "is encrypted"),
        ("a.docx", _docx("<p><blip/></p>"), "holds pictures and no text"),
        ("a.docx", _docx("<altChunk/>"), "lacks an embedded file"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(99), "old Office format"),
        ("a.XLSX", b"PK\x03\x04", r"does not read \(\.xlsx\)"),
        ("a.png", b"", "Give --ocr"),
        ("a.gdoc", "{}", "is a shortcut"),
        ("a", "[InternetShortcut]", "is a shortcut"),
        ("a.html", "<b>" * 5000 + A, "is damaged"),
        *((f"a.{form}", "", "is damaged") for form in ("pdf", "docx", "odt", "epub", "zip", "xml")),
        *(
            (f"a.{form}", (SAVED / f"essay.{form}").read_bytes()[:1500], "is damaged")
            for form in ("pdf", "docx", "odt", "epub", "rtf", "tei")
        ),
    ],
    ids=lambda value: ascii(value[:8]),
)
def test_what_cannot_be_read_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        text_of(name, content)


@pytest.mark.parametrize(
    ("fault", "cause"), [("os._exit(9)", "crashed"), ("time.sleep(99)", "was stopped")]
)
def test_a_parser_that_crashes_or_hangs_loses_one_file(monkeypatch, fault, cause):
    faulty = (
        f"import os, time, {isolation.__name__} as it\n"
        f"it._answer = lambda _, content, ocr: {fault} if content == b'bad' else it.Text('good')\n"
        + processes._COMMAND[-1]
    )
    monkeypatch.setattr(processes, "_COMMAND", [sys.executable, "-c", faulty])
    monkeypatch.setattr(isolation._parsers, "_idle", [])
    monkeypatch.setattr(
        isolation, "LIMITS", ReadLimits(parser_seconds=10 if cause == "crashed" else 0.5)
    )
    bad, good = read_documents([write("in", {"a.html": "bad", "b.html": "fine"})], jobs=1)
    isolation._parsers.close()
    assert cause in bad.cause and good.text == "good"
