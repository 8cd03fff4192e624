import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoline.indexer.analysis import Analysis
from echoline.queries.reuse.alignment import Box, align
from support import A, B, prose

OWN = "Nobody in my family has ever trusted a timetable printed after the summer holidays."
REPORT = (
    "The harbour council bought a second dredger in March because silt had closed the eastern "
    "channel. Fishermen complained that their trawlers scraped the bottom at low tide. Engineers "
    "blamed the new breakwater, which slows the current and traps sand against the old quay."
)
REWORDED = (
    "In March the harbour council purchased a second dredger, as silt had blocked the eastern "
    "channel. Local fishermen complained their trawlers were scraping the bottom at low tide. The "
    "engineers blame the breakwater, since it slows the current and traps sand by the old quay."
)


def matches(query, source, language="en", **options):
    return align(Analysis(query), Analysis(source), language, **options)


def found(query, source, language="en", **options):
    """Each match as its kind and its text in the query."""
    words = Analysis(query)
    return [
        (match.kind, query[words.starts[match.query_start] : words.ends[match.query_end - 1]])
        for match in align(words, Analysis(source), language, **options)
    ]


def amid(text, seed, words=200):
    return f"{prose(seed, words)} {text} {prose(-seed - 1000, words)}"


def sentences(text):
    return [sentence.strip() + "." for sentence in text.split(".")[:-1]]


def edited(text, seed, share=0.2):
    pick = random.Random(seed)
    return " ".join(
        f"new{at}" if word.islower() and word.isalpha() and pick.random() < share else word
        for at, word in enumerate(text.split())
    )


@pytest.mark.parametrize("query", ["", "Two words", B, prose(1)])
def test_nothing_in_common(query):
    assert matches(query, amid(A, 2)) == matches(amid(A, 2), query) == []


def test_a_text_of_one_sentence():
    assert found(A, A) == [("verbatim", A[:-1])]


@pytest.mark.parametrize(
    "sentence",
    [
        "The old man sat by the fire and ate bread",
        "Seventeen violinists abandoned their rehearsal when lightning struck the conservatory",
    ],
)
def test_one_sentence_of_ten_words(sentence):
    query, source = amid(f"{sentence}.", 1), amid(f"{sentence}.", 2)
    assert found(query, source, searched_words=10**10) == [("verbatim", sentence)]
    assert found(query, source, min_words=11) == []


@pytest.mark.parametrize(
    "phrase",
    [
        "On the other hand it is important to note that the",
        "At the end of the day there is no doubt that",
        "It is one of the most important things that we can do for",
        "1 2 3 4 5 6 7 8 9 10 11 12",
    ],
)
@pytest.mark.parametrize("words", [0, 200])
def test_stock_phrases(phrase, words):
    query, source = f"{phrase} cattle need water.", f"{phrase} printers rarely work."
    assert matches(amid(query, 1, words), amid(source, 2, words)) == []


def test_a_shared_topic():
    essay = (
        "Silt is the enemy of every harbour. A council that owns no dredger must hire one, or "
        "watch the channel grow too shallow for trawlers. Building a breakwater can make matters "
        "worse, as engineers know, and at low tide the fishermen are the ones who pay."
    )
    assert matches(essay, REPORT) == []


def test_a_copy_inside_a_sentence_ends_at_the_word():
    copy = A[4:-1]
    query = amid(f"I remember how one {copy} without much complaint.", 1)
    assert found(query, amid(A, 2)) == [("verbatim", copy)]


def test_the_next_sentence_opens_alike_by_chance():
    query, source = amid(f"{A} The rest is mine.", 1), amid(f"{A} The tide rose.", 2)
    assert found(query, source) == [("verbatim", A[:-1])]


@pytest.mark.parametrize("between", ["", prose(3)])
def test_a_sentence_copied_twice(between):
    assert found(f"{A} {between} {A}", amid(A, 2)) == [("verbatim", A[:-1])] * 2


@pytest.mark.parametrize("between", ["", prose(3)])
def test_copies_from_two_places(between):
    query, source = f"{B} {between} {A}", f"{A} {prose(2)} {B}"
    assert found(query, source) == [("verbatim", B[:-1]), ("verbatim", A[:-1])]


def test_a_sentence_of_the_writers_own_parts_two_copies():
    query, source = amid(f"{A} {OWN} {B}", 1), amid(f"{A} {B}", 2)
    assert found(query, source) == [("verbatim", A[:-1]), ("verbatim", B[:-1])]


def test_a_long_copy_keeps_out_every_insertion():
    pieces = [prose(seed, 100) for seed in range(30)]
    query = " ".join(f"{piece} {prose(100 + seed, 30)}" for seed, piece in enumerate(pieces))
    copied = [match.query_end - match.query_start for match in matches(query, " ".join(pieces))]
    assert copied == [100] * 30


def test_one_changed_word_makes_a_sentence_edited():
    changed = A.replace("behind", "beside")
    assert found(amid(changed, 1), amid(A, 2)) == [("edited", changed[:-1])]


