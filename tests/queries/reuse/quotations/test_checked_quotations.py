"""Quotations against a small library of invented texts."""

import csv
import io
import json

import pytest
from click.testing import CliRunner

import echoline
from echoline import Document
from echoline.api.redaction import ANOTHER, in_excerpts, without
from echoline.api.state.rows import decoded, encoded
from echoline.cli import main
from support import prose

LOG = """The keeper climbed the tower at dusk, and he did not trust the new lamp. Its brass
fittings had turned green in the salt air of a single winter. Nobody on the mainland would
believe that the harbour lay silent for eleven days. The supply boat brought flour & paraffin
to the light-house, with 1,200 candles packed in straw. A rnodern engine would have spared tbe
crew much labour on the slipway. Gulls nested under the gallery 47 through every gale of spring.
The cormorants dried their wings on the northern reef."""
ALMANAC = "Frost before the equinox promises a barren orchard and a crowded granary."
CHINESE = "灯塔看守人每天黄昏登上高塔，点亮那盏古老的油灯，直到天明才休息。"
SAID = "Nobody on the mainland would believe that the harbour lay silent"
RUMOUR = "the ferryman buried seven copper kettles beneath the chapel floor"


def essay(name, text, author):
    return Document(name, text, author=author, metadata={"submission": "yes"})


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with echoline.open(tmp_path_factory.mktemp("quoted") / "warehouse", create=True) as store:
        texts = {"log": LOG, "almanac": ALMANAC, "chinese": CHINESE}
        store.add(Document(name, text) for name, text in texts.items())
        store.add([essay("ann's", f"We read that “{RUMOUR}”, and that “{SAID}”.", "Ann Lee")])
        yield store


def checked(library, quoted):
    (one,) = library.quotations(f"The writer tells us: {quoted} That is all we know.")
    return one


@pytest.mark.parametrize(
    ("quoted", "original"),
    [
        ("“the salt air”", "the salt air"),
        ("'THE KEEPER climbed the tower, at dusk!'", "The keeper climbed the tower at dusk"),
        ("«Its brass ﬁttings had turned green»", "Its brass\nfittings had turned green"),
        ("“The keeper climbed … he did not trust”", LOG[: LOG.index(" the new")]),
        ("“The keeper climbed [...] the new lamp”", LOG[: LOG.index(". Its")]),
        ("“[t]he keeper climbed the tower”", "keeper climbed the tower"),
        ("“at dusk, and [the man] did not trust”", "at dusk, and he did not trust"),
        ("“The keeper climb[s] the tower [sic] at dusk”", "The keeper climbed the tower at dusk"),
        ("“The keeper,” she writes, “climbed the tower”", "The keeper climbed the tower"),
        ("“boat brought flour and paraffin”", "boat brought flour & paraffin"),
        ("“paraffin to the lighthouse”", "paraffin\nto the light-house"),
        ("“with 1200 candles packed in straw”", "with 1,200 candles packed in straw"),
        (
            "\n\n> The cormorants dried their wings (Log, 12)\n\n",
            "The cormorants dried their wings",
        ),
        ("「每天黄昏登上高塔」", "每天黄昏登上高塔"),
    ],
)
def test_typography_and_marked_changes_are_no_alteration(library, quoted, original):
    one = checked(library, quoted)
    assert (one.status, one.source_text, one.differences) == ("exact", original, [])
    assert (LOG if one.source == "log" else CHINESE)[one.source_start : one.source_end] == original


@pytest.mark.parametrize(
    ("quoted", "status", "told"),
    [
        ("at dusk, and he did trust the new lamp", "altered", ["leaves out “not”"]),
        ("fittings had never turned green in the salt air", "altered", ["adds “never”"]),
        ("the harbour lay silent for twelve days", "altered", ["has “twelve” for “eleven”"]),
        (
            "The cormorants dried their wings on the southern shore",
            "altered",
            ["has “southern shore” for “northern reef”"],
        ),
        ("dried their wings on the northern reef (or so)", "altered", ["adds “or so”"]),
        ("at dusk, and he did … trust the new lamp", "altered", ["leaves out “not”"]),
        ("at dusk, and he [did] trust the new lamp", "altered", ["leaves out “did not”"]),
        ("at dusk, and he [didn't] trust the new lamp", "exact", []),
        ("brass fittings had [not] turned green", "altered", ["adds “[not]”"]),
        (
            "The keeper [never climbed] the tower at dusk",
            "altered",
            ["has “[never climbed]” for “climbed”"],
        ),
        ("[No] cormorants dried their wings", "altered", ["adds “[No]”"]),
        ("[No one] on the mainland would believe", "exact", []),
        ("at dusk, and he did [not]", "exact", []),
        ("The keeper [who is not named here] climbed the tower", "exact", []),
        ("climbed the tower [No. 5] at dusk", "exact", []),
        ("Sadly the cormorants dried their wings", "altered", ["adds “Sadly”"]),
        ("with 12.00 candles packed in straw", "altered", ["has “12.00” for “1,200”"]),
        (
            "and be did not trust the new lamp",
            "altered",
            ["has “be” for “he” (perhaps a slip in the source's copy)"],
        ),
        ("at dusk, and he did,” she writes, “trust the new lamp", "altered", ["leaves out “not”"]),
        ("The keeper climbed … he did trust the new lamp", "altered", ["leaves out “not”"]),
        (
            "that the harbor lay silent for eleven days",
            "exact",
            ["“harbor” is spelled or scanned as “harbour” in the source"],
        ),
        (
            "A modern engine would have spared the crew",
            "altered",
            [
                "has “modern” for “rnodern” (perhaps a slip in the source's copy)",
                "has “the” for “tbe” (perhaps a slip in the source's copy)",
            ],
        ),
        (
            "nested under the gallery through every gale",
            "altered",
            ["leaves out “47” (perhaps a slip in the source's copy)"],
        ),
        (
            "The cormorants dried their wigs on the northern reef",
            "altered",
            ["has “wigs” for “wings” (perhaps a slip in the source's copy)"],
        ),
    ],
)
def test_differences_are_told(library, quoted, status, told):
    one = checked(library, f"“{quoted}”")
    assert (one.status, one.source, list(map(str, one.differences))) == (status, "log", told)
    assert all(LOG[d.source_start : d.source_end] == d.source_text for d in one.differences)


