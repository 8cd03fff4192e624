from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoline.indexer.analysis.codes import digits, t9
from echoline.queries.reuse.alignment.t9 import joined, longest_matches, merged, t9_squares

A = "The lighthouse keeper counted seventeen grey herons resting on the northern breakwater."
B = "Our village bakery stopped selling walnut bread after the great flood ruined its ovens."

codes = st.lists(st.sampled_from([0, 1, 9]), max_size=60).map(lambda keys: np.array(keys, np.uint8))
spans = st.tuples(st.integers(0, 150), st.integers(1, 20)).map(lambda s: [s[0], s[0] + s[1]])
boxes = st.lists(st.tuples(spans, spans).map(lambda s: s[0] + s[1]), max_size=14).map(sorted)


def squares(query: str, source: str) -> list[list[int]]:
    return t9_squares(t9(query), t9(source)).tolist()


def table(rows):
    return np.array(rows, np.int64).reshape(-1, 4)


def gaps(a, b):
    return [max(b[side] - a[side + 1], a[side] - b[side + 1]) for side in (0, 2)]


def hull(a, b):
    return [min(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), max(a[3], b[3])]


@given(codes, codes, st.integers(0, 5))
def test_matches_are_the_longest_from_each_position_less_sub_matches(query, source, threshold):
    text, other, expected = digits(query), digits(source), []
    for start in range(len(text)):
        end = max(end for end in range(start, len(text) + 1) if text[start:end] in other)
        if end - start > threshold and not any(end <= earlier[1] for earlier in expected):
            at = other.index(text[start:end])
            expected.append([start, end, at, at + end - start])
    assert longest_matches(query, source, threshold).tolist() == expected


@given(boxes, st.sampled_from([0.5, 3.0]))
def test_joining_is_that_of_the_first_close_neighbours_again_and_again(rows, delta):
    def close(a, b):
        longer = [max(a[side + 1] - a[side], b[side + 1] - b[side]) for side in (0, 2)]
        return all(0 <= gap <= delta * size for gap, size in zip(gaps(a, b), longer, strict=True))

    slow = list(rows)
    while places := [at for at in range(len(slow) - 1) if close(*slow[at : at + 2])]:
        at = places[0]
        slow[at : at + 2] = [hull(*slow[at : at + 2])]
    assert joined(table(rows), delta).tolist() == slow


@given(boxes)
def test_merging_is_that_of_any_overlapping_pair_again_and_again(rows):
    slow = list(rows)
    while pairs := [pair for pair in combinations(slow, 2) if min(gaps(*pair)) < 0]:
        for square in pairs[0]:
            slow.remove(square)
        slow.append(hull(*pairs[0]))
    assert merged(table(rows)).tolist() == sorted(slow)


def test_a_copy_is_one_square_with_exact_ends():
    assert squares("z" * 30 + A + "z" * 9, "a" * 70 + A) == [[30, 30 + len(A), 70, 70 + len(A)]]


def test_edited_and_reordered_text_is_one_square():
    query, source = f"{B} {A.replace('counted', 'saw')}", f"{A}--{B}"
    assert squares(query, source) == [[0, len(query), 0, len(source)]]


def test_distant_passages_stay_apart():
    assert len(squares(A + "z" * 2000 + B, B + "a" * 2000 + A)) == 2


def test_a_chance_match_does_not_stretch_a_passage():
    assert squares(A + "z" * 2000 + A[20:40], A) == [[0, len(A), 0, len(A)]]


@pytest.mark.parametrize(("padding", "count"), [(400_000, 1), (500_000, 0)])
def test_long_texts_need_longer_matches(padding, count):
    pieces = [A[at : at + 20] for at in range(0, 80, 20)]
    assert len(squares("#".join(pieces), "x".join(pieces) + "a" * padding)) == count


@pytest.mark.parametrize(("query", "source"), [("", ""), (A, ""), ("", A), (A, B)])
def test_nothing_in_common(query, source):
    assert t9_squares(t9(query), t9(source)).shape == (0, 4)


@pytest.mark.parametrize("unit", [A + " ", " "])
@pytest.mark.parametrize("copies", [100, 20_000])
def test_repetition_is_one_square(unit, copies):
    assert squares(unit * 20_000, unit * copies) == [[0, len(unit) * 20_000, 0, len(unit) * copies]]
