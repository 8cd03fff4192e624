import bz2
import gzip
import io
import json
import lzma
import struct
import tarfile
import time
from itertools import accumulate
from pathlib import Path
from random import Random
from xml.sax.saxutils import escape

import pyarrow as pa
import pytest

import echoline
from echoline.indexer.files import find_files
from echoline.indexer.planning.fingerprints import StoredFingerprints
from echoline.indexer.reading import ReadOptions, isolation, read_files
from echoline.indexer.reading.dumps import pages, wikitext

HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo>
<dbname>dewiki</dbname><base>https://de.wikipedia.org/wiki/Start</base>
<namespaces><namespace key="14">Kategorie</namespace></namespaces></siteinfo>"""
RENDERED = """<html><body><div id="mw-content-text">
<table class="infobox"><tr><td>Box</td></tr></table>
<p>Otters <b>swim</b>.<sup class="reference">[1]</sup></p><h2>Food</h2><p>Fish.<sup
id="cite_ref-2"><a href="#cite_note-2">[2]</a></sup></p>
<h2>Notes</h2><ol class="references"><li>A book</li></ol></div></body></html>"""
PROSE = "Otters swim.\n\nFood\n\nFish."
SENTENCE = "The ferry leaves the harbour at dawn, and is back before the lamps are lit."


def saved(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def read(name, content, **options):
    found = read_files(find_files([saved(name, content)]), ReadOptions(**options))
    return [one for _, one in found if one]


def page(number, text, day="2024-05-01", space=0, more=""):
    return (
        f"<page><title>Page {number}</title><ns>{space}</ns><id>{number}</id>{more}<revision>"
        f"<timestamp>{day}T10:00:00Z</timestamp><text>{escape(text)}</text></revision></page>\n"
    )


def wiki(*some):
    return f"{HEADER}{''.join(some)}</mediawiki>\n".encode()


def tar(files):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            (member := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


@pytest.mark.parametrize("were_both_there", [False, True])
def test_a_new_dump_may_have_a_name_that_sorts_before_the_old_one(store, were_both_there):
    Path("dumps").mkdir()
    some = [page(number, f"{SENTENCE} {number}") for number in range(30)]
    old = Path(saved("dumps/dewiki-latest.xml", wiki(*some)))
    store.index("dumps")
    saved("dumps/dewiki-20240601.xml", wiki(*some[1:]))
    if were_both_there:
        store.index("dumps")
    old.unlink()
    report = store.index("dumps", prune=True)
    assert not report.failures and store.status().documents == 29
    assert were_both_there or (report.removed, report.unchanged, report.outdated) == (1, 29, 0)


def test_a_part_that_came_cut_short_prunes_none_of_its_pages(store):
    Path("dumps").mkdir()
    some = [page(number, f"{SENTENCE} {number}") for number in range(9)]
    old = Path(saved("dumps/may.xml", wiki(*some)))
    store.index("dumps")
    old.unlink()
    saved("dumps/june-1.xml", wiki(*some[:6]))
    saved("dumps/june-2.xml.bz2", bz2.compress(wiki(*some[7:]))[:-30])
    report = store.index("dumps", prune=True)
    assert report.removed == 0 and "3 documents" in report.notes[0]
    saved("dumps/june-2.xml.bz2", bz2.compress(wiki(*some[7:])))
    assert store.index("dumps", prune=True).removed == 1


def test_a_wiki_gives_its_articles():
    dump = wiki(
        page(
            1, "{{Box|a=b}}Otters [[Swimming|swim]].<ref>x</ref>\n== Food ==\nFish.[[Kategorie:A]]"
        ),
        page(2, "#REDIRECT [[Page 1]]", more='<redirect title="Page 1"/>'),
        page(3, "Chat.", space=1),
    )
    (one,) = read("dewiki.xml-p1p3.bz2", bz2.compress(dump[:300]) + bz2.compress(dump[300:]))
    assert (one.name, one.text) == ("dewiki#1", PROSE)
    assert one.imprint == ("Page 1", "https://de.wikipedia.org/wiki/Page_1", "2024-05-01")
    assert [section.title for section in one.sections] == ["Food"]
    assert read("a.xml", dump, prefix="shelf")[0].name == "shelf/dewiki#1"


@pytest.mark.parametrize(
    ("source", "prose"),
    [
        ("A {{convert|5|km|mi}} walk {{cite|{{nested}}}}ends.", "A 5 km walk ends."),
        ("[[File:a.jpg|thumb|A [[cat]]]]''Cats'' [https://a.example purr].", "Cats purr."),
        ("{|\n| cell\n|}\nAfter<!-- a note --> &amp; <nowiki>[[so]]</nowiki>", "After & [[so]]"),
        ("Ann ({{IPA|an}}) sang.\n* one\n* two", "Ann sang. \none\ntwo"),
    ],
)
def test_wikitext_gives_its_prose(source, prose):
    assert [text for _, text in wikitext.blocks(source)] == [prose]


def test_a_later_dump_replaces_only_the_changed_pages(store):
    may = wiki(page(1, "One."), page(2, "Two."), page(3, "Three."))
    june = wiki(page(1, "One."), page(2, "Two, now.", "2024-06-01"), page(4, "Four."))
    Path("dumps").mkdir()
    assert store.index(Path(saved("dumps/2024-05.xml", may)).parent).added == 3
    Path("dumps/2024-05.xml").rename("2024-05.xml")
    saved("dumps/2024-06.xml", june)
    report = store.index("dumps", prune=True)
    assert (report.added, report.changed, report.unchanged, report.removed) == (1, 1, 1, 1)
    assert store.index("2024-05.xml").changed == 0


def test_a_cut_dump_gives_its_whole_pages_and_says_so():
    one, fault = read("a.xml", wiki(page(1, "One."), page(2, "Two."))[:-40])
    assert one.text == "One." and "cut short" in fault.cause


def test_bad_pages_cost_no_others_and_few_are_named():
    bad = (page(number, "x", more=f"<open{number}>") for number in range(50))
    *faults, last = read("a.xml", wiki(*bad, page(99, "Sound.")))
    assert len(faults) == 20 and last.text == "Sound."


def test_a_page_that_stops_its_parser_costs_no_others(monkeypatch):
    def call(_, kind, records, *__):
        if any(b"Fatal" in record.content for record in records):
            raise isolation.Unanswered("could not be read: its parser crashed. Save it anew.")
        return [pages.parsed(kind, record) for record in records]

    monkeypatch.setattr(isolation, "_call", call)
    one, fault, two = read("a.xml", wiki(page(1, "One."), page(2, "Fatal."), page(3, "Two.")))
    assert (one.text, two.text) == ("One.", "Two.") and "crashed" in fault.cause


def test_wikimedias_html_is_read_from_its_tar_file():
    row = {"name": "Otter", "identifier": 7, "abstract": "Otters. " * 300}
    row |= {"url": "https://en.wikipedia.org/wiki/Otter", "date_modified": "2024-05-01T10:00:00Z"}
    row |= {"is_part_of": {"identifier": "enwiki"}, "article_body": {"html": RENDERED}}
    (one,) = read("enwiki.json.tar.gz", gzip.compress(tar({"enwiki_0.ndjson": lines(row)})))
    assert (one.name, one.text) == ("enwiki#7", PROSE)
    assert one.imprint == ("Otter", row["url"], "2024-05-01")
    assert read("a.ndjson", lines(row), text_column="name")[0].text == "Otter"


def test_a_search_dump():
    row = {"namespace": 0, "namespace_text": "", "wiki": "enwiki", "title": "Sea otter"}
    row |= {"timestamp": "2024-05-01T10:00:00Z", "text": "They float."}
    dump = lines({"index": {"_id": "7"}}, row, {"index": {"_id": "8"}}, row | {"namespace": 2})
    (one,) = read("cirrussearch-content.json.gz", gzip.compress(dump))
    assert (one.name, one.text) == ("enwiki#7", "They float.")
    assert one.url == "https://en.wikipedia.org/wiki/Sea_otter"


def capture(url, body, kind="response", status="200 OK", media="text/html; charset=koi8-r"):
    if kind == "response":
        body = f"HTTP/1.1 {status}\r\nContent-Type: {media}\r\n\r\n".encode() + body
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://a.example/{url}\r\n"
    head += "WARC-Date: 2024-05-01T10:00:00Z\r\nContent-Type: "
    head += "application/http" if kind == "response" else "text/plain"
    return f"{head}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body + b"\r\n\r\n"


def test_a_crawl_gives_the_main_text_of_its_pages():
    pytest.importorskip("resiliparse")
    html = f"<title>Паром</title><nav><a href=/>Home</a></nav><main><p>{SENTENCE}</p></main>"
    crawl = capture("ferry", html.encode("koi8-r")) + capture("no", b"<p>Gone", status="404 No")
    crawl += capture("logo", b"GIF89a", media="image/gif")
    (one,) = read("a.warc.gz", gzip.compress(crawl))
    assert (one.name, one.text, one.title) == ("web#https://a.example/ferry", SENTENCE, "Паром")
    assert "cut short" in read("a.warc", crawl[:-8])[-1].cause


def test_a_page_that_was_crawled_twice_is_one_document(store, monkeypatch):
    texts = (f"Ferries\nHome\nNews\n{text}\nContact".encode() for text in (SENTENCE * 2, SENTENCE))
    saved("a.warc.wet", b"".join(capture("ferry", text, "conversion") for text in texts))
    monkeypatch.setattr("echoline.indexer.files._stamp", lambda status: (status.st_size, "1 2 3"))
    assert store.index("a.warc.wet").added == 1
    assert store.sql("SELECT title, text FROM documents JOIN texts USING (doc_id)").fetchall() == [
        ("Ferries", SENTENCE)
    ]
    monkeypatch.setattr(isolation, "parse_pages", None)
    assert store.index("a.warc.wet", labels=echoline.Labels("Ann")).relabelled == 1


def zim(entries):
    """With one cluster. An entry has a namespace, a path, a media type's number and content."""
    blobs = [content for *_, content in entries]
    offsets = list(accumulate(map(len, blobs), initial=4 * len(blobs) + 4))
    cluster = b"\4" + lzma.compress(struct.pack(f"<{len(offsets)}I", *offsets) + b"".join(blobs))
    types = b"text/html\0text/plain\0\0"
    listed = [
        struct.pack("<HxcIII", kind, space, 0, 0, blob) + f"{path}\0{path.title()}\0".encode()
        for blob, (space, path, kind, _) in enumerate(entries)
    ]
    *places, cluster_at = accumulate(map(len, listed), initial=80 + len(types))
    paths_at = cluster_at + len(cluster)
    lists = struct.pack(f"<{len(places) + 1}Q", *places, cluster_at)
    end = paths_at + len(lists)
    header = struct.pack("<4s20xIIQ8xQQ8xQ", b"ZIM\4", len(places), 1, paths_at, end - 8, 80, end)
    return header + types + b"".join(listed) + cluster + lists + bytes(16)


