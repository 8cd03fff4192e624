"""Tell a writer's wording from the names, numbers and terms that any account of a subject has."""

import numpy as np

from ....core.intervals import share_of
from ....core.kernel import Flags
from ....core.ngrams import ngram_hashes
from ....indexer.analysis import Analysis
from ...engine.documents import Source
from ..alignment import Box
from ..alignment.bitext import RUN, in_shared_runs
from .settings import SETTINGS

_CAPITALISES_NOUNS = ("de", "lb")


def has_wording(query: Source, source: Source, box: Box, is_name: Flags) -> bool:
    """Terms and names stand by themselves. Wording ties plain words to stop words."""
    ours, theirs = query.stems(source.language), source.stems(source.language)
    if share_of(theirs.is_content[box.in_source]) > 1 - SETTINGS.stop_share:
        return True
    is_content = ours.is_content[box.in_query]
    is_plain = is_content & ~is_name
    is_joint = is_plain[1:] & ~is_content[:-1] | is_plain[:-1] & ~is_content[1:]
    pairs = ngram_hashes(ours.hashes[box.in_query], 2)[is_joint]
    others = ngram_hashes(theirs.hashes[box.in_source], 2)
    return len(np.intersect1d(pairs, others)) >= SETTINGS.joints


def only_names_a_title(query: Source, source: Source, box: Box) -> bool:
    """Whether a match is the title of either text, with little else than its authors and date."""
    terms, titles = query.terms[box.in_query], (query.imprint.title, source.imprint.title)
    lengths = query.ruler.scaled(SETTINGS)
    for title in filter(None, titles) if len(terms) <= lengths.longest_naming else ():
        words = Analysis(title).terms
        is_title = in_shared_runs(terms, words)
        if is_title.sum() >= max(RUN, len(words) / 2):
            is_other = ~is_title & ~names(query, source.language, box.in_query)
            is_other &= query.stems(source.language).is_content[box.in_query]
            if is_other.sum() <= lengths.beside_title:
                return True
    return False


def names(text: Source, language: str, words: slice) -> Flags:
    """Names and numbers. Where stop words have capitals too, or all nouns, those tell nothing."""
    starts, ends = text.offsets(words)
    spelled = [text.text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]
    is_number = np.array([word[0].isdigit() for word in spelled])
    is_capital = np.array([word != word.lower() for word in spelled])
    is_capital &= ~text.opens(language, words.start, words.stop)
    of_stop_words = is_capital[~text.stems(language).is_content[words]]
    if language in _CAPITALISES_NOUNS or 2 * of_stop_words.sum() > len(of_stop_words):
        return is_number
    return np.asarray(is_number | is_capital)


def is_sentence(text: Source, language: str, box: Box) -> bool:
    opens = np.append(text.opens(language, box.query_start, box.query_end + 1), True)
    return bool(opens[0] and opens[box.query_end - box.query_start])
