"""The two kinds of document that a query meets: stored ones, and those given as text."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sized
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from ...core.byline import NOBODY, Byline, HandIn, OwnReason
from ...core.errors import DamageError
from ...core.fields import Fields
from ...core.imprint import Imprint
from ...core.intervals import Span
from ...core.kernel import Flags, Floats, Hashes, Ints
from ...core.outline import Section, sections_of
from ...core.packed import Packed
from ...core.searching import gather
from ...indexer.analysis import Analysed, Analysis, Stems, detect_language, stems_in, word_offsets
from ...indexer.analysis.lengths import Ruler, word_lengths
from ...indexer.analysis.letters import Letters
from ...indexer.document import AFTER_PAGES, Document, end_of_pages
from ...indexer.headings import plain_sections
from ...warehouse.schema import DOCUMENTS, TEXTS, TOKENS, VOCABULARY, Table, hand_in_of
from ...warehouse.segment import Segment
from ..citations import Credit, ReferenceLists
from .shards import LOCAL, Shards

Make = TypeVar("Make", bound=Callable[..., Sized])

_OVERHEAD = 500  # words that a document weighs in a cache, beyond its own
_LENGTHS: "WeakKeyDictionary[Segment | FetchedVocabulary, Floats | None]" = WeakKeyDictionary()


class _Document(Analysed):
    """Its words, with the places that a reader looks for and the credit that it gives."""

    pages: list[int]
    imprint: Imprint
    marked_sections: tuple[Section, ...]
    is_trusted = True  # its byline may be held against stored submissions
    is_veiled = False  # who asks may not learn whose it is

    def span(self, first: int, stop: int) -> Span:
        """Where some words start and end, in code points."""
        starts, _ = self.offsets(slice(first, first + 1))
        _, ends = self.offsets(slice(stop - 1, stop))
        return int(starts[0]), int(ends[0])

    def line_and_page(self, at: int) -> tuple[int, int | None]:
        page = bisect_right(self.pages, at)
        is_note = page and page == len(self.pages) and AFTER_PAGES in self.text[self.pages[-1] : at]
        return int(self.lines(at)), None if is_note else page or None

    def lines(self, places: int | Ints) -> Ints:
        """The line of each of some code points, from 1."""
        return 1 + self._line_ends.searchsorted(places)

    @cached_property
    def credit(self) -> Credit:
        return Credit(self, self._reference_lists)

    @cached_property
    def _reference_lists(self) -> ReferenceLists:
        return ReferenceLists(self.text, self.marked_sections)

    @cached_property
    def references(self) -> Ints:
        """The first word of each entry of its reference lists, and the one past its last."""
        entries = np.array(self._reference_lists.entries, np.int64).reshape(-1, 2)
        return np.searchsorted(self.starts, entries) if len(entries) else entries

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        """Those of its markup, or else those that the text plainly has."""
        return self.marked_sections or plain_sections(
            self.text[: end_of_pages(self.text, self.pages)]
        )

    @cached_property
    def _line_ends(self) -> Ints:
        points = np.frombuffer(self.text.encode("latin-1", "replace"), np.uint8)  # a byte each
        is_end = points == ord("\n")
        if "\r" in self.text:
            is_end |= (points == ord("\r")) & ~np.roll(is_end, -1)
        return np.flatnonzero(is_end)


class StoredDocument(_Document):
    """Its words come from the index; its text is read only if asked."""

    def __init__(self, segment: Segment, slot: int, shards: Shards = LOCAL) -> None:
        self.segment, self.slot, self.shards = segment, slot, shards
        self.first, end = segment.starts[slot : slot + 2].tolist()  # among the segment's tokens
        self._words = int(end - 1 - self.first)
        self._stems: dict[str, Stems] = {}

    def __len__(self) -> int:
        return self._words

    def field(self, name: str) -> Any:
        return self.segment.column(DOCUMENTS, name)[int(self.segment.rows[self.slot])].as_py()

    @cached_property
    def doc_id(self) -> int:
        return int(self.segment.doc_ids[self.slot])

    @cached_property
    def name(self) -> str:
        return str(self.field("name"))

    @cached_property
    def language(self) -> str:
        return str(self.field("language"))

    @cached_property
    def byline(self) -> Byline:
        if not (author := self.field("author")):
            return NOBODY
        return Byline(author, tuple(self.field("authors")), hand_in_of(self.field("hand_in")))

    @property
    def author(self) -> str | None:
        return self.byline.author

    @cached_property
    def is_submission(self) -> bool:
        """Whether a student handed it in."""
        return bool(self.byline.hand_in) or "submission" in dict(self.field("metadata"))

    @cached_property
    def pages(self) -> list[int]:  # type: ignore[override]
        return list(self.field("pages"))

    @cached_property
    def imprint(self) -> Imprint:  # type: ignore[override]
        return Imprint(*map(self.field, Imprint._fields))

    @cached_property
    def fields(self) -> Fields:
        return Fields(self.field("fields"))

    @cached_property
    def marked_sections(self) -> tuple[Section, ...]:  # type: ignore[override]
        return sections_of(self.field("sections"))

    @property
    def vocabulary(self) -> "Segment | FetchedVocabulary":
        """The table of which its tokens are rows."""
        return self._stored[0]

    @cached_property
    def tokens(self) -> Ints:
        _, tokens, first = self._stored
        return cast(Ints, tokens[self.first - first : self.first - first + self._words])

    @property
    def _stored(self) -> tuple["Segment | FetchedVocabulary", Packed | Ints, int]:
        """The vocabulary, some tokens that hold its own, and the position of the first."""
        return self._fetched or (self.segment, self.segment.packed(TOKENS), 0)

    @cached_property
    def _fetched(self) -> tuple["FetchedVocabulary", Ints, int] | None:
        if self.shards.is_here(self.segment):
            return None
        return *self.shards.call(_fetch, self.segment, self.slot), self.first

    @cached_property
    def terms(self) -> Hashes:
        return self._per_word("term_hash")

    @cached_property
    def letters(self) -> Letters:
        return Letters.of(self.vocabulary.column(VOCABULARY, "term"), self.tokens)

    @cached_property
    def ruler(self) -> Ruler:
        if (vocabulary := self.vocabulary) not in _LENGTHS:
            _LENGTHS[vocabulary] = word_lengths(vocabulary.column(VOCABULARY, "word"))
        return Ruler(self.tokens, _LENGTHS[vocabulary])

    def stems(self, language: str) -> Stems:
        if language not in self._stems:
            self._stems[language] = self._stemmed(language)
        return self._stems[language]

    def _per_word(self, column: str) -> Hashes:
        hashes = np.empty(len(self), np.uint64)
        gather(self.vocabulary.mapped(VOCABULARY, column), self.tokens, hashes)
        return hashes

    def _stemmed(self, language: str) -> Stems:
        if language == self.language:
            return Stems(self._per_word("stem_hash"), self._is_content)
        rows, ids = np.unique(self.tokens, return_inverse=True)
        words = self.vocabulary.column(VOCABULARY, "word").take(rows).to_pylist()
        return Stems(*(column[0].take(ids) for column in stems_in(words, (language,))))

    @property
    def _is_content(self) -> Flags:
        return self.vocabulary.array(VOCABULARY, "is_content").take(self.tokens)

    @cached_property
    def content_words(self) -> Ints:
        return np.flatnonzero(self._is_content)

    @cached_property
    def text(self) -> str:  # type: ignore[override]
        return str(self.shards.call(Segment.value, self.segment, TEXTS, "text", self.slot))

    def offsets(self, words: slice | Ints) -> tuple[Ints, Ints]:
        """Where some words start and end. Only the text between their checkpoints is tokenised."""
        cuts, chars, is_read, (starts, ends) = self._blocks
        if isinstance(words, slice):
            first, stop, _ = words.indices(len(self))
            blocks: Iterable[int] = range(bisect_right(cuts, first) - 1, bisect_left(cuts, stop))
        else:
            blocks = np.unique(np.searchsorted(cuts, words, "right") - 1).tolist()
        for at in (at for at in blocks if not is_read[at]):
            found = word_offsets(self.text[chars[at] : chars[at + 1]], is_whole=False)
            here = slice(*cuts[at : at + 2])
            if len(found[0]) == here.stop - here.start:
                starts[here], ends[here] = found[0] + chars[at], found[1] + chars[at]
                is_read[at] = True
            else:  # invisible characters stand for its spaces
                starts[:], ends[:] = self._all_offsets()
                is_read[:] = [True] * len(is_read)
        return starts[words], ends[words]

    def _all_offsets(self) -> tuple[Ints, Ints]:
        if len((found := word_offsets(self.text))[0]) != len(self):
            raise DamageError(self.segment.path(TEXTS), f"{self.name} differs from its index")
        return found

    @cached_property
    def given(self) -> "GivenText":
        facts = self.author, tuple(self.pages), self.language, self.is_submission
        marked = *self.imprint, self.marked_sections
        return GivenText(self.text, self.name, *facts, self.byline.hand_in, None, *marked)

    @cached_property
    def analysis(self) -> "GivenDocument":
        """Made anew from its text, for what the index does not hold."""
        return GivenDocument(self.given)

    @cached_property
    def _blocks(self) -> tuple[list[int], list[int], list[bool], Ints]:
        """The word and the character at each checkpoint, the blocks that are read, and offsets."""
        words, chars = self.shards.call(Segment.checkpoints, self.segment, self.slot)
        cuts, offsets = [0, *words, len(self)], np.empty((2, len(self)), np.int32)
        return cuts, [0, *chars, len(self.text)], [False] * len(cuts), offsets


class FetchedVocabulary:
    """The rows of a distant vocabulary that one document uses. It is read as a segment is."""

    def __init__(self, columns: dict[str, pa.Array]) -> None:
        self._columns = columns

    def column(self, _: Table, name: str) -> pa.Array:
        return self._columns[name]

    def array(self, _: Table, name: str) -> NDArray[Any]:
        return np.array(self._columns[name])

    mapped = array


def _fetch(segment: Segment, slot: int) -> tuple[FetchedVocabulary, Ints]:
    tokens = segment.packed(TOKENS)[slice(*segment.starts[slot : slot + 2])]
    rows, ids = np.unique(tokens, return_inverse=True)
    columns = {
        name: segment.column(VOCABULARY, name).take(rows) for name in VOCABULARY.schema.names
    }
    return FetchedVocabulary(columns), ids.astype(np.uint32)


class DocumentSlice(StoredDocument):
    """Some words of a long document, as a text of their own that costs only their size."""

    def __init__(self, whole: StoredDocument, first: int, stop: int) -> None:
        super().__init__(whole.segment, whole.slot, whole.shards)
        self._whole, self._here = whole, slice(first, stop)
        self.first, self._words = whole.first + first, stop - first

    @cached_property
    def _stored(self) -> tuple["Segment | FetchedVocabulary", Packed | Ints, int]:
        return self._whole._stored

    @cached_property
    def text(self) -> str:  # type: ignore[override]
        return self._whole.text

    def offsets(self, words: slice | Ints) -> tuple[Ints, Ints]:
        if isinstance(words, slice):
            first, stop, _ = words.indices(len(self))
            return self._whole.offsets(slice(first + self._here.start, stop + self._here.start))
        return self._whole.offsets(words + self._here.start)


@dataclass(frozen=True)
class GivenText:
    """A text as SQL passes it."""

    text: str
    name: str | None = None
    author: str | None = None
    pages: tuple[int, ...] | None = None
    language: str | None = None
    is_submission: bool | None = None
    hand_in: HandIn | None = None
    is_trusted: bool | None = None
    title: str | None = None
    url: str | None = None
    date: str | None = None
    sections: tuple[Section, ...] | None = None

    @classmethod
    def of(cls, document: Document, **more: Any) -> "GivenText":
        return cls(
            document.text,
            document.name,
            document.author,
            tuple(document.pages or ()),
            hand_in=document.hand_in,
            sections=sections_of(document.sections),
            **document.imprint._asdict(),
            **more,
        )


class GivenDocument(Analysis, _Document):
    """A query, or a source that is in no warehouse."""

    doc_id = None

    def __init__(self, given: GivenText) -> None:
        super().__init__(given.text)
        self.name, self.author, self.pages = given.name or "", given.author, list(given.pages or ())
        self.given = given
        self.imprint = Imprint(given.title, given.url, given.date)
        self.marked_sections = given.sections or ()
        self.byline = Byline.of(given.author, given.hand_in)
        self.is_submission = bool(given.is_submission or given.hand_in)
        self.is_trusted = given.is_trusted is not False

    @cached_property
    def language(self) -> str:
        return self.given.language or detect_language(self.text)


Source = StoredDocument | GivenDocument


def by_words(words: int, fewest: int) -> LRUCache[Any, Any]:
    """A cache of documents: of about so many words, or of the fewest."""

    def weight(document: Sized) -> int:
        return min(len(document) + _OVERHEAD, words // fewest)

    return LRUCache(words, weight)


def recent(words: int, fewest: int) -> Callable[[Make], Make]:
    """Keep the documents that a function made last."""
    return cast(Callable[[Make], Make], cached(by_words(words, fewest), lock=Lock()))


def own_reason(query: Source, source: Source, is_peer: bool = False) -> OwnReason | None:
    """Why a source is by the query's own author, if it is."""
    return query.byline.own_reason(source.byline) if _may_tell(query, source, is_peer) else None


def may_be_own(query: Source, source: Source, is_peer: bool = False) -> bool:
    return _may_tell(query, source, is_peer) and query.byline.may_be(source.byline)


def _may_tell(query: Source, source: Source, is_peer: bool) -> bool:
    """A stranger could find out whose a submission is by trying names."""
    return is_peer or not source.is_submission or (query.is_trusted and not source.is_veiled)
