"""Run `pairs` on essays cut from pan09-dev, in some of which a paragraph of another is planted."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from harness import echoline, parser, print_table, workspace
from nightly import pieces

ESSAY_WORDS, PLANTED_PAIRS, PLANTED_WORDS = 1000, 20, 120


def is_prose(text: str) -> bool:
    """The corpus has yearbooks whose entries all share one form, and so really are pairs."""
    return sum(map(text.count, "0123456789")) < len(text) / 200 and "Proofread" not in text


def measure(folder: Path, texts: Iterator[str], count: int) -> list[object]:
    essays, pick = (
        [text.split() for text in islice(filter(is_prose, texts), count)],
        random.Random(count),
    )
    chosen = pick.sample(range(count), 2 * PLANTED_PAIRS)
    planted = list(zip(chosen[::2], chosen[1::2], strict=True))
    for number, (giver, taker) in enumerate(planted):
        taken = essays[giver][300 : 300 + PLANTED_WORDS]
        if number % 2:  # every other one has a fifth of its words replaced
            taken[::5] = pick.sample(essays[taker], len(taken[::5]))
        essays[taker][500 : 500 + PLANTED_WORDS] = taken
    folder.mkdir()
    for number, words in enumerate(essays):
        (folder / str(number)).with_suffix(".txt").write_text(" ".join(words), "utf-8")
    run = echoline("pairs", folder)
    found = {frozenset(int(Path(pair[side]).stem) for side in "ab") for pair in run.records}
    hits = sum(frozenset(pair) in found for pair in planted)
    return [count, hits, len(found) - hits, f"{run.cpu_seconds:.1f}", f"{run.peak_mb:.0f}"]


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--essays", type=int, nargs="+", default=[1000, 10_000])
    given = arguments.parse_args()
    sources = given.data / "pan09-dev" / "src"
    with workspace() as scratch:
        print_table(
            [
                "essays",
                f"planted pairs found, of {PLANTED_PAIRS}",
                "others",
                "CPU seconds",
                "peak MB",
            ],
            (
                measure(scratch / str(n), pieces(sources, ESSAY_WORDS, n // 200), n)
                for n in given.essays
            ),
        )
