"""The default retrieval: rare phrases that sit close together in both the query and a source."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....core.errors import UsageError
from ....core.hashing import FREE, find_slot, hash_table
from ....core.kernel import Flags, Floats, Hashes, Ints, kernel
from ....core.searching import stable_order
from ....indexer.analysis import Analysis
from ....indexer.analysis.lengths import ALL_WHOLE
from ....indexer.building.phrases import POSITION_MASK, write_phrases
from ....warehouse.schema import POSITION_BITS
from ...engine.documents import StoredDocument
from ...engine.reader import LAST
from ...engine.searcher import Searcher
from .probes import Phrases, find_hits, find_postings, occurrences, of_phrases, unsearched


@dataclass(frozen=True)
class PhraseSettings:
    worthless: float = 100  # occurrences at which a phrase weighs nothing
    commonest: float = 30  # occurrences past which a phrase is not looked at
    neighbours: int = 6  # phrases in a row that must all be frequent to count as one reprinted text
    reach: int = 160  # words between two hits of a chain, on either side, in either order
    chance: float = 5  # the weight that a chain reaches by chance; more than one phrase can weigh
    pairings: int = 32  # hits of one phrase between the query and one document
    fan_out: int = 100_000  # hits of one phrase in all, for a query that keeps repeating it


SETTINGS = PhraseSettings()


class Chains(NamedTuple):
    """By document, and in each by their place in the query."""

    numbers: Ints  # of the documents
    weights: Floats  # beyond chance
    boxes: Ints  # a row each: start and end in the query, then in the source, in words

    def only(self, kept: Flags) -> "Chains":
        return Chains(self.numbers[kept], self.weights[kept], self.boxes[kept])


def phrase_chains(query: Analysis, searcher: Searcher, skipped: Flags | None = None) -> Chains:
    """Every chain that weighs more than chance. No weight depends on the segments."""
    weighed = telling_phrases(query, searcher, searcher.languages, skipped)
    return chained(weighed, weighed.hits(searcher, weighed.counts, LAST))


class Weighed(NamedTuple):
    postings: Ints
    places: Ints  # in the query
    weights: Floats
    quotas: Ints  # hits in one document
    counts: Ints  # occurrences in the documents that are searched

    def hits(self, searcher: Searcher, limits: Ints, rank: int) -> Ints:
        """Of each phrase in so many documents of each segment, of those below a rank."""
        return find_hits(searcher, self.postings, self.quotas, limits, rank)


def telling_phrases(
    query: Analysis | StoredDocument,
    searcher: Searcher,
    languages: tuple[str, ...],
    skipped: Flags | None,
    own: int | None = None,
    stride: int = 1,
) -> Weighed:
    """Those that are rare enough. If the query is in the index, `own` numbers its language."""
    phrases, places = query_phrases(query, languages, skipped)
    if stride > 1:
        phrases, places = phrases.only(np.arange(0, len(places), stride)), places[::stride]
    postings, size = find_postings(searcher, languages, phrases), len(places)
    counts = occurrences(postings, size)

    # Most phrases occur nowhere. Of the others, a repeated one needs to be discounted only once.
    found = counts.nonzero()[0]
    phrases, places, counts = phrases.only(found), places[found], counts[found]
    firsts, earlier, repeats = repeats_of(*phrases)
    if not searcher.is_whole:
        distinct = np.flatnonzero(earlier == 0)
        once = of_phrases(postings, _places(found[distinct], size))
        counts -= unsearched(searcher, once, len(distinct))[distinct.searchsorted(firsts)]
    if own is not None:
        its = slice(*phrases.cuts[own : own + 2])
        counts[its] -= repeats[its]

    rarity = rarity_of(counts, repeats, phrases.cuts, SETTINGS.neighbours)
    used = ((rarity <= SETTINGS.commonest) & (earlier * counts <= SETTINGS.fan_out)).nonzero()[0]
    weights = np.log(SETTINGS.worthless / rarity[used])
    if not query.ruler.is_plain:  # a shared word of several letters starts several phrases
        weights *= query.ruler.each(places[used])
    quotas = np.maximum(1, SETTINGS.pairings // repeats[used])
    telling = of_phrases(postings, _places(found[used], size))
    return Weighed(telling, places[used], weights, quotas, counts[used])


def _places(chosen: Ints, size: int) -> Ints:
    places = np.full(size, -1)
    places[chosen] = np.arange(len(chosen))
    return places


def chained(weighed: Weighed, hits: Ints) -> Chains:
    # A document has one language, so in each the phrases stay in the order of the query.
    numbers, totals, boxes = link(hits, weighed.places, weighed.weights, SETTINGS.reach)
    kept = (totals > SETTINGS.chance).nonzero()[0]
    return Chains(numbers[kept], totals[kept] - SETTINGS.chance, boxes[kept])


def by_document(chains: Chains) -> tuple[Ints, Floats]:
    """Each document's number and score."""
    is_first = np.ones(len(chains.numbers), np.bool_)
    is_first[1:] = chains.numbers[1:] != chains.numbers[:-1]
    # Squared, one dense passage outweighs the many chance chains of a long book.
    return chains.numbers[is_first], np.add.reduceat(chains.weights**2, is_first.nonzero()[0])


