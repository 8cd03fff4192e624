"""A text's distinct words or stems, as keywords and concepts count and name them."""

from dataclasses import dataclass

import numpy as np

from ...indexer.analysis import Analysis, detect_language
from ...indexer.analysis.languages import LANGUAGES, UNDETERMINED
from ...indexer.kernel import Flags, Ints
from ...warehouse.errors import UsageError
from .settings import bounded


@dataclass(frozen=True, eq=False)
class Vocabulary:
    ids: Ints  # per word of the text; the other arrays have an entry per id
    counts: Ints
    names: list[str]  # the commonest spelling, in lower case
    is_content: Flags

    @classmethod
    def of(
        cls, text: str, language: str | None, *, stemmed: bool, keep_stop_words: bool
    ) -> "Vocabulary":
        if language not in (None, UNDETERMINED, *LANGUAGES):
            raise UsageError(f"language must be one of {', '.join(LANGUAGES)}, not '{language}'.")
        analysis = Analysis(bounded(text))
        lexicon, language = analysis.lexicon, language or detect_language(text)
        is_content = lexicon.is_content(UNDETERMINED if keep_stop_words else language)
        # A stop word stays apart from a content word of the same stem, as "will" from "willing".
        forms = lexicon.stems(language) if stemmed else lexicon.terms
        keys = list(zip(forms, is_content.tolist(), strict=True))
        numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
        of_spelling = np.array([numbers[key] for key in keys], np.int32)
        names = [""] * len(numbers)
        for spelling in np.argsort(np.bincount(analysis.ids), kind="stable").tolist():
            names[of_spelling[spelling]] = lexicon.words[spelling]
        ids = of_spelling[analysis.ids]
        return cls(ids, np.bincount(ids), names, np.array([key[1] for key in numbers], np.bool_))
