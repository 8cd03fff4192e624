"""The tuned numbers of the search by meaning. Lengths are in words."""

from dataclasses import dataclass

from ....indexer.analysis.lengths import PerWord, Words


@dataclass(frozen=True)
class MeaningSettings:
    # Windows.
    nearest: int = 240  # for each of the query's, in its own language and again in all others
    # With more stored than this, `nearest` grows as the root of their number, and only a part of
    scanned: int = 2_000_000
    thinnest: int = 40  # their lists is read, down to one in so many
    essay_words: int = 3000  # a longer query gets `hints` and `budget` once for each so many
    hints: int = 2000  # that go on to the next step, and on top:
    hints_per_window: float = 2
    inside: Words = 100  # this far within a match of words, nothing more is looked for

    # Words.
    context: int = 12  # compared on each side of a window
    unlike: float = 0.2  # the cosine up to which two words earn nothing
    alike: float = 0.5  # and from which they earn all
    band: int = 14  # how far from the diagonal a pair of words still earns all
    foreign: float = 1.8  # times what a window earns, if it is in another language
    floor: float = 6.0  # what a window must earn to be read by the encoder
    budget: int = 1700  # words that the encoder reads, and on top:
    budget_per_word: float = 0.6
    sure: float = 13.0  # what a window must earn to be read once that is spent
    margin: int = 100  # read on each side of a window

    edged: int = 2  # matches of words whose two ends are read too, and one more per 500 words

    # Sentences. Evidence is in the units of a word match's score.
    longest: Words = 70  # a longer sentence is cut
    unmarked: Words = 27  # and to this, if it is half as long again and has no punctuation
    choices: int = 5  # sentences of a source that each of the query's may be paired with
    copy: float = 0.95  # the cosine from which another source's sentence is the same one
    # What a pair of 20 words each earns towards a chain, in one language and in two.
    base: tuple[float, float] = (-17.3, -16.0)
    per_cosine: float = 30.0
    per_word_share: float = 11.0  # of their words that answer to each other
    # What it costs to start a chain, and to go on to its next pair.
    entry: float = 13.5
    step: float = 4.0  # if its source is one sentence out of step
    leap: float = 8.5  # if it is any other within:
    reach: Words = 250
    miss: PerWord = 0.02  # for each word of the query between them

    # As evidence that the chain is reuse, each pair is worth less:
    doubt: tuple[float, float] = (4.4, 0.0)
    per_subject: float = 70.0  # and the whole chain, for that of the sentences around it above:
    usual_subject: float = 0.33
    least_rival: float = 0.3  # stands in where no other source was read
    # In one language it is worth more, for what the detector of words makes of it.
    per_nat: float = 0.62
    most_nats: float = 57.0
    close_score: float = 24.0  # that a chain needs to get that, or else for each of its words:
    close_density: PerWord = 0.15
    word_entry: float = 8.0  # the cost of starting a chain of words
    threshold: tuple[float, float] = (25.5, 15.0)  # the evidence that a passage needs, and on top:
    growth: float = 1.2  # times the logarithm of the two sides' words multiplied, over a million

    # Joining them with the matches of words.
    # What the other sentences of a chain that holds some need, by their score for each word.
    loose_density: float = 2.0
    per_density: float = 30.0  # above that, and at most:
    beside: float = 10.0
    gap: Words = 16  # in the query, that is closed
    source_gap: Words = 120
    fewest_added: Words = 8  # with fewer words of its own, it only ties such matches together
    kept_share: float = 0.7  # of a passage in such matches, from which it is no more than edited
    worded_share: float = 0.45  # and likewise of its words in runs of three that the source has
    telling_words: Words = 40  # under which a passage is taken to be in its document's language
    like_stop_words: float = 0.4  # or if each side has this share of the other's stop words
    few_stop_words: float = 0.2  # or neither has this share of them


SETTINGS = MeaningSettings()
