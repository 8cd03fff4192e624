"""The counting macros as tables that are filtered, sorted and cut into pages.

What is shown and what is downloaded come from one query, so they cannot differ.
"""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, Field

from ...core.errors import UsageError
from ...queries.engine.sandbox import Sandbox
from ...queries.engine.searcher import Searcher
from ..schemas import Body, Count, Line, Name, Text
from .choice import Condition, chosen

Conditions = Annotated[list[Condition], Field(max_length=16)]
Pattern = Annotated[Text, Field(min_length=1, max_length=2000)]
Length = Annotated[int, Field(ge=1, le=100)]
LeastCount = Annotated[int, Field(ge=1, le=2**31)]


class Table(Body):
    """The fields that a kind adds are the arguments of its macro."""

    searched: ClassVar[str]  # the text in which `having` is looked for
    ties: ClassVar[str]  # an order that is total, so that no row is on two pages
    first_order: ClassVar[str | None] = None

    kind: str
    unit: Literal["word", "cased", "term", "stem", "wordlen", "t9"] = "word"
    within: Literal["document", "sentence"] = "document"
    among: Conditions = Field(default_factory=list)
    having: Line = ""
    offset: Count = 0
    limit: Annotated[int, Field(ge=1, le=10_000)] = 50

    def columns(self) -> list[str]:
        raise NotImplementedError

    def source(self, sides: dict[str, list[int]]) -> tuple[str, dict[str, Any]]:
        """The FROM and WHERE of its query, and their parameters."""
        ours = {*Table.model_fields, "against", "order", "descending"} - {"unit", "within"}
        given = self.model_dump(exclude=ours, exclude_none=True) | sides
        call = f"{self.kind}({', '.join(f'{_quoted(name)} := ${name}' for name in given)})"
        if not self.having:
            return f"FROM {call}", given
        fits = f"contains({_folded(self.searched)}, {_folded('$having')})"
        return f"FROM {call} WHERE {fits}", given | {"having": self.having}


class Concordance(Table):
    searched = "before || match || after"

    kind: Literal["concordance"]
    pattern: Pattern
    context_words: Annotated[int, Field(ge=0, le=100)] = 8
    sort: Line | None = None

    def columns(self) -> list[str]:
        return ["name", "before", "match", "after", "start_char", "end_char"]


class Counts(Table):
    order: Name | None = None
    descending: bool = True

    def ordering(self) -> str:
        if not self.order:
            return ", ".join(filter(None, (self.first_order, self.ties)))
        if self.order not in self.columns():
            raise UsageError(f"The rows can be sorted by {', '.join(self.columns())}.")
        way = "DESC" if self.descending else "ASC"
        numeric = f"try_cast(grp AS DOUBLE) {way}, " if self.order == "grp" else ""
        return f"{numeric}{self.order} {way}, {self.ties}"


class Distribution(Counts):
    searched, ties = "grp", "try_cast(grp AS DOUBLE), grp"

    kind: Literal["distribution"]
    pattern: Pattern
    by: Name

    def columns(self) -> list[str]:
        return ["grp", "occurrences", "per_million", "documents", "all_words", "all_documents"]


class Frequencies(Counts):
    searched, ties, first_order = "ngram", "ngram, grp", "occurrences DESC"

    kind: Literal["frequencies"]
    n: Length = 1
    by: Name | None = None
    min_count: LeastCount = 1

    def columns(self) -> list[str]:
        return ["ngram", *(["grp"] if self.by else []), "occurrences", "per_million", "documents"]


class Collocates(Counts):
    searched, ties, first_order = "word", "word", "score DESC"

    kind: Literal["collocates"]
    word: Pattern
    span: Annotated[int, Field(ge=1, le=1000)] = 5

    def columns(self) -> list[str]:
        counts = ["together", "on_left", "on_right", "occurrences"]
        return ["word", *counts, "score", "log_dice", "pmi", "mi3", "t_score", "z_score"]


class Keyness(Counts):
    searched, ties, first_order = "ngram", "ngram", "score DESC"

    kind: Literal["keyness"]
    against: Conditions = Field(default_factory=list)
    n: Length = 1
    min_count: LeastCount = 1

    def columns(self) -> list[str]:
        rates = ["per_million", "per_million_against"]
        return ["ngram", "occurrences", "occurrences_against", "score", "log_ratio", *rates]


AnyTable = Concordance | Distribution | Frequencies | Collocates | Keyness


class Page(BaseModel):
    columns: list[str]
    rows: list[list[Any]]
    total: int  # rows, on all pages
    documents: int  # that were chosen


def page_of(sandbox: Sandbox, searcher: Searcher, table: AnyTable, most: int | None) -> Page:
    """With `most` it has all the rows, whatever the offset and the limit, or is refused."""
    among, sides = chosen(searcher, table.among), {}
    if isinstance(table, Keyness):
        if not table.among:
            raise UsageError("Say which documents are to be compared with the others.")
        sides["among"] = _ids(among)
        if table.against:
            sides["against"] = _ids(chosen(searcher, table.against))
    elif isinstance(table, Distribution) and table.among:
        sides["among"] = _ids(among)  # its field may be one that only the others have
    else:
        searcher = among
    source, params = table.source(sides)
    offset, limit = (0, most) if most else (table.offset, table.limit)
    columns, cut = ", ".join(table.columns()), f"LIMIT {limit} OFFSET {offset}"

    def count() -> int:
        return int(sandbox.rows(searcher, f"SELECT count(*) {source}", params, 1)[1][0][0])

    if isinstance(table, Concordance):
        # A total needs no lines, so it is cheapest alone.
        _require_few(total := count(), most)
        rows = sandbox.rows(searcher, f"SELECT {columns} {source} {cut}", params, limit)[1]
    else:
        query = f"SELECT {columns}, count(*) OVER () {source} ORDER BY {table.ordering()} {cut}"
        counted = sandbox.rows(searcher, query, params, limit)[1]
        rows = [row[:-1] for row in counted]
        _require_few(total := counted[0][-1] if counted else offset and count(), most)
    return Page.model_construct(
        columns=table.columns(), rows=rows, total=total, documents=among.documents
    )


def _ids(searcher: Searcher) -> list[int]:
    return list(searcher.doc_ids[searcher.numbers].tolist())


def _require_few(total: int, most: int | None) -> None:
    if most and total > most:
        raise UsageError(
            f"There are {total:,} rows, and a download may have {most:,}. "
            "Filter them, or choose fewer documents."
        )


def _quoted(name: str) -> str:
    return f'"{name}"'


def _folded(text: str) -> str:
    """A line break in a text is shown as a space."""
    return rf"lower(regexp_replace({text}, '\s+', ' ', 'g'))"
