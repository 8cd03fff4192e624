"""The numbers that each measure of information is tuned by."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EntropySettings:
    min_symbols: int = 250  # a shorter text gets no estimate
    longest_context: int = 16  # symbols that a prediction may look back on
    tuning_sample: int = 20_000  # places at which the weight of a context is tried out
    substitutions: tuple[int, ...] = (0, 4, 16, 64, 256)  # the numbers of them that are tried
    paired_symbols: int = 256  # only this many of the text's commonest symbols are paired
    block_repeats: int = 10  # how often a block must occur on average, for its frequency to count
    returning_share: float = 0.9  # of the blocks must recur, for their return times to count
    prefix_ratio: int = 3  # between the lengths at which convergence is shown


@dataclass(frozen=True)
class KeywordSettings:
    min_words: int = 80  # a shorter text gets no keywords
    smallest_part: int = 20  # words
    parts_ratio: float = 2**0.5  # between the numbers of parts that are tried


@dataclass(frozen=True)
class ConceptSettings:
    window: int = 200  # words of attention
    windows: tuple[int, int] = (40, 2000)  # the least and the most that a user may ask for
    min_windows: int = 10  # a text shorter than this many windows gets no concepts
    # The rarest words kept would meet this often by chance. That is the slides' table, as a rule.
    chance_meetings: float = 0.2
    dimensions_per_occurrence: int = 5  # times the threshold: the slides' 70 for Moby-Dick
    max_dimensions: int = 200
    max_vocabulary: int = 2000  # the commonest stems that are kept; time grows with its cube
    steps_per_window: int = 4  # places at which the attention vector is taken
    longest_lag: float = 0.1  # as a share of the text
    lags_per_decade: int = 10
    # The lags, in windows, over which the power law is fitted. Below two, even a shuffled text has
    # a falling correlation, since its concepts are made of whatever stood side by side.
    fitted_windows: tuple[int, int] = (2, 20)
    min_fitted_windows: int = 8  # a text whose longest lag is shorter gets no exponent
    strength_bins: int = 100  # stretches of text in which a concept's strength is averaged


ENTROPY, KEYWORDS, CONCEPTS = EntropySettings(), KeywordSettings(), ConceptSettings()
