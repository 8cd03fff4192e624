"""Hold the shares of `pairs` to those of `compare`, for every two documents of a corpus."""

from itertools import permutations
from pathlib import Path

import echoline
from harness import parser, print_table

STORIES, BOOKS = 200, 80


def measure(name: str, files: list[Path]) -> list[object]:
    with echoline.temporary() as store:
        store.index(*files)
        found = store.pairs()
    shares = {(one.a, one.b): one.a_share for one in found.pairs}
    shares |= {(one.b, one.a): one.b_share for one in found.pairs}
    documents = [echoline.read_one(file) for file in files]
    compared = {
        (finding.query, finding.searched.what): finding
        for finding in echoline.compare_many(permutations(documents, 2))
        if finding.similarity
    }
    excess = [
        share - (compared[both].similarity if both in compared else 0)
        for both, share in shares.items()
    ]
    differing = sum(one < 0 for one in excess), sum(one > 0 for one in excess)
    unlisted = [
        max(one.score for one in compared[both].passages)
        for both in compared.keys() - shares.keys()
    ]
    counts = len(files), len(found.templates), len(shares), *differing, len(unlisted)
    return [name, *counts, max(unlisted, default=0.0)]


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    corpora = {
        "short-answers": sorted((data / "short-answers").glob("s*/*.txt")),
        "c50-dev": sorted((data / "c50-dev").rglob("known/*/*.txt"))[:STORIES],
        "pan09-dev": sorted((data / "pan09-dev/src").iterdir())[:BOOKS],
    }
    columns = (
        "corpus, documents, templates, shares, lower, higher, only `compare` finds, best score"
    )
    print_table(columns.split(", "), (measure(*corpus) for corpus in corpora.items()))
