"""The tuned numbers of the search for places. Scores are in nats."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PlaceSettings:
    # Seeds
    runs: tuple[int, ...] = (2, 3, 5)  # words of the exact runs that are looked up
    postings: int = 6000  # that the seeds of one stretch may have in all, the rarest first
    most_postings: int = 2_000_000  # for a query of a few words that are all commoner than that
    pair_vote: float = 0.25  # the share of its rarity with which a run or a phrase votes
    cell: int = 12  # words. A window is two cells
    windows: int = 48  # that are aligned for a stretch, or three for each place that is asked for

    # Alignment
    prior_words: int = 20_000  # of other text, beside which a small warehouse's words are counted
    stop_word: float = 4.5  # the most rarity that a stop word can have
    commonplace: float = 3.0  # what a match earns less than its stem's rarity
    least: float = 0.5  # that a match earns
    same_form: float = 0.7  # more, for the very word and not just its stem
    adjacent: float = 2.0  # more, right after another match
    foreseen: float = 1.0  # what a word can earn in all, however surely it follows the one before
    unseen: int = 20  # occurrences by which a count may mislead
    query_gap: float = 0.35  # the cost of passing over a word of the query
    source_gap: float = 0.2  # and one of the source
    displaced: float = 0.7  # the cost of a match that is out of order

    # Chance gives `chance` × query words² × searched words × exp(-decay × score) such places.
    drift: float = 0.12  # what is first taken from the score for each word of the query
    chance: float = 0.002
    decay: float = 0.6

    # Lengths, in words
    longest_line: int = 32  # that `parallels` looks for in one piece
    longest: int = 40  # query whose sources are ranked by places. Longer ones go by chains
    longest_retried: int = 100  # likewise, if no chain is beyond chance

    # Sources
    faint: float = 3.0  # the score under which a place must cover most of the query to be listed
    hit_gap: float = 0.2  # the cost of a word between two hits, in a chain's best place
    # Chance gives `hit_chance` × query words² × exp(-hit_decay × score) such places.
    hit_chance: float = 0.002
    hit_decay: float = 0.35


SETTINGS = PlaceSettings()