def test_a_zim_file():
    moved = b'<html><meta http-equiv="refresh" content="0;url=otter">Otter'
    entries = [(b"C", "otter", 0, RENDERED.encode()), (b"C", "otters", 0, moved)]
    content = zim([*entries, (b"M", "Date", 1, b"2024-05-01"), (b"M", "Name", 1, b"animals")])
    (one,) = read("a.zim", content)
    assert (one.name, one.text, one.title, one.date) == (
        *("animals#otter", PROSE, "Otter", "2024-05-01"),
    )
    assert all("damaged" in read("a.zim", content[:size])[0].cause for size in (9, 200, -30))


def test_a_tar_file_is_read_as_a_folder_is():
    files = {
        "./a/one.txt": b"One.",
        "a/._one.txt": b"\0",
        "part.tex": b"A part.",
        "main.tex": rb"\documentclass{article}\begin{document}\input{part}\end{document}",
        "rows.jsonl.gz": gzip.compress(lines({"id": 1, "text": "A row."})),
        "draft.txt": b"No.",
    }
    found = read("a.tgz", gzip.compress(tar(files)), ignore=["draft*"])
    assert {one.name.partition("a.tgz/")[2]: one.text.strip() for one in found} == {
        "a/one.txt": "One.",
        "main.tex": "A part.",
        "rows.jsonl.gz#1": "A row.",
    }


