"""Units, sentences, patterns and counts by group, each against a count made the slow way."""

import math
import re
import tracemalloc
from collections import Counter
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

import echoline
from echoline.queries.corpus.concordance import tally
from echoline.queries.corpus.concordance.lines import Lines
from echoline.queries.corpus.exact import grams as exact_grams
from echoline.warehouse.schema import doc_id
from support import WORDS, grams, prose, small_corpora

ROWS = [
    {"id": "de", "text": "Er ist schon da. Er ist schön. Das ist Schön.", "year": 980},
    {"id": "nfd", "text": "Wie scho\u0308n!", "year": 1859, "tags": ["x", "y"]},
    {"id": "news", "text": "Sales rose 2.5 percent. Costs fell 5 percent.", "year": 1859},
    {"id": "zh", "text": "湖边的摆渡人，记在账簿里。大桥通车了。", "tags": ["x"]},
    {"id": "sea", "text": "🐋 A woman saw the sperm whale; women saw a right\nwhale."},
]


@pytest.fixture(scope="module")
def library():
    with echoline.temporary() as store:
        store.add(ROWS)
        yield store


def rows(store, query, *given):
    with store.stream(query, list(given)) as batches:
        return [tuple(row.values()) for row in batches.read_all().to_pylist()]


@pytest.mark.parametrize(("unit", "count"), [("cased", 2), ("word", 3), ("term", 4)])
def test_every_count_tells_apart_what_its_unit_does(library, unit, count):
    for query in (
        "SELECT count(*) FROM concordance('schön', unit := $1)",
        "SELECT count(*) FROM concordance('s?hön*', unit := $1)",
        "SELECT count(*) FROM occurrences('schön', unit := $1)",
        "SELECT occurrences FROM distribution('schön', unit := $1)",
        "SELECT max(occurrences) FROM frequencies(unit := $1) WHERE ngram LIKE 'sch_n'",
        "SELECT max(occurrences) FROM ngrams(1, 1, unit := $1) WHERE ngram LIKE 'sch_n'",
        "SELECT max(occurrences) FROM collocates('ist', 1, unit := $1) WHERE word LIKE 'sch_n'",
    ):
        assert rows(library, query, unit) == [(count,)], query


def test_accents_count_by_default(library):
    for call in ("frequencies()", "ngrams(1, 1)"):
        found = dict(rows(library, f"SELECT ngram, occurrences FROM {call}"))
        assert (found["schon"], found["schön"], found["2.5"]) == (1, 3, 1)


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("5 percent", ["5 percent"]),
        ("2.5 percent", ["2.5 percent"]),
        ("wom?n", ["woman", "women"]),
        ("(sperm whale|right whale)", ["sperm whale", "right\nwhale"]),
        ("saw *{1,4} whale", ["saw the sperm whale", "saw a right\nwhale"]),
        ("saw the{0,1} sperm|a", ["saw the sperm", "saw a"]),
        ("摆渡人", ["摆渡人"]),
        ("摆?人*{1,3}账", ["摆渡人，记在账"]),
    ],
)
def test_lines_are_as_written_with_their_offsets(library, pattern, matches):
    texts = {row["id"]: row["text"] for row in ROWS}
    query = "SELECT name, before, match, after, start_char, end_char FROM concordance($1)"
    found = rows(library, query, pattern)
    assert [row[2] for row in found] == matches
    for name, before, match, after, start, end in found:
        assert texts[name][start - len(before) : end + len(after)] == before + match + after


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ("not only ... but", "gap of one to four"),
        ("sperm whale|right whale", r"write `\(sperm whale\|right whale\)`"),
        ("sperm whale|a woman", "For either phrase"),
        ("sperm whale?", "write `sperm whale`"),
        ("(a|b", "never closed"),
        ("a)", "no \\("),
        ("a||b", "one side"),
        ("a *{2,} b", "has an end"),
        ("a *{3,1} b", "allows no word"),
        ("[word='a']", "cannot be searched"),
        ("a.*", "cannot be searched"),
        ("whale OR shark", "has no OR"),
        ("whale NEAR/3 ship", "has no NEAR/3"),
        ("-ing", "a word's part"),
        ("un-", "a word's part"),
        ("a , b", "cannot be searched"),
        ("", "at least one word"),
        ("a{0,1}", "at least one word"),
        ("*{1,999}", "200 words"),
    ],
)
def test_what_is_not_understood_is_an_error(library, pattern, reason):
    with pytest.raises(echoline.UsageError, match=reason):
        rows(library, "FROM concordance($1)", pattern)


