"""Nested results as flat rows, for a spreadsheet or a data frame."""

from collections.abc import Iterable, Iterator

from ..api import ConceptSpace, Finding, StyleFinding
from ..core.records import Record
from ..queries.reuse.passages.results import Share

FINDING_COLUMNS = (
    "query similarity similarity_unquoted source kind score words quoted cited same_author "
    "disguised "
    "query_start query_end query_line query_page source_start source_end source_line source_page "
    "query_text source_text also_in searched warnings "
    "author similarity_uncredited evidence closeness common own_submission miscited_as "
    "unexplained_style own_work crowd "
    "stock section similarity_stock similarity_same_author "
    "source_title source_author source_date source_url is_version"
).split()
STYLE_COLUMNS = (
    "query method judged similarity similarity_unquoted score words quoted cited "
    "query_start query_end query_line query_page frequent_words missing_words query_text note"
).split()
CONCEPT_COLUMNS = (
    "document rank words loadings singular_value exponent shuffled_exponent "
    "window_words min_count vocabulary dimensions"
).split()


def finding_rows(findings: Iterable[Finding]) -> Iterator[Record]:
    """A row per passage. A query without any still has a row, which says what was searched."""
    for finding in findings:
        unexplained = (one for one in finding.style_changes or () if not one.explained)
        shared = {
            **vars(finding),
            "words": None,
            "searched": str(finding.searched),
            "warnings": " ".join(f"{one.kind}: {one.message}" for one in finding.warnings),
            "own_work": finding.own_work,
            "unexplained_style": " ".join(f"{c.query_start}-{c.query_end}" for c in unexplained),
        }
        sources = {one.source: _about(one) for one in finding.named_sources}
        for passage in finding.passages:
            others = "; ".join(dict.fromkeys(place.source for place in passage.also_in))
            about = sources.get(passage.source, {})
            yield _row(FINDING_COLUMNS, {**shared, **vars(passage), **about, "also_in": others})
        if not finding.passages:
            yield _row(FINDING_COLUMNS, shared)


def _about(source: Share) -> Record:
    facts = {f"source_{key}": getattr(source, key) for key in ("title", "author", "date", "url")}
    return facts | {"is_version": source.is_version}


def style_rows(findings: Iterable[StyleFinding]) -> Iterator[Record]:
    """A row per passage in another style, or one for a text without any."""
    for finding in findings:
        for passage in finding.passages:
            yield _row(STYLE_COLUMNS, vars(finding) | vars(passage))
        if not finding.passages:
            yield _row(STYLE_COLUMNS, {**vars(finding), "words": None})


def concept_rows(spaces: Iterable[ConceptSpace]) -> Iterator[Record]:
    """A row per concept."""
    for space in spaces:
        for concept in space.concepts:
            yield _row(CONCEPT_COLUMNS, vars(space) | vars(concept))


def _row(columns: list[str], fields: Record) -> Record:
    return {column: fields.get(column) for column in columns}
