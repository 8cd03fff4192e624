"""A pattern is a list of slots, each of which allows some rows of a segment's vocabulary."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.errors import UsageError, one_of
from ....core.hashing import hash_words
from ....core.kernel import Flags, Ints, checked_kernel
from ....core.packed import Packed
from ....indexer.analysis import Analysis, codes
from ....warehouse.schema import SUFFIXES, TOKENS, VOCABULARY
from ....warehouse.segment import Segment
from ...engine.searcher import SegmentReader
from ...engine.suffix_index import SuffixIndex

UNITS = ("word", "stem", "wordlen", "t9")
_LONGEST = 200  # slots, each of which costs a flag for every word of the vocabulary
_FEW = 20_000  # rows of the vocabulary, above which a slot is not worth looking up
_KEYS: WeakKeyDictionary[Segment, pa.Array] = WeakKeyDictionary()


@dataclass(frozen=True)
class Pattern:
    slots: tuple[tuple[str, ...], ...]  # the alternatives of each, in which * is any letters
    unit: str

    def __len__(self) -> int:
        return len(self.slots)

    @classmethod
    def of(cls, text: str, unit: str = "word") -> "Pattern":
        one_of("unit", unit, UNITS)
        text = re.sub(r"\s*\|\s*", "|", text)
        slots = tuple(_of_words(text) if unit in UNITS[:2] else _of_digits(text, unit))
        if len(slots) > _LONGEST:
            raise UsageError(f"A pattern may have {_LONGEST} words. `occurrences` takes more.")
        return cls(slots, unit)

    def positions(self, reader: SegmentReader) -> Ints:
        """Where it starts in the documents that are searched, in order."""
        segment = reader.segment
        if not self.slots:
            return np.empty(0, np.int64)
        allowed = np.array([self._rows(segment, slot) for slot in self.slots])
        allowed[:, 0] = False  # the separator
        tokens, order = segment.packed(TOKENS), segment.packed(SUFFIXES)
        # The rarest slot leads, unless it is quicker to read the documents that are searched.
        ranges = {
            at: _ranges(segment, rows)
            for at, rows in enumerate(allowed)
            if np.count_nonzero(rows) <= _FEW
        }
        sizes = {at: int((ends - firsts).sum()) for at, (firsts, ends) in ranges.items()}
        lead = min(sizes, key=sizes.__getitem__, default=None)
        if lead is None or 8 * sizes[lead] > reader.words:
            slots = np.flatnonzero(reader.searched)
            return _scanned(tokens, allowed, segment.starts[slots], segment.starts[slots + 1])
        found = np.sort(_led(tokens, allowed, order, *ranges[lead], lead))
        return found[reader.searched[segment.starts.searchsorted(found, "right") - 1]]

    def _rows(self, segment: Segment, slot: tuple[str, ...]) -> Flags:
        hashes = segment.mapped(VOCABULARY, "stem_hash" if self.unit == "stem" else "term_hash")
        rows = np.zeros(len(hashes), np.bool_)
        for one in slot:
            if one == "*":
                rows[:] = True
            elif self.unit == "wordlen":
                rows |= segment.array(VOCABULARY, "length") == int(one)
            elif self.unit == "t9" or "*" in one:
                spelled = "term" if self.unit == "word" else "stem"
                words = _keys(segment) if self.unit == "t9" else segment.column(VOCABULARY, spelled)
                rows |= np.array(pc.match_like(words, one.replace("*", "%")))
            else:
                rows |= np.equal(hashes, hash_words([one])[0])
        return rows


def _of_words(text: str) -> Iterator[tuple[str, ...]]:
    """What the tokenizer parts, such as well-known, fills several slots."""
    for element in text.split():
        choices = [_terms(one) for one in element.split("|")]
        if len(choices) == 1:
            yield from ((term,) for term in choices[0])
        elif any(len(terms) != 1 for terms in choices):
            raise UsageError(f"Each side of | must be one word, unlike in {element}.")
        else:
            yield tuple(terms[0] for terms in choices)


def _terms(element: str) -> list[str]:
    """With each star joined to the words that it touches."""
    spelled = []
    for piece in element.split("*"):
        words = Analysis(piece)
        terms = " ".join(words.lexicon.terms[at] for at in words.ids.tolist())
        before = " " if not len(words) or words.starts[0] else ""
        after = " " if len(words) and words.ends[-1] < len(piece) else ""
        spelled.append(before + terms + after if piece else "")
    return "*".join(spelled).split()


def _of_digits(text: str, unit: str) -> Iterator[tuple[str, ...]]:
    if re.search(r"[^0-9*|\s]", text):
        raise UsageError(f"A pattern of {unit} has digits, * and | only, unlike {text}.")
    # In the T9 code, 0 and 1 stand for what lies between words.
    slot = r"[\d*](?:\|\d)*" if unit == "wordlen" else r"[2-9*]+(?:\|[2-9*]+)*"
    return (tuple(one.split("|")) for one in re.findall(slot, text))


def _keys(segment: Segment) -> pa.Array:
    """The T9 code of each word of the vocabulary."""
    if segment not in _KEYS:
        words = " ".join(segment.column(VOCABULARY, "word").to_pylist())
        _KEYS[segment] = pa.array(codes.digits(codes.t9(words)).split("0"))
    return _KEYS[segment]


def _ranges(segment: Segment, rows: Flags) -> tuple[Ints, Ints]:
    terms = np.unique(segment.mapped(VOCABULARY, "term_hash")[rows.nonzero()[0]])
    return SuffixIndex.of_terms(segment, terms).ranges(np.arange(len(terms)), 1)


@checked_kernel
def _led(
    tokens: Packed, allowed: Flags, order: Packed, firsts: Ints, ends: Ints, lead: int
) -> Ints:
    found, count = np.empty((ends - firsts).sum() + 1, np.int64), 0
    for term in range(len(firsts)):
        for rank in range(firsts[term], ends[term]):
            start, step = np.int64(order[rank]) - lead, 0
            while start >= 0 and step < len(allowed) and allowed[step, tokens[start + step]]:
                step += 1
            found[count] = start
            count += step == len(allowed)
    return found[:count]


@checked_kernel
def _scanned(tokens: Packed, allowed: Flags, starts: Ints, stops: Ints) -> Ints:
    found, count = np.empty((stops - starts).sum() + 1, np.int64), 0
    for text in range(len(starts)):
        for start in range(starts[text], stops[text]):
            step = 0
            while step < len(allowed) and allowed[step, tokens[start + step]]:
                step += 1
            found[count] = start
            count += step == len(allowed)
    return found[:count].copy()
