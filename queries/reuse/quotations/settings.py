"""The tuned numbers of the check of quotations."""

from dataclasses import dataclass


@dataclass(frozen=True)
class QuotationSettings:
    fewest_words: int = 3
    most_words: int = 600  # a longer one is checked in pieces, since aligning costs its square
    interruption: int = 8  # words at most, such as "he says", between two parts of one quotation
    phrase: int = 5  # words. So few with no citation may be a term, or scare quotes
    longest_title: int = 20  # words
    dialogue_lines: int = 4  # quotations that open a paragraph, from which a text may be a story
    dialogue_share: float = 0.3  # and their least share of its quotations
    novel_lines: int = 50  # quotations of a story, beyond which `check` takes only the cited ones

    places: int = 4  # that are compared with a quotation
    crowded_places: int = 48  # the same, where all of the first quote it themselves
    part_places: int = 16  # the same for each part, where the whole has none
    margin: int = 40  # words of the source that are read on either side of a place
    ellipsis: int = 400  # the same, for a quotation in several parts
    context: int = 800  # characters on either side of a place in which its marks are sought
    tie: float = 1.0  # nats by which places may differ and be as good as each other

    # A place that differs is the source if chance gives at most `expect` as good and it has
    # `kept` of the words, or if chance gives at most `sure_expect` and it has `sure_kept`.
    expect: float = 1.0
    kept: float = 0.5
    sure_expect: float = 1e-5
    sure_kept: float = 0.25
    loose_words: int = 8  # of the source to each quoted one, up to which an exact one needs none

    # The alignment of words, in which an equal pair earns 1.
    changed: float = 0.5
    added: float = 0.6
    left_out: float = 1.15  # for the first word of an omission
    left_out_more: float = 0.1  # for each further one
    marked_omission: float = 0.001  # for each word, so that the nearest sequel wins

    slip_letters: int = 4  # the shortest word in which one wrong letter may be a slip
    denial: int = 3  # words of an omission or insertion, up to which its "not" bears on the rest
    misread: int = 50  # times as often as a lookalike that the source has the word that it misreads
    series: int = 3000  # characters within which the number of a verse has the next or the last


SETTINGS = QuotationSettings()
