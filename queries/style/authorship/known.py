"""The texts of known authorship that a method learns from, and the opinion that it gives."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple, Protocol

import numpy as np

from ....core.errors import UsageError
from ....core.kernel import Flags, Floats, Ints
from ....core.names import folded
from ...engine.searcher import Ids, Searcher
from .features import Piece, cut, evenly, is_curly, tidy
from .own_words import own_words
from .results import Feature
from .verification import Evidence

Held = tuple[int, ...]  # the numbers of the known documents that a method must not use

_log = logging.getLogger("echoline")


@dataclass(frozen=True)
class KnownLimits:
    piece: int = 5000  # characters; texts are compared in pieces of about this size
    smallest_piece: int = 600  # characters, to which pieces shrink where known text is scarce
    pieces_each: int = 3  # they shrink until the median author has so many
    known_pieces: int = 3000  # beyond this, the authors with the most text are sampled
    query_pieces: int = 200  # likewise for a query
    longest_ngram: int = 32  # characters
    authors: int = 500
    known_chars: int = 300_000_000
    query_words: int = 100  # a shorter text is never decided
    author_words: int = 500  # nor is a text given to an author of whom less is known


LIMITS = KnownLimits()


class Label(NamedTuple):
    author: str
    name: str
    doc_id: int
    words: int
    work: str | None


class KnownPieces(NamedTuple):
    pieces: list[Piece]
    documents: Ints
    authors: Ints
    size: int  # characters, which each piece is near

    def of_query(self, text: str) -> list[Piece]:
        return list(map(Piece, evenly(cut(text, self.size), LIMITS.query_pieces)))

    def kept(self, held: Held) -> Flags:
        return ~np.isin(self.documents, held)


class Known:
    """Documents are numbered in order of author and name, and authors in order of name."""

    def __init__(self, searcher: Searcher, among: Ids) -> None:
        self.searcher = searcher
        self.labels = _labels(searcher.narrowed(among))
        self.authors = sorted({label.author for label in self.labels})
        self.author_of = np.array([self.authors.index(label.author) for label in self.labels])
        self._words = np.array([label.words for label in self.labels])
        for author, words in zip(self.authors, self.words(()), strict=True):
            if not words:
                raise UsageError(f"The texts by {author} hold no words. Add some, or drop them.")
            if words < LIMITS.author_words:
                _log.warning(
                    "Only %d words by %r are known. No text is given to an author with under %d.",
                    *(words, author, LIMITS.author_words),
                )
        whole = [
            tidy(searcher.document(label.doc_id).text) if label.words else ""
            for label in self.labels
        ]
        self._prints = np.array([hash(text) for text in whole])
        self.texts = self._sampled(whole)
        self.chars = np.array([len(text) for text in self.texts])
        self._by_author = [
            tuple(np.flatnonzero((self.author_of == author) & (self.chars > 0)).tolist())
            for author in range(len(self.authors))
        ]
        typical = np.median(np.bincount(self.author_of, self.chars)) / LIMITS.pieces_each
        self.piece = int(np.clip(typical, LIMITS.smallest_piece, LIMITS.piece))

    @cached_property
    def own_texts(self) -> list[str]:
        """Without their quotations, and what they share with the documents of others."""
        texts = list(self.texts)
        for own in self._by_author:
            for number in own:
                copiers = self._later(self.labels[number].doc_id)
                spared = [*(self.labels[n].doc_id for n in own), *copiers]
                others = self.searcher.narrowed(excluding=spared)
                texts[number] = own_words(texts[number], others).text
        return texts

    def _later(self, doc_id: int) -> list[int]:
        """The submissions to later assignments, from which a document cannot have copied."""
        export, since = self._submissions.get(doc_id, (None, None))
        every = self._submissions.items() if export else ()
        return [one for one, (other, at) in every if other != export and at > since]

    @cached_property
    def _submissions(self) -> dict[int, tuple[str, Any]]:
        columns = (self.searcher.column(n).to_pylist() for n in ("doc_id", "hand_in", "indexed_at"))
        rows = zip(*columns, strict=True)
        return {one: (hand_in["export"], at) for one, hand_in, at in rows if hand_in}

    def types_otherwise(self, author: int, text: str) -> bool:
        """Whether one of an author and a text has curly quotation marks, and the other straight."""
        return {self._are_curly[author], is_curly(text)} == {True, False}

    @cached_property
    def _are_curly(self) -> list[bool | None]:
        return [is_curly(self.joined(own)) for own in self._by_author]

    def number_of(self, author: str) -> int | None:
        keys = list(map(folded, self.authors))
        return keys.index(folded(author)) if folded(author) in keys else None

    def pieces(self, size: int | None = None, texts: Sequence[str] = ()) -> KnownPieces:
        """A size of 0 leaves each document whole."""
        size = self.piece if size is None else size or LIMITS.known_chars
        parts = [
            (n, part) for n, text in enumerate(texts or self.texts) for part in cut(text, size)
        ]
        documents = np.array([number for number, _ in parts])
        pieces = [Piece(part) for _, part in parts]
        return KnownPieces(pieces, documents, self.author_of[documents], size)

    def held(self, text: str, doc_ids: Sequence[int | None]) -> Held:
        """The documents that are a tidy text itself, and those that are asked for."""
        asked = [n for n, label in enumerate(self.labels) if label.doc_id in doc_ids]
        return tuple(sorted({*np.flatnonzero(self._prints == hash(text)).tolist(), *asked}))

    def with_copies(self, documents: Sequence[int]) -> Held:
        return tuple(np.flatnonzero(np.isin(self._prints, self._prints[list(documents)])).tolist())

    def by_author(self, held: Held) -> list[Held]:
        """Each author's documents that have text and may be used."""
        documents = list(self._by_author)
        for author in set(self.author_of[list(held)].tolist()):
            documents[author] = tuple(n for n in documents[author] if n not in held)
        return documents

    def joined(self, documents: Held) -> str:
        return "\n".join(self.texts[number] for number in documents)

    def words(self, held: Held) -> Ints:
        """By author."""
        words = self._words.copy()
        words[list(held)] = 0
        return np.bincount(self.author_of, words).astype(np.int64)

    def works(self) -> list[Held]:
        """A document is a work of its own, unless its metadata names one among its author's."""
        works: list[Held] = []
        for documents in self.by_author(()):
            named: dict[str | int, list[int]] = {}
            for number in documents:
                named.setdefault(self.labels[number].work or number, []).append(number)
            works += map(tuple, named.values()) if len(named) > 1 else zip(documents)
        return works

    def _sampled(self, texts: list[str]) -> list[str]:
        parts = [(n, part) for n, text in enumerate(texts) for part in cut(text, LIMITS.piece)]
        if len(parts) <= LIMITS.known_pieces:
            return texts
        groups = [list(group) for _, group in groupby(parts, lambda p: self.author_of[p[0]])]
        caps = np.arange(LIMITS.known_pieces + 1)
        used = np.minimum.outer(caps, [len(group) for group in groups]).sum(axis=1)
        cap = int(caps[used <= LIMITS.known_pieces][-1])
        _log.warning(
            "Using an even sample of the known texts: up to %d pieces by each author.", cap
        )
        kept: list[list[str]] = [[] for _ in texts]
        for group in groups:
            for number, part in evenly(group, cap):
                kept[number].append(part)
        return list(map("".join, kept))