@pytest.mark.parametrize(("within", "count"), [("document", 1), ("sentence", 0)])
@pytest.mark.parametrize(("last", "first"), [("percent", "costs"), ("里", "大")])
def test_a_sentence_can_be_the_limit(library, within, count, last, first):
    for source in (
        f"concordance('{last} {first}', within := $1)",
        f"frequencies(2, within := $1) WHERE ngram = '{last} {first}'",
        f"ngrams(2, 1, within := $1) WHERE ngram = '{last} {first}'",
        f"keyness([{doc_id('de')}], n := 2, within := $1) WHERE ngram = '{last} {first}'",
        f"collocates('{last}', 1, within := $1) WHERE word = '{first}'",
    ):
        assert len(rows(library, f"FROM {source}", within)) == count, source


@pytest.mark.parametrize("unit", ["word", "cased"])
def test_look_alike_words_are_counted_as_written(scratch_store, unit):
    # Between Latin words the Russian сор is matched as cop, and between Russian ones the reverse.
    texts = ["world сор world cop", "для сор для cop для", "сор world", "world сор для"]
    store = scratch_store(texts[:2], texts[2:])
    for n in (1, 2):
        right = Counter(" ".join(gram) for text in texts for gram in grams(text.split(), n))
        with patch.object(exact_grams, "SETTINGS", exact_grams.BlockSettings(2, 2, 8, 1)):
            for call in ("frequencies($1, unit := $2)", "ngrams($1, 1, unit := $2)"):
                found = rows(store, f"SELECT ngram, occurrences FROM {call}", n, unit)
                assert sorted(found) == sorted(right.items())
        for phrase, count in right.items():
            for macro in ("occurrences", "concordance"):
                assert len(rows(store, f"FROM {macro}($1, unit := $2)", phrase, unit)) == count
    assert len(rows(store, "FROM occurrences('world cop world', unit := 'term')")) == 1


def test_a_dotted_capital_is_the_same_word(scratch_store):
    store = scratch_store(["İki gün, iki gece. TO BE OR NOT"])
    assert rows(store, "SELECT ngram, occurrences FROM frequencies() LIMIT 1") == [("iki", 2)]
    assert rows(store, "SELECT match FROM concordance('İKİ')") == [("İki",), ("iki",)]
    assert len(rows(store, "FROM concordance('BE OR NOT')")) == 1


def test_groups_are_columns_or_fields(library):
    query = "SELECT grp, occurrences, documents, all_words FROM distribution('schön', by := $1)"
    assert rows(library, query, "year")[:2] == [("980", 2, 1, 10), ("1859", 1, 1, 10)]
    assert [row[:2] for row in rows(library, query, "tags")] == [("x", 1), ("y", 1), (None, 2)]
    assert [row[:2] for row in rows(library, query, "author")] == [(None, 3)]
    with pytest.raises(echoline.UsageError, match="yaer"):
        rows(library, "FROM frequencies(by := 'yaer')")


def test_only_the_lines_of_a_page_are_made(library):
    every = rows(library, "FROM concordance('*')")
    with patch.object(Lines, "as_written", autospec=True, side_effect=Lines.as_written) as made:
        assert rows(library, "SELECT count(*) FROM concordance('*')") == [(len(every),)]
        assert rows(library, "FROM concordance('*') LIMIT 3 OFFSET 20") == every[20:23]
    assert sum(len(call.args[0]._ordinals) for call in made.call_args_list) == 3


@pytest.mark.parametrize("sort", ["1R 2R", "1l, match", "match 3L"])
def test_lines_are_sorted_by_the_words_around_them(scratch_store, sort):
    store = scratch_store(["b a c a b b", "Ä a"], ["a a c b ä a z", "none"])
    keys = {
        "1R 2R": "after",
        "1l, match": "string_split(before, ' ')[-1], ngram",
        "match 3L": "ngram, string_split(before, ' ')[-3] NULLS FIRST",
    }
    lines = "SELECT name, pos FROM concordance('a|b *{0,1} a|c', as_written := false, "
    reach = f"context_words := {2 if sort == '1R 2R' else 3}"
    right = rows(store, f"{lines} {reach}) ORDER BY {keys[sort]}, name, pos")
    assert rows(store, f"{lines} sort := $1)", sort) == right != []
    assert rows(store, "FROM concordance('absent', sort := $1)", sort) == []
    with pytest.raises(echoline.UsageError, match="1R for the first"):
        rows(store, "FROM concordance('a', sort := $1)", f"{sort} R")


