"""Switch each rule of the detector off in turn, and show what it was worth on the tuning corpora.

A rule that moves no figure here should be deleted. Names after DATA choose some of the rules, and
NAME=VALUE tries another value.
"""

import ast
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import echoline
from echoline.core.records import plain
from echoline.queries.reuse.alignment.settings import SETTINGS, TRANSLATED
from harness import parser, print_table, workspace
from scoring import Row, pair, passages, plagdet, read_rows

NEVER = 10**8
# Each rule, as the values that switch it off.
OFF: dict[str, dict[str, object]] = {
    "topic": {"topic_weight": 0.0},
    "habits": {"phrase_doubt": NEVER},
    "length of a word": {"letter_rarity": 0.0, "base_rarity": 8.0},
    "top rarity": {"top_rarity": math.inf},
    "drift": {"drift": float(NEVER)},
    "leap words": {"leap_words": 0},
    "telling hits": {"telling": 0.0},
    "sentence ends": {"mid_sentence": 0.0},
    "longest gap": {"longest_gap": 550},
    "bridges": {"bridge": 0.0},
    "places": {"place_gap": float(NEVER)},
    "place share": {"place_share": 0.0},
    "growth": {"growth": 0.0, "threshold": 60.0},
    "least pairs": {"least_pairs": 1},
    "crumbs": {"crumbs": 0.0},
    "edited ratio": {"edited_ratio": float(NEVER)},
    "summaries": {"summary_ratio": float(NEVER)},
    "summary density": {"summary_density": 0.0},
    "summary gap": {"summary_gap": float(NEVER)},
    "summary copied": {"summary_copied": 1.0},
    "least spots": {"least_spots": 2},
    "spot share": {"spot_share": 1.0},
    "spot hits": {"spot_hits": NEVER},
    "summary margin": {"summary_margin": 0.0},
    "stock phrases": {"sentence_rarity": 0.0, "fragment_rarity": 0.0},
    "plain sentences": {"sentence_rarity": math.inf},
    "sure words": {"sure_words": NEVER},
    "overhang": {"overhang": 0},
    "near copies": {"near_letters": 10**6},
    "near sentences": {"near_sentence_rarity": math.inf},
    "sentence share": {"sentence_share": 0.0},
    "noisy copies": {"noisy_rarity": math.inf},
    "settled words": {"settled_words": NEVER},
    "price of a match": {"match_price": 0.01},
    "price of a near copy": {"near_price": 1.5},
    "sparse weight": {"sparse_weight": 1.0},
    "whole short texts": {"whole_words": 0},
    "translations": {"foreign_share": 0.0},
}
PAN = {"min_words": 25}  # those corpora label nothing shorter

Measure = Callable[[], object]


def scored(corpus: Path, findings: Iterator[echoline.Finding], by_pair: bool) -> float:
    rows: list[Row] = list(map(plain, findings))
    truth = read_rows(corpus / "truth.tsv")
    if by_pair:
        asked = {(Path(one["query"]).name, Path(one["searched"]["what"]).name) for one in rows}
        return plagdet([case for case in truth if pair(case) in asked], passages(rows))[0]
    queries = {Path(one["query"]).name for one in rows}
    return plagdet([case for case in truth if pair(case)[0] in queries], passages(rows))[0]


def of_pairs(corpus: Path, stride: int, **options: object) -> Measure:
    pairs = list(echoline.read_pairs(corpus / "pairs.tsv"))[::stride]
    return lambda: scored(corpus, echoline.compare_many(pairs, **options), by_pair=True)


def checker(corpus: Path, scratch: Path, queries: str, stride: int = 1, **options: object):
    store = echoline.open(scratch / corpus.name, create=True)
    store.index(corpus / "src", noisy=options.pop("noisy", None))
    asked = list(echoline.read_documents(sorted((corpus / queries).iterdir())[::stride]))
    return partial(store.check_many, asked, **options)


def of_warehouse(corpus: Path, scratch: Path, stride: int = 1, **options: object) -> Measure:
    check = checker(corpus, scratch, "susp", stride, **options)
    return lambda: scored(corpus, check(), by_pair=False)


def of_answers(corpus: Path) -> Measure:
    pairs = list(echoline.read_pairs(corpus / "pairs.tsv"))
    are_honest = [row["kind"] == "non" for row in read_rows(corpus / "pairs.tsv")]

    def flagged() -> str:
        found = list(zip(echoline.compare_many(pairs), are_honest, strict=True))
        right, wrong = ([f.similarity for f, honest in found if honest == h] for h in (False, True))
        return f"{sum(map(bool, right))} ({sum(right) / len(right):.1%}); {sum(map(bool, wrong))}"

    return flagged


def of_strangers(corpus: Path, scratch: Path) -> Measure:
    """Short passages between texts of which the truth lists none: mostly chance."""
    check = checker(corpus, scratch, "honest")
    return lambda: sum(len(one.passages) for one in check())


def measures(data: Path, scratch: Path) -> dict[str, Measure]:
    return {
        "`pan13-train`, a third": of_pairs(data / "pan13-train", 3, **PAN),
        "`pan09-dev`, a fifth": of_warehouse(data / "pan09-dev", scratch, 5, **PAN),
        "`pan25-dev`": of_pairs(data / "pan25-dev", 1),
        "`rewritten-dev`": of_warehouse(data / "rewritten-dev", scratch),
        "`scanned-dev`": of_warehouse(data / "scanned-dev", scratch),
        "`garbled-dev`": of_warehouse(data / "garbled-dev", scratch, noisy=True),
        "reusing answers flagged (their similarity); honest ones": of_answers(
            data / "short-answers"
        ),
        "passages in honest essays": of_strangers(data / "essays-dev", scratch),
    }


@contextmanager
def changed(values: dict[str, object]) -> Iterator[None]:
    """A translation's settings follow, where they have no value of their own."""
    old = [(settings, dict(vars(settings))) for settings in (SETTINGS, TRANSLATED)]
    shared = {k: v for k, v in values.items() if getattr(TRANSLATED, k) == getattr(SETTINGS, k)}
    vars(SETTINGS).update(values), vars(TRANSLATED).update(shared)
    try:
        yield
    finally:
        for settings, fields in old:
            vars(settings).update(fields)


def values_of(rule: str) -> dict[str, object]:
    name, _, value = rule.partition("=")
    return {name: ast.literal_eval(value)} if value else OFF.get(rule, {})


def rows(rules: list[str], by_name: dict[str, Measure]) -> Iterator[list[object]]:
    for rule in ["nothing", *rules]:
        with changed(values_of(rule)):
            yield [rule, *(measure() for measure in by_name.values())]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("rules", nargs="*", default=list(OFF))
    given = arguments.parse_args()
    with workspace() as scratch:
        by_name = measures(given.data.resolve(), scratch)
        print_table(["switched off", *by_name], rows(given.rules, by_name))
