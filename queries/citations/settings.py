"""The tuned numbers by which credit is recognised."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CreditSettings:
    widest_line: int = 150  # characters; a longer line was not wrapped, so it is a paragraph
    block_indent: int = 2  # columns by which a block quote stands in from the margin
    longest_quotation: int = 4000  # characters of a block, or from a mark to the one that answers
    doubtful_quotation: int = 400  # characters, where the closing mark may be an apostrophe
    deepest_nesting: int = 4  # marks of one family open at once

    piece: int = 8  # words; a shorter stretch, quoted or not, is no passage of its own
    phrase: int = 4  # words; fewer are scare quotes, or a match that ran on by chance
    unquoted_share: float = 0.25  # of a quoted passage's words, in stretches under `piece`

    citation_reach: int = 500  # characters on either side of a citation, within its sentence
    passage_edge: int = 30  # words at each end of a passage where a citation speaks for it

    longest_heading: int = 60  # characters
    longest_entry: int = 700  # characters
    entry_lines: int = 10  # lines over which an entry may be wrapped
    title_words: int = 30  # lower-case words in the title of an entry
    field_words: int = 7  # lower-case words in any other of its sentences
    prose_share: float = 0.4  # of words in lower case, from which a line reads as prose
    list_gap: int = 1500  # characters without an entry, after which a reference list is over


SETTINGS = CreditSettings()
