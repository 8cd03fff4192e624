"""Put matches in the terms that users read: characters, lines, pages, quoted and cited."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import pairwise

import numpy as np

from ....core.errors import UsageError
from ....core.intervals import share_of, union
from ....core.outline import heading_at
from ....core.records import Record
from ....indexer.analysis.homoglyphs import disguises
from ....indexer.meaning import store
from ...engine.documents import Source, may_be_own, own_reason
from ..alignment import Alignment
from ..alignment.bitext import in_shared_runs
from ..meaning.detector import languages
from ..meaning.explanation import sentence_pairs
from .check import Check
from .choice import BestMatch, Match, best_first
from .crediting import credit_of
from .cutting import pieces, reported
from .figures import Figures
from .results import COMMON_SOURCE, DescribedMatch, Excerpt, Passage, Place, Share
from .versions import is_version

_VERSION = 0.5  # the share of a source in the query, from which that is a version of it


class Describer:
    """Many sources may hold one stretch of the query, so what is known of each is remembered."""

    def __init__(self, check: Check) -> None:
        self._text, self._query, self._model = check.text, check.query, check.extras.model
        self._source, self._in_query = cache(check.source), cache(partial(_query_side, check.query))
        self._cuts: dict[tuple[object, ...], list[Match]] = {}
        self._excerpts: dict[tuple[int | None, Alignment], Excerpt] = {}

    def finding(
        self, best: list[BestMatch], matches: list[Match], versions: Iterable[list[Match]] = ()
    ) -> Record:
        """What the SQL macro `finding` sums up. `versions` has the matches that were set aside."""
        passages, by_source = self.passages(best), defaultdict(list)
        for match in sorted(matches, key=lambda match: match.first_word):
            by_source[match.doc_id].append(match)
        dropped = {one: text for some in by_source.values() for one, text in self._dropped(some)}
        counting = ([one for one in some if not one.is_stock] for some in by_source.values())
        only_stock = (some for some in by_source.values() if all(one.is_stock for one in some))
        figures = Figures(self._text, passages)
        return {
            "passages": passages,
            "sources": self._shares(passages, filter(None, counting)),
            "stock_sources": [self._share(some, 0, 0) for some in only_stock],
            "excluded_versions": [self._share(some, 0, self._holds(some)) for some in versions],
            "similarity_stock": figures.stock(),
            "similarity_same_author": figures.same_author(),
            "sections": figures.sections(),
            "words": self._text.counted_words,
            "left_out": self._text.left_out(),
            # All that could become a passage if a source were left out, in the order of choice.
            "matches": [
                DescribedMatch(
                    self._excerpt(match),
                    list(map(self._excerpt, self._pieces(match))),
                    len(self._source(match.doc_id).text),
                    dropped.get(match, ""),
                )
                for match in best_first(matches)
            ],
        }

    def passages(self, best: list[BestMatch]) -> list[Passage]:
        """In the query's order."""
        cut = [
            (self._excerpt(piece), piece.in_query, match)
            for match in best
            for piece in self._reported(match)
        ]
        uncounted, passages = np.ones(len(self._query), np.bool_), []
        # A word in two passages counts once, and as unquoted if either is.
        cut.sort(key=lambda one: (one[2].is_stock, one[2].is_own, one[0].excused))
        for excerpt, words, match in cut:
            counts = not (match.is_own or match.is_stock)
            passage = Passage(
                **vars(excerpt),
                query_text=self._query.text[excerpt.query_start : excerpt.query_end],
                also_in=[
                    self._place(other)
                    for other in match.also_in
                    if other.first_word < words.stop and words.start < other.in_query.stop
                    if match.is_stock or not other.is_stock
                ],
                disguised=bool(excerpt.disguises),
                counted_words=int(uncounted[words].sum()) if counts else 0,
                doc_id=match.doc_id,
            )
            passages.append(passage)
            uncounted[words] = False
        return sorted(passages, key=lambda passage: (passage.query_start, passage.source))

    def _shares(self, passages: list[Passage], by_source: Iterable[list[Match]]) -> list[Share]:
        words, counts, shares = max(1, self._text.counted_words), Counter[str](), []
        for passage in passages:
            counts[COMMON_SOURCE if passage.common else passage.source] += passage.counted_words
        for matches in by_source:
            share = counts[matches[0].source] / words
            shares.append(self._share(matches, share, self._holds(matches)))
        if common := counts[COMMON_SOURCE] / words:
            shares.append(Share(COMMON_SOURCE, common, common))
        return sorted(shares, key=lambda one: (-one.share, -one.holds, one.source))

    def _holds(self, matches: list[Match]) -> float:
        spans = ((p.first_word, p.in_query.stop) for one in matches for p in self._reported(one))
        return sum(stop - start for start, stop in union(spans)) / max(1, self._text.counted_words)

    def _share(self, matches: list[Match], share: float, holds: float) -> Share:
        source, first = self._source(matches[0].doc_id), matches[0]
        return Share(
            first.source,
            share,
            holds,
            source.author,
            submission=first.is_peer or source.is_submission,
            own_submission=first.is_own,
            common=all(one.is_common for one in matches),
            own_reason=own_reason(self._query, source, first.is_peer),
            probably_own=may_be_own(self._query, source, first.is_peer),
            hand_in=source.byline.hand_in,
            **source.imprint._asdict(),
            is_version=is_version(self._text, source, matches),
        )

    def _dropped(self, matches: list[Match]) -> Iterator[tuple[Match, str]]:
        """Where the query is a version of the source: what it lacks between two matches."""
        source = self._source_of(matches[0])
        if sum(one.source_words for one in matches) < _VERSION * len(source):
            return
        taken = union((one.source_first_word, one.in_source.stop) for one in matches)
        gaps = {start: stop for (_, stop), (start, _) in pairwise(taken)}
        for match in matches:
            if first := gaps.pop(match.source_first_word, None):
                yield match, source.text[slice(*source.span(first, match.source_first_word))]

    def _reported(self, match: Match) -> list[Match]:
        options = self._text.options
        length = self._query.ruler.length(match.first_word, match.in_query.stop)
        fewest = options.shortest if length < options.min_words else options.min_words
        return reported(self._pieces(match), match, round(fewest * match.words / length))

    def _pieces(self, match: Match) -> list[Match]:
        key = match.doc_id, match.first_word, match.words, match.source_first_word
        if key not in self._cuts:
            self._cuts[key] = pieces(self._query, self._source_of(match), match)
        return self._cuts[key]

    def _source_of(self, match: Match) -> Source:
        source = self._source(match.doc_id)
        if match.in_query.stop > len(self._query) or match.in_source.stop > len(source):
            raise UsageError(f"A match with {source.name} runs past the end of a text.")
        return source

    def _place(self, match: Match) -> Place:
        here = self._query.span(match.first_word, match.in_query.stop)
        there = self._source_of(match).span(match.source_first_word, match.in_source.stop)
        return Place(*here, match.source, *there, match.kind, round(match.score, 2))

    def _excerpt(self, match: Match) -> Excerpt:
        key = match.doc_id, match.alignment
        self._excerpts[key] = self._excerpts.get(key) or self._described(match)
        return self._excerpts[key]

    def _described(self, match: Match) -> Excerpt:
        query, place, source = self._query, self._place(match), self._source(match.doc_id)
        line, page = source.line_and_page(place.source_start)
        here = self._in_query(match.first_word, match.in_query.stop)
        return Excerpt(
            **vars(place),
            **here,
            closeness=closeness(query, source, match),
            **credit_of(query, source, match),
            common=match.is_common,
            same_author=bool(own_reason(query, source, match.is_peer)),
            own_submission=match.is_own,
            crowd=match.crowd,
            stock=match.is_stock,
            **self._explanation(source, match.alignment),
            source_line=line,
            source_page=page,
            source_text=source.text[place.source_start : place.source_end],
        )

    def _explanation(self, source: Source, match: Alignment) -> Record:
        if match.kind not in ("rewritten", "translated"):
            return {"query_language": None, "source_language": None, "sentences": []}
        ours = theirs = source.language
        if self._model or match.kind == "translated":  # telling them takes a model's loading
            ours, theirs = languages(self._query, source, match)
        model = store.load(self._model) if self._model else None
        pairs = sentence_pairs(model, self._query, source, match) if model else []
        return {"query_language": ours, "source_language": theirs, "sentences": pairs}


def _query_side(query: Source, first: int, stop: int) -> Record:
    start, end = query.span(first, stop)
    line, page = query.line_and_page(start)
    return {
        "disguises": disguises(query.text[start:end]),
        "first_word": first,
        "words": stop - first,
        "query_line": line,
        "query_page": page,
        "section": heading_at(query.sections, start),
    }


def quoted_source(source: Source, is_peer: bool) -> Share:
    """It has no share, since quotations change no figure."""
    return Share(
        source.name,
        0,
        0,
        source.author,
        submission=is_peer or source.is_submission,
        hand_in=source.byline.hand_in,
        **source.imprint._asdict(),
    )


def closeness(query: Source, source: Source, match: Match) -> float:
    if match.kind == "verbatim":
        return 1.0
    kept = in_shared_runs(query.terms[match.in_query], source.terms[match.in_source])
    return round(share_of(kept), 2)