@pytest.mark.parametrize("size", [1024, 1100, 1540, 2048])
def test_a_cut_tar_file_is_not_taken_for_whole(size):
    one, *_, fault = read("a.tar", tar({"a.txt": b"One.", "b.txt": b"Two and more."})[:size])
    assert one.text == "One." and "damaged" in fault.cause


@pytest.mark.parametrize("new", [pa.ipc.new_file, pa.ipc.new_stream])
def test_arrow(new):
    table = pa.table({"id": [1, 2], "text": pa.array(["One.", "Two."]).dictionary_encode()})
    with new(file := io.BytesIO(), table.schema) as writer:
        writer.write(table)
    assert [one.text for one in read("a.arrow", file.getvalue())] == ["One.", "Two."]
    assert "damaged" in read("a.arrow", file.getvalue()[:-30])[0].cause


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xml", "<shelf><book>One</book></shelf>"),
        ("a.geojson", json.dumps([{"type": "Point", "at": [1, 2]}] * 3)),
        ("a.rss", "<rss>" + "<item><title>News</title></item>" * 3),
        ("a.sql", "INSERT INTO page VALUES " + "(1,'a')," * 9),
        ("b.sql", "-- A dump\n--\n/*!40101 SET NAMES utf8 */;\n" + "DROP TABLE a;\n--\n" * 4),
        ("a.wiki", "[[Otter]]s eat [[fish]] in [[river]]s.{{cite|a}}"),
    ],
)
def test_structured_text_of_an_unknown_kind_has_a_warning(name, content):
    assert [one.kind for one in echoline.read_one(saved(name, content)).warnings] == ["structured"]


