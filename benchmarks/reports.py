"""How fast a book's report opens and responds, and whether its switches agree with a new search."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

import echoline
import harness

LONGER_PASSAGES = 25  # words
_SETTLING_MS = 5000  # for the browser to finish starting
_PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_CLICK = "(selector) => document.querySelector(selector).click()"
_STEPS = {
    "choose the last passage": "[data-slot=previous]",
    "switch the source off": ".sources input",
    "switch it on again": ".sources input",
    "show the passages by credit": "[value=passages]",
    "show the dot plot": "[value=plots]",
}


def timings(browser: Browser, report: Path) -> Iterator[tuple[str, float, float]]:
    """From each action to the next painted frame: wall time, and CPU time in the whole browser."""
    page, session = browser.new_page(), browser.new_browser_cdp_session()

    def cpu_seconds() -> float:
        return sum(
            one["cpuTime"] for one in session.send("SystemInfo.getProcessInfo")["processInfo"]
        )

    page.wait_for_timeout(_SETTLING_MS)
    for step, selector in {"open": None, **_STEPS}.items():
        spent, started = cpu_seconds(), time.perf_counter()
        page.evaluate(_CLICK, selector) if selector else page.goto(report.as_uri())
        page.evaluate(_PAINTED)
        yield step, time.perf_counter() - started, cpu_seconds() - spent


def agreement(page: Page, corpus: Path, folder: Path) -> Iterator[tuple[object, ...]]:
    """Each query's main source is switched off, and then its short passages."""

    def shown() -> float:
        return float(page.get_attribute("[data-slot=similarity]", "data-share") or "")

    gaps: dict[str, list[float]] = {"--exclude": [], f"--min-words {LONGER_PASSAGES}": []}
    without_source, without_short = gaps.values()
    with echoline.open(folder / corpus.name, create=True) as store:
        # Students who copy one source also match each other, which makes for many overlaps.
        store.index(corpus / "src", corpus / "susp")
        for query in map(echoline.read_one, sorted((corpus / "susp").iterdir())):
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
        yield switch, len(found), found.count(0), max(found, default=0.0)


def main() -> None:
    data = harness.parser(__doc__).parse_args().data
    program = shutil.which(os.environ.get("CHROMIUM", "chromium")) or sys.exit("No Chromium.")
    with harness.workspace() as folder, sync_playwright() as playwright:
        books = [data / f"books/origin-{year}.txt" for year in (1872, 1859)]
        report = folder / "origin.html"
        runs = [harness.echoline("compare", *books, *more) for more in ([], ["--html", report])]
        passages = len(runs[1].records[0]["passages"])
        print(
            f"{passages} passages, {report.stat().st_size / 1e6:.1f} MB, "
            f"{runs[1].cpu_seconds - runs[0].cpu_seconds:.1f} CPU seconds more with --html"
        )
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        harness.print_table(["step", "seconds", "CPU seconds"], timings(browser, report))
        page = browser.new_page()
        harness.print_table(
            ["switch", "queries", "equal", "largest gap"],
            agreement(page, data / "short-answers", folder),
        )


if __name__ == "__main__":
    main()
