"""A segment's vocabulary, and its documents as rows of that vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...core.hashing import hash_words
from ...core.kernel import Bytes, Ints, kernel
from ...core.packed import width_for
from ...core.searching import gather
from ...core.suffix_array import SEPARATOR
from ...warehouse.schema import CHECKPOINT_STEP, VOCABULARY
from ..analysis import Lexicon, Utf8, Words, split_words

Number = TypeVar("Number", np.uint8, np.int32)


@dataclass(frozen=True, eq=False)
class Tokenised:
    vocabulary: pa.Table  # a row per word and language, in order of the term's hash
    tokens: Ints  # rows of the vocabulary, with a separator after each document
    starts: Ints  # document i has tokens starts[i] to starts[i + 1]
    slots: dict[str, Ints]  # the documents of each language
    checkpoints: Ints  # for every so many tokens, the code point at which the word starts

    @property
    def position_bits(self) -> int:
        return width_for(len(self.tokens))

    def per_token(self, name: str, kind: type[Number]) -> NDArray[Number]:
        """A numeric column of the vocabulary, looked up for each token."""
        values = np.empty(len(self.tokens), kind)
        gather(np.array(self.vocabulary[name], kind), self.tokens, values)
        return values


def tokenise(texts: Utf8, languages: Sequence[str]) -> Tokenised:
    separator = {name: [0] for name in ("term_hash", "stem_hash", "length")}
    blank = {name: [""] for name in ("word", "term", "stem", "language")}
    parts = [pa.table({**separator, **blank, "is_content": [False]}, schema=_UNRANKED)]
    sizes, groups = np.ones(len(languages), np.int64), []
    spoken = np.array(languages)
    by_language: dict[str, Ints] = {
        language: np.flatnonzero(spoken == language) for language in sorted(set(languages))
    }
    for language, slots in by_language.items():
        words = split_words(texts.only(slots))
        sizes[slots] += np.diff(words.bounds)
        firsts = words.spans[:, 0].copy()  # half of the spans' memory
        entries, ids = _with_written(_entries(words.spellings, language), words)
        groups.append((slots, ids, firsts, words.bounds, sum(map(len, parts))))
        parts.append(entries)

    vocabulary = pa.concat_tables(parts)
    ranks = pc.rank(vocabulary["term"], tiebreaker="dense").to_numpy() - 1
    vocabulary = vocabulary.append_column("term_rank", pa.array(ranks, pa.uint32()))
    by_hash = np.argsort(vocabulary["term_hash"].to_numpy(), kind="stable")
    moved_to = np.empty(len(by_hash), np.uint32)
    moved_to[by_hash] = np.arange(len(by_hash))

    starts = np.append(0, sizes.cumsum())
    tokens = np.full(starts[-1], SEPARATOR, np.uint32)
    checkpoints = np.zeros(starts[-1] // CHECKPOINT_STEP + 1, np.uint32)
    for slots, ids, firsts, bounds, first_row in groups:
        _mark(texts.content, texts.starts[slots], firsts, bounds, starts[slots], checkpoints)
        _spread(moved_to[first_row:], ids, bounds, starts[slots], tokens)
    vocabulary = vocabulary.take(by_hash).select(VOCABULARY.schema.names)
    return Tokenised(vocabulary, tokens, starts, by_language, checkpoints)


_UNRANKED = VOCABULARY.schema.remove(VOCABULARY.schema.get_field_index("term_rank"))


def _entries(spellings: list[str], language: str) -> pa.Table:
    lexicon = Lexicon(spellings)
    stems = lexicon.stems(language)
    columns = {
        "term_hash": hash_words(lexicon.terms),
        "stem_hash": hash_words(stems),
        "word": lexicon.words,
        "term": lexicon.terms,
        "stem": stems,
        "language": pa.repeat(language, len(stems)),
        "length": lexicon.lengths(),
        "is_content": lexicon.is_content(language),
    }
    return pa.table(columns, schema=_UNRANKED)


def _with_written(entries: pa.Table, words: Words) -> tuple[pa.Table, Ints]:
    """A word that is matched in its neighbours' alphabet gets a row that shows it as written."""
    if words.ids is words.written_ids:
        return entries, words.ids
    ids, changed = words.ids.copy(), np.flatnonzero(words.ids != words.written_ids)
    pairs = ids[changed].astype(np.int64) << 32 | words.written_ids[changed]
    pairs, added = np.unique(pairs, return_inverse=True)
    ids[changed] = len(entries) + added
    column = entries.schema.get_field_index("word")
    written = entries["word"].take(pairs & 0xFFFFFFFF)
    rows = entries.take(pairs >> 32).set_column(column, entries.schema.field(column), written)
    return pa.concat_tables([entries, rows]), ids


@kernel
def _spread(rows: Ints, ids: Ints, bounds: Ints, starts: Ints, tokens: Ints) -> None:
    """Write some documents' words at their places among the tokens."""
    for text, start in enumerate(starts):
        for word in range(bounds[text], bounds[text + 1]):
            tokens[start + word - bounds[text]] = rows[ids[word]]


@kernel
def _mark(utf8: Bytes, texts: Ints, firsts: Ints, bounds: Ints, starts: Ints, chars: Ints) -> None:
    """Write the checkpoints of some documents. `texts` and `firsts` are bytes, `starts` tokens."""
    for text, start in enumerate(starts):
        at, char = np.int64(texts[text]), 0
        for word in range(
            -start % CHECKPOINT_STEP, bounds[text + 1] - bounds[text], CHECKPOINT_STEP
        ):
            passed = utf8[at : firsts[bounds[text] + word]]
            for byte in range(len(passed)):
                char += passed[byte] & 0xC0 != 0x80
            chars[(start + word) // CHECKPOINT_STEP], at = char, at + len(passed)
