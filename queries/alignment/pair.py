"""Two texts, and the terms on which they are compared."""

from dataclasses import dataclass

from ...indexer.analysis import Analysed
from ...indexer.kernel import Flags
from .settings import Settings


@dataclass(frozen=True, eq=False)
class Pair:
    query: Analysed
    source: Analysed
    language: str
    skipped: Flags  # per query word
    min_words: int
    threshold: float  # nats
    settings: Settings
