"""A text's distinct words or stems, as keywords and concepts count and name them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....core.errors import one_of
from ....core.kernel import Flags, Ints
from ....indexer.analysis import Analysis, detect_language
from ....indexer.analysis.languages import LANGUAGES, UNDETERMINED

# The index keeps these, because they are rare enough to find a passage by. But they are the older
# forms of its stop words, and no more a subject than "you" and "has" are.
_OLDER_STOP_WORDS = {"en": "thou thee thy thine ye hath hast doth dost shalt wilt".split()}


class WordChoice(NamedTuple):
    language: str | None
    stop_words: Sequence[str | None] | None  # these are always left out
    keep_stop_words: bool  # those of the language


@dataclass(frozen=True, eq=False)
class Vocabulary:
    ids: Ints  # per word of the text; the other arrays have an entry per id
    counts: Ints
    names: list[str]  # the commonest spelling, in lower case
    is_content: Flags

    @classmethod
    def of(cls, text: str, choice: WordChoice, stemmed: bool = False) -> "Vocabulary":
        language, stop_words, keep_stop_words = choice
        one_of("language", language, (*LANGUAGES, UNDETERMINED))
        analysis = Analysis(text)
        lexicon, language = analysis.lexicon, language or detect_language(text)
        stopped = UNDETERMINED if keep_stop_words else language
        spellings = _without_negations(analysis) if stopped == "en" else analysis.ids

        forms = lexicon.stems(language) if stemmed else lexicon.terms
        given = Analysis(" ".join(filter(None, stop_words or ()))).lexicon
        banned = set(given.stems(language) if stemmed else given.terms)
        older = _OLDER_STOP_WORDS.get(stopped, ())
        # A stop word stays apart from a content word of the same stem, as "will" from "willing".
        keys = [
            (form, is_content and form not in banned and term not in older)
            for form, term, is_content in zip(
                forms, lexicon.terms, lexicon.is_content(stopped).tolist(), strict=True
            )
        ]
        numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
        of_spelling = np.array([numbers[key] for key in keys], np.int32)
        names = [""] * len(numbers)
        for spelling in np.argsort(np.bincount(analysis.ids), kind="stable").tolist():
            names[of_spelling[spelling]] = lexicon.words[spelling]
        ids = of_spelling[spellings]
        counts = np.bincount(ids, minlength=len(names))
        return cls(ids, counts, names, np.array([key[1] for key in numbers], np.bool_))


def _without_negations(analysis: Analysis) -> Ints:
    """The "don" of "don't" is no word, so it is counted as the stop word after it."""
    is_t = np.array([term == "t" for term in analysis.lexicon.terms], np.bool_)
    ids = analysis.ids.copy()
    for at in np.flatnonzero(is_t[ids[1:]]).tolist():
        if analysis.text[analysis.ends[at] : analysis.starts[at + 1]] in ("'", "’"):
            ids[at] = ids[at + 1]
    return ids