@pytest.mark.parametrize(
    "between", [". 12 ", ".7 ", " [3, 4] ", "\n47\n", "\n\n48 THE KEEPER'S LOG\n\n"]
)
def test_numbers_of_verses_notes_and_pages_are_no_alteration(between):
    with echoline.temporary() as store:
        store.add([Document("log", "11 " + SAID.replace(" that ", f"{between}that "))])
        one = checked(store, f"“{SAID}”")
    assert (one.status, [each.kind for each in one.differences]) == ("exact", ["apparatus"])


def against(source, quoted):
    with echoline.temporary() as store:
        store.add([Document("source", source)])
        return checked(store, f"“{quoted}”")


FRAME = "The clerk of the harbour wrote that it was {} in the winter of the great storm"


@pytest.mark.parametrize(
    ("original", "quoted"),
    [
        ("-5 degrees", "5 degrees"),
        ("$5 million", "£5 million"),
        ("up 5%", "up 5"),
        ("p < 0.05", "p > 0.05"),
        ("p < 0.05", "p = 0.05"),
        ("1.5 fathoms", "1/5 fathoms"),
        ("1.25 million", "1 million"),
        ("1,500 tons", "1.500 tons"),
        ("2.5mg", "25mg"),
        ("this: 300 ships", "this: ships"),
        ("bound to fail", "bound to fall"),
        ("Mr Hall", "Mr Ball"),
        ("found", "sound"),
    ],
)
def test_another_number_or_a_word_that_looks_alike_is_an_alteration(original, quoted):
    source = FRAME.format(original)
    one = against(source, FRAME.format(quoted))
    assert (one.status, one.source_text, len(one.differences)) == ("altered", source, 1)


@pytest.mark.parametrize(
    ("original", "quoted"),
    [
        ("−5 degrees", "-5 degrees"),
        ("up 5%", "up 5 per cent"),
        ("p<0.05", "p < 0.05"),
        ("in 1914–18", "in 1914-18"),
        ("12\u202f000 tons", "12,000 tons"),
        ("c0ld", "cold"),
    ],
)
def test_the_typography_of_a_number_is_no_alteration(original, quoted):
    assert against(FRAME.format(original), FRAME.format(quoted)).status == "exact"


def test_a_number_that_is_cut_short_is_shown_whole():
    one = against(
        "The harbour dues rose that winter by 1.25 shillings.", "dues rose that winter by 1"
    )
    assert list(map(str, one.differences)) == ["has “1” for “1.25”"]
    assert one.source_text == "dues rose that winter by 1.25"


def test_a_rare_lookalike_of_a_frequent_word_is_a_misreading():
    one = against(SAID.replace("the harbour", "tbe harbour") + ". See the sea." * 60, SAID)
    assert (one.status, [each.kind for each in one.differences]) == ("exact", ["spelling"])


def test_a_word_that_is_split_in_two_is_shown():
    (one,) = against(FRAME.format("notable"), FRAME.format("not able")).differences
    assert (one.kind, one.query_text, one.source_text) == ("spelling", "not able", "notable")


def test_short_parts_around_a_long_omission_are_found(library):
    one = checked(library, "“and he did … on the mainland”")
    assert (one.status, one.source) == ("exact", "log")


def test_an_invented_quotation_has_no_source(library):
    one = checked(library, "“the keeper was a drunkard who sold the oil to smugglers”")
    assert (one.status, one.source, one.source_start, one.source_text) == ("not-found", *[None] * 3)
    assert one.needs_a_look