def query_phrases(
    query: Analysis | StoredDocument, languages: tuple[str, ...], skipped: Flags | None = None
) -> tuple[Phrases, Ints]:
    """The phrases as each language reads the query, and the word at which each starts."""
    if len(query) >> POSITION_BITS:
        raise UsageError(f"A query may have {2**POSITION_BITS:,} words at most.")
    if isinstance(query, StoredDocument):
        stems, is_content = map(np.array, zip(*map(query.stems, languages), strict=True))
        ids: Ints = np.arange(len(query), dtype=np.int32)
    else:
        (stems, is_content), ids = query.spelling_stems(languages), query.ids
    tokens = (ids if skipped is None else ids[~skipped]).view(np.uint32)
    starts, stops = np.array([[0], [len(tokens)]])
    lengths = ALL_WHOLE
    if not query.ruler.is_plain:
        lengths = np.ones(stems.shape[1], np.float32)
        lengths[ids] = query.ruler.each(slice(None))
    entries, cuts = np.empty(len(languages) * len(tokens), np.uint64), [0]
    for reading in zip(stems, is_content, strict=True):
        written = write_phrases(tokens, starts, stops, *reading, lengths, entries[cuts[-1] :])
        cuts.append(cuts[-1] + len(written))
    entries = entries[: cuts[-1]]
    places = (entries & POSITION_MASK).view(np.int64)
    if skipped is not None:
        places = np.flatnonzero(~skipped)[places]
    return Phrases(entries & ~POSITION_MASK, np.array(cuts)), places


@kernel
def repeats_of(keys: Hashes, cuts: Ints) -> tuple[Ints, Ints, Ints]:
    """Per phrase: where the query first has it, and how often before and in all."""
    firsts, earlier, repeats = np.zeros((3, len(keys)), np.int64)
    for language in range(len(cuts) - 1):
        start, stop = cuts[language], cuts[language + 1]
        table = hash_table(stop - start)
        for at in range(start, stop):
            slot = find_slot(table, keys, keys[at])
            firsts[at] = table[slot] = at if table[slot] == FREE else table[slot]
            earlier[at] = repeats[firsts[at]]
            repeats[firsts[at]] += 1
    for at in range(len(keys)):
        repeats[at] = repeats[firsts[at]]
    return firsts, earlier, repeats


