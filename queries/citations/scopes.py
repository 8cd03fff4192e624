"""The text for which each citation speaks."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from ...core.intervals import Span
from ...indexer.analysis.tokenizer import count_words
from .citations import Citation, citations
from .layout import SETTINGS, Paragraph, sentence_stops
from .targets import Targets

_LAST_LETTER = re.compile(r"[^\W⁰¹²³⁴-⁹①-⑳](?=[\W⁰¹²³⁴-⁹①-⑳]*\Z)")
_WORD = re.compile(r"[^\W\d]")
_RUNS_ON = re.compile(r"[,;]?\s{0,3}(\w?)")
_LOOK_BACK = 24  # characters of marks and blanks between a citation and the word that it follows


def cited_spans(
    targets: Targets, section: Span, paragraphs: list[Paragraph], quotations: list[Span]
) -> Iterator[tuple[Citation, Span]]:
    """What each speaks for: its sentence, and the whole of any quotation that this touches.

    `paragraphs` and `quotations` are the section's, in order and with no overlap.
    """
    text = targets.text
    opens, closes = [start for start, _ in quotations], [end for _, end in quotations]

    def quotation_at(at: int) -> Span | None:
        place = bisect_right(closes, at)
        return quotations[place] if place < len(opens) and opens[place] <= at else None

    def ends_quotation(citation: Citation) -> bool:
        """Whatever form it has, what stands there says where the words are from."""
        quotation = quotation_at(_anchor(text, citation))
        if not quotation or _WORD.search(text, citation.end, quotation[1]):
            return False
        return count_words(text[quotation[0] : citation.start]) >= SETTINGS.phrase

    found = [
        one for one in citations(text, *section) if targets.is_reached(one) or ends_quotation(one)
    ]
    if not found:
        return
    starts = [paragraph.start for paragraph in paragraphs]
    # Sentences are sought only where a citation stands, or ends the paragraph before.
    near = {max(bisect_right(starts, each.start) - back, 0) for each in found for back in (1, 2)}
    inner = (stop for number in near for stop in sentence_stops(text, paragraphs[number]))
    stops = sorted({section[0] - 1, *inner, *(each.end - 1 for each in paragraphs), len(text)})
    for citation in found:
        start, end, narrative, _ = citation
        number = bisect_right(starts, start) - 1
        paragraph = paragraphs[number]
        anchor = _anchor(text, citation)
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
        yield citation, (first_char, end_char)

        touched = [first_char, anchor, end_char - 1]
        if end_char == paragraph.end and number + 1 < len(paragraphs):
            following = paragraphs[number + 1]
            if text[end_char - 1] in ":,":
                reach = min(following.end, end_char + SETTINGS.citation_reach)
                yield citation, (following.start, reach)
            if text[end_char - 1] in ":," or narrative:
                touched.append(following.start)
        yield from ((citation, span) for span in map(quotation_at, touched) if span)


def _anchor(text: str, citation: Citation) -> int:
    """The end of the word that it follows."""
    letter = _LAST_LETTER.search(text, max(citation.start - _LOOK_BACK, 0), citation.start)
    return letter.start() if letter else citation.start
