"""How much of a real paper is laid to strangers: papers with which it has no author in common.

Strangers seldom copy each other, so nearly all of that is false. The other side is guarded by the
runs of 25 words that one or two sources hold, which must lie in passages that count.
"""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

from lxml import etree

import echoline as package
from echoline.core.ngrams import ngram_hashes
from echoline.indexer.analysis import Analysis
from harness import echoline, parser, print_table, workspace
from scoring import Row

RUN, SHORTEST_BODY = 25, 10_000  # words; characters
FLOATS = ("fig", "fig-group", "table-wrap", "media", "supplementary-material", "boxed-text")


def bodies(folder: Path) -> Iterator[Row]:
    """The prose of research papers, without figures, front matter and back matter."""
    for paper in package.read_documents([folder]):
        article = etree.parse(paper.path)
        etree.strip_elements(article, *FLOATS, "disp-formula", with_tail=False)
        parts = article.xpath("/*/body//*[self::p or self::title][parent::sec or parent::body]")
        text = "\n\n".join(" ".join("".join(one.itertext()).split()) for one in parts)
        if len(text) > SHORTEST_BODY:
            yield {"id": Path(paper.name).stem, "authors": paper.authors, "text": text}


def people(label: str | None) -> set[tuple[str, str]]:
    return {(name[0], name.split()[-1]) for name in (label or "").split("; ") if name}


def laid_to_strangers(finding: Row) -> float:
    ours = people(finding["author"])
    return sum(one["share"] for one in finding["sources"] if not ours & people(one["author"]))


def copies_found(sources: Path, queries: Path, findings: list[Row]) -> float:
    holders = Counter[int]()
    for source in package.read_documents([sources]):
        holders.update(set(ngram_hashes(Analysis(source.text).terms, RUN).tolist()))
    found = []
    for query, finding in zip(package.read_documents([queries]), findings, strict=True):
        text = Analysis(query.text)
        spans = [(p["query_start"], p["query_end"]) for p in finding["passages"] if not p["stock"]]
        spans += [(one["start"], one["end"]) for one in finding["left_out"]]
        middles = text.starts[RUN // 2 :].tolist()
        for run, at in zip(ngram_hashes(text.terms, RUN).tolist(), middles, strict=False):
            if 0 < holders[run] <= 2:
                found.append(any(start <= at < end for start, end in spans))
    return sum(found) / len(found)


def measured(name: str, sources: Path, queries: Path, store: Path, *options: str) -> list[object]:
    echoline("index", "-w", store, sources, *options)
    run = echoline("check", "-w", store, queries, "--jobs", 1)
    shares = list(map(laid_to_strangers, run.records))
    figures = (f"{one:.1%}" for one in (median(shares), quantiles(shares, n=10)[-1], max(shares)))
    cost = f"{run.cpu_seconds / len(shares):.2f}"
    return [name, len(shares), *figures, copies_found(sources, queries, run.records), cost]


def rows(corpus: Path, scratch: Path) -> Iterator[list[object]]:
    plain = [scratch / f"{side}.jsonl" for side in ("src", "susp")]
    for path in plain:
        path.write_text("\n".join(map(json.dumps, bodies(corpus / path.stem))), "utf-8")
    yield measured("Bodies", *plain, scratch / "bodies")
    yield measured("Whole, as JATS", corpus / "src", corpus / "susp", scratch / "whole")
    yield measured("Bodies, with `--meaning`", *plain, scratch / "bodies", "--meaning")


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data.resolve()
    columns = ["median", "ninth decile", "most", "copies found", "CPU seconds for each"]
    with workspace() as folder:
        print_table(["text", "papers", *columns], rows(data / "papers-dev", folder))
