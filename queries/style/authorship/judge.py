"""Choose a method, fit it once, and turn its opinions into verdicts."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from threading import Lock
from weakref import WeakKeyDictionary, proxy

import numpy as np

from ....core.errors import UsageError, one_of, within
from ....core.records import Record
from ....core.wording import counted, percent
from ....indexer.analysis import word_offsets
from ....warehouse.schema import digest
from ...engine.searcher import Ids, Searcher
from ...reuse.passages.results import left_out_notes
from .baselines import Classifier, Delta, Impostors, Majority
from .claims import claim, too_little, too_short, with_second_reading
from .distances import Profiles
from .ensemble import Ensemble
from .features import cut, evenly, retyped, tidy
from .known import ABSENT, LIMITS, Held, Known, Method, Opinion, Tuning, best_two, lead
from .own_words import OwnWords, own_words
from .thesis import Agreement, Compression, NgramDistance

# Each method, and the parts of a Tuning that it reads.
METHODS: dict[str, tuple[Callable[[Known, Tuning], Method], str]] = {
    "ensemble": (Ensemble, ""),
    "keselj": (Profiles, "n profile"),
    "ngram": (NgramDistance, "n piece"),
    "ngram-simplified": (partial(NgramDistance, simplified=True), "n piece"),
    "ngram-nearest": (partial(NgramDistance, rule="nearest"), "n piece"),
    "ngram-bayes": (partial(NgramDistance, rule="bayes"), "n piece"),
    "bcl": (Compression, "piece"),
    "agreement": (Agreement, "n piece"),
    "majority": (Majority, "n"),
    "delta": (Delta, "profile piece"),
    "cosine-delta": (partial(Delta, cosine=True), "profile piece"),
    "svm": (Classifier, "n profile piece"),
    "impostors": (Impostors, "n profile piece"),
}
_RANGES = {
    "n": (1, LIMITS.longest_ngram),
    "profile": (1, 100_000),
    "piece": (LIMITS.smallest_piece, 10**9),
}
_CANDIDATES = 5
_SAME_SUBJECT = "Held out: {} on its subject, since none by {} is on it."
_MUCH = 0.3  # of a text that is left out
_BORROWED = "Most of it is quoted or in another document, so it was judged whole."


class Judge:
    def __init__(self, known: Known, method: str, tuning: Tuning) -> None:
        self.known, self._name = known, method
        self._method = METHODS[method][0](known, tuning) if len(known.authors) > 1 else None

    def verdict(self, text: str, held_out: Ids, claimed: str | None = None) -> Record:
        if claimed is None:
            self._require_two()
        elif self._name != "ensemble":
            raise UsageError(f"The method {self._name} judges no claim. Use the default.")
        itself = self.known.held(tidy(text), held_out)
        own = self.own(text, itself, held_out)
        author = None if claimed is None else self.known.number_of(claimed)
        unfair = self._unfair(own.text, itself, author)
        held = tuple(sorted({*itself, *unfair}))
        opinion, words = self.opinion(own.text, held, explain=True)
        judged = claim(self.known, claimed, opinion, words, held)
        # The marks tell authors apart, but no one is to be accused for a new word processor.
        is_accused = judged["claim"] == "contradicted" and author is not None
        if is_accused and self.known.types_otherwise(author or 0, own.text):
            again = claim(self.known, claimed, *self.opinion(retyped(own.text), held), held)
            judged = with_second_reading(judged, again)
        if (share := 1 - words / max(1, len(word_offsets(text)[0]))) > _MUCH and judged["claim"]:
            judged["claim_reason"] += (
                f" This is about its own {percent(1 - share)} alone: run `check` on the rest."
            )
        if judged["claim"] == "supported":  # a claim expects a new subject, and a guess does not
            opinion = replace(opinion, none_of_these=False)
        notes = []
        if itself:
            notes.append("It is among the known texts, so it was left out of them.")
        if unfair:
            notes.append(_SAME_SUBJECT.format(counted(len(unfair), "known text"), claimed))
        notes += left_out_notes(own.left_out)
        if own.is_borrowed:
            notes.append(_BORROWED)
        record = self._record(opinion, words, held) | {"left_out": own.left_out, "notes": notes}
        return record | judged

    def scores(self, text: str, held_out: Ids) -> Iterator[Record]:
        self._require_two()
        held = self.known.held(tidy(text), held_out)
        opinion, _ = self.opinion(self.own(text, held, held_out).text, held)
        for voter, scores in {self._name: opinion.scores, **opinion.voters}.items():
            for author, score in zip(self.known.authors, scores.tolist(), strict=True):
                if score > ABSENT:
                    yield {"voter": voter, "author": author, "score": score}

    def trials(self, words: int | None) -> Iterator[Record]:
        """A verdict on each known document without its work, or on so many words from its middle.

        One whose author would be left with nothing gets no guess.
        """
        self._require_two()
        for work in self.known.works():
            held = self.known.with_copies(work)
            left = self.known.by_author(held)
            for number in work:
                label, text = self.known.labels[number], _middle(self.known.texts[number], words)
                is_fair = left[self.known.author_of[number]]
                opinion = self.opinion(self.own(text, held).text if is_fair else "", held)
                record = self._record(*opinion, held)
                yield {**record, **label._asdict(), "guess": record["author"], "words": opinion[1]}

    def opinion(self, text: str, held: Held, explain: bool = False) -> tuple[Opinion, int]:
        """The method's opinion, overruled where there is too little to go on; and the words."""
        words, authors = len(word_offsets(text)[0]), self.known.authors
        lost = [a for a, own in zip(authors, self.known.by_author(held), strict=True) if not own]
        no_guess = Opinion(np.full(len(authors), ABSENT), 0)
        if not words:
            return replace(no_guess, doubt="It has no words."), words
        doubt = f"No other text by {lost[0]} is known, so add one." if lost else None
        if not self._method or len(authors) - len(lost) < 2:
            return replace(no_guess, doubt=doubt or "Only one author is known."), words
        opinion = self._method(_sample(text), held, explain)
        first = best_two(opinion.scores)[0]
        doubt = too_short(words) or doubt or too_little(self.known, first, held)
        if doubt:
            opinion = replace(opinion, doubt=doubt, confidence=0, none_of_these=False)
        return opinion, words

    def own(self, text: str, held: Held, held_out: Ids = ()) -> OwnWords:
        """The other methods read a text whole, as their papers do."""
        if self._name != "ensemble":
            return OwnWords(tidy(text), [])
        searcher = self.known.searcher
        copies = [*held_out, *searcher.ids_where("digest", [digest(text)])]
        own = own_words(
            text, searcher.narrowed(excluding=copies + [self.known.labels[n].doc_id for n in held])
        )
        return own._replace(text=tidy(own.text))

    def _unfair(self, text: str, held: Held, author: int | None) -> Held:
        if author is None or not isinstance(self._method, Ensemble):
            return ()
        if not text or not self.known.by_author(held)[author]:
            return ()
        return self._method.on_its_subject(_sample(text), held, author)

    def _require_two(self) -> None:
        if not self._method:
            raise UsageError(
                f"The only known author is {self.known.authors[0]}. Attribution chooses among at "
                "least two, so add texts by others who could have written it."
            )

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


def _sample(text: str) -> str:
    return "".join(evenly(cut(text, LIMITS.piece), LIMITS.query_pieces))


def _middle(text: str, words: int | None) -> str:
    starts, ends = word_offsets(text)
    if words is None or len(starts) <= words:
        return text
    first = (len(starts) - words) // 2
    return text[starts[first] : ends[first + words - 1]]
