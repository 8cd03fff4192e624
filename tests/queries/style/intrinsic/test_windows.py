from collections import Counter
from statistics import fmean

import pytest

import echoline
from echoline.queries.style.authorship.distances import cross_compression
from support import grams, prose

TEXT = prose(1, 800)


def test_the_trigram_curve_is_the_distance_of_each_window_from_the_whole():
    every = grams(TEXT.lower(), 3)
    whole = Counter(every)

    def distance(start):
        window = Counter(every[start : start + 1000])
        pairs = [(count / 1000, whole[gram] / len(every)) for gram, count in window.items()]
        return sum((2 * (a - b) / (a + b)) ** 2 for a, b in pairs) / (4 * len(window))

    starts = [*range(0, len(every) - 1000, 200), len(every) - 1000]
    curve = echoline.intrinsic(TEXT, method="trigrams").curve
    assert [value for _, value in curve] == pytest.approx(list(map(distance, starts)), abs=1e-4)


def test_the_bcl_curve_is_the_cost_of_each_window_given_the_text_rotated_about_it():
    size, step = len(TEXT) // 50, len(TEXT) // 500
    curve = echoline.intrinsic(TEXT, method="bcl").curve
    gaps = [
        abs(curve[n][1] - cross_compression(TEXT[at : at + size], TEXT[at + size :] + TEXT[:at]))
        for n in range(0, 480, 20)
        for at in [n * step]
    ]
    # Only a match across the seam of the rotation can differ.
    assert fmean(gaps) < 0.01


@pytest.mark.parametrize("method", ["trigrams", "bcl"])
def test_line_ends_and_indents_change_no_value(method):
    texts = TEXT.replace(". ", ".\n"), TEXT.replace(". ", ".\n\n    ")
    curves = [echoline.intrinsic(text, method=method).curve for text in texts]
    assert [value for _, value in curves[0]] == [value for _, value in curves[1]]
