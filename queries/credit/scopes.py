"""The text that each citation speaks for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from .citations import citations
from .layout import Paragraph, Span, sentence_stops
from .settings import SETTINGS

_LAST_LETTER = re.compile(r"[^\W⁰¹²³⁴-⁹](?=[\W⁰¹²³⁴-⁹]*\Z)")
_RUNS_ON = re.compile(r"[,;]?\s{0,3}(\w?)")
_LOOK_BACK = 24  # characters of marks and blanks between a citation and the word that it follows


def cited_spans(text: str, paragraphs: list[Paragraph], quotations: list[Span]) -> Iterator[Span]:
    """A citation's sentence, with the whole of any quotation that the sentence touches.

    `quotations` are in order and do not overlap.
    """
    found = list(citations(text))
    if not found:
        return
    starts = [paragraph.start for paragraph in paragraphs]
    # Sentences are sought only where a citation stands, or ends the paragraph before.
    near = {max(bisect_right(starts, each.start) - back, 0) for each in found for back in (1, 2)}
    inner = (stop for number in near for stop in sentence_stops(text, paragraphs[number]))
    stops = sorted({-1, *inner, *(each.end - 1 for each in paragraphs), len(text)})
    opens, closes = [start for start, _ in quotations], [end for _, end in quotations]

    def quotation_at(at: int) -> Span | None:
        place = bisect_right(closes, at)
        return quotations[place] if place < len(opens) and opens[place] <= at else None

    for start, end, narrative in found:
        number = bisect_right(starts, start) - 1
        paragraph = paragraphs[number]
        letter = _LAST_LETTER.search(text, max(start - _LOOK_BACK, 0), start)
        anchor = letter.start() if letter else start
        sentence = bisect_left(stops, anchor)
        last = bisect_left(stops, end - 1)
        if stops[sentence] < start:  # it stands after the end of a sentence
            if (runs_on := _RUNS_ON.match(text, end)) and runs_on[1].islower():
                anchor, sentence, narrative = start, bisect_left(stops, start), True
            elif anchor >= paragraph.start or (end + 1 >= paragraph.end and quotation_at(anchor)):
                last = sentence
            else:
                continue
        # "Orlov (2020) counted them." introduces the sentence after it.
        if narrative and stops[last] < paragraph.end - 1:
            last += 1
        first_char = max(stops[sentence - 1] + 1, start - SETTINGS.citation_reach)
        end_char = min(stops[last] + 1, end + SETTINGS.citation_reach)
        yield first_char, end_char

        touched = [first_char, anchor, end_char - 1]
        if end_char == paragraph.end and number + 1 < len(paragraphs):
            following = paragraphs[number + 1]
            if text[end_char - 1] in ":,":
                yield following.start, min(following.end, end_char + SETTINGS.citation_reach)
            if text[end_char - 1] in ":," or narrative:
                touched.append(following.start)
        yield from filter(None, map(quotation_at, touched))
