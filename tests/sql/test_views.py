import os
from collections import Counter
from itertools import groupby, pairwise

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from echoline import UsageError
from echoline.queries.engine.searcher import Searcher
from support import WORDS, A, fingerprint, grams, prose, small_corpora

VIEWS = {
    "documents": "doc_id name author language chars words indexed_at metadata",
    "texts": "doc_id text",
    "tokens": "doc_id pos word stem start_char end_char",
    "vocabulary": "stem occurrences documents",
    "codes": "doc_id wordlen t9",
    "phrases": "phrase doc_id occurrences",
    "suffixes": "segment suffix_rank doc_id pos lcp",
}


@pytest.mark.parametrize(("view", "columns"), VIEWS.items())
def test_an_empty_warehouse_has_the_same_columns(store, stocked, view, columns):
    empty = store.sql(f"FROM {view}")
    types = empty.types
    assert set(columns.split()) <= set(empty.columns) and empty.fetchall() == []
    full = stocked({"a.txt": A}).sql(f"FROM {view}")
    assert full.types == types and full.fetchall()


def test_tokens_point_into_the_text_as_written(stocked):
    text = "😀 Émile’s boats\r\nwere SAIL-\r\ning. " + prose(1, 17000)
    store = stocked({"a.txt": text}, language="en")
    tokens = store.sql(
        "SELECT pos, word, stem, start_char, end_char FROM tokens ORDER BY pos"
    ).fetchall()
    assert [token[0] for token in tokens] == list(range(17005))
    assert [(word, stem, text[a:b]) for _, word, stem, a, b in (tokens[0], tokens[4])] == [
        ("émile", "emile", "Émile"),
        ("sailing", "sail", "SAIL-\r\ning"),
    ]
    assert all(text[a:b].lower() == word for _, word, _, a, b in tokens[5:])
    agree = "SELECT wordlen = wordlen_code(text), t9 = t9_code(text) FROM codes NATURAL JOIN texts"
    assert store.sql(agree).fetchall() == [(True, True)]
    assert store.sql("SELECT sum(occurrences) FROM phrases").fetchall()[0] == (8502,)


@settings(max_examples=25)
@given(
    small_corpora,
    small_corpora,
    st.sets(st.integers(0, 4)),
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=3),
)
def test_counts_and_suffixes_are_those_of_the_live_documents(scratch_store, one, two, gone, phrase):
    store = scratch_store(one, two)
    store.remove(*(f"d{number}" for number in gone))
    live = {f"d{n}": text.split() for n, text in enumerate(one + two) if n not in gone}

    words = Counter(word for text in live.values() for word in text)
    assert sorted(store.sql("FROM vocabulary").fetchall()) == [
        (word, words[word], sum(word in text for text in live.values())) for word in sorted(words)
    ]
    assert store.sql("SELECT name, pos FROM occurrences($1)", [" ".join(phrase)]).fetchall() == [
        (name, pos)
        for name, text in live.items()
        for pos, gram in enumerate(grams(text, len(phrase)))
        if gram == tuple(phrase)
    ]
    rows = store.sql(
        "SELECT segment, name, pos, lcp FROM suffixes JOIN documents USING (doc_id) "
        "ORDER BY segment, suffix_rank"
    ).fetchall()
    assert len({row[1:3] for row in rows}) == len(rows) == words.total()
    for _, group in groupby(rows, lambda row: row[0]):
        suffixes = [([], 0), *((live[name][pos:], lcp) for _, name, pos, lcp in group)]
        for (before, _), (suffix, lcp) in pairwise(suffixes):
            assert before <= suffix and lcp == len(os.path.commonprefix([before, suffix]))


def test_occurrences_of_stop_words_with_context(stocked):
    store = stocked({"a.txt": "Well. To be, or not to be: that is it."})
    query = "SELECT start_char, end_char, context FROM occurrences('OR NOT', context_words := 1)"
    assert store.sql(query).fetchall() == [(13, 19, "be, or not to")]


def test_nothing_reaches_for_the_network(store):
    with pytest.raises(Exception, match="extension"):
        store.sql("LOAD httpfs")
    settings = "SELECT value FROM duckdb_settings() WHERE name LIKE 'auto%_known_extensions'"
    assert store.sql(settings).fetchall() == [("false",)] * 2


@pytest.mark.parametrize(
    "statement",
    [
        "COPY documents TO '{file}'",
        "SELECT 'é'; copy (FROM texts) /* to 'x' */ to \"{file}\" (FORMAT csv)",
        "COPY documents TO 'sub/../echoline-data/new.csv'",
        "EXPORT DATABASE 'echoline-data'",
        "ATTACH 'echoline-data/x.db'",
        "COPY documents TO '.' (PARTITION_BY (author), OVERWRITE)",
    ],
)
def test_a_statement_cannot_write_over_the_warehouse(stocked, statement):
    store = stocked({"a.txt": A})
    before, file = fingerprint(store.root), next(store.root.glob("segments/*/texts.parquet"))
    with pytest.raises(UsageError, match="warehouse"):
        store.sql(statement.format(file=file))
    assert fingerprint(store.root) == before
    store.sql("COPY (SELECT text FROM texts) TO 'out.parquet'")
    assert duckdb.sql("FROM 'out.parquet'").fetchall() == [(A,)]


@pytest.mark.parametrize("removed", [0, 3])
def test_a_join_with_one_document_reads_no_other(store, monkeypatch, removed):
    store.add({"id": n, "text": prose(n, 20)} for n in range(300))
    store.remove(*map(str, range(removed)))
    read, document = set(), Searcher.document
    monkeypatch.setattr(Searcher, "document", lambda one, n: read.add(n) or document(one, n))
    query = "SELECT count(word) FROM tokens NATURAL JOIN documents WHERE name = '7'"
    assert store.sql(query).fetchall() == [(20,)] and len(read) == 1
