"""A text as paragraphs and sentences, hard-wrapped or not."""

import re
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class CreditSettings:
    widest_line: int = 150  # characters; a longer line was not wrapped, so it is a paragraph
    block_indent: int = 2  # columns by which a block quote stands in from the margin
    longest_quotation: int = 4000  # characters of a block, or from a mark to the one that answers
    unrenewed_quotation: int = 1500  # characters, where it crosses a paragraph that no mark opens
    doubtful_quotation: int = 400  # characters, where the closing mark may be an apostrophe
    deepest_nesting: int = 4  # marks of one family open at once

    piece: int = 8  # words; a shorter stretch, quoted or not, is no passage of its own
    phrase: int = 4  # words; fewer are scare quotes, or a match that ran on by chance
    unquoted_share: float = 0.25  # of a quoted passage's words, in stretches under `piece`

    citation_reach: int = 500  # characters on either side of a citation, within its sentence
    longest_uncited: int = 50  # words of a quotation that its marks alone excuse

    section_words: int = 1024  # about so many are read at once; it changes no answer
    fewest_sections: int = 4  # a shorter text is read whole
    seams_tried: int = 3  # places for a seam, before two sections are left as one

    longest_heading: int = 60  # characters
    longest_entry: int = 700  # characters after its authors
    longest_authors: int = 20_000  # characters
    entry_lines: int = 12  # over which it may be wrapped, those of authors alone aside
    title_words: int = 30  # lower-case words in the title of an entry
    odd_words: int = 50  # and in all of an entry that only its list vouches for
    field_words: int = 7  # lower-case words in any other of its sentences
    prose_share: float = 0.4  # of words in lower case, from which a line reads as prose
    list_gap: int = 1500  # characters without an entry, after which a reference list is over
    vouched: int = 2  # doubtful entries or lines, for each sure one among them
    unheaded_entries: int = 3  # in a row, that make a list where no heading announces one


SETTINGS = CreditSettings()


_FINAL = frozenset(".!?…:)]\"'”“’»«。」⁰¹²³⁴⁵⁶⁷⁸⁹0123456789")


_STOP = re.compile(r"[.!?…。！？؟](?:(?<=[。！？])|(?=[\"'”“’‘»«)\]\[^\d⁰¹²³⁴-⁹]{0,8}\s{1,9}(\S)))")
_ABBREVIATION = re.compile(r"\b(?:[^\W\d]|al|cf|pp|vs|Dr|Mrs?|Ms|Prof|St|Fig|No|[Vv]ol)\Z")


class Paragraph(NamedTuple):
    start: int  # at its first character that is not a blank
    end: int
    first_indent: int  # columns
    indent: int  # of its least indented line
    lines: int


def paragraphs(text: str, at: int = 0, stop: int | None = None) -> list[Paragraph]:
    """Cut at blank lines, and where a sentence ends with an unwrapped line or a new indent."""
    found = []
    start = end = first = least = lines = last_indent = last_width = 0
    for line in text[at:stop].splitlines(keepends=True):
        content = line.strip()
        width = len(content)
        blanks = line.find(content[0]) if content else 0
        indent = blanks and len(line[:blanks].expandtabs(4))
        if lines and (
            not content
            or (
                text[end - 1] in _FINAL
                and (
                    max(width, last_width) > SETTINGS.widest_line
                    or indent > last_indent
                    or (indent < last_indent and (lines > 1 or content[0].isupper()))
                )
            )
        ):
            found.append(Paragraph(start, end, first, least, lines))
            lines = 0
        if content:
            if not lines:
                start, first, least = at + blanks, indent, indent
            elif indent < least:
                least = indent
            end, last_indent, last_width = at + blanks + width, indent, width
            lines += 1
        at += len(line)
    if lines:
        found.append(Paragraph(start, end, first, least, lines))
    return found


def sentence_stops(text: str, paragraph: Paragraph) -> list[int]:
    """The offsets of the marks that end a paragraph's sentences.

    The general splitter is shown no brackets or footnote marks, which are what matters here.
    """
    return [
        at
        for stop in _STOP.finditer(text, paragraph.start, paragraph.end)
        if not (stop[1] or "").islower()
        and not _ABBREVIATION.search(text, max((at := stop.start()) - 4, 0), at)
    ]
