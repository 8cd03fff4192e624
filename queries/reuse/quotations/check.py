"""From a text to its checked quotations."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ....core.kernel import Flags
from ...engine.documents import Source
from ...engine.searcher import Searcher
from .alignment import NONE
from .differences import Comparison
from .marked import Marked, has_dialogue, is_incidental, marked_in, with_brackets
from .results import Quotation
from .settings import SETTINGS
from .sources import Original, originals


def checked_quotations(
    query: Source, skipped: Flags, scope: Searcher, with_speech: bool = True
) -> list[Quotation]:
    """In the text's order. The speech of a novel costs several times the rest of its check."""
    if not (marked := marked_in(query, skipped)):
        return []
    in_dialogue = has_dialogue(marked)
    if in_dialogue and not with_speech and len(marked) > SETTINGS.novel_lines:
        marked = [one for one in marked if query.credit.cited(*one.span)]
    return [_described(query, *one, in_dialogue) for one in _placed(query, marked, scope)]


def _placed(
    query: Source, quotations: list[Marked], scope: Searcher
) -> Iterator[tuple[Marked, Original | None]]:
    """Parts that do not stand together in one source are each looked for alone."""
    wholes = list(zip(quotations, originals(query, quotations, scope), strict=True))
    parted = [_loose_parts(*one) for one in wholes]
    alone = iter(originals(query, [part for some in parted for part in some], scope))
    for whole, parts in zip(wholes, parted, strict=True):
        found = list(islice(alone, len(parts)))
        if any(one and one.expect <= SETTINGS.expect for one in found):
            yield from zip(parts, found, strict=True)
        else:
            yield whole


def _loose_parts(marked: Marked, original: Original | None) -> list[Marked]:
    """Its parts, unless the place has every one of them."""
    if len(marked.parts) == 1:
        return []
    parts = marked.apart()

    def is_missing(part: Marked) -> bool:
        if not original:
            return True
        places = original.places[slice(*marked.words.searchsorted(part.span))]
        is_lost = (places != NONE).sum() < SETTINGS.kept * len(places)
        return bool(is_lost) and (marked.is_interrupted or part.is_long_enough)

    return [one for one in parts if one.is_long_enough] if any(map(is_missing, parts)) else []


def _described(
    query: Source, marked: Marked, original: Original | None, in_dialogue: bool
) -> Quotation:
    start, end = with_brackets(query.text, *query.span(*marked.span))
    # A place that is beyond chance shows that it is a quotation, whatever it looks like.
    limit = SETTINGS.expect if original and original.is_exact else SETTINGS.sure_expect
    is_sure = original and original.expect <= limit
    incidental = not is_sure and is_incidental(query, marked, in_dialogue)
    line, page = query.line_and_page(start)
    unplaced = Quotation(
        start,
        end,
        "not-found",
        None,
        None,
        None,
        None,
        query.text[start:end],
        line,
        page,
        incidental,
    )
    return _with_source(unplaced, query, marked, original) if original else unplaced


def _with_source(one: Quotation, query: Source, marked: Marked, original: Original) -> Quotation:
    source = original.source
    comparison = Comparison(query, marked, source, original.places)
    there, differences = comparison.span, comparison.differences
    start = min([one.query_start, *(each.query_start for each in differences)])
    end = max([one.query_end, *(each.query_end for each in differences)])
    line, page = source.line_and_page(there[0])
    return replace(
        one,
        query_start=start,
        query_end=end,
        query_text=query.text[start:end],
        status="altered" if any(each.alters for each in differences) else "exact",
        source=source.name,
        source_start=there[0],
        source_end=there[1],
        source_text=source.text[slice(*there)],
        differences=differences,
        source_line=line,
        source_page=page,
        secondhand=original.is_secondhand,
        doc_id=source.doc_id,
    )
