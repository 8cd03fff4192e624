"""From regions, and the matches of words, to every source's whole passages."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import log
from typing import TYPE_CHECKING

import numpy as np

from ....core.errors import UsageError
from ....core.intervals import Span, covered, share_of
from ....core.kernel import Flags
from ....indexer.analysis import detect_languages
from ...engine.documents import GivenDocument, Source
from ..alignment import Alignment, Box
from ..alignment.bitext import worded_share
from .joining import joined
from .sentences import Chain, Sentences, chains, likeliest, rivals
from .settings import SETTINGS

if TYPE_CHECKING:
    from ....indexer.meaning.model import Model

_FREE_PAIRS = 1e6  # of words, up to which the threshold does not grow


def explained(query: Source, matches: Sequence[Alignment]) -> Flags:
    """The words that need no search by meaning: copies, and the inside of long matches."""
    size, inside = len(query), query.ruler.scaled(SETTINGS).inside
    margins = [0 if one.kind == "verbatim" else inside for one in matches]
    spans = [
        (one.query_start + m, one.query_end - m) for one, m in zip(matches, margins, strict=True)
    ]
    kept = np.array([span for span in spans if span[0] < span[1] <= size], np.int64)
    return covered(size, *kept.reshape(-1, 2).T)


def align_meaning(
    model: "Model",
    query: GivenDocument,
    skipped: Flags,
    regions: Sequence[tuple[Source, Box]],
    matches: Sequence[tuple[Source, Alignment]],
    searched_words: int,
    credits: Callable[[list[tuple[Source, Alignment]]], list[float]],
) -> Iterator[tuple[Source, Alignment]]:
    """`credits` gives the share of its evidence that each of some matches keeps."""
    words, of_words = query.ruler.length(), defaultdict[Source, list[Alignment]](list)
    for source, match in matches:
        of_words[source].append(match)
    # The best matches of words may go on in other words, where the windows have shown nothing.
    best = sorted(matches, key=lambda one: -one[1].score)[: SETTINGS.edged + int(words) // 500]
    edges = [(s, box) for s, one in best for box in _edges(query, s, one) if one.kind != "verbatim"]
    growth = SETTINGS.growth * log(max(1, words * searched_words / _FREE_PAIRS))

    def threshold(source: Source) -> float:
        return SETTINGS.threshold[source.language != query.language] + growth

    read = chains_in(model, query, skipped, [*regions, *edges])
    found = [(s, chain) for s, some in read for chain in some if chain.evidence >= threshold(s)]
    kept = credits([(source, _as_match(query, source, chain)) for source, chain in found])
    of_sentences = defaultdict[Source, list[Chain]](list)
    for (source, chain), credit in zip(found, kept, strict=True):
        if chain.evidence * credit >= threshold(source):
            of_sentences[source].append(chain)
    for source in sorted({*of_sentences, *of_words}, key=lambda source: source.name):
        source_gap = source.ruler.scaled(SETTINGS).source_gap
        lengths = replace(query.ruler.scaled(SETTINGS), source_gap=source_gap)
        for one in joined(of_words[source], of_sentences[source], skipped, lengths):
            yield source, one if one.kind == "verbatim" else _named(query, source, one)


def _as_match(query: Source, source: Source, chain: Chain) -> Alignment:
    match = Alignment(*chain.box, "rewritten", chain.evidence, "meaning")
    return by_language(query, source, match)


def _named(query: Source, source: Source, match: Alignment) -> Alignment:
    if (
        match.kind == "rewritten"
        and worded_share(query, source, match.box) >= SETTINGS.worded_share
    ):
        return replace(match, kind="edited")
    return by_language(query, source, match)


def by_language(query: Source, source: Source, match: Alignment) -> Alignment:
    if len({*languages(query, source, match)}) > 1:
        return replace(match, kind="translated")
    return replace(match, kind="rewritten") if match.kind == "translated" else match


def chains_in(
    model: "Model", query: GivenDocument, skipped: Flags, regions: Sequence[tuple[Source, Box]]
) -> Iterator[tuple[Source, list[Chain]]]:
    """All sources are read together, since each is the others' rival."""
    boxes = defaultdict[Source, list[Box]](list)
    for source, box in regions:
        boxes[source].append(_checked(query, source, box))
    ours, paired = Sentences.of(model, query, [box[:2] for _, box in regions]), []
    for source, some in boxes.items():
        theirs = Sentences.of(model, source, [box[2:] for box in some])
        read = np.append(0, covered(len(query), *np.array(some)[:, :2].T).cumsum())
        rows = np.flatnonzero(np.diff(read[ours.spans]))
        paired.append((theirs, likeliest(model, ours, theirs, rows)))
    for (theirs, pairs), rival in zip(paired, rivals(paired), strict=True):
        yield theirs.text, list(chains(ours, theirs, pairs, rival, skipped))


def languages(query: Source, source: Source, match: Alignment) -> list[str]:
    """Those of a passage's two sides, which may not be those of their documents."""
    is_short = query.ruler.length(*match.box[:2]) < SETTINGS.telling_words
    if query.language == source.language:
        fewer, more = sorted(
            1 - share_of(text.stems(text.language).is_content[words])
            for text, words in ((query, match.box.in_query), (source, match.box.in_source))
        )
        # Tables have few on either side, and short passages are not worth the model's loading.
        if is_short or fewer >= SETTINGS.like_stop_words * more or more < SETTINGS.few_stop_words:
            return [query.language] * 2
    spans = (
        query.span(match.query_start, match.query_end),
        source.span(match.source_start, match.source_end),
    )
    found = detect_languages(
        [text.text[slice(*span)] for text, span in zip((query, source), spans, strict=True)]
    )
    # Two close languages, or names and numbers, can mislead on a few words.
    if found[0] != found[1] and is_short:
        return [query.language, source.language]
    return found


def _checked(query: Source, source: Source, box: Box) -> Box:
    if not (0 <= box[0] < box[1] <= len(query) and 0 <= box[2] < box[3] <= len(source)):
        raise UsageError(f"A region or match in {source.name} runs past the end of a text.")
    return box


def _edges(query: Source, source: Source, match: Alignment) -> list[Box]:
    def around(text: Source, at: int) -> Span:
        return text.ruler.around(at, SETTINGS.margin, SETTINGS.margin)

    box = _checked(query, source, match.box)
    return [Box(*around(query, box[end]), *around(source, box[2 + end])) for end in (0, 1)]
