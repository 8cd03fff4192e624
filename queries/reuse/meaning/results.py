"""What explains a rewritten or translated passage. Offsets count code points in the whole texts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WordPair:
    query_start: int
    query_end: int
    source_start: int
    source_end: int


@dataclass(frozen=True)
class SentencePair(WordPair):
    similarity: float  # the cosine of their vectors
    words: list[WordPair]
