"""echoline through its Python API."""

from collections.abc import Iterator

from shared import Answerer

import echoline

_MIN_WORDS = 25  # the PAN corpora label nothing shorter


def sources(folder: str) -> Answerer:
    warehouse = echoline.open(folder)
    # release.py runs this with releases that have no excerpts, too.
    bare = {"excerpts": False} if hasattr(warehouse, "parallels") else {}
    return lambda texts: ([one.source for one in warehouse.sources(text, **bare)] for text in texts)


def passages(folder: str) -> Answerer:
    warehouse = echoline.open(folder)

    def answer(texts: list[str]) -> Iterator[list[list[int]]]:
        for text in texts:
            found = warehouse.check(text, min_words=_MIN_WORDS).passages
            yield [[one.query_start, one.query_end] for one in found]

    return answer


def pairs() -> Answerer:
    return lambda texts: (
        [[p.query_start, p.query_end, p.source_start, p.source_end] for p in finding.passages]
        for finding in echoline.compare_many(texts, jobs=1, min_words=_MIN_WORDS)
    )
