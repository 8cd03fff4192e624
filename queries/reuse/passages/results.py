"""A finding and its parts. docs/findings.md explains each field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from ....core.byline import Byline, HandIn, OwnReason
from ....core.errors import ResultWarning
from ....core.imprint import Imprint
from ....core.links import web_link
from ....core.outline import Section
from ....core.records import Added
from ....core.wording import counted
from ..meaning.results import SentencePair
from ..quotations.results import Quotation

Kind = Literal["verbatim", "edited", "summary", "rewritten", "translated"]
Reason = Literal[
    "template", "references", "section", "quotation", "reuse", "verse", "table", "language"
]
COMMON_SOURCE = "(a common source)"  # in `sources`, for the passages that are `common`
# It names nobody, since a finding's warnings go to its writer too.
PROBABLY_OWN = ResultWarning(
    "probably-own",
    "A source that is marked “probably their own” seems to be by the same person or group, but "
    "only a likeness of names says so, and so it counts. If it is theirs, give both documents the "
    "same author and check again.",
)
# With these a figure may be too high, and with any other too low.
DOUBTS = PROBABLY_OWN.kind, "same-file", "same-submissions", "no-such-section"


@dataclass(frozen=True)
class Place:
    """Where some text stands in the query and in one source, in code points."""

    query_start: int
    query_end: int
    source: str
    source_start: int
    source_end: int
    kind: Kind
    score: float


@dataclass(frozen=True)
class Excerpt(Place):
    """What is known of a passage apart from the other passages."""

    closeness: float  # the share of its words in runs of three that the source has too
    quoted: bool
    cited: bool
    excused: bool  # quoted, and short or cited
    miscited_as: str | None  # the name in its citation, if the source is by someone else
    common: bool
    same_author: bool
    own_submission: bool
    disguises: list[str]
    first_word: int
    words: int
    query_line: int
    source_line: int
    query_page: int | None
    source_page: int | None
    source_text: str
    # Of a passage that is rewritten or translated.
    query_language: str | None
    source_language: str | None
    sentences: list[SentencePair]
    crowd: int | None = field(default=None, kw_only=True)  # how many hold it, if not all are listed
    # Wording that tells of no one source. Its `source` is an example, and may not be in `sources`.
    stock: bool = field(default=False, kw_only=True)
    section: str | None = field(default=None, kw_only=True)  # the heading that it stands under


@dataclass(frozen=True)
class DescribedMatch:
    """What the detector found in one source, whether or not a better source has the passage."""

    whole: Excerpt
    pieces: list[Excerpt]  # where its credit changes; else empty
    source_chars: int
    dropped: str  # the source's text before it that the query lacks, if that is a version of it


@dataclass(frozen=True)
class Passage(Excerpt):
    query_text: str
    also_in: list[Place]
    disguised: bool
    counted_words: int  # those that no better passage has counted already
    doc_id: int | None

    def kept_words(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """The stretches of `query_text` and of `source_text` that the other one has too."""
        if self.sentences:
            words = [one for sentence in self.sentences for one in sentence.words]
            here, there = self.query_start, self.source_start
            return (
                sorted({(one.query_start - here, one.query_end - here) for one in words}),
                sorted({(one.source_start - there, one.source_end - there) for one in words}),
            )
        from .word_diff import WordDiff  # it loads numba

        both = WordDiff(self.query_text, self.source_text)
        return both.kept(0), both.kept(1)


@dataclass(frozen=True)
class Share:
    source: str
    share: float  # that is counted to it
    holds: float  # all of the query that it has, though other sources have it too
    author: str | None = None
    submission: bool = False  # a peer, or what a student handed in
    own_submission: bool = False
    common: bool = False  # it holds only passages that are
    own_reason: OwnReason | None = None  # why it is by the query's own author
    probably_own: bool = False
    hand_in: HandIn | None = None
    peer: Added[str | None] = field(default=None, repr=False)  # the other query that it is
    title: str | None = None
    url: str | None = None  # as it was given. Only `link` is safe to follow
    date: str | None = None
    is_version: bool = False  # it is another version of the query
    fields: Added[Mapping[str, Any] | None] = field(default=None, hash=False)

    @property
    def imprint(self) -> Imprint:
        return Imprint(self.title, self.url, self.date)

    @property
    def link(self) -> str | None:
        return web_link(self.url)

    @property
    def byline(self) -> Byline:
        return Byline.of(self.author, self.hand_in)


@dataclass(frozen=True)
class SectionFigures:
    """A section of the query with its subsections. Its shares are of its own `words`."""

    title: str
    level: int  # 1 for the outermost
    start: int
    end: int
    words: int  # less those left out
    similarity: float
    similarity_unquoted: float
    similarity_stock: float
    skipped: bool


@dataclass(frozen=True)
class LeftOut:
    reason: Reason
    start: int
    end: int
    words: int


_LEFT_OUT: dict[Reason, str] = {
    "template": "the template",
    "references": "the reference list",
    "section": "the sections that were skipped",
    "quotation": "quotation",
    "reuse": "text that another document has too",
    "verse": "verse or short lines",
    "table": "a table or list",
    "language": "another language or a word list",
}


def left_out_notes(spans: Sequence[LeftOut]) -> list[str]:
    """A sentence for each reason."""
    return [
        f"Left out: {counted(words, 'word')} of {what}."
        for reason, what in _LEFT_OUT.items()
        if (words := sum(span.words for span in spans if span.reason == reason))
    ]


@dataclass(frozen=True)
class StyleChange:
    """A passage in another style, held against the reused ones."""

    query_start: int
    query_end: int
    query_line: int
    query_page: int | None
    words: int
    score: float
    reused: float  # the share of it that lies in the finding's passages
    explained: bool  # by those. If not, a source may be missing
    query_text: str

    @property
    def headline(self) -> str:
        where = f"Page {self.query_page}" if self.query_page else f"Line {self.query_line}"
        why = "A reused passage explains it." if self.explained else "A source may be missing here."
        return f"{where}: {counted(self.words, 'word')} in another style. {why}"

    @property
    def excerpt(self) -> str:
        text = self.query_text
        return f"{text[:200]} […] {text[-200:]}" if len(text) > 600 else text


@dataclass(frozen=True)
class Searched:
    what: Added[str]
    documents: int
    words: int
    meaning: bool = False  # whether translations and free rewording were searched
    web: Added[bool] = False

    def __str__(self) -> str:
        documents = counted(self.documents, "document")
        size = f"Searched {self.what}: {documents}, {self.words:,} words."
        return f"{size} {self.omissions}"

    @property
    def omissions(self) -> str:
        web = "The web was not searched."
        if self.meaning:
            return web
        return f"{web} Nor were translations and free rewording, which need --meaning."


@dataclass(frozen=True)
class Finding:
    query: Added[str]
    author: Added[str | None]
    metadata: Added[Mapping[str, str]]
    similarity: Added[float]
    similarity_unquoted: Added[float]
    similarity_uncredited: Added[float]
    similarity_by_kind: Added[Mapping[Kind, float]]
    evidence: Added[float]  # from 0 to 1; it ranks a class
    passages: list[Passage]
    sources: list[Share]
    words: int  # the query's words, less those left out
    left_out: list[LeftOut]
    searched: Searched
    warnings: list[ResultWarning]
    # For reports, and in no record: the query's text, the options that were given, every match
    # (best first), and the time of the search.
    text: Added[str] = field(repr=False, compare=False)
    settings: Added[Mapping[str, object]] = field(repr=False, compare=False)
    matches: list[DescribedMatch] = field(repr=False, compare=False)
    searched_at: Added[datetime] = field(
        repr=False, compare=False, default_factory=lambda: datetime.now().astimezone()
    )
    # Only on request.
    style_changes: Added[list[StyleChange] | None] = None
    style_note: Added[str | None] = None
    hand_in: Added[HandIn | None] = None
    title: Added[str | None] = None
    url: Added[str | None] = None
    date: Added[str | None] = None
    similarity_stock: float = 0.0
    similarity_same_author: float = 0.0  # the part of `similarity` from its authors' other work
    sections: list[SectionFigures] = field(default_factory=list)
    excluded_versions: list[Share] = field(default_factory=list)  # set aside, on request
    quotations: list[Quotation] = field(default_factory=list)  # they change no figure
    # In no record: the documents that hold only stock wording of it, and those that it quotes.
    stock_sources: list[Share] = field(default_factory=list, repr=False, compare=False)
    quoted_sources: list[Share] = field(default_factory=list, repr=False, compare=False)
    marked_sections: Added[list[Section]] = field(default_factory=list, repr=False, compare=False)

    @property
    def named_sources(self) -> list[Share]:
        """Every document that it tells of, also those that are not among `sources`."""
        matched = [*self.sources, *self.excluded_versions, *self.stock_sources]
        names = {one.source for one in matched}
        return matched + [one for one in self.quoted_sources if one.source not in names]

    @property
    def byline(self) -> Byline:
        return Byline.of(self.author, self.hand_in)

    @property
    def bylines(self) -> dict[str, Byline]:
        """Of the query and of every source, by name."""
        return {one.source: one.byline for one in self.named_sources} | {self.query: self.byline}

    @property
    def own_work(self) -> str | None:
        """What was not counted because it is the author's own: how much, and why."""
        if not (own := [one for one in self.sources if one.own_submission]):
            return None
        passages = (one for one in self.passages if one.own_submission and not one.stock)
        words = {at for p in passages for at in range(p.first_word, p.first_word + p.words)}
        reasons = dict.fromkeys(one.own_reason or "same name" for one in own)
        return f"{counted(len(words), 'word')}, {' or '.join(reasons)}"

    @property
    def skipped_sections(self) -> list[str]:
        """Their titles, without those of their subsections."""
        titles, reached = [], 0
        for one in self.sections:
            if one.skipped and one.start >= reached:
                titles.append(one.title)
                reached = one.end
        return titles

    @property
    def has_unexplained_style(self) -> bool:
        return any(not change.explained for change in self.style_changes or ())

    @property
    def rank(self) -> tuple[float, float, int, str]:
        """Sorts the strongest evidence first."""
        return -round(self.evidence, 6), -self.similarity, -self.words, self.query
