"""Switch each rule of the detector off in turn, and show what it was worth on the tuning corpora.

A rule that moves no figure here, and no test, should be deleted. Names after DATA choose rules, and
NAME=VALUE tries another value. With --meaning, the rules are those of the search by meaning.
"""

import ast
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

import echoline
from echoline.core.records import plain
from echoline.queries.reuse.alignment.settings import SETTINGS, TRANSLATED
from echoline.queries.reuse.evidence.settings import SETTINGS as EVIDENCE
from echoline.queries.reuse.meaning.settings import SETTINGS as MEANING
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
    "summary copied": {"summary_copied": 1.0},
    "spot share": {"spot_share": 1.0},
    "summary gap": {"summary_gap": float(NEVER)},
    "least spots": {"least_spots": 2},
    "spot hits": {"spot_hits": NEVER},
    "summary margin": {"summary_margin": 0.0},
    "stock phrases": {"sentence_rarity": 0.0, "fragment_rarity": 0.0},
    "plain sentences": {"sentence_rarity": math.inf},
    "sure words": {"sure_words": NEVER},
    "overhang": {"overhang": 0},
    "near copies": {"near_letters": 10**6},
    "noisy copies": {"noisy_rarity": math.inf},
    "settled words": {"settled_words": NEVER},
    "price of a match": {"match_price": 0.01},
    "price of a near copy": {"near_price": 1.5},
    "whole short texts": {"whole_words": 0},
    "translations": {"foreign_share": 0.0},
    "document frequencies": {"power": 0.0},
    "wording": {"joints": 0},
    "stock wording": {"few": NEVER},
    "mosaics": {"pieces": NEVER},
}
MEANING_OFF: dict[str, dict[str, object]] = {
    "inside of matches": {"inside": NEVER},
    "context": {"context": 0},
    "band": {"band": NEVER},
    "foreign windows": {"foreign": 1.0},
    "floor": {"floor": 0.0},
    "sure windows": {"sure": math.inf},
    "edges": {"edged": -NEVER},
    "copies as rivals": {"copy": 2.0},
    "share of words": {"per_word_share": 0.0, "base": (-14.0, -13.0)},
    "step": {"step": 8.5},
    "miss": {"miss": 0.0},
    "doubt": {"doubt": (0.0, 0.0)},
    "subject": {"per_subject": 0.0},
    "least rival": {"least_rival": 0.0},
    "evidence of words": {"per_nat": 0.0},
    "most nats": {"most_nats": math.inf},
    "close chains": {"close_score": -math.inf},
    "close density": {"close_density": float(NEVER)},
    "growth": {"growth": 0.0},
    "beside a copy": {"beside": -math.inf},
    "gaps": {"gap": -1},
    "fewest added": {"fewest_added": 0},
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
    store.index(corpus / "src", noisy=options.pop("noisy", None), meaning=options.get("meaning"))
    asked = list(echoline.read_documents(sorted((corpus / queries).iterdir())[::stride]))
    return partial(store.check_many, asked, **options)


def of_warehouse(corpus: Path, scratch: Path, stride: int = 1, **options: object) -> Measure:
    check = checker(corpus, scratch, "susp", stride, **options)
    return lambda: scored(corpus, check(), by_pair=False)


def of_answers(corpus: Path, **options: object) -> Measure:
    pairs = list(echoline.read_pairs(corpus / "pairs.tsv"))
    are_honest = [row["kind"] == "non" for row in read_rows(corpus / "pairs.tsv")]

    def flagged() -> str:
        found = list(zip(echoline.compare_many(pairs, **options), are_honest, strict=True))
        right, wrong = ([f.similarity for f, honest in found if honest == h] for h in (False, True))
        return f"{sum(map(bool, right))} ({sum(right) / len(right):.1%}); {sum(map(bool, wrong))}"

    return flagged


def of_strangers(corpus: Path, scratch: Path, **options: object) -> Measure:
    """Short passages between texts of which the truth lists none: mostly chance."""
    check = checker(corpus, scratch, "honest", **options)
    return lambda: sum(len(one.passages) for one in check())


def of_neighbours(corpus: Path) -> Measure:
    """A journalist's next story is often on the same subject, and seldom sums the last one up."""
    pairs = list(pairwise(echoline.read_documents([corpus / "all/known"])))

    def flagged() -> str:
        found = list(echoline.compare_many(pairs))
        summaries = sum(bool(one.similarity_by_kind["summary"]) for one in found)
        return f"{sum(bool(one.passages) for one in found)}; {summaries}"

    return flagged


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
        "neighbouring stories with a passage; with a summary": of_neighbours(data / "c50-dev"),
    }


def meaning_measures(data: Path, scratch: Path) -> dict[str, Measure]:
    return {
        **{
            f"`{name}`": of_warehouse(data / name, scratch, 2, meaning=True)
            for name in ("translated-dev", "rewritten-dev", "essays-dev")
        },
        "`pan25-dev`, a quarter": of_pairs(data / "pan25-dev", 4, meaning=True),
        "reusing answers flagged (their similarity); honest ones": of_answers(
            data / "short-answers", meaning=True
        ),
        "passages in honest essays": of_strangers(data / "essays-dev", scratch, meaning=True),
    }


def encode_once() -> None:
    """Each rule would have the encoder read nearly the same sentences again."""
    from echoline.indexer.meaning.model import Model

    encode, known = Model.sentences, {}

    def remembered(model: Model, texts: list[str], language: str) -> np.ndarray:
        new = [text for text in texts if (text, language) not in known]
        vectors = encode(model, new, language)
        known.update(zip(((text, language) for text in new), vectors, strict=True))
        return np.array([known[text, language] for text in texts]) if texts else vectors

    Model.sentences = remembered


@contextmanager
def changed(values: dict[str, object], every: list[object]) -> Iterator[None]:
    """The first settings that have a name get its value. Later ones follow, if they agreed."""
    old = [(settings, dict(vars(settings))) for settings in every]
    for name, value in values.items():
        first = next(fields[name] for _, fields in old if name in fields)
        for settings, fields in old:
            if fields.get(name) == first:
                vars(settings)[name] = value
    try:
        yield
    finally:
        for settings, fields in old:
            vars(settings).update(fields)


def rows(rules: list[str], by_name: dict[str, Measure], meaning: bool) -> Iterator[list[object]]:
    off, settings = (MEANING_OFF, [MEANING]) if meaning else (OFF, [SETTINGS, TRANSLATED])
    for rule in rules or ["nothing", *off]:
        given = (one.split("=") for one in rule.split(";") if "=" in one)
        values = off.get(rule) or {name: ast.literal_eval(value) for name, value in given}
        with changed(values, [*settings, EVIDENCE]):
            yield [rule, *(measure() for measure in by_name.values())]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("rules", nargs="*")
    arguments.add_argument("--meaning", action="store_true")
    given = arguments.parse_args()
    with workspace() as scratch:
        if given.meaning:
            encode_once()
        by_name = (meaning_measures if given.meaning else measures)(given.data.resolve(), scratch)
        print_table(["switched off", *by_name], rows(given.rules, by_name, given.meaning))
