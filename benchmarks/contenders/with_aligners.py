"""text-matcher and copydetect. Each gives its matches, for the caller to join into passages."""

import io
import re
from collections.abc import Iterator
from types import SimpleNamespace

from shared import STOP_WORDS, Answerer


def text_matcher(n: str = "2", threshold: str = "0") -> Answerer:
    import nltk
    from text_matcher.matcher import Matcher, Text

    # NLTK's own list is a download apart from its package.
    stop = frozenset(STOP_WORDS)
    nltk.corpus.stopwords = SimpleNamespace(words=lambda _: stop)

    def answer(pairs: list[list[str]]) -> Iterator[list[list[int]]]:
        for pair in pairs:
            # It closes up "a- b", which would shift the offsets.
            texts = [Text(text.replace("- ", "  "), "") for text in pair]
            matcher = Matcher(*texts, threshold=int(threshold), cutoff=1, ngramSize=int(n))
            _, here, there = matcher.match()
            yield [[*a, *b] for a, b in zip(here, there, strict=True)]

    return answer


def copydetect(k: str = "20", window: str = "1") -> Answerer:
    from copydetect import CodeFingerprint

    size = int(k)

    def places(text: str) -> dict[int, list[int]]:
        plain = io.StringIO(re.sub(r"\s", " ", text.lower()))
        return CodeFingerprint("", size, int(window), filter=False, fp=plain).hash_idx

    def answer(pairs: list[list[str]]) -> Iterator[list[list[int]]]:
        # Its own `compare_files` lists each side's slices without saying which belong together.
        for here, there in (map(places, pair) for pair in pairs):
            yield [
                [int(a), int(a) + size, int(b), int(b) + size]
                for shared in here.keys() & there.keys()
                for a in here[shared]
                for b in there[shared]
            ]

    return answer