words = st.sampled_from([*WORDS, "*", "?x"])
phrases = st.lists(words, min_size=1, max_size=2).map(" ".join)
items = st.tuples(
    words | st.lists(phrases, min_size=2, max_size=3).map(lambda some: f"({'|'.join(some)})"),
    st.sampled_from(["", "", "{0,2}", "{1,3}", "{2}"]),
).map("".join)


@settings(max_examples=15)
@given(small_corpora, st.lists(items, max_size=2), words, st.lists(items, max_size=2))
def test_a_pattern_equals_a_regular_expression(scratch_store, texts, before, word, after):
    # Padding makes the words rare enough to be looked up, and not scanned for.
    store, pattern = scratch_store(texts, [prose(1, 300)]), " ".join([*before, word, *after])
    wild = str.maketrans({"*": r"\w+", "?": r"\w"})
    regex = re.sub(r"[a-z*?]+", lambda one: f"(?:{one[0].translate(wild)}_)", pattern)
    regex = re.compile(regex.replace(" ", "").replace("_", " "))
    expected = []
    for number, text in enumerate([*texts, prose(1, 300).lower().replace(".", "")]):
        split = text.split()
        for at in range(len(split)):
            spans = (" ".join(split[at:end]) for end in range(at + 1, at + 26))
            if match := next((span for span in spans if regex.fullmatch(f"{span} ")), None):
                expected.append((f"d{number}", at, match))
    assert rows(store, "SELECT name, pos, ngram FROM concordance($1)", pattern) == sorted(expected)


@settings(max_examples=12)
@given(small_corpora, small_corpora, st.integers(1, 3), st.sampled_from([7, 2**23]))
def test_frequencies_and_keyness_equal_a_count(scratch_store, one, two, n, part_words):
    one, two = [*one, "ox yak"], [*two, "yak ox"]
    store, texts = scratch_store(one, two), [text.split() for text in one + two]
    counts = [Counter(map(" ".join, grams(text, n))) for text in texts]
    every, size = sum(counts, Counter()), sum(map(len, texts))
    with patch.object(tally, "PART_WORDS", part_words):
        in_all = rows(store, "FROM frequencies($1, min_count := 2)", n)
        by_name = rows(store, "SELECT ngram, grp, occurrences FROM frequencies($1, 'name')", n)
        chosen = [doc_id(f"d{number}") for number in range(len(one))]
        keys = rows(store, "FROM keyness($1, n := $2)", chosen, n)
    assert in_all == [
        (gram, None, count, pytest.approx(1e6 * count / size), sum(gram in c for c in counts))
        for gram, count in sorted(every.items(), key=lambda item: (-item[1], item[0]))
        if count >= 2
    ]
    assert sorted(by_name) == sorted(
        (gram, f"d{at}", count) for at, some in enumerate(counts) for gram, count in some.items()
    )
    here, own = sum(counts[: len(one)], Counter()), sum(map(len, texts[: len(one)]))
    assert sorted(row[:3] for row in keys) == sorted(
        (g, here[g], every[g] - here[g]) for g in every
    )
    for _, a, b, score, log_ratio, *_ in keys:
        assert log_ratio == pytest.approx(math.log2((a or 0.5) / own / ((b or 0.5) / (size - own))))
        if a + b < size:
            g2 = chi2_contingency([[a, own - a], [b, size - own - b]], False, "log-likelihood")[0]
            assert score == pytest.approx(math.copysign(g2, a / own - b / (size - own)), abs=1e-9)


@pytest.mark.parametrize("macro", ["frequencies", "keyness"])
def test_a_long_choice_of_documents_is_held_once(library, macro):
    query = f"FROM {macro}(among := (SELECT [min(doc_id)] || range(5000) FROM documents))"
    expected = rows(library, query)
    tracemalloc.start()
    try:
        assert rows(library, query) == expected != []
        assert tracemalloc.get_traced_memory()[1] < 20e6  # a copy for each of 2,048 rows is 400 MB
    finally:
        tracemalloc.stop()


def test_the_scores_of_a_collocate(scratch_store):
    store = scratch_store(["ox yak emu ox yak emu emu yak gnu gnu"])
    query = "SELECT * EXCLUDE (word, score) FROM collocates('ox', 1) WHERE word = 'yak'"
    expected = 3 * 3 / 10  # three words stand near, and three in ten are this one
    pmi, log_dice = math.log2(2 / expected), 14 + math.log2(2 * 2 / (2 + 3))
    t, z = (2 - expected) / math.sqrt(2), (2 - expected) / math.sqrt(expected)
    scores = pmi, log_dice, t, z, math.log2(8 / expected)
    assert rows(store, query) == [pytest.approx((2, 3, *scores, 0, 2))]
