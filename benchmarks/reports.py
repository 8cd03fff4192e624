"""How fast a book's report opens and responds, and whether its switches agree with a new search."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import echoline
import harness

LONGER_PASSAGES = 25  # words
_PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_CLICK = "(selector) => document.querySelector(selector).click()"
_STEPS = {
    "choose the last passage": "[data-slot=previous]",
    "switch the source off": ".sources input",
    "switch it on again": ".sources input",
    "show the passages by credit": "[value=passages]",
    "show the dot plot": "[value=plots]",
}


def timings(page: Page, report: Path) -> Iterator[tuple[str, float]]:
    """Wall time from each action to the next painted frame."""
    for step, selector in {"open": None, **_STEPS}.items():
        started = time.perf_counter()
        page.evaluate(_CLICK, selector) if selector else page.goto(report.as_uri())
        page.evaluate(_PAINTED)
        yield step, time.perf_counter() - started


def agreement(page: Page, corpus: Path, folder: Path, most: int) -> Iterator[tuple[object, ...]]:
    """Each query's main source is switched off, and then its short passages."""

    def shown() -> float:
        return float(page.get_attribute("[data-slot=similarity]", "data-share") or "")

    gaps: dict[str, list[float]] = {"--exclude": [], f"--min-words {LONGER_PASSAGES}": []}
    without_source, without_short = gaps.values()
    with echoline.open(folder / corpus.name, create=True) as store:
        # Students who copy one source also match each other, which makes for many overlaps.
        store.index(corpus / "src", *[corpus / "susp"] * (corpus.name == "short-answers"))
        for query in map(echoline.read_one, sorted((corpus / "susp").iterdir())[:most]):
            finding = store.check(query)
            if not finding.sources:
                continue
            echoline.report(finding).save(folder / "one.html")
            page.goto((folder / "one.html").as_uri())
            page.evaluate(_CLICK, ".sources input")
            anew = store.check(query, exclude=[finding.sources[0].source])
            without_source.append(abs(shown() - anew.similarity))
            page.evaluate(_CLICK, ".sources input")
            page.fill("[data-slot=minWords]", str(LONGER_PASSAGES))
            anew = store.check(query, min_words=LONGER_PASSAGES)
            without_short.append(abs(shown() - anew.similarity))
    for switch, found in gaps.items():
        yield corpus.name, switch, len(found), found.count(0), max(found, default=0.0)


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--corpora", nargs="*", default=["short-answers", "pan09-dev"])
    parser.add_argument("--queries", type=int, default=100, help="the most, of each corpus")
    arguments = parser.parse_args()
    program = shutil.which(os.environ.get("CHROMIUM", "chromium")) or sys.exit("No Chromium.")
    with harness.workspace() as folder, sync_playwright() as playwright:
        books = [arguments.data / f"books/origin-{year}.txt" for year in (1872, 1859)]
        report = folder / "origin.html"
        runs = [harness.echoline("compare", *books, *more) for more in ([], ["--html", report])]
        passages = len(runs[1].records[0]["passages"])
        print(
            f"{passages} passages, {report.stat().st_size / 1e6:.1f} MB, "
            f"{runs[1].cpu_seconds - runs[0].cpu_seconds:.1f} CPU seconds more with --html"
        )
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        page = browser.new_page()
        harness.print_table(["step", "seconds"], timings(page, report))
        harness.print_table(
            ["corpus", "switch", "queries", "equal", "largest gap"],
            (
                row
                for name in arguments.corpora
                for row in agreement(page, arguments.data / name, folder, arguments.queries)
            ),
        )


if __name__ == "__main__":
    main()