def test_parts_from_two_works_are_two_quotations(library):
    text = "“Frost before the equinox,” he says, “dried their wings on the northern reef.”"
    found = library.quotations(text)
    assert [(one.status, one.source) for one in found] == [("exact", "almanac"), ("exact", "log")]


def test_a_very_long_quotation_is_checked_in_pieces():
    text = prose("long", 1500)
    with echoline.temporary() as store:
        store.add([Document("long", text)])
        found = store.quotations("\n".join(f"> {line}" for line in text.splitlines()))
    assert [one.status for one in found] == ["exact"] * 3


def test_titles_scare_quotes_and_dialogue_are_incidental(library):
    text = "In “The Long Way Home from the Western Isles” a “very clever plan” is “odd”."
    assert [one.incidental for one in library.quotations(text)] == [True, True]
    story = "".join(
        f"“Will you come down to gate {n} with me tonight?” asked Jo.\n\n" for n in range(5)
    )
    assert [one.incidental for one in library.quotations(story)] == [True] * 5
    assert library.quotations("It was a “very clever plan” (Orlov, 2020, p. 4).")[0].needs_a_look


def test_a_check_passes_over_the_speech_of_a_novel(library):
    novel = "".join(f"“Will you come down to gate {n} tonight?” asked Jo.\n\n" for n in range(60))
    novel += f"The log says, “{SAID}” (Orlov, 2020, p. 4)."
    assert [one.status for one in library.check(novel).quotations] == ["exact"]
    assert len(library.quotations(novel)) == 61


def test_a_reading_goes_before_classmates_who_quote_it(library):
    bent = SAID.replace("silent", "empty")
    texts = [f"My view is that “{bent}”.", f"As it says, “{bent}”."]
    for finding in library.check_many(texts, peers=True):
        assert [(one.status, one.source) for one in finding.quotations] == [("altered", "log")]


def test_a_reading_is_found_among_many_unlabelled_essays():
    with echoline.temporary() as store:
        store.add([Document("log", LOG), *(Document(f"{n}", f"See “{SAID}”.") for n in range(30))])
        assert checked(store, f"“{SAID}”").source == "log"


def test_a_submission_vouches_only_for_its_very_words_and_not_for_its_author(library):
    one = checked(library, f"“{RUMOUR}”")
    assert (one.status, one.source, one.secondhand) == ("exact", "ann's", True)
    assert checked(library, f"“{RUMOUR.replace('seven', 'nine')}”").status == "not-found"
    own = library.quotations(Document("new", f"So “{RUMOUR}”.", author="Ann Lee"))
    assert [one.status for one in own] == ["not-found"]


def test_a_source_of_nothing_but_a_quotation_does_not_leak(library):
    finding = library.check("They say “seven copper kettles beneath the chapel” of it.")
    assert not finding.sources and finding.bylines["ann's"].author == "Ann Lee"
    assert "ann's" in encoded(finding)[1]
    for hidden in (
        in_excerpts(finding),
        without(finding, {"ann's"}, ANOTHER),
    ):
        (one,) = hidden.quotations
        assert (one.source, one.source_text, one.doc_id) == (ANOTHER, "", None)
        assert not any(word in "".join(encoded(hidden)[1:]) for word in ("ann's", "Ann Lee"))


def test_excerpts_have_no_word_that_the_query_lacks(library):
    finding = library.check(
        "“The keeper climbed … the new lamp” and “the harbour lay silent for six days”"
    )
    assert [one.status for one in finding.quotations] == ["exact", "altered"]
    shown = encoded(in_excerpts(finding))[2]
    assert "dusk" not in shown and "eleven" not in shown


def test_kept_findings_open_with_and_without_quotations(library):
    finding = library.check("So “the harbour lay silent for six days”.")
    kept = json.loads(encoded(finding)[2])
    assert decoded(kept).quotations == finding.quotations != []
    del kept["quotations"], kept["quoted_sources"]
    assert decoded(kept).quotations == []


def test_sql_and_the_commands_agree(library, tmp_path):
    text = "So “the harbour lay silent for six days”, and “a whale swallowed the bell at noon”."
    query = "SELECT status, source FROM quotations($text)"
    assert library.sql(query, {"text": text}).fetchall() == [
        ("altered", "log"),
        ("not-found", None),
    ]
    among = "(SELECT list(doc_id) FROM documents WHERE name = 'almanac')"
    narrowed = library.sql(f"SELECT source FROM quotations($text, {among})", {"text": text})
    assert narrowed.fetchall() == [(None,), (None,)]
    (file := tmp_path / "essay.txt").write_text(text, "utf-8")

    def run(*words):
        return CliRunner().invoke(main, [*words, str(file), "-w", str(library.root)]).stdout

    for shown in (run("check"), run("quotations")):
        assert "2 quotations: 1 altered, 1 not found in the library." in shown
        assert "has “six” for “eleven”" in shown and "Only the library was searched" in shown
    rows = csv.DictReader(io.StringIO(run("quotations", "--format", "csv")))
    assert [row["differences"] for row in rows] == ["has “six” for “eleven”", ""]