def test_rewording_without_its_neighbours():
    query, source = amid(f"{OWN} {REWORDED} {B}", 1), amid(REPORT, 2)
    assert found(query, source) == [("edited", REWORDED[:-1])]
    (match,) = matches(query, source)
    assert (match.source_start, match.source_end) == (200, 200 + len(Analysis(REPORT)))


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_a_long_passage_is_one_passage(is_shuffled):
    passage = prose(3, 3000)
    taken = sentences(edited(passage, 4))
    if is_shuffled:
        random.Random(5).shuffle(taken)
    (match,) = matches(amid(" ".join(taken), 1), amid(passage, 2))
    assert match.kind == "edited"
    assert (match.query_start, match.query_end) == pytest.approx((200, 3200), abs=10)
    assert (match.source_start, match.source_end) == pytest.approx((200, 3200), abs=10)


def test_a_summary():
    source = prose(3, 600)
    summary = edited(" ".join(sentences(source)[::8]), 4)
    (match,) = matches(amid(summary, 1), source)
    assert (match.kind, match.query_start, match.query_end) == ("summary", 200, 280)
    assert (match.source_start, match.source_end) == (0, 600)


def test_a_translation_is_known_by_its_names_in_order():
    def told(template, seed):
        pick, fillers = random.Random(seed), prose(seed, 1000).split()[1::2]
        return " ".join(
            template.format(*pick.sample(fillers, 5), name=f"Station{number}").replace(".", "")
            + "."
            for number in range(60)
        )

    source = told("Der {} und die {} sind mit dem {} von {name} auf das {} zu {}", 1)
    query = told("The {} and their {} were with a {} of {name} on that {} to {}", 2)
    (match,) = matches(amid(query, 3), source, "de")
    assert (match.kind, match.query_start, match.query_end) == ("translated", 200, 200 + 60 * 16)
    unordered = " ".join(random.Random(4).sample(sentences(query), 60))
    assert matches(unordered, source, "de") == []


def test_chinese():
    copy = "老船夫在歪斜的船屋后面给十一支木桨刷漆"
    query = f"我昨天坐火车去看外婆。{copy}。晚饭以后下起了大雪。"
    source = f"这个村子很少有客人。{copy}。他的女儿正在补网。"
    assert found(query, source, "zh") == [("verbatim", copy)]


@pytest.mark.parametrize("sentence", [A, "It is so."])
def test_one_sentence_twenty_thousand_times(sentence):
    text = f"{sentence} " * 20_000
    assert [kind for kind, _ in found(text, text)] == ["verbatim"]


@pytest.mark.parametrize("share", [0, 0.2])
def test_a_match_is_cut_at_skipped_words(share):
    source = prose(1, 300)
    skipped = np.isin(np.arange(300), range(100, 110))
    cut = matches(edited(source, 2, share), source, skipped=skipped)
    assert [(match.query_start, match.query_end) for match in cut] == [(0, 100), (110, 300)]


@pytest.mark.parametrize("share", [0, 0.2])
def test_one_small_seed_leads_to_the_whole_passage(share):
    passage = prose(3, 4000)
    query, source = amid(edited(passage, 4, share), 1, 6000), amid(passage, 2, 6000)
    (match,) = matches(query, source, seeds=[Box(8000, 8002, 8000, 8002)])
    assert (match.query_start, match.query_end) == pytest.approx((6000, 10_000), abs=2)
    assert matches(query, source, seeds=[Box(0, 2, 0, 2), Box(10**6, 10**7, -5, 0)]) == []
    assert matches(query, source, seeds=[]) == []


def test_long_texts_are_compared_only_around_their_seeds():
    changed = A.replace("behind", "beside")
    query, source = (f"{B} {prose(n, 3000)} {end}" for n, end in [(1, changed), (2, A)])
    first, _ = matches(query, source)
    assert matches(query, source, seeds=[Box(0, 2, 0, 2)]) == [first]


def test_short_texts_with_a_seed_are_compared_whole():
    changed = A.replace("behind", "beside")
    query, source = (f"{B} {prose(n, 1500)} {end}" for n, end in [(1, changed), (2, A)])
    seeded = matches(query, source, seeds=[Box(0, 2, 0, 2)], searched_words=10**15)
    assert seeded == matches(query, source)
    assert len(seeded) == 2


def test_a_larger_search_asks_more_of_edited_text():
    reordered = " ".join([*A.split()[7:], *A.split()[:7]])
    query, source = amid(reordered, 1), amid(A, 2)
    assert len(matches(query, source)) == 1
    assert matches(query, source, searched_words=10**15) == []


@pytest.mark.parametrize("options", [{"min_words": 0}, {"skipped": np.zeros(3, np.bool_)}])
def test_wrong_arguments(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        matches(A, A, **options)


@given(
    st.lists(st.tuples(st.integers(0, 280), st.integers(1, 60), st.booleans()), max_size=8),
    st.sets(st.integers(0, 300), max_size=3),
    st.sampled_from([3, 10, 25]),
)
def test_what_holds_for_every_match(pieces, left_out, min_words):
    words = prose(1, 300).split()
    taken = (edited(" ".join(words[at : at + n]), at, 0.4 * edits) for at, n, edits in pieces)
    query, source = Analysis(" ".join(taken)), Analysis(" ".join(words))
    skipped = np.isin(np.arange(len(query)), list(left_out))
    end = 0
    for match in align(query, source, "en", min_words=min_words, skipped=skipped):
        start, stop = match.query_start, match.query_end
        assert end <= start <= stop - min_words
        assert 0 <= match.source_start < match.source_end <= len(source)
        assert not skipped[start:stop].any()
        is_same = np.array_equal(
            query.terms[start:stop], source.terms[match.source_start : match.source_end]
        )
        assert is_same or match.kind != "verbatim"
        end = stop
    assert end <= len(query)
