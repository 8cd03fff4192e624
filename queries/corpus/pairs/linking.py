"""From a stored document to what it shares with each of the others. Each side is a check."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ...engine.documents import Source, own_reason, recent
from ...reuse.evidence.weighing import SourcedMatch
from ...reuse.passages.aligning import aligned
from ...reuse.passages.check import Check
from ...reuse.passages.choice import Match
from ...reuse.passages.common import with_common
from ...reuse.passages.crediting import credit_of
from ...reuse.passages.cutting import pieces, reported
from ...reuse.passages.describe import closeness
from ...reuse.passages.results import Kind
from ...reuse.passages.search import Options, SearchedText
from ...reuse.retrieval.crowds import Crowd, crowds_in
from ...reuse.retrieval.join import SelfJoin
from ...reuse.retrieval.runs import Runs
from ...reuse.retrieval.seeds import Seed

Partners = dict[int, list[Seed] | None]  # by `doc_id`
Sides = tuple[list[Match], list[Match]]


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
    crowd: int | None


class Shared(NamedTuple):
    """A summary, for one, shows from one side only."""

    a: Side | None
    b: Side | None


class LinkedPair(NamedTuple):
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


class PairLinker:
    def __init__(self, join: SelfJoin, options: Options, min_share: float = 0) -> None:
        self._join, self._options, self._min_share = join, options, min_share
        self._searcher = join.searcher
        self._extras = options.extras.for_search(join.searcher.extras)
        self._known_crowds: dict[int | None, list[Crowd]] = {}

    def partners(self, doc_id: int) -> Partners:
        check, options = self._check(doc_id), self._options
        seeds = self._join.seeds(
            check.query, check.text.skipped, options.min_words, self._extras.noisy
        )
        self._known_crowds[doc_id] = seeds.crowds or []
        ids, itself = self._searcher.doc_ids, self._itself(doc_id)
        found = ((int(ids[number]), some) for number, some in seeds.by_number.items())
        return {one: some for one, some in found if one not in itself}

    def links(self, task: tuple[int, Partners]) -> list[LinkedPair]:
        doc_id, partners = task
        found = {other: self._sides(doc_id, other, seeds) for other, seeds in partners.items()}
        if self._extras.model:
            found = self._with_meaning(doc_id, found)
        return [
            self._link(doc_id, other, there, back)
            for other, (there, back) in found.items()
            if self._may_reach(doc_id, there) or self._may_reach(other, back)
        ]

    def _sides(self, one: int, other: int, seeds: list[Seed] | None) -> Sides:
        """The size of the corpus decides whether they are a pair, and not what they share."""
        turned = seeds and [Seed(*seed[2:4], *seed[:2], seed.crowd) for seed in seeds]
        sizes = [len(self._searcher.document(doc_id)) for doc_id in (one, other)]
        if sizes[1] < sizes[0]:  # a summary shows only from its own side, which is the shorter
            back, there = self._sides(other, one, turned)
            return there, back
        if not (there := self._side(one, other, seeds, self._searcher.words)):
            return [], []
        # What one side has shown is a seed for the other.
        shown = [Seed(*m.alignment.box[2:], *m.alignment.box[:2]) for m in there]
        return there, self._side(other, one, turned and turned + shown)

    def _side(
        self, query: int, other: int, seeds: list[Seed] | None, searched_words: int | None = None
    ) -> list[Match]:
        check, source = self._check(query), self._searcher.document(other)
        gate = (searched_words, self._crowds(query)) if searched_words else (None, None)
        survey = check.survey(self._searcher, partial(self._runs, check.text))
        found = aligned(survey.text, self._extras.noisy, source, seeds, *gate)
        counting, _ = survey.weighed([SourcedMatch(source, one) for one in found])
        return [check.match(source, one.match, self._crowds(query)) for one in counting]

    def _runs(self, text: SearchedText) -> Runs:
        return self._join.runs(text.query, self._options.min_words, text.skipped)

    def _may_reach(self, doc_id: int, found: list[Match]) -> bool:
        """Whether a side may have `min_share`, so that the pair is worth describing."""
        total = self._check(doc_id).text.counted_words if found else 0
        return bool(total) and sum(one.words for one in found) / total >= self._min_share

    def _with_meaning(self, doc_id: int, found: dict[int, Sides]) -> dict[int, Sides]:
        """It is searched for among all, since other documents show what is only a subject."""
        given, by_source = [one for there, _ in found.values() for one in there], defaultdict(list)
        others = self._join.against.narrowed(excluding=self._itself(doc_id))
        for match in self._check(doc_id).with_meaning(given, others):
            by_source[match.doc_id].append(match)
        joined: dict[int, Sides] = {}
        alone = self._searcher.narrowed([doc_id])
        for other in dict.fromkeys([*found, *by_source]):
            back = found[other][1] if other in found else []
            if other and (by_source[other] or back):
                back = back or self._side(other, doc_id, None)
                joined[other] = by_source[other], self._check(other).with_meaning(back, alone)
        return joined

    def _link(self, one: int, other: int, there: list[Match], back: list[Match]) -> LinkedPair:
        a, b = self._check(one), self._check(other)
        if b.query.name < a.query.name and self._join.is_mutual(a.query, b.query):
            a, b, there, back = b, a, back, there
        there = with_common(self._searcher, a.query, there, self._crowds(a.query.doc_id))
        back = with_common(self._searcher, b.query, back, self._crowds(b.query.doc_id))
        return LinkedPair(
            a.query.name,
            b.query.name,
            a.query.author,
            b.query.author,
            bool(own_reason(a.query, b.query)),
            all(match.is_own for match in there + back),
            a.text.counted_words,
            b.text.counted_words,
            _paired([*_described(a, b.query, there)], [*_described(b, a.query, back)]),
            there,
            back,
        )

    def _crowds(self, doc_id: int | None) -> list[Crowd]:
        if doc_id not in self._known_crowds:
            text = self._check(doc_id).text
            led = crowds_in(self._runs(text), text.skipped, 0)
            self._known_crowds[doc_id] = [one.crowd for one in led]
        return self._known_crowds[doc_id]

    @cached_property
    def _check(self) -> Callable[[int | None], Check]:
        """It is made where it is first used, which may be on a worker."""

        @recent(words=4_000_000, fewest=16)
        def check(doc_id: int | None) -> Check:
            text = SearchedText(self._searcher.document(doc_id), self._options, self._searcher)
            return Check(text, self._searcher, self._extras)

        return check

    def _itself(self, doc_id: int) -> list[int]:
        """One file may be indexed under two names."""
        return self._by_path.get(self._searcher.document(doc_id).field("path"), [doc_id])

    @cached_property
    def _by_path(self) -> dict[str, list[int]]:
        columns = {name: self._searcher.column(name) for name in ("path", "doc_id")}
        files = pa.table(columns).drop_null().group_by("path").aggregate([("doc_id", "list")])
        twice = files.filter(pc.greater(pc.list_value_length(files["doc_id_list"]), 1))
        return dict(zip(twice["path"].to_pylist(), twice["doc_id_list"].to_pylist(), strict=True))


def _described(check: Check, source: Source, matches: list[Match]) -> Iterator[Side]:
    query = check.query
    for match in matches:
        pace = match.words / query.ruler.length(match.first_word, match.in_query.stop)
        fewest = round(check.options.min_words * pace)
        for one in reported(pieces(query, source, match), match, fewest):
            words, credit = (one.first_word, one.in_query.stop), credit_of(query, source, one)
            yield Side(
                *query.span(*words),
                *source.span(one.source_first_word, one.in_source.stop),
                one.kind,
                one.words,
                closeness(query, source, one),
                credit["quoted"],
                credit["excused"],
                credit["cited"] and not credit["miscited_as"],
                one.is_common,
                one.crowd,
            )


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
