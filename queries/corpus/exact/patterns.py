"""Find a pattern. Its rarest words are looked up, and an automaton tries the places before them.

A hit is the shortest match from a word on, so each word starts one at most.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.errors import one_of
from ....core.hashing import hash_words
from ....core.kernel import Flags, Ints, checked_kernel
from ....core.packed import Packed
from ....indexer.analysis import codes, stems_in
from ....warehouse.schema import SUFFIXES, VOCABULARY
from ....warehouse.segment import Segment
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...engine.suffix_index import SuffixIndex
from .forms import UNITS, form_of, forms_in
from .sentences import in_one_sentence, is_sentence
from .syntax import (
    Alternatives,
    Items,
    Slot,
    has_bare_bar,
    parse,
    sizes,
    unclear_bar,
    unclear_question_mark,
    without_question_marks,
)

_CODES = ("wordlen", "t9")
_FEW = 20_000  # rows of the vocabulary, above which a slot is not worth looking up
_LOOK_UP = 8  # words that can be scanned in the time that one place is looked up
_END = 0  # the state in which the pattern has matched
_WILDCARD = re.compile(r"([*?])")
_KEYS: WeakKeyDictionary[Segment, pa.Array] = WeakKeyDictionary()


class PatternHits(NamedTuple):
    positions: Ints  # in order
    sizes: Ints  # in words


class _Lead(NamedTuple):
    """A slot, and the fewest and most words that come before it in a match."""

    slot: Slot
    fewest: int
    most: int


@dataclass(frozen=True)
class Pattern:
    text: str
    items: Items
    unit: str
    in_sentence: bool

    @classmethod
    def of(cls, text: str, unit: str = "word", within: str = "document") -> "Pattern":
        one_of("unit", unit, (*UNITS, *_CODES))
        return cls(text, parse(text, unit), unit, is_sentence(within))

    @property
    def forms(self) -> str:
        """The unit whose rows its slots allow."""
        return "word" if self.unit in _CODES else self.unit

    def hits(self, searcher: Searcher) -> list[PatternHits]:
        """By reader."""
        found = searcher.each(self._hits_in)
        if self.unit in _CODES or _count(found):
            return found
        # No hits would be a wrong answer to what was probably meant.
        if has_bare_bar(self.text) and self._has_hits(f"({self.text})", searcher):
            raise unclear_bar(self.text)
        plain = without_question_marks(self.text)
        if plain != self.text and self._has_hits(plain, searcher):
            raise unclear_question_mark(self.text)
        return found

    def _has_hits(self, text: str, searcher: Searcher) -> bool:
        return bool(_count(Pattern.of(text, self.unit).hits(searcher)))

    def _hits_in(self, reader: SegmentReader) -> PatternHits:
        segment, automaton = reader.segment, _Automaton(self.items)
        rows = {slot: self._rows(segment, slot) for slot in automaton.rows}
        tokens, forms = forms_in(segment, self.forms)
        ranges = {
            slot: _ranges(segment, forms.terms[flags])
            for slot, flags in rows.items()
            if np.count_nonzero(flags) <= _FEW
        }
        counts = {slot: int((ends - firsts).sum()) for slot, (firsts, ends) in ranges.items()}
        cost, leads = _leads(self.items, counts)
        firsts: Ints
        stops: Ints
        if _LOOK_UP * cost > reader.words:
            slots = np.flatnonzero(reader.searched)
            firsts, stops = segment.starts[slots], segment.starts[slots + 1]
        else:
            firsts, stops = _before(segment, leads, ranges)
        allowed = np.array(list(rows.values()))
        positions, words = _matches(tokens, allowed, *automaton.arrays(), firsts, stops)
        kept = reader.searched[segment.starts.searchsorted(positions, "right") - 1]
        if self.in_sentence:
            kept[kept] = in_one_sentence(segment, positions[kept], words[kept])
        return PatternHits(positions[kept], words[kept])

    def _rows(self, segment: Segment, slot: Slot) -> Flags:
        _, forms = forms_in(segment, self.forms)
        rows = np.zeros(len(forms.hashes), np.bool_)
        for word in slot.words:
            if word == "*":
                rows[:] = True
            elif self.unit == "wordlen":
                rows |= segment.array(VOCABULARY, "length") == int(word)
            elif self.unit == "t9":
                rows |= np.array(pc.match_like(_keys(segment), word.replace("*", "%")))
            elif _WILDCARD.search(word):
                rows |= np.array(pc.match_substring_regex(forms.spellings, self._regex(word)))
            elif self.unit == "stem":
                rows |= _with_stem_of(segment, word)
            else:
                rows |= forms.hashes == hash_words([form_of(word, self.unit)])[0]
        rows[0] = False  # the separator
        return rows

    def _regex(self, word: str) -> str:
        """A letter has its marks with it."""
        wild = {"*": ".*", "?": r"\PM\pM*", "": ""}
        parts = (
            wild[one] if one in wild else form_of(one, self.unit).replace(".", r"\.")
            for one in _WILDCARD.split(word)
        )
        return f"^{''.join(parts)}$"


class _Automaton:
    """Glushkov's: a state for each slot of the pattern, with the states that may follow it."""

    def __init__(self, items: Items) -> None:
        self.rows: dict[Slot, int] = {}  # the distinct slots
        self._row_of, self._following = [0], [set[int]()]
        self._following[_END] = self._entered(items, {_END})  # its unused list holds the start

    def arrays(self) -> tuple[Ints, Ints, Ints]:
        cuts = np.cumsum([0, *map(len, self._following)])
        following = [state for some in self._following for state in sorted(some)]
        return np.array(self._row_of), cuts, np.array(following)

    def _entered(self, items: Items, after: set[int]) -> set[int]:
        for item in reversed(items):
            if isinstance(item, Alternatives):
                after = set[int]().union(*(self._entered(one, after) for one in item.branches))
            else:
                self._row_of.append(self.rows.setdefault(item, len(self.rows)))
                self._following.append(after)
                after = {len(self._following) - 1}
        return after


