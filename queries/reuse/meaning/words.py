"""Step 2: hold stretches against each other word by word, with a score in place of equality."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from ....core.intervals import Span
from ....core.kernel import Floats, Ints, kernel
from ....indexer.analysis.lengths import Ruler, word_lengths
from ....indexer.meaning.table import SCALE
from ....warehouse.schema import VOCABULARY
from ....warehouse.segment import Segment
from ...engine.documents import FetchedVocabulary, GivenDocument, Source
from .settings import SETTINGS

if TYPE_CHECKING:
    from ....indexer.meaning.model import Model

_WordsOf = tuple[Source, Span]

_TELLING = 0.15  # the weight under which a word is passed over


class WordPairs(NamedTuple):
    """Words of two stretches that are each other's best. Row i is of the stretches `which[i]`."""

    which: Ints
    here: Ints  # counted from the stretch's start
    there: Ints
    gains: Floats  # from 0 to 1
    weights: Floats  # by pair of stretches: what each of the two could earn at most
    sizes: Ints  # the stored words that each of the two is: several, if a script has no spaces
    shifts: Floats  # by how many words of English the second stands later in its stretch


def word_pairs(model: "Model", pairs: Sequence[tuple[_WordsOf, _WordsOf]]) -> WordPairs:
    stretches: dict[_WordsOf, int] = {}
    sides = [stretches.setdefault(one, len(stretches)) for pair in pairs for one in pair]
    # A word is known by its row in a list of words: a segment's vocabulary, or a given text's.
    lists: dict[GivenDocument | Segment | FetchedVocabulary, int] = {}
    keys = [np.empty(0, np.int64)]
    for text, (first, stop) in stretches:
        holder, rows = (
            (text, text.ids) if isinstance(text, GivenDocument) else (text.vocabulary, text.tokens)
        )
        keys.append(np.add(rows[first:stop], np.int64(lists.setdefault(holder, len(lists)) << 32)))
    distinct, tokens = np.unique(np.concatenate(keys), return_inverse=True)
    words, languages = list[str](), list[str]()
    for holder, number in lists.items():
        own = distinct[distinct >> 32 == number] & 0xFFFFFFFF
        if isinstance(holder, GivenDocument):
            words += (holder.lexicon.words[row] for row in own.tolist())
            languages += [holder.language] * len(own)
        else:
            words += holder.column(VOCABULARY, "word").take(own).to_pylist()
            languages += holder.column(VOCABULARY, "language").take(own).to_pylist()
    cuts, both = np.cumsum(list(map(len, keys))), np.array(sides, np.int64).reshape(-1, 2)
    read = model.read(words, languages, tokens, cuts)
    which, here, there, gains, weights = _mutual_best(
        *model.words(read.pieces), read.tokens, cuts, both, SETTINGS.unlike, SETTINGS.alike
    )
    places = cuts[both[which]] + np.column_stack([here, there])
    opens = (
        np.union1d(np.flatnonzero(read.tokens != read.inside), cuts) if read.inside >= 0 else None
    )
    sizes = (
        np.ones_like(places)
        if opens is None
        else opens[opens.searchsorted(places, "right")] - places
    )
    ruler = Ruler(tokens, word_lengths(pa.array(words, pa.string())))
    before = ruler.before(places) - ruler.before(cuts[both[which]])
    return WordPairs(which, here, there, gains, weights, sizes, before[:, 1] - before[:, 0])


def in_step(found: WordPairs) -> Floats:
    """What each pair of stretches earns, where words far from its main diagonal earn half."""
    count, shifts = len(found.weights), found.shifts
    total = np.bincount(found.which, found.gains, count)
    middle = np.bincount(found.which, found.gains * shifts, count) / np.maximum(total, 1e-9)
    is_near = abs(shifts - middle[found.which]) <= SETTINGS.band
    return np.asarray(total + np.bincount(found.which, found.gains * is_near, count)) / 2


@kernel
def _mutual_best(
    directions: Ints,
    weights: Floats,
    tokens: Ints,
    cuts: Ints,
    pairs: Ints,
    unlike: float,
    alike: float,
) -> tuple[Ints, Ints, Ints, Floats, Floats]:
    """A word that recurs in its stretch counts at its first place only."""
    is_counted, seen = np.zeros(len(tokens), np.bool_), np.full(len(weights), -1)
    for stretch in range(len(cuts) - 1):
        for at in range(cuts[stretch], cuts[stretch + 1]):
            is_counted[at] = weights[tokens[at]] >= _TELLING and seen[tokens[at]] != stretch
            seen[tokens[at]] = stretch
    size = (cuts[pairs[:, 0] + 1] - cuts[pairs[:, 0]]).sum()
    rows, gains, found = np.empty((3, size), np.int64), np.empty(size), 0
    totals = np.zeros((len(pairs), 2))
    for pair in range(len(pairs)):
        first, second = cuts[pairs[pair, 0]], cuts[pairs[pair, 1]]
        ours = np.flatnonzero(is_counted[first : cuts[pairs[pair, 0] + 1]])
        theirs = np.flatnonzero(is_counted[second : cuts[pairs[pair, 1] + 1]])
        these, those = tokens[first + ours], tokens[second + theirs]
        totals[pair, 0], totals[pair, 1] = weights[these].sum(), weights[those].sum()
        dots = np.empty((len(ours), len(theirs)), np.int32)
        for i in range(len(ours)):
            for j in range(len(theirs)):
                one, other, dot = directions[these[i]], directions[those[j]], np.int32(0)
                for at in range(len(one)):
                    dot = np.int32(dot + np.int32(one[at]) * np.int32(other[at]))
                dots[i, j] = dot
        for i in range(len(ours) if len(theirs) else 0):
            j = dots[i].argmax()
            likeness = (dots[i, j] / SCALE**2 - unlike) / (alike - unlike)
            if likeness > 0 and dots[:, j].argmax() == i:
                rows[0, found], rows[1, found], rows[2, found] = pair, ours[i], theirs[j]
                gains[found] = min(1, likeness) * min(weights[these[i]], weights[those[j]])
                found += 1
    return rows[0, :found], rows[1, :found], rows[2, :found], gains[:found], totals
