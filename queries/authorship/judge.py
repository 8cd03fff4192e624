"""Choose a method, fit it once, and turn its opinions into verdicts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from threading import Lock
from weakref import WeakKeyDictionary, proxy

import numpy as np

from ...core.errors import UsageError, one_of, within
from ...core.records import Record
from ...indexer.analysis import word_offsets
from ..engine.searcher import Ids, Searcher
from .baselines import Classifier, Delta, Majority
from .distances import Profiles
from .ensemble import Ensemble
from .features import cut, evenly, tidy
from .known import ABSENT, LIMITS, Held, Known, Method, Opinion, Tuning, best_two, lead
from .thesis import Agreement, Compression, Ngrams

# Each method, and the parts of a Tuning that it reads.
METHODS: dict[str, tuple[Callable[[Known, Tuning], Method], str]] = {
    "ensemble": (Ensemble, ""),
    "keselj": (Profiles, "n profile"),
    "ngram": (Ngrams, "n piece"),
    "ngram-simplified": (partial(Ngrams, simplified=True), "n piece"),
    "ngram-nearest": (partial(Ngrams, rule="nearest"), "n piece"),
    "ngram-bayes": (partial(Ngrams, rule="bayes"), "n piece"),
    "bcl": (Compression, "piece"),
    "agreement": (Agreement, "n piece"),
    "majority": (Majority, "n"),
    "delta": (Delta, "profile piece"),
    "cosine-delta": (partial(Delta, cosine=True), "profile piece"),
    "svm": (Classifier, "n profile piece"),
}
_RANGES = {"n": (1, 32), "profile": (1, 100_000), "piece": (LIMITS.smallest_piece, 10**9)}
_CANDIDATES = 5


class Judge:
    def __init__(self, known: Known, method: str, tuning: Tuning) -> None:
        self.known, self._name = known, method
        self._method = METHODS[method][0](known, tuning)

    def verdict(self, text: str, held_out: Sequence[int | None]) -> Record:
        text = tidy(text)
        held = self.known.held(text, held_out)
        return self._record(*self._opinion(text, held, explain=True), held)

    def scores(self, text: str, held_out: Sequence[int | None]) -> Iterator[Record]:
        text = tidy(text)
        opinion, _ = self._opinion(text, self.known.held(text, held_out), explain=False)
        for voter, scores in {self._name: opinion.scores, **opinion.voters}.items():
            for author, score in zip(self.known.authors, scores.tolist(), strict=True):
                if score > ABSENT:
                    yield {"voter": voter, "author": author, "score": score}

    def trials(self, words: int | None) -> Iterator[Record]:
        """A verdict on each known document without its work, or on so many words from its middle.

        One whose author would be left with nothing gets no guess.
        """
        for work in self.known.works():
            held = self.known.with_copies(work)
            left = self.known.by_author(held)
            for number in work:
                label, text = self.known.labels[number], _middle(self.known.texts[number], words)
                is_fair = left[self.known.author_of[number]]
                opinion = self._opinion(text if is_fair else "", held, explain=False)
                record = self._record(*opinion, held)
                yield {**record, **label._asdict(), "guess": record["author"], "words": opinion[1]}

    def _opinion(self, text: str, held: Held, explain: bool) -> tuple[Opinion, int]:
        """The method's opinion, overruled where there is too little to go on; and the words."""
        words, authors = len(word_offsets(text)[0]), self.known.authors
        lost = [a for a, own in zip(authors, self.known.by_author(held), strict=True) if not own]
        no_guess = Opinion(np.full(len(authors), ABSENT), 0)
        if not words:
            return replace(no_guess, doubt="It has no words."), words
        doubt = f"No other text by {lost[0]} is known, so add one." if lost else None
        if len(authors) - len(lost) < 2:
            return replace(no_guess, doubt=doubt), words
        sample = "".join(evenly(cut(text, LIMITS.piece), LIMITS.query_pieces))
        opinion = self._method(sample, held, explain)
        first = best_two(opinion.scores)[0]
        if words < LIMITS.query_words:
            doubt = (
                f"It is too short: attribution needs at least {LIMITS.query_words} words, "
                f"and it has {words}."
            )
        elif not doubt and (known := self.known.words(held)[first]) < LIMITS.author_words:
            doubt = (
                f"Too little by {authors[first]} is known: {known} words, where at least "
                f"{LIMITS.author_words} are needed."
            )
        if doubt:
            opinion = replace(opinion, doubt=doubt, confidence=0, none_of_these=False)
        return opinion, words

    def _record(self, opinion: Opinion, words: int, held: Held) -> Record:
        authors, scores = self.known.authors, opinion.scores
        ranked = [a for a in np.argsort(-scores, kind="stable")[:_CANDIDATES] if scores[a] > ABSENT]
        voters = opinion.voters or ({self._name: scores} if ranked else {})
        return {
            "author": authors[ranked[0]] if ranked else None,
            "decided": opinion.doubt is None,
            "confidence": opinion.confidence,
            "none_of_these": opinion.none_of_these,
            "reason": opinion.doubt,
            "method": self._name,
            "words": words,
            "too_short": words < LIMITS.query_words,
            "candidates": [{"author": authors[a], "score": scores[a]} for a in ranked],
            "votes": [
                {"voter": voter, "author": authors[best_two(own)[0]], "lead": lead(own)}
                for voter, own in voters.items()
            ],
            "features": opinion.features,
            "held_out": [self.known.labels[number].name for number in held],
        }


class _Bench:
    """What has been fitted to one searcher. SQL asks for it again with every row."""

    def __init__(self, searcher: Searcher) -> None:
        self.lock = Lock()
        # A bench lasts as long as its searcher, so it must not keep the searcher alive.
        self.known = known = lru_cache(2)(partial(Known, proxy(searcher)))
        self.judge = lru_cache(len(METHODS))(lambda among, *how: Judge(known(among), *how))


_BENCHES: WeakKeyDictionary[Searcher, _Bench] = WeakKeyDictionary()


def known_in(searcher: Searcher, among: Ids) -> Known:
    bench = _BENCHES.setdefault(searcher, _Bench(searcher))
    with bench.lock:
        return bench.known(tuple(among))


def judge(searcher: Searcher, among: Ids, method: str, tuning: Tuning) -> Judge:
    one_of("method", method, METHODS)
    for name, value in tuning._asdict().items():
        if value is not None and name not in METHODS[method][1].split():
            raise UsageError(f"The method {method} takes no {name}.")
        within(name, None if (name, value) == ("piece", 0) else value, *_RANGES[name])
    bench = _BENCHES.setdefault(searcher, _Bench(searcher))
    with bench.lock:
        return bench.judge(tuple(among), method, tuning)


def _middle(text: str, words: int | None) -> str:
    starts, ends = word_offsets(text)
    if words is None or len(starts) <= words:
        return text
    first = (len(starts) - words) // 2
    return text[starts[first] : ends[first + words - 1]]
