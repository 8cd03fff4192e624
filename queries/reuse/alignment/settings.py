"""The detector's tuned numbers. Evidence and costs are in nats: natural logarithms of odds."""

from dataclasses import dataclass, replace

from ....indexer.analysis.lengths import PerWord, Words


@dataclass(frozen=True)
class DetectorSettings:
    # How unlikely a word is in a writer's own text.
    stop_rarity: float = 4.6  # nats, for a stop word
    base_rarity: float = 3.0  # nats, for any other word before its letters are counted
    letter_rarity: float = 0.9  # nats per letter
    top_rarity: float = 9.0  # nats, at most
    topic_weight: float = 1.25  # times a word's frequency in the two texts, added to its chance
    phrase_doubt: int = 10  # uses added to a word's when judging what tends to follow it

    # What a chain pays to go from one hit to the next.
    miss: PerWord = 0.45  # nats per query word between them
    follow: PerWord = 1.5  # nats, if they are neighbours in both texts
    step: float = 2.65  # nats, if they are equally far apart in both; more the more that differs
    drift: float = 2.0  # words of difference at which a step is half as likely
    reach: Words = 24  # words, the largest difference in a step
    leap: float = 2.0  # nats to go anywhere, on top of the logarithm of the source's length
    leap_words: Words = 8000  # words added to that length, or leaps in a short source come cheap
    entry: float = 25.0  # nats to start a chain
    most_places: int = 16  # a word with more places in the source is only tried at a few
    seed_margin: Words = 400  # words compared around a seed, on each side, to show the topic
    whole_words: Words = 4000  # of two texts together, up to which all of them is compared

    # Where a passage starts and ends. Shares of words: hits alone, hits that follow another.
    own_shares: tuple[float, float] = (0.04, 0.02)
    loose_shares: tuple[float, float] = (0.18, 0.1)
    close_shares: tuple[float, float] = (0.2, 0.45)
    exact_shares: tuple[float, float] = (0.01, 0.97)
    telling: float = 5.0  # nats of surprise, below which a hit alone counts as none
    switch: float = 6.0  # nats to change between those four where a sentence starts
    mid_sentence: float = 8.0  # nats more, anywhere else
    longest_gap: Words = 100  # words without a hit that a passage may hold
    bridge: float = 4.0  # words of gap that are closed, per leap back in the source nearby
    turn_words: Words = 2000  # words of the query, on either side, that count as nearby
    place_gap: float = 24.0  # mean spacings of hits; a wider gap in the source parts two passages
    place_share: float = 0.15  # of the passage's length, which that gap must also exceed

    # What is reported.
    detected_words: int = 10  # asking for longer passages than this only hides the shorter ones
    threshold: float = 32.0  # nats that an edited passage or a summary needs, and on top:
    growth: float = 2.0  # times the logarithm of the product of the two sides' words
    least_pairs: int = 100_000  # that product is taken to be no smaller
    crumbs: float = 20.0  # nats; less than this beside a copy does not make it edited
    edited_share: float = 0.2  # of its words in shared runs; with less it is rewritten
    edited_ratio: float = 1.5  # how far its lengths may differ, for copies to be one edited piece

    # What makes a summary.
    summary_ratio: float = 1.5  # least length in the source, in lengths of the summary
    summary_density: PerWord = 0.7  # nats per word; texts that only share a topic give less
    summary_copied: float = 0.5  # largest share of its hits that lie in longer copies than:
    summary_clause: Words = 24  # words, since a summary may keep a clause as it stood
    spot_share: float = 0.8  # largest share of its hits in one spot
    summary_gap: float = 7.0  # widest gap in the source, in lengths of the summary
    spot_gap: Words = 18  # words; a wider gap in the source parts two spots
    least_spots: int = 3  # in the source
    spot_hits: Words = 55  # most hits in the spot of an average hit
    summary_margin: float = 2.0  # mean spacings of spots, added at each end in the source

    # What tells a copy from a stock phrase: the rarity of its distinct words.
    plain_rarity: float = 4.0  # nats of each word that count for nothing
    sentence_rarity: float = 9.0  # nats that a whole sentence needs
    fragment_rarity: float = 25.0  # nats that any other run needs
    piece_rarity: float = 12.0  # nats that a piece of a mosaic needs
    sure_words: Words = 100  # a run this long is a copy, however few its distinct words
    run_words: int = 10  # words; asking for shorter passages lowers both in proportion
    overhang: Words = 2  # words by which chance may carry a run past whole sentences

    # What makes a near copy. Its rarity is that of its words, times how faithful it is.
    near_letters: int = 20  # its least score, in letters that agree
    faithful: float = 0.7  # that score for each of its letters
    noisy_rarity: float = 35.0  # nats, and letters, that a less faithful one needs with --noisy
    settled_words: Words = 40  # in a match this long, none is looked for

    # The choice among them, by the words of the query that they explain.
    match_price: float = 1.5  # words, so that one passage is not told as several
    near_price: float = 4.0  # the same for a near copy, whose ends may agree by chance

    # A query is in another language when it has less than this share of the source's stop words.
    foreign_share: float = 0.4
    translated_words: Words = 50  # the shortest passage that is taken for a translation


SETTINGS = DetectorSettings()

# A translation keeps only names, numbers and untranslated terms: few hits, but in order.
TRANSLATED = replace(
    SETTINGS,
    base_rarity=7.0,
    top_rarity=10.0,
    miss=0.05,
    step=5.3,
    drift=4.0,
    reach=40,
    leap=8.0,
    own_shares=(0.004, 0.001),
    loose_shares=(0.03, 0.01),
    longest_gap=400,
)
