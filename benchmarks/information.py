"""Entropy and divergence on Markov sources; keywords and concepts on books; and what they cost."""

import os
import subprocess
import sys
from bisect import bisect
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import echoline
import harness
from harness import print_table

SIZES = (10**4, 10**5, 10**6)
SOURCES = ((2, 1), (2, 6), (4, 3), (26, 1), (26, 2))  # symbols, and order
# The exponent in Degli Esposti's slides, and the dimensions at which it was fitted.
SLIDES = {"moby-dick": (0.44, 70), "tom-sawyer": (0.47, 40), "relativity": (0.85, 50)}


class Markov:
    """A row of random probabilities for each context."""

    def __init__(self, symbols: int, order: int, random: np.random.Generator) -> None:
        self.rows = 0.9 * random.dirichlet([0.7] * symbols, symbols**order) + 0.1 / symbols
        self.random = random

    def cross_entropy(self, other: "Markov") -> float:
        contexts, symbols = self.rows.shape
        stationary = np.full(contexts, 1 / contexts)
        for _ in range(2000):
            stationary = (stationary[:, None] * self.rows).reshape(symbols, contexts).sum(axis=0)
        return float(-stationary @ (self.rows * np.log2(other.rows)).sum(axis=1))

    def text(self, size: int) -> str:
        contexts, symbols = self.rows.shape
        bounds, context, letters = self.rows.cumsum(axis=1)[:, :-1].tolist(), 0, bytearray()
        for draw in self.random.random(size).tolist():
            symbol = bisect(bounds[context], draw)
            letters.append(ord("a") + symbol)
            context = (context * symbols + symbol) % contexts
        return letters.decode()


def markov(_: Path) -> None:
    errors: dict[str, dict[str, dict[int, list[float]]]] = {"entropy": {}, "divergence": {}}
    random = np.random.default_rng(1)
    for shape in SOURCES:
        source, other = Markov(*shape, random), Markov(*shape, random)
        entropy = source.cross_entropy(source)
        divergence = source.cross_entropy(other) - entropy
        for size in SIZES:
            for one in echoline.entropy(source.text(size), other.text(size)):
                pairs = (one.bits_per_char, entropy), (one.divergence, divergence)
                for by_method, (found, true) in zip(errors.values(), pairs, strict=True):
                    if found is not None:
                        by_size = by_method.setdefault(one.method, {})
                        by_size.setdefault(size, []).append(abs(found / true - 1))
    for measure, by_method in errors.items():
        print_table(
            [measure, *(f"{size:,}" for size in SIZES), f"worst at {SIZES[-1]:,}"],
            (
                [method, *(f"{e:.2%}" for e in [*map(np.mean, by.values()), max(by[SIZES[-1]])])]
                for method, by in by_method.items()
            ),
        )


def books(data: Path) -> None:
    texts = {name: echoline.read_one(data / "books" / f"{name}.txt") for name in SLIDES}
    spaces = {name: echoline.concepts(text) for name, text in texts.items()}
    print_table(
        ["book", "keywords", "first concept"],
        (
            [name, " ".join(k.word for k in echoline.keywords(text, 10)), space.concepts[0].label]
            for (name, text), space in zip(texts.items(), spaces.values(), strict=True)
        ),
    )

    def exponents() -> Iterator[list[object]]:
        for name, (published, dimensions) in SLIDES.items():
            space = spaces[name]
            theirs = echoline.concepts(texts[name], dimensions=dimensions)
            figures = [published, space.exponent, space.shuffled_exponent, theirs.exponent]
            figures += [_plain_fit(space, 400, 4000), _plain_fit(space, 200, 2000)]
            sizes = space.min_count, space.vocabulary, space.dimensions
            yield [name, *(f"{figure:z.2f}" for figure in figures), *sizes]

    columns = "slides|exponent|shuffled|at the slides' dimensions|unweighted|from 200 to 2,000"
    print_table(["book", *columns.split("|"), "threshold", "stems", "dimensions"], exponents())


def _plain_fit(space: echoline.ConceptSpace, first: int, last: int) -> float:
    """The exponent by unweighted least squares, to show how much the way of fitting matters."""
    points = np.array([space.lags, space.correlations])
    return -np.polyfit(*np.log(points[:, (points[0] >= first) & (points[0] <= last)]), 1)[0]


def commands(data: Path) -> None:
    book, other = (data / "books" / f"{name}.txt" for name in ("moby-dick", "origin-1872"))
    with TemporaryDirectory() as folder:
        html = "--html", Path(folder, "report.html")

        def costs() -> Iterator[list[object]]:
            for name, *more in (
                ["entropy"],
                ["entropy", "--against", other],
                ["keywords"],
                ["concepts"],
            ):
                harness.echoline(name, data / "books" / "relativity.txt", *more)  # compiles
                plain, drawn = (harness.echoline(name, book, *more, *end) for end in ((), html))
                seconds = (f"{run.cpu_seconds:.1f}" for run in (plain, drawn))
                yield [" ".join([name, *map(str, more[:1])]), *seconds]

        print_table(["on Moby-Dick", "CPU s", "with --html"], costs())


def growth(data: Path) -> None:
    size = len(echoline.read_one(data / "books" / "moby-dick.txt").text)
    prose = ""
    for path in sorted((data / "pan09-dev" / "src").iterdir()):
        if len(prose) < 10 * size:
            prose += echoline.read_one(path).text
    texts = {"prose": prose, "xxx": "x" * 10 * size, "x x x": "x " * 5 * size}

    def costs() -> Iterator[list[object]]:
        for command, (kind, text) in product(("entropy", "keywords", "concepts"), texts.items()):
            once, tenfold = (_seconds(command, text[:end]) for end in (size, 10 * size))
            yield [command, kind, *(f"{n:.1f}" for n in (once, tenfold, tenfold / once))]

    print_table(["", "text", f"CPU s, {size:,} characters", "ten times as many", "ratio"], costs())


def _seconds(command: str, text: str) -> float:
    """One word has no keywords or concepts, and then it is the message that is timed."""
    before = os.times()
    run = subprocess.run(
        [*harness.ECHOLINE, command, "-"], input=text.encode(), capture_output=True
    )
    if run.returncode and b"too short" not in run.stderr:
        sys.exit(run.stderr.decode())
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (markov, books, commands, growth)}
    parser = harness.parser(__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    for name in arguments.only or parts:
        parts[name](arguments.data)
