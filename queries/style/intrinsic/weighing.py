"""A second look at each stretch that interrupts a text, since one author does that too."""

from collections.abc import Sequence
from math import log

import numpy as np

from ....core.kernel import Flags, Floats, Ints
from .prose import BodyText, Insertion
from .settings import SECOND_LOOK, SecondWeights


def second_signs(prose: BodyText, stretches: Sequence[Insertion]) -> Floats:
    """Per stretch, a column for each of the `SecondWeights`."""
    if not stretches:
        return np.empty((0, len(SecondWeights._fields)))
    initials = prose.characters[prose.starts]
    is_number, is_quoted = np.strings.isdigit(initials), prose.quoted()
    is_name = np.strings.isupper(initials)
    is_name[prose.sentences(1, len(prose))[:-1]] = False
    words = np.unique(prose.document.terms[prose.positions], return_inverse=True)[1]
    marks = np.unique(prose.marks(), return_inverse=True)[1]
    word_counts, mark_counts, quoted = np.bincount(words), np.bincount(marks), is_quoted.sum()

    is_heading, gaps = _in_capitals(prose), np.r_[0, prose.positions, len(prose.document)]

    shared, lent = SECOND_LOOK.no_names

    def has_heading(cut: int) -> bool:
        """Near it, or in what was set aside there."""
        reach = SECOND_LOOK.heading_reach
        return bool(is_heading[max(0, gaps[cut] - reach) : gaps[cut + 1] + reach].any())

    def signs(stretch: Insertion) -> SecondWeights:
        here, size = slice(stretch.start, stretch.end), stretch.end - stretch.start
        ids, counts = np.unique(words[here], return_counts=True)
        is_elsewhere = np.isin(words[here][is_name[here]], ids[counts < word_counts[ids]])
        quoted_outside = (quoted - is_quoted[here].sum()) / max(1, len(prose) - size)
        return SecondWeights(
            base=1,
            interruption=min(log(stretch.score / (1.0001 - stretch.score)), SECOND_LOOK.most_odds),
            company=log(len(stretches)),
            punctuation=_departure(marks[here], mark_counts),
            names=(is_elsewhere.sum() + shared) / (len(is_elsewhere) + lent),
            numbers=min(float(is_number[here].mean()) / SECOND_LOOK.many_numbers, 1),
            dialogue=max(is_quoted[here].mean() - quoted_outside, 0),
            headings=sum(map(has_heading, (stretch.start, stretch.end))),
            usual_headings=log(is_heading.mean() / SECOND_LOOK.few_capitals + 1),
            at_an_end=stretch.start == 0 or stretch.end == len(prose),
            **_meanings(prose, stretch),
        )

    return np.array(list(map(signs, stretches)), float)


def _meanings(prose: BodyText, stretch: Insertion) -> dict[str, float]:
    """How alike the encoder finds the words on either side of each end."""
    if not prose.model:
        return {}
    size, last = SECOND_LOOK.encoded_words, len(prose) - 1
    firsts = np.array([stretch.start - size, stretch.start, stretch.end - size, stretch.end])
    starts, ends = prose.starts[firsts.clip(0, last)], prose.ends[(firsts + size - 1).clip(0, last)]
    texts = [prose.document.text[start:end] for start, end in zip(starts, ends, strict=True)]
    before, head, tail, after = prose.model.sentences(texts, prose.document.language)
    return {
        "flow": before @ head + tail @ after,
        "resumption": before @ after,
        "ends_similarity": head @ tail,
    }


def _in_capitals(prose: BodyText) -> Flags:
    """By word of the whole document."""
    starts, ends = prose.document.starts, prose.document.ends
    first, last = (np.strings.isupper(prose.characters[at]) for at in (starts, ends - 1))
    return np.asarray(first & last & (ends - starts > 2))


def _departure(here: Ints, everywhere: Ints) -> float:
    """The log of the mean squared z-score of the commonest marks. Each is capped."""
    commonest, share = np.argsort(-everywhere)[: SECOND_LOOK.marks], len(here) / everywhere.sum()
    found, expected = (
        np.bincount(here, minlength=len(everywhere))[commonest],
        everywhere[commonest] * share,
    )
    return log(np.minimum((found - expected) ** 2 / (expected * (1 - share) + 0.5), 9).mean() + 0.5)