def _count(found: list[PatternHits]) -> int:
    return sum(len(one.positions) for one in found)


def _leads(items: Items, counts: dict[Slot, int]) -> tuple[float, list[_Lead]]:
    """The rarest slots of which every match has one, and how many places they leave to try."""
    best, fewest, most = (np.inf, list[_Lead]()), 0, 0
    for item in items:
        if isinstance(item, Slot):
            options = [(counts.get(item, np.inf), [_Lead(item, 0, 0)])]
        else:
            options = [_leads(one, counts) for one in item.branches]
        cost = sum(places for places, _ in options) * (most - fewest + 1)
        if cost < best[0]:
            leads = (one for _, some in options for one in some)
            best = cost, [_Lead(one.slot, one.fewest + fewest, one.most + most) for one in leads]
        shortest, longest = sizes((item,))
        fewest, most = fewest + shortest, most + longest
    return best


def _before(
    segment: Segment, leads: list[_Lead], ranges: dict[Slot, tuple[Ints, Ints]]
) -> tuple[Ints, Ints]:
    """The stretches in which a match may start, in order of their first tokens."""
    found = []
    for slot, fewest, most in leads:
        firsts, ends = ranges[slot]
        counts = ends - firsts
        ranks = np.repeat(ends - counts.cumsum(), counts) + np.arange(counts.sum())
        positions = segment.packed(SUFFIXES)[ranks].astype(np.int64)
        found.append((positions - most).clip(0) << 32 | (positions - fewest + 1).clip(0))
    stretches = np.sort(np.concatenate(found))
    return stretches >> 32, stretches & 0xFFFFFFFF


def _with_stem_of(segment: Segment, word: str) -> Flags:
    """Each row is held against the word's stem in that row's language."""
    stems = forms_in(segment, "stem")[1].hashes
    rows, languages = np.zeros(len(stems), np.bool_), tuple(segment.entry.languages)
    wanted = stems_in([form_of(word, "word")], languages).hashes[:, 0]
    for language, stem in zip(languages, wanted, strict=True):
        found = np.flatnonzero(stems == stem)
        spoken = segment.column(VOCABULARY, "language").take(found)
        rows[found] |= np.array(pc.equal(spoken, language))
    return rows


def _keys(segment: Segment) -> pa.Array:
    """The T9 code of each word of the vocabulary."""
    if segment not in _KEYS:
        words = " ".join(segment.column(VOCABULARY, "word").to_pylist())
        _KEYS[segment] = pa.array(codes.digits(codes.t9(words)).split("0"))
    return _KEYS[segment]


def _ranges(segment: Segment, terms: Ints) -> tuple[Ints, Ints]:
    distinct = np.unique(terms).astype(np.uint64)
    return SuffixIndex.of_terms(segment, distinct).ranges(np.arange(len(distinct)), 1)


@checked_kernel
def _matches(
    tokens: Packed,
    allowed: Flags,
    row_of: Ints,
    cuts: Ints,
    following: Ints,
    firsts: Ints,
    stops: Ints,
) -> tuple[Ints, Ints]:
    """The shortest match from each token of some stretches. No slot allows the separator."""
    room = sum(stops - firsts)  # NumPy's would load much of the compiler at each start
    positions, words = np.empty(room, np.int64), np.empty(room, np.int64)
    # A row for the states that the last word led to, and one for those that this word leads to.
    states, seen = np.empty((2, len(row_of)), np.int64), np.zeros(len(row_of), np.int64)
    count = tried = turn = 0
    for stretch in range(len(firsts)):
        for start in range(max(tried, firsts[stretch]), stops[stretch]):
            states[0, 0], live, step = _END, 1, 0
            while live:
                token, now, reached = tokens[start + step], step & 1, 0
                step, turn, is_done = step + 1, turn + 1, False
                for one in range(live):
                    for edge in range(cuts[states[now, one]], cuts[states[now, one] + 1]):
                        state = following[edge]
                        if seen[state] != turn and allowed[row_of[state], token]:
                            seen[state], states[1 - now, reached] = turn, state
                            reached += 1
                            is_done |= following[cuts[state]] == _END
                live = reached
                if is_done:
                    positions[count], words[count] = start, step
                    count, live = count + 1, 0
        tried = max(tried, stops[stretch])
    return positions[:count].copy(), words[:count].copy()