@pytest.mark.parametrize(
    "opening",
    [
        "<b> opens what </b> closes. ",
        "--Who is there?--she asked.\n\n--The ferryman.\n\n" * 4,
        "-- Qui est là ?\n\n-- Le passeur.\n\n" * 4,
        "BEGINNINGS\n\nSome say so (Orlov); " + "others do not (Page); " * 4,
    ],
)
def test_prose_that_resembles_markup_has_none(opening):
    assert not echoline.read_one(saved("a.txt", opening + SENTENCE)).warnings


def test_only_the_changed_pages_are_parsed_again(store, monkeypatch):
    store.index(saved("1.xml", wiki(page(1, "One."), page(2, "Two."), page(3, "Three."))))
    parse, parsed = isolation.parse_pages, []
    monkeypatch.setattr(
        isolation, "parse_pages", lambda kind, some: parsed.extend(some) or parse(kind, some)
    )
    report = store.index(saved("2.xml", wiki(page(1, "One."), page(2, "Two."), page(3, "New."))))
    assert (report.changed, report.unchanged, len(parsed)) == (1, 2, 1)
    paths = store.sql("SELECT path FROM documents ORDER BY name").fetchall()
    assert [Path(path).name for (path,) in paths] == ["2.xml#1", "2.xml#2", "2.xml#3"]


@pytest.mark.parametrize("seed", range(12))
def test_fingerprints_change_nothing_but_the_cost(seed, monkeypatch):
    """Files come, change and go, with repeated ids, deletions, labels and removals between."""
    random, versioned = Random(seed), {"version_column": "v"} if seed % 2 else {}
    quick, slow = (echoline.open(name, create=True) for name in ("quick", "slow"))
    Path("feed").mkdir()

    def row(key):
        usual = {"id": key, "text": f"Text {key}.", "desk": "a", "v": 1}
        others = {"text": "Other."}, {"desk": "b"}, {"v": 2}, {"gone": True}, *[{}] * 9
        return usual | random.choice(others)

    def run(store, prune, label, remove):
        options = {"prefix": "feed", "deleted_column": "gone", "language": "en", **versioned}
        report = store.index("feed", prune=prune, accept_loss=prune, **options)
        listed = "SELECT name, path, chars, metadata, fields::JSON FROM documents ORDER BY name"
        rows = store.sql(listed).fetchall()
        if rows and label:
            store.label(rows[0][0], author=None, metadata={"desk": "c"})
        if rows and remove:
            store.remove(rows[-1][0])
        return report, rows

    for _ in range(7):
        name = f"feed/{random.randrange(3)}.jsonl"
        saved(name, lines(*map(row, random.choices(range(6), k=7))))
        if random.random() < 0.3:
            Path(f"feed/{random.randrange(3)}.jsonl").unlink(missing_ok=True)
        time.sleep(0.025)  # until it has a stamp
        steps = [random.random() < 0.3 for _ in range(3)]
        with monkeypatch.context() as patch:
            patch.setattr(StoredFingerprints, "__bool__", lambda _: False)
            expected = run(slow, *steps)
        assert run(quick, *steps) == expected
