"""A segment's vocabulary, and its documents as rows of that vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..warehouse.schema import SEPARATOR, VOCABULARY
from .analysis import Lexicon, split_words
from .analysis.hashing import hash_words
from .kernel import Ints


@dataclass(frozen=True, eq=False)
class Tokenised:
    vocabulary: pa.Table  # a row per word and language, in order of the term's hash
    tokens: Ints  # rows of the vocabulary, with a separator after each document
    starts: Ints  # document i has tokens starts[i] to starts[i + 1]

    def column(self, name: str) -> Ints:
        """A numeric column of the vocabulary."""
        return np.asarray(self.vocabulary[name])


def tokenise(texts: Sequence[str], languages: Sequence[str]) -> Tokenised:
    words = split_words(texts)
    sizes = np.diff(words.bounds)
    separator = {name: [0] for name in ("term_hash", "stem_hash", "length")}
    blank = {name: [""] for name in ("word", "term", "stem", "language")}
    parts = [pa.table({**separator, **blank, "is_content": [False]}, schema=_UNRANKED)]
    rows = np.empty(len(words), np.uint32)
    for language in sorted(set(languages)):
        here = np.repeat([language == other for other in languages], sizes)
        ids = words.ids[here]
        used = np.zeros(len(words.spellings), np.bool_)
        used[ids] = True
        rows[here] = (used.cumsum(dtype=np.uint32) + np.uint32(sum(map(len, parts)) - 1))[ids]
        parts.append(_entries([words.spellings[i] for i in np.flatnonzero(used)], language))

    vocabulary = pa.concat_tables(parts)
    ranks = pc.rank(vocabulary["term"], tiebreaker="dense").to_numpy() - 1
    vocabulary = vocabulary.append_column("term_rank", pa.array(ranks, pa.uint32()))
    by_hash = np.argsort(vocabulary["term_hash"].to_numpy(), kind="stable")
    moved_to = np.argsort(by_hash).astype(np.uint32)
    return Tokenised(
        vocabulary.take(by_hash).select(VOCABULARY.schema.names),
        np.insert(moved_to[rows], words.bounds[1:], SEPARATOR),
        words.bounds + np.arange(len(words.bounds)),
    )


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
