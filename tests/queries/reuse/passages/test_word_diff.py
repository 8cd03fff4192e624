from hypothesis import given

from echoline.queries.reuse.passages.word_diff import WordDiff
from support import prose, small_texts


def edits(query, source):
    both = WordDiff(query, source)
    return [[(t[a:b], how) for a, b, how in both.edits(n)] for n, t in enumerate((query, source))]


def test_a_word_is_added_only_where_the_other_side_has_none():
    query, source = (
        "The old red boat lay on its side today",
        "The blue boat lay upside down on its side",
    )
    assert edits(query, source) == [
        [("old red", "changed"), ("today", "added")],
        [("blue", "changed"), ("upside down", "added")],
    ]


def test_a_word_is_not_kept_because_a_distant_sentence_has_it():
    source = f"Walnuts {prose(1, 300)}"
    assert edits(f"{source} walnuts", source)[0] == [("walnuts", "added")]


@given(small_texts, small_texts)
def test_runs_are_equal_and_every_word_is_kept_or_edited(query, source):
    both = WordDiff(query, source)
    assert all(query.split()[a:b] == source.split()[c:d] for a, b, c, d in both.runs)
    for side, text in enumerate((query, source)):
        spans = sorted([*both.kept(side), *both.edits(side)])
        assert " ".join(text[span[0] : span[1]] for span in spans) == text
