"""Find the text that most documents hold, such as an assignment or a licence."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from ....core.intervals import covered, ranges
from ....core.kernel import Flags, Hashes, Ints, checked_kernel
from ....core.ngrams import ngram_hashes
from ....core.packed import Packed
from ....core.searching import look_up
from ....warehouse.schema import SUFFIXES, TOKENS, VOCABULARY, doc_id
from ...engine.documents import StoredDocument
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...engine.suffix_index import SuffixIndex
from ...reuse.evidence.holders import is_small_part
from .results import Template


@dataclass(frozen=True)
class TemplateSettings:
    holders: int = 10  # the fewest documents; they must also be over half of all
    run: int = 10  # words in a row, or `min_words` if that is less
    # An essay that most of a class copied is common too, but it fills its holders.
    small_holders: float = 1 / 4  # of a template's holders, at least, have it as a small part
    nearly_all: tuple[float, ...] = (1, 0.9)  # shares of the documents


SETTINGS = TemplateSettings()
_NONE = np.empty(0, np.uint64)
_FILLING = 0.8  # the share of a document from which a template is no mere heading


class Templates:
    def __init__(self, documents: Searcher, min_words: int) -> None:
        self._n, total = min(min_words, SETTINGS.run), documents.documents
        needed = max(SETTINGS.holders, total // 2 + 1)
        suspects = _frequent(documents, self._n, needed) if total >= needed else _NONE
        holders = np.zeros(len(suspects), np.int64)
        for document in documents if len(suspects) else ():
            holders[look_up(suspects, self._grams_of(document))[1]] += 1
        is_common = holders >= needed
        suspects, holders = suspects[is_common], holders[is_common]
        # A cover sheet that all hold is judged apart from an essay that most of them copied.
        levels = np.array([holders >= share * total for share in (*SETTINGS.nearly_all, 0)])
        small, apart = np.zeros(levels.shape, np.int64), np.zeros(levels.shape, np.bool_)
        for document in documents if len(suspects) else ():
            places, rows = look_up(suspects, ngram_hashes(document.terms, self._n))
            size = len(document)
            words = [
                int(covered(size, places[some], places[some] + self._n).sum())
                for some in levels[:, rows]
            ]
            for level, is_in in enumerate(levels[:, rows]):
                is_of_nearly_all = level < len(SETTINGS.nearly_all)
                small[level, rows[is_in]] += is_small_part(words[level], size, is_of_nearly_all)
                # Among near-copies, some words have escaped every edit. Nobody has those alone.
                rest = words[-1] - words[level], size - words[level]
                apart[level, rows[is_in]] |= is_small_part(*rest, is_of_nearly_all=True)
        self._grams = suspects[(apart & (small >= SETTINGS.small_holders * holders)).any(axis=0)]

    def __bool__(self) -> bool:
        return len(self._grams) > 0

    def words_in(self, terms: Hashes) -> Flags:
        places, _ = look_up(self._grams, ngram_hashes(terms, self._n))
        return covered(len(terms), places, places + self._n)

    def _grams_of(self, document: StoredDocument) -> Hashes:
        return _distinct(ngram_hashes(document.terms, self._n))


def templates_of(searcher: Searcher, min_words: int) -> list[Template]:
    shared = Templates(searcher, min_words)
    holders: Counter[bytes] = Counter()
    fills: dict[bytes, list[str]] = defaultdict(list)
    shown: dict[bytes, tuple[str, int, int]] = {}
    for document in searcher if shared else ():
        spans = ranges(shared.words_in(document.terms))
        for key, (start, end) in {document.terms[a:b].tobytes(): (a, b) for a, b in spans}.items():
            holders[key] += 1
            if end - start >= _FILLING * len(document):
                fills[key].append(document.name)
            # Spellings may differ, so the one shown must not depend on the order of the walk.
            place = document.name, start, end
            shown[key] = min(shown.get(key, place), place)
    found = []
    for key, (name, start, end) in shown.items():
        holder = searcher.document(doc_id(name))
        text = holder.text[slice(*holder.span(start, end))]
        found.append(Template(text, end - start, holders[key], sorted(fills[key])))
    return sorted(found, key=lambda one: (-one.documents, -one.words, one.text))


def _frequent(searcher: Searcher, n: int, needed: int) -> Hashes:
    """The n-grams that occur often enough, so that most corpora need no walk over their texts.

    What over half of all documents hold, over half of some segment's hold. There it fills so
    long a stretch of the suffix array that two neighbouring samples have it.
    """
    grams = np.concatenate([_NONE, *searcher.each(_sampled, n)])
    places = np.arange(0, len(grams), n)
    counts = sum(searcher.each(_occurrences, grams, places, n)) if len(grams) else places
    return _distinct(ngram_hashes(grams, n)[places[counts >= needed]])


def _sampled(reader: SegmentReader, n: int) -> Hashes:
    """The terms of those n-grams, end to end."""
    segment, stride = reader.segment, (reader.documents // 2 + 1) // 2
    tokens, terms = segment.packed(TOKENS), segment.mapped(VOCABULARY, "term_hash")
    samples = segment.packed(SUFFIXES)[:: max(1, stride)].astype(np.int64)
    positions = _repeated(tokens, terms, samples, n, bool(stride))
    return np.asarray(terms[tokens[(positions[:, None] + np.arange(n)).ravel()]])


def _occurrences(reader: SegmentReader, grams: Hashes, places: Ints, n: int) -> Ints:
    firsts, ends = SuffixIndex.of_terms(reader.segment, grams).ranges(places, n)
    return ends - firsts


@checked_kernel
def _repeated(tokens: Packed, terms: Hashes, samples: Ints, n: int, needs_twin: bool) -> Ints:
    """Of suffixes in order, those that have n words, and the same as the one before."""
    kept, count = np.empty(len(samples), np.int64), 0
    for at in range(int(needs_twin), len(samples)):
        here, there, step = samples[at], samples[at - needs_twin], 0
        # The separator is row 0.
        while step < n and tokens[here + step]:
            if terms[tokens[here + step]] != terms[tokens[there + step]]:
                break
            step += 1
        kept[count] = here
        count += step == n
    return kept[:count]


def _distinct(hashes: Hashes) -> Hashes:
    """Sorting is several times faster than the hash table of `np.unique`."""
    hashes = np.sort(hashes)
    is_first: Flags = np.diff(hashes, prepend=~hashes[:1]) != 0
    return hashes[is_first]
