"""What one source shares with a query, before that is weighed against the other documents."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ....core.kernel import Flags
from ...engine.documents import Source
from ..alignment import Alignment, Box
from ..alignment.detector import pieces
from ..meaning.detector import by_language
from ..retrieval.crowds import Crowd, boilerplate
from ..retrieval.seeds import Seed
from .methods import detector
from .search import SearchedText


def aligned(
    text: SearchedText,
    noisy: bool,
    source: Source,
    seeds: Sequence[Seed] | None = None,
    searched_words: int | None = None,
    crowds: Sequence[Crowd] | None = None,
) -> list[Alignment]:
    """A source must share more than boilerplate, unless it stands for the crowd that has that."""
    options, both = text.options, (text.query, source, source.language)
    leading = seeds and [seed for seed in seeds if not seed.is_slight]
    align = partial(
        detector(options.method).align,
        *both,
        min_words=options.min_words,
        seeds=_boxes(leading),
        searched_words=searched_words,
        noisy=noisy,
    )
    is_boilerplate = False
    if crowds and leading and not any(seed.crowd for seed in leading):
        crowded = boilerplate(len(text), crowds)
        is_boilerplate = bool(crowded.any()) and not align(skipped=text.skipped | crowded)
    found = [] if is_boilerplate else align(skipped=text.skipped)
    found = [_verified(text.query, source, a) if a.kind == "translated" else a for a in found]
    if options.has_mosaics and detector(options.method).is_weighed:
        slight = seeds and [seed for seed in seeds if seed.is_slight]
        found += pieces(*both, options.shortest, _boxes(slight), text.skipped)
    return found


def stock_in(
    text: SearchedText, stock: Flags, source: Source, seeds: Sequence[Seed]
) -> list[Alignment]:
    """Where a source has the query's stock wording."""
    return detector(text.options.method).align(
        text.query,
        source,
        source.language,
        min_words=text.options.min_words,
        seeds=_boxes(seeds),
        skipped=~stock,
    )


def _boxes(seeds: Sequence[Seed] | None) -> list[Box] | None:
    return None if seeds is None else [Box(*seed[:4]) for seed in seeds]


def _verified(query: Source, source: Source, match: Alignment) -> Alignment:
    """A table lacks its language's stop words too."""
    if query.language == source.language:
        return replace(match, kind="rewritten")
    return by_language(query, source, match)
