"""What a reader can see of the authors' styles: simple distributions, and a map."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....indexer.analysis import word_offsets
from ....indexer.analysis.characters import code_points
from .baselines import Baselines
from .counting import Counts, Standardised
from .features import Piece, evenly
from .known import Known


@dataclass(frozen=True)
class Portraits:
    longest: int = 16  # letters; longer words count as this long
    mapped: int = 60  # documents by each author


def distributions(text: str) -> Iterator[dict[str, Any]]:
    """The shares of word lengths and of letters, without case or accents (thesis, 2.3.3)."""
    starts, ends = word_offsets(text)
    lengths = np.bincount(np.minimum(ends - starts, Portraits.longest), None, Portraits.longest + 1)
    for length, share in enumerate(lengths[1:] / max(1, len(starts)), 1):
        yield {"kind": "word length", "value": str(length), "share": share}
    letters: Counter[str] = Counter()
    for point, count in zip(*np.unique(code_points(text), return_counts=True), strict=True):
        letter = unicodedata.normalize("NFD", chr(point).casefold())[0]
        if unicodedata.category(letter) in ("Ll", "Lo"):
            letters[letter] += int(count)
    for letter, count in sorted(letters.items()):
        yield {"kind": "letter", "value": letter, "share": count / letters.total()}


def style_map(known: Known, texts: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Known documents and other texts on the plane that best keeps their cosine Deltas."""
    shown = [number for own in known.by_author(()) for number in evenly(own, Portraits.mapped)]
    pieces = list(map(Piece, [*(known.texts[number] for number in shown), *texts]))
    counts = Counts(pieces, "tokens", range(1, 2), most=Baselines.tokens)
    vectors = Standardised(counts, Baselines.tokens, power=1).matrix.T
    axes, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    places = np.pad(axes * sizes, [(0, 0), (0, 1)])[:, :2]
    # The sign of an axis is arbitrary, so the first document fixes it.
    places *= np.where(places[0] > 0, -1, 1)
    names = [{**known.labels[number]._asdict(), "text_no": None} for number in shown]
    names += [
        {"name": None, "author": None, "text_no": number} for number in range(1, len(texts) + 1)
    ]
    for name, (x, y) in zip(names, places.tolist(), strict=True):
        yield {**name, "x": x, "y": y}
