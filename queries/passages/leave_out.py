"""The parts of a query that are neither searched nor counted: its template and reference lists."""

import numpy as np

from ...indexer.analysis import Analysis
from ...indexer.building.ngrams import ngram_ids
from ...indexer.kernel import Flags, Ints
from ..documents import GivenDocument

# Fewer words in a row than this may be the writer's own, though the template has them too.
_TEMPLATE_RUN = 6


def left_out(
    query: GivenDocument, template: str | None, keep_references: bool, common: Flags | None
) -> dict[str, Flags]:
    """For each reason, the words that it leaves out. No word has two reasons."""
    in_template = _in_template(query, template) if template else np.zeros(len(query), np.bool_)
    if common is not None:
        in_template |= common
    spans = np.array([] if keep_references else query.reference_lists, np.int64).reshape(-1, 2)
    in_references = covered(len(query), *np.searchsorted(query.starts, spans).T)
    return {"template": in_template, "references": in_references & ~in_template}


def covered(size: int, starts: Ints, ends: Ints) -> Flags:
    """Which places lie in any of some ranges."""
    steps = np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1)
    return steps.cumsum()[:size] > 0


def stretches(flags: Flags) -> list[tuple[int, int]]:
    """The ranges over which flags are set."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _in_template(query: Analysis, template: str) -> Flags:
    terms = Analysis(template).terms
    n = max(1, min(_TEMPLATE_RUN, len(terms)))
    in_query, in_template = ngram_ids([query.terms, terms], n)
    places = np.flatnonzero(np.isin(in_query, in_template))
    return covered(len(query), places, places + n)
