"""The tuned numbers of clustering. Lengths are in words."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ClusterSettings:
    # Linking. A few links for each place keep a passage's places connected.
    evidence: float = 0.55  # that a chain needs for each factor e in the size of the search
    holders: int = 16  # documents to which a phrase leads, if a crowd has it
    stride: int = 2  # one phrase in so many is looked up, in a document of more than:
    long_words: int = 5000
    links: int = 3  # for a word, after which it needs no more
    size_step: float = 4.0  # the factor by which one class of their lengths exceeds the last
    open_share: float = 0.2  # of a chain's words that must still need one
    unequal: float = 2.0  # how much longer one side of a link may be

    # Grouping.
    alike: float = 0.8  # of the longer of two spans, that they share if they count as one
    inside: float = 0.6  # of a link, that lies in a place if it is the same passage
    least_part: float = 0.25  # of the passage, that a partial quotation has
    carried: float = 0.7  # of a place, that a longer link holds if it carries it to its other side
    growth: float = 1.2  # by which a place must grow to be followed again; also its most, in all
    paired: float = 0.2  # of a carried place's pairs of words, that the other side has
    slack: int = 200  # around its expected position there, and:
    slack_share: float = 0.05  # of the link's length


SETTINGS = ClusterSettings()
