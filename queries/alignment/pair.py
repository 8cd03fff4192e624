"""Two texts, and the terms on which they are compared."""

from dataclasses import dataclass

from ...indexer.analysis import Analysed
from ...indexer.kernel import Flags, Floats


@dataclass(frozen=True, eq=False)
class Pair:
    query: Analysed
    source: Analysed
    language: str
    skipped: Flags  # per query word
    rarity: Floats  # per query word, in nats
    min_words: int
    threshold: float  # nats
