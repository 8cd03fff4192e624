"""Every pair of a scope's documents, and their findings for whoever reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from ..core.errors import ResultWarning
from ..core.records import Record, from_row
from ..indexer.document import Document
from ..queries.corpus.pairs.results import Pair, Pairing, Template, one_template
from ..queries.engine.documents import GivenText
from ..queries.engine.macros import call
from ..queries.engine.work import Work
from ..queries.reuse.passages.choice import Match
from ..queries.reuse.passages.results import Finding, Searched
from ..queries.reuse.passages.search import DEFAULT_MIN_WORDS, Options, Search
from ..warehouse.schema import doc_id
from .options import Detection, checked, extra_options
from .searching import Scope, finding_row

_NO_PAIR = ResultWarning(
    "nothing-searched", "Nothing was compared, since fewer than two documents were selected."
)

Text = tuple[GivenText, dict[str, str]]  # with its metadata


def pairs(scope: Scope, options: Detection, min_share: float, work: Work) -> Pairing:
    searcher, settings = scope.selected, checked(options)
    extras = extra_options(options).for_search(searcher.extras)
    rows = call("_pairs", searcher, work, min_share=float(min_share), **settings)
    min_words = options.get("min_words") or DEFAULT_MIN_WORDS
    found = call("templates", searcher, min_words=min_words)
    given = Options(
        "align",
        min_words,
        one_template(options.get("template"), (row["text"] for row in found)),
        options["keep_references"],
        bool(extras.model),
        extras.model,
    )

    @cache
    def text(name: str) -> Text:
        stored = searcher.document(doc_id(name))
        return stored.given, dict(stored.field("metadata"))

    def pair(row: Record) -> Pair:
        matches = row.pop("a_matches"), row.pop("b_matches")
        findings = _Findings((text(row["a"]), text(row["b"])), matches, given, options)
        return Pair(**row, findings=findings)

    return Pairing(
        list(map(pair, rows)),
        [from_row(Template, row) for row in found],
        Searched(scope.description, searcher.documents, searcher.words, bool(extras.model)),
        [_NO_PAIR] if searcher.documents < 2 else [],
        {row[side]: searcher.document(doc_id(row[side])).byline for row in rows for side in "ab"},
    )


@dataclass(frozen=True, eq=False)
class _Findings(Sequence[Finding]):
    """It holds both texts, and so outlives the warehouse."""

    texts: tuple[Text, Text]
    matches: tuple[list[Record], list[Record]]
    options: Options
    settings: Detection

    def __len__(self) -> int:
        return 2

    def __getitem__(self, at: Any) -> Any:
        return self._described[at]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    @cached_property
    def _described(self) -> list[Finding]:
        return [self._finding(0), self._finding(1)]

    def _finding(self, side: int) -> Finding:
        (query, labels), (source, _) = self.texts[side], self.texts[1 - side]
        ours, theirs = ([from_row(Match, row) for row in self.matches[n]] for n in (side, 1 - side))
        name, other = query.name or "", source.name or ""
        search = Search(query, source, self.options)
        (row,) = call(
            "_side_finding", search=search, matches=ours, theirs=theirs, doc_id=doc_id(other)
        )
        document = Document(
            name,
            query.text,
            author=query.author,
            metadata=labels,
            hand_in=query.hand_in,
            title=query.title,
            url=query.url,
            date=query.date,
        )
        return from_row(Finding, finding_row(row, document, other, self.settings))
