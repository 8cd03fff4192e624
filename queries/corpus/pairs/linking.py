"""From a stored document to what it shares with each of the others.

Each side of a pair is aligned as `compare` would align it, so no share depends on the corpus.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ....indexer.extras import Wishes
from ...engine.documents import Source, StoredDocument, own_reason
from ...reuse.alignment import Alignment, Box
from ...reuse.alignment.detector import is_convincing
from ...reuse.passages.choice import Match
from ...reuse.passages.common import with_common
from ...reuse.passages.cutting import long_enough, pieces
from ...reuse.passages.describe import closeness, miscited
from ...reuse.passages.dressed import prose_entries
from ...reuse.passages.functions import align_sentences, align_words, alignments, similar_windows
from ...reuse.passages.methods import is_small
from ...reuse.passages.results import Kind
from ...reuse.passages.search import Options, Search, SearchedText
from ...reuse.retrieval.self_join import Hints, SelfJoin

_SHORT = 2000  # words of a document that is aligned whole at once, with no look at hints


class Side(NamedTuple):
    """A shared passage, as the finding of one of its two documents has it."""

    start: int
    end: int
    other_start: int
    other_end: int
    kind: Kind
    words: int
    closeness: float
    quoted: bool
    excused: bool
    cited: bool  # rightly
    common: bool


class Shared(NamedTuple):
    """A summary, for one, shows from one side only."""

    a: Side | None
    b: Side | None


class Link(NamedTuple):
    a: str
    b: str
    a_author: str | None
    b_author: str | None
    same_author: bool
    own: bool  # they are one student's submissions
    a_total: int  # its words, less those left out
    b_total: int
    passages: list[Shared]
    a_matches: list[Match]
    b_matches: list[Match]


class Linker:
    def __init__(self, join: SelfJoin, options: Options, min_share: float = 0) -> None:
        self._min_share = min_share
        self.join, self._options, self._searcher = join, options, join.searcher
        self.extras = Wishes(options.meaning, options.model, options.noisy).for_search(
            join.searcher.extras
        )

    def __reduce__(self) -> tuple[object, ...]:
        return Linker, (self.join, self._options, self._min_share)

    def candidates(self, doc_id: int) -> Hints:
        query, join = self._searcher.document(doc_id), self.join
        rank = join.rank(query)
        if is_small(len(query), self._searcher):
            hints: Hints = {one: [] for one in join.partners(rank)}
        else:
            skipped = self._text(query, None).skipped
            found = [join.runs(query, rank, skipped, self._options.min_words)]
            found.append(join.chains(query, rank, skipped)[::2])
            if self.extras.noisy:
                found.append(join.shingle_chains(query, rank, skipped)[::2])
            hints = join.hints(*found)
        itself = self._itself(query)
        return {one: boxes for one, boxes in hints.items() if one not in itself}

    def links(self, task: tuple[int, Hints]) -> list[Link]:
        stored, found = self._searcher.document(task[0]), {}
        for other_id, hints in task[1].items():
            other = self._searcher.document(other_id)
            found[other] = self._aligned(stored, other, hints)
        if self.extras.model:
            found = self._with_meaning(stored, found)
        return [
            self._link(stored, other, there, back)
            for other, (there, back) in found.items()
            if self._may_reach(stored, other, there) or self._may_reach(other, stored, back)
        ]

    def _aligned(
        self, one: StoredDocument, other: StoredDocument, hints: list[Box]
    ) -> tuple[list[Match], list[Match]]:
        """The size of the corpus decides whether they are a pair, and not what they share."""
        # A summary shows only from its own side, which is the shorter.
        if len(other) < len(one):
            back, there = self._aligned(other, one, [Box(*box[2:], *box[:2]) for box in hints])
            return there, back
        words, is_long = self._searcher.words, len(other) > _SHORT and hints
        found = self._found(one, other, hints, words) if is_long else self._found(one, other)
        sides = found, self._found(other, one) if found else []
        if not any(
            is_convincing(match, len(query) * words)
            for query, side in zip((one, other), sides, strict=True)
            for match in side
        ):
            return [], []
        return _matches(one, other, sides[0]), _matches(other, one, sides[1])

    def _may_reach(self, query: StoredDocument, source: StoredDocument, found: list[Match]) -> bool:
        """Whether a side may have `min_share`, so that the pair is worth describing."""
        total = self._text(query, source).counted_words if found else 0
        return bool(total) and sum(one.words for one in found) / total >= self._min_share

    def _found(
        self,
        query: StoredDocument,
        source: StoredDocument,
        hints: list[Box] | None = None,
        searched_words: int | None = None,
    ) -> list[Alignment]:
        text = self._text(query, source)
        return alignments(text, source, self.extras.noisy, hints, searched_words)

    def _with_meaning(
        self, stored: StoredDocument, found: dict[StoredDocument, tuple[list[Match], list[Match]]]
    ) -> dict[StoredDocument, tuple[list[Match], list[Match]]]:
        """It is searched for among all, since other documents show what is only a subject."""
        given, by_source = [one for there, _ in found.values() for one in there], defaultdict(list)
        among = self.join.against.column("doc_id").to_pylist()
        for match in self._meant(stored, given, among):
            by_source[self._searcher.document(match.doc_id)].append(match)
        joined = {}
        for other in {**found, **by_source}:
            back = found[other][1] if other in found else []
            if by_source[other] or back:
                back = back or _matches(other, stored, self._found(other, stored))
                back = self._meant(other, back, [stored.doc_id])
                joined[other] = by_source[other], back
        return joined

    def _meant(self, query: StoredDocument, matches: list[Match], among: list[int]) -> list[Match]:
        search, searcher = Search(query.given, None, self._options), self._searcher
        scope = among, self._itself(query)
        regions = align_words(searcher, search, similar_windows(searcher, search, matches, *scope))
        return align_sentences(searcher, search, regions, matches, *scope)

    def _link(
        self, one: StoredDocument, other: StoredDocument, there: list[Match], back: list[Match]
    ) -> Link:
        if other.name < one.name and self.join.is_mutual(one, other):
            one, other, there, back = other, one, back, there
        ours, theirs = one, other
        there = with_common(self._searcher, ours, there, theirs)
        back = with_common(self._searcher, theirs, back, ours)
        return Link(
            one.name,
            other.name,
            one.author,
            other.author,
            bool(own_reason(one, other)),
            all(match.is_own for match in there + back),
            self._text(ours, theirs).counted_words,
            self._text(theirs, ours).counted_words,
            _paired([*self._sides(ours, theirs, there)], [*self._sides(theirs, ours, back)]),
            there,
            back,
        )

    def _sides(self, query: Source, source: Source, matches: list[Match]) -> Iterator[Side]:
        for match in matches:
            for one in long_enough(pieces(query, source, match), self._options.min_words) or [
                match
            ]:
                words, credit = (one.first_word, one.in_query.stop), query.credit
                yield Side(
                    *query.span(*words),
                    *source.span(one.source_first_word, one.in_source.stop),
                    one.kind,
                    one.words,
                    closeness(query, source, one),
                    quoted := credit.quoted(*words),
                    quoted and credit.excused(*words),
                    credit.cited(*words) and not miscited(query, source, one),
                    one.is_common,
                )

    def _text(self, query: Source, source: Source | None) -> SearchedText[Source]:
        is_left_out = not self._options.keep_references
        prose = prose_entries(query, source or self._searcher) if is_left_out else ()
        return SearchedText(query, self._options, prose)

    def _itself(self, stored: StoredDocument) -> list[int]:
        """One file may be indexed under two names."""
        return self._by_path.get(stored.field("path"), [stored.doc_id])

    @cached_property
    def _by_path(self) -> dict[str, list[int]]:
        columns = {name: self._searcher.column(name) for name in ("path", "doc_id")}
        files = pa.table(columns).drop_null().group_by("path").aggregate([("doc_id", "list")])
        twice = files.filter(pc.greater(pc.list_value_length(files["doc_id_list"]), 1))
        return dict(zip(twice["path"].to_pylist(), twice["doc_id_list"].to_pylist(), strict=True))


def _matches(query: StoredDocument, source: StoredDocument, found: list[Alignment]) -> list[Match]:
    is_own = source.is_submission and bool(own_reason(query, source))
    return [Match.of(one, source, False, is_own) for one in found]


def _paired(ours: list[Side], theirs: list[Side]) -> list[Shared]:
    """Two that overlap in both documents are one passage."""
    left, found = sorted(theirs, key=lambda side: -side.other_start), list[Shared]()
    for one in ours:
        passed = []
        while left and left[-1].other_start < one.end:
            passed.append(left.pop())
        meeting = [
            other
            for other in passed
            if one.start < other.other_end
            and other.start < one.other_end
            and one.other_start < other.end
        ]
        twin = max(meeting, key=lambda side: side.words, default=None)
        found.append(Shared(one, twin))
        found += (Shared(None, o) for o in passed if o is not twin and o.other_end <= one.end)
        left += (o for o in reversed(passed) if o is not twin and o.other_end > one.end)
    return found + [Shared(None, other) for other in reversed(left)]
