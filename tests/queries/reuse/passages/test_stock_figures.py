"""What becomes of a match once it is known to be stock wording."""

from dataclasses import replace

import pytest

import echoline
from echoline import Document
from echoline.api.redaction import in_excerpts
from echoline.api.state.rows import encoded, to_json
from echoline.queries.reuse.passages.check import Check
from echoline.queries.reuse.passages.search import Options
from support import prose, run, write

LICENCE, TAKEN = prose(1, 40), prose(2, 60)
QUERY = f"{prose(3, 50)} {LICENCE} {prose(4, 50)} {TAKEN}"


@pytest.fixture
def marked(store, monkeypatch):
    """Whatever the document `forms` holds is stock."""
    found = Check.matches

    def matches(*given):
        return [replace(one, is_stock=one.source == "forms") for one in found(*given)]

    monkeypatch.setattr(Check, "matches", matches)
    store.add([Document("forms", LICENCE, author="Ann Roe", metadata={"submission": "yes"})])
    return store


def test_it_is_shown_and_counts_in_one_figure(marked):
    marked.add([Document("book", TAKEN)])
    finding = marked.check(QUERY)
    assert [(one.stock, one.counted_words) for one in finding.passages] == [(True, 0), (False, 60)]
    assert [(one.source, one.share, one.holds) for one in finding.sources] == [("book", 0.3, 0.3)]
    assert finding.similarity == finding.similarity_uncredited == finding.evidence == 0.3
    assert finding.similarity_stock == 0.2


def test_a_word_that_another_passage_has_counts(marked):
    marked.add([Document("book", " ".join([*LICENCE.split()[-10:], prose(4, 50)]))])
    finding = marked.check(QUERY)
    assert (finding.similarity, finding.similarity_stock) == (0.3, 0.15)


def test_the_terminal_shows_it_apart(marked, tmp_path):
    write(tmp_path, {"query.txt": QUERY})
    shown = run("check", "query.txt").stdout
    assert "0% similar" in shown and "forms" not in shown
    assert "stock wording: 20" in shown


def test_its_example_can_be_hidden_and_erased(marked):
    finding = marked.check(QUERY)
    assert "Ann Roe" in encoded(finding)[1]
    hidden = to_json(in_excerpts(finding))
    assert "forms" not in hidden and "Ann Roe" not in hidden


def test_a_match_made_by_hand_need_not_say(store):
    store.add([Document("book", TAKEN)])
    matches = "(SELECT list(m) FROM (SELECT * EXCLUDE is_stock FROM align(s, candidates(s))) AS m)"
    steps = f"SELECT is_stock FROM (SELECT search($text) AS s), best_matches(s, {matches})"
    assert store.sql(steps, {"text": QUERY}).fetchall() == [(False,)]


@pytest.mark.parametrize(("given", "told"), [(None, (10, True, 6)), (10, (10, False, 10))])
def test_min_words_need_not_be_given(given, told):
    options = Options("align", given, None, False)
    assert (options.min_words, options.has_mosaics, options.shortest) == told
    assert echoline.compare(QUERY, TAKEN, min_words=given).similarity == 0.3