@kernel
def rarity_of(counts: Ints, repeats: Ints, cuts: Ints, neighbours: int) -> Floats:
    """The phrases' counts, with reprints of one text counting little more than once.

    A common phrase stands among rare ones, whereas in a passage that 500 documents hold, every
    phrase occurs at least 500 times. So the least count among neighbours tells the reprints.
    """
    rarity, found = np.full(len(counts), np.inf), np.empty(len(counts), np.int64)
    uses = np.empty(len(counts), np.int64)
    for language in range(len(cuts) - 1):
        size = 0
        for at in range(cuts[language], cuts[language + 1]):
            # What the query itself keeps using is a habit or a name, however small the scope.
            found[size], uses[size] = at, counts[at] + repeats[at] - 1
            size += counts[at] > 0
        for i, copies in enumerate(_highest_floors(uses[:size], min(neighbours, size))):
            rarity[found[i]] = uses[i] / copies * (1 + np.log(copies))
    return rarity


@kernel
def _highest_floors(counts: Ints, width: int) -> Ints:
    """Per count, the greatest minimum among the windows that hold it."""
    floors = np.zeros(len(counts), np.int64)
    for first in range(len(counts) - width + 1 if width else 0):
        floor = counts[first]
        for i in range(first, first + width):
            floor = min(floor, counts[i])
        for i in range(first, first + width):
            floors[i] = max(floors[i], floor)
    return floors


_SCATTER = 0x9E3779B1


def link(hits: Ints, places: Ints, weights: Floats, reach: int) -> tuple[Ints, Floats, Ints]:
    """The chains' documents, weights and boxes. Those of one hit may be left out.

    A hit is a phrase, a document and a word in it. Each document's come in the order of the query.
    """
    hits = _in_company(hits, reach)
    phrases, numbers, positions = hits.take(stable_order(hits[:, 1]), 0).T.copy()
    return _link(numbers, places[phrases], positions, weights[phrases], reach)


@kernel
def _in_company(hits: Ints, reach: int) -> Ints:
    """Drop most of the hits that have no other in reach."""
    cells = np.empty(len(hits), np.int64)
    size = 4
    while size < 8 * len(hits):
        size *= 2
    seen = np.zeros(size, np.uint8)
    for hit in range(len(hits)):
        # Each document has a stretch of the cells, wherever its number leads. They may overlap.
        cells[hit] = (hits[hit, 1] * _SCATTER + hits[hit, 2] // reach) & size - 1
        seen[cells[hit]] = min(seen[cells[hit]] + 1, 2)
    kept, count = np.empty_like(hits), 0
    for hit, cell in enumerate(cells):
        kept[count, 0], kept[count, 1], kept[count, 2] = hits[hit, 0], hits[hit, 1], hits[hit, 2]
        count += seen[cell - 1] + seen[cell] + seen[cell + 1 - size] > 1
    return kept[:count]


@kernel
def _link(
    numbers: Ints, places: Ints, positions: Ints, weights: Floats, reach: int
) -> tuple[Ints, Floats, Ints]:
    """Join each hit to the chain of the latest one near it. Hits come by document and place."""
    chain_of, chains = np.empty(len(numbers), np.int64), 0
    owners, totals = np.empty(len(numbers), np.int64), np.zeros(len(numbers))
    boxes, oldest = np.empty((len(numbers), 4), np.int64), 0
    for hit in range(len(numbers)):
        place, position, chain, is_news = places[hit], positions[hit], chains, True
        while numbers[oldest] != numbers[hit] or place - places[oldest] > reach:
            oldest += 1
        for other in range(hit - 1, oldest - 1, -1):
            if abs(position - positions[other]) <= reach:
                chain = chain_of[other]
                break
        # A word that is met twice, on either side, is evidence once.
        for other in range(np.uint64(oldest), np.uint64(hit)):
            is_same = (places[other] == place) | (positions[other] == position)
            is_news &= not (is_same & (chain_of[other] == chain))
        if chain == chains:
            owners[chain], boxes[chain, 0] = numbers[hit], place
            boxes[chain, 2] = boxes[chain, 3] = position
            chains += 1
        chain_of[hit] = chain
        totals[chain] += weights[hit] * is_news
        boxes[chain, 1] = place + 1
        boxes[chain, 2] = min(boxes[chain, 2], position)
        boxes[chain, 3] = max(boxes[chain, 3], position + 1)
    return owners[:chains], totals[:chains], boxes[:chains]