def _labels(searcher: Searcher) -> list[Label]:
    columns = ("author", "name", "doc_id", "words", "metadata", "chars")
    every = zip(*(searcher.column(name).to_pylist() for name in columns), strict=True)
    rows = sorted((row for row in every if row[0]), key=lambda row: row[:2])
    spelled: dict[str, str] = {}
    labels = sorted(
        Label(
            spelled.setdefault(folded(author), author),
            *(name, doc_id, words, dict(metadata or ()).get("work")),
        )
        for author, name, doc_id, words, metadata, _ in rows
    )
    _refuse_unfit(list(spelled.values()), sum(row[-1] for row in rows))
    return labels


def _refuse_unfit(authors: list[str], chars: int) -> None:
    if not authors:
        raise UsageError(
            "No document has an author. Index with --author or --author-from-folder, "
            "or give --known a folder with a folder per author."
        )
    if len(authors) > LIMITS.authors or chars > LIMITS.known_chars:
        raise UsageError(
            f"There are {len(authors):,} known authors with {chars:,} characters, and the limits "
            f"are {LIMITS.authors} and {LIMITS.known_chars:,}. Choose among them with --where."
        )


ABSENT = -np.inf  # the score of an author all of whose texts are held out
_TIE = 1e-6  # a lead that rounding could make


class Tuning(NamedTuple):
    """What a user may set. None is the method's own choice."""

    n: int | None = None  # characters in an n-gram; for the majority, the documents that vote
    profile: int | None = None  # how many of the commonest n-grams or words count
    piece: int | None = None  # characters in a reference; 0 leaves documents whole


@dataclass(frozen=True, eq=False)
class Opinion:
    scores: Floats  # by author; the highest is the best guess
    confidence: float
    doubt: str | None = None  # why it is not decided
    none_of_these: bool = False
    voters: Mapping[str, Floats] = field(default_factory=dict)  # the scores that were combined
    features: Sequence[Feature] = ()
    evidence: Evidence | None = None  # by which a claim can be judged


class Method(Protocol):
    def __call__(self, text: str, held: Held, explain: bool) -> Opinion:
        """Judge a tidy text, as if the held documents were not known. Two authors are left."""


def best_two(scores: Floats) -> tuple[int, int]:
    first, second = np.argsort(-scores, kind="stable")[:2].tolist()
    return first, second


def lead(scores: Floats) -> float:
    """How far the best score is ahead of the next."""
    first, second = best_two(scores)
    return float(scores[first] - scores[second])


def plainly(scores: Floats, confidence: float) -> Opinion:
    """The opinion of a method that names an author unless there is a tie."""
    return Opinion(scores, confidence, None if lead(scores) > _TIE else "Two authors tie.")


def nearest(distances: Floats) -> Opinion:
    """The nearest author, by a margin in the form of the thesis's vote."""
    first, second = distances[list(best_two(-distances))]
    return plainly(-distances, float((second - first) / (second + first or 1)))
