"""`sources` for queries of any length, and `parallels`, through each interface."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import echoline
from echoline.core.records import plain
from echoline.queries.engine.documents import GivenDocument, GivenText
from echoline.queries.reuse.places.lines import UNITS, cut
from echoline.queries.reuse.places.settings import SETTINGS
from support import A, B, edited, prose, records, run, sheet

HAMLET = "To be, or not to be, that is the question"


@pytest.fixture
def library(store):
    rows = [{"id": f"other{n}", "text": prose(n, 400)} for n in range(12)]
    play = {"title": "Hamlet", "url": "https://example.org/h", "date": "1603"}
    rows.append({"id": "play", "text": f"{prose(20)} Ünd so. {HAMLET}: {prose(21)}", **play})
    rows.append({"id": "tale", "text": f"{prose(22)} {A} {B}"})
    store.add(rows, language="en")
    return store


def text_of(store, name):
    return store.sql(
        "SELECT text FROM texts JOIN documents USING (doc_id) WHERE name = $1", [name]
    ).fetchall()[0][0]


def test_a_quotation_of_stop_words_leads_to_its_place(library):
    first, *others = library.sources(HAMLET.lower())
    assert (first.source, first.excerpt, first.coverage) == ("play", HAMLET, 1)
    assert text_of(library, "play")[first.source_start : first.source_end] == HAMLET
    assert (first.title, first.url, first.date) == ("Hamlet", "https://example.org/h", "1603")
    assert first.expect < 0.01 < min((one.expect for one in others), default=1)


@pytest.mark.parametrize("words", [3, 8, 40, 41, 150])
def test_a_copy_of_any_length_is_covered_and_placed_exactly(library, words):
    copy = " ".join(prose(3, 400).split()[100 : 100 + words]).rstrip(".")
    first = library.sources(copy)[0]
    assert (first.source, first.excerpt, first.coverage) == ("other3", copy, 1)
    assert words < 8 or first.expect < 0.01


def test_coverage_is_each_sources_share_of_a_long_query(library):
    query = f"{prose(1, 100)} {prose('own', 250)} {prose(2, 50)}"
    one, two = library.sources(query)
    assert (one.source, two.source) == ("other1", "other2")
    assert (one.coverage, two.coverage) == pytest.approx((100 / 400, 50 / 400), abs=0.005)
    assert 0.5 < library.sources(edited(prose(1, 100), 1))[0].coverage <= 0.8


@settings(max_examples=25, deadline=None)
@given(st.integers(0, 300), st.integers(30, 100), st.integers(0, 20), st.integers(1, 20))
def test_hits_extend_to_just_the_words_that_were_copied(scratch_store, first, size, before, after):
    store = scratch_store([prose(1)], [prose(2), prose(3, 400)])
    copy = " ".join(prose(3, 400).split()[first : first + size]).rstrip(".")
    found = store.sources(f"{'own ' * (100 + before)}{copy}{' own' * after}")[0]
    assert (found.source, found.excerpt) == ("d2", copy)
    assert found.coverage == size / (100 + before + size + after)


def test_a_short_quotation_is_found_where_chains_find_nothing(library):
    found = library.sources(f"{'own ' * 30} to be or not to be that is {'own ' * 30}")[0]
    assert (found.source, found.excerpt) == ("play", "To be, or not to be, that is")


@pytest.mark.parametrize("words", [10, 40, 90, 200, 2000])
def test_a_text_with_no_source_has_none_beyond_chance(library, words):
    assert all(one.expect > 0.01 for one in library.sources(prose("own", words)))


def test_a_word_that_is_too_common_to_be_a_seed_is_still_found(store):
    store.add([{"id": "ticks", "text": "tick tock " * (SETTINGS.postings + 1)}])
    assert [(one.source, one.coverage) for one in store.sources("tick tock")] == [("ticks", 1)]


def test_excerpts_can_be_spared_and_other_methods_have_them(library):
    (full,), (bare,) = (library.sources(A, 1, excerpts=wanted) for wanted in (True, False))
    assert plain(bare) == plain(full) | dict.fromkeys(["source_start", "source_end", "excerpt"])
    assert library.sources(A, method="jaccard")[0].excerpt == full.excerpt == A.rstrip(".")
    assert records("sources", "-", "--no-excerpts", stdin=A)[0]["excerpt"] is None


def test_the_table_says_when_chance_explains_all(library):
    assert "Chance could" in run("sources", "-", stdin="wooden spoons").stdout
    for copied in (A, "wooden oars"):
        assert "Chance could" not in run("sources", "-", stdin=copied).stdout


QUERY = "Nets were being mended by a daughter. <b>Marches</b> rehearsed by orchestras!"


def test_each_sentence_gets_its_places_in_any_form_and_order(library):
    found = library.parallels(QUERY, k=2)
    assert [one.rank for one in found if one.query_start == 0] == [1, 2]
    assert [(one.query_text, one.source_text) for one in found if one.rank == 1] == [
        ("Nets were being mended by a daughter", "daughter mended nets"),
        ("b>Marches</b> rehearsed by orchestras", "orchestra rehearsed difficult marches"),
    ]
    for one in found:
        text = text_of(library, one.source)
        assert text[one.source_start : one.source_end] == one.source_text
        assert one.before + one.source_text + one.after in text
        assert QUERY[one.query_start : one.query_end] == one.query_text
    assert library.parallels("") == library.parallels(QUERY, where="false") == []


@pytest.mark.parametrize("name", ["sources", "parallels"])
def test_sql_python_and_the_command_agree(library, name):
    expected = [plain(one) for one in getattr(library, name)(QUERY, 3)]
    rows = library.sql(f"SELECT 'query' AS query, * FROM {name}($1, 3)", [QUERY])
    in_sql = [{k: v for k, v in one.items() if k != "fields"} for one in expected]
    assert [dict(zip(rows.columns, row, strict=True)) for row in rows.fetchall()] == in_sql
    written = records(name, "-", "-k", 3, stdin=QUERY)
    assert [one | {"query": "query"} for one in written] == expected != []
    assert len(sheet(name, "-", "-k", 3, stdin=QUERY)) == len(expected)


def test_the_page_marks_shared_words_and_keeps_text_as_text(library):
    shown = run("parallels", "-", "--html", "p.html", stdin=QUERY).stdout
    assert "[daughter mended nets]" in shown
    page = Path("p.html").read_text("utf-8")
    assert "<mark>orchestras</mark>" in page and "<mark>orchestra</mark>" in page
    assert "</b>" not in page and "e+0" not in page + shown
    assert "No parallel was found" in echoline.parallels_report([]).html


def lines(text, unit):
    query = GivenDocument(GivenText(text, language="en"))
    return [text[slice(*query.span(*line))] for line in cut(query, unit)]


def test_a_verse_ends_a_unit_and_a_hard_wrap_does_not():
    text = "The tide came in,\nThe boats went\nout. We slept"
    assert lines(text, "auto") == ["The tide came in", "The boats went\nout", "We slept"]
    assert lines(text, "line") == ["The tide came in", "The boats went", "out. We slept"]
    assert lines(text, "sentence") == ["The tide came in,\nThe boats went\nout", "We slept"]
    with pytest.raises(echoline.UsageError, match="unit"):
        lines(text, "page")


@given(st.lists(st.sampled_from(["oar " * 30, "Net", ", ", ". ", "\n"])), st.sampled_from(UNITS))
def test_units_are_short_and_hold_each_word_once(parts, unit):
    query = GivenDocument(GivenText("".join(parts), language="en"))
    units = cut(query, unit).tolist()
    assert [word for first, stop in units for word in range(first, stop)] == [*range(len(query))]
    assert all(0 < stop - first <= SETTINGS.longest_line for first, stop in units)
