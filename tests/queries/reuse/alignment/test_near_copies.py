"""Copies with slips, small edits, and a bad scan's errors."""

import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import echoline
from echoline.indexer.analysis import Analysis
from echoline.queries.reuse.alignment import near_copies
from support import A, prose, records, run, write

letters = st.text("abc", max_size=8)


@given(letters, letters)
def test_an_extension_is_the_best_alignment_of_two_beginnings(ours, theirs):
    @cache
    def best(i, j):
        """With a gap of any length at its end, or a pair of letters."""
        if not i and not j:
            return 0
        ways = [best(i - n, j) - 15 - 7 * n for n in range(1, i + 1)]
        ways += [best(i, j - n) - 15 - 7 * n for n in range(1, j + 1)]
        return max(
            ways
            + (
                [best(i - 1, j - 1) + (10 if ours[i - 1] == theirs[j - 1] else -15)]
                if i and j
                else []
            )
        )

    score, *ends = near_copies.extension(
        *(np.array(list(one.encode()), np.uint8) for one in (ours, theirs))
    )
    assert (
        score
        == best(*ends)
        == max(best(i, j) for i in range(len(ours) + 1) for j in range(len(theirs) + 1))
    )


@given(st.text("abéж河 -", max_size=20))
def test_a_text_has_a_code_for_each_letter_of_its_terms(text):
    analysis = Analysis(text)
    terms, (codes, cuts) = [analysis.lexicon.terms[n] for n in analysis.ids], analysis.letters
    assert codes.tolist() == [letter.encode()[-1] for letter in "".join(terms)]
    assert np.diff(cuts).tolist() == list(map(len, terms))


@pytest.mark.parametrize(
    "changed",
    [
        A.replace("wooden", "wcoden").replace("daughter", "daugbter"),
        A.replace("behind the", "behindthe").replace("boathouse", "boat house"),
        A.replace("behind", "near"),
    ],
    ids=["slips", "split and joined", "a small edit"],
)
def test_a_short_copy_survives(stocked, changed):
    store = stocked({"a": f"{prose(1, 30_000)} {A} {prose(2, 30_000)}"})
    (passage,) = store.check(f"{prose(3)} {changed} {prose(4)}").passages
    assert (passage.kind, passage.query_text, passage.source_text) == (
        "edited",
        changed[:-1],
        A[:-1],
    )


def test_a_stock_phrase_with_a_slip_is_no_copy():
    stock = "On the other hand it is important to note that the"
    assert not echoline.compare(
        f"{stock.replace('note', 'nose')} {A}", f"{stock} {prose(1)}"
    ).passages


def garbled(text, seed):
    pick = random.Random(seed)
    return "".join(pick.choice("abcdefgh ") if pick.random() < 0.1 else one for one in text)


def test_noisy_finds_what_no_word_is_left_of_and_the_warehouse_remembers():
    taken = prose(1, 80)
    write(
        ".",
        {"in/a": garbled(f"{prose(2, 30_000)} {taken}", 1), "in/b": prose(3, 30_000), "in/c": ""},
    )
    write(".", {"q.txt": f"{prose(4)} {garbled(taken, 2)} {prose(5)}"})
    run("index", "in")
    assert "index --noisy" in run("check", "q.txt", "--noisy", status=2).stderr
    run("index", "in", "--noisy")
    (found,), (compared,) = (
        records("check", "q.txt"),
        records("compare", "q.txt", "in/a", "--noisy"),
    )
    assert 0.14 < found["similarity"] == compared["similarity"] < 0.2
    assert records("check", "q.txt", "--no-noisy")[0]["similarity"] < 0.1


def test_a_blank_of_several_bytes_before_an_initial():
    text = f"It was said by\xa0J. Smith and\u2003K. Jones. {A}"
    assert echoline.compare(text, text).similarity == 1
