"""The tuned numbers of evidence. Lengths are in words."""

from dataclasses import dataclass

from ....indexer.analysis.lengths import Words


@dataclass(frozen=True)
class Standard:
    """What is asked of the phrases that one kind of match shares."""

    full: float  # their mean worth, at which it keeps its whole score
    name: float  # the most that one with a name or a number in it is worth
    prior: float  # phrases that are added and worth all, so that few phrases decide less
    sparseness: float  # worthless ones that are added for each phrase of the query's passage


@dataclass(frozen=True)
class EvidenceSettings:
    # A phrase is worth 1 / documents ** power, as against the phrases around it in its source.
    power: float = 2.0
    context: Words = 800  # on each side of the source's passage
    sample: int = 100  # phrases of those, about
    # For each so many words of the library, one more document may have a phrase that is worth all,
    words_per_holder: int = 30_000_000  # up to the median of those phrases
    most_documents: int = 200  # that are counted for a phrase
    most_worth: float = 1.5
    rare_run: Words = 15  # in one this long, other documents have no say unless it is stock
    sure_run: Words = 25  # in a shared run this long, each phrase is worth all

    copy: Standard = Standard(full=0.6, name=0.33, prior=0.25, sparseness=0)
    chain: Standard = Standard(full=0.4, name=0.33, prior=1, sparseness=0.07)
    meaning: Standard = Standard(full=0.5, name=0.2, prior=1, sparseness=0)
    sure_score: float = 1000  # nats, from which a match is not weighed
    least_credit: float = 0.2  # the share of its score that any match must keep
    copy_credit: float = 0.8  # and with this, a copy counts however short it is
    # A loose match shares this many pairs of a stop word and a plain word, or only terms and names.
    joints: int = 2
    stop_share: float = 0.15  # of a source's passage; with fewer stop words, none is expected
    # To name a work is not to copy it.
    longest_naming: Words = 80
    beside_title: Words = 4  # words that are not in its title, names, numbers or stop words

    # Documents that share a run are reprints of one text if they are fewer than `few`.
    run: Words = 10
    few: int = 5
    reprinted: float = 0.5  # more are a work if they share this much around a source's passage
    reprint_margin: Words = 40

    # Stock wording is a tiny part of a few documents, or a small part at one end of many.
    shortest_stock: Words = 20
    step: float = 1.5  # times as many documents from one run to the next, which starts another text
    tiny_part: float = 0.05
    tiny_words: Words = 500  # but what is longer is a work
    words_each: Words = 10  # that it may have for each of a few documents
    many: tuple[int, int] = (10, 33)  # the first and over half of all; in a library, the second
    nearly_all: float = 0.9  # of the documents
    statement: float = 0.8  # of a match, that lies in a licence. It may run on into a heading
    small_part: float = 1 / 3
    # What not nearly all hold is no small part if it is over both of:
    long_words: int = 100
    long_part: float = 1 / 8
    brief_words: Words = 50  # a notice this short is small in all but a document that it fills
    filling: float = 0.9
    most: float = 0.7  # of a document, from which any longer text fills it
    at_end: float = 0.98  # of the documents have it at the same end, within:
    end_words: Words = 50
    around: int = 2000  # on each side of it, at least, in which documents are compared
    likeness_run: Words = 6  # runs this long show what else they share
    stride: Words = 25  # a document is shown for each so many words of it

    # A mosaic is at least `pieces` runs or short passages, each within `gap` words of the last.
    pieces: int = 3
    gap: Words = 20
    piece_words: int = 3  # in a run, that are not stop words. No fewer can be looked up
    overlap: Words = 2  # that a run may lose to its neighbours
    piece_share: float = 0.4  # of a mosaic's words, that stand in its pieces


SETTINGS = EvidenceSettings()
