"""Findings as the data from which the page's scripts draw them.

Places in a text that the page holds count UTF-16 units, as JavaScript does. Places in a plot
count code points.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from ..core.intervals import Span
from ..core.wording import printable
from ..indexer.analysis import Analysis
from ..indexer.analysis.homoglyphs import disguises
from ..queries.corpus.pairs.results import ONE_SIDED
from ..queries.reuse.passages.choice import new_words_needed
from ..queries.reuse.passages.cutting import cut_up_to
from ..queries.reuse.passages.results import DescribedMatch, Excerpt, Finding, Share
from ..queries.reuse.passages.word_diff import WordDiff, characters
from .advice import without_flags
from .naming import link_to
from .priority import word_weight
from .quotations import quotations_view, where
from .searched import searched_line, shortest_passages

Data = dict[str, Any]
# Pairs of sentences, each followed by its pairs of words, as offsets in the two excerpts.
Sentences = tuple[tuple[tuple[int, int, int, int], ...], ...]

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_SHOWN_DISGUISES = 8


class Views:
    """A view per finding. Texts and comparisons that recur are held once, and named by number."""

    def __init__(self) -> None:
        self._views: list[Data] = []
        self._texts: dict[str, int] = {}
        self._compared: dict[tuple[str, str, bool, Sentences], int] = {}

    def add(self, finding: Finding, short: Mapping[str, str]) -> Data:
        self._views.append(self._view(finding, short))
        return self._views[-1]

    def finished(self) -> Data:
        return {
            "views": self._views,
            "texts": list(self._texts),
            "comparisons": [_comparison(*both) for both in self._compared],
        }

    def _view(self, finding: Finding, short: Mapping[str, str]) -> Data:
        units = _units(finding.text)
        sizes = {match.whole.source: match.source_chars for match in finding.matches}
        numbers = {name: number for number, name in enumerate(sorted(sizes))}
        shares = {one.source: one for one in finding.sources}
        alone, together = shortest_passages(finding)

        def piece(one: Excerpt) -> Data:
            here = finding.text[one.query_start : one.query_end]
            both = here, one.source_text, one.kind == "verbatim", _relative(one)
            number = (
                self._compared.setdefault(both, len(self._compared)) if one.source_text else None
            )
            return {
                **_facts(one),
                "source": numbers[one.source],
                "start": units(one.query_start),
                "end": units(one.query_end),
                "disguised": _disguised_words(here) if one.disguises else [],
                "comparison": number,
            }

        def source(name: str) -> Data:
            if name not in shares:  # it holds only stock wording
                return {}
            return {**_source(shares[name], short), "chars": sizes[name]}

        return {
            "name": short[finding.query],
            "text": self._texts.setdefault(finding.text, len(self._texts)),
            "chars": len(finding.text),
            "words": finding.words,
            "similarity": finding.similarity,
            "counts": ONE_SIDED not in finding.warnings,
            "minWords": together,
            "minWordsAlone": alone,
            "title": printable(finding.title or ""),
            "searched": searched_line(finding.searched, short),
            "warnings": [
                {"kind": one.kind, "message": printable(without_flags(one.message))}
                for one in finding.warnings
            ],
            "ownWork": finding.own_work,
            "styleNote": finding.style_note,
            "styleChanges": [[one.headline, one.excerpt] for one in finding.style_changes or ()],
            "leftOut": [
                {**vars(span), "start": units(span.start), "end": units(span.end)}
                for span in finding.left_out
            ],
            "sections": _sections(finding, units),
            "quotations": quotations_view(finding, short, units),
            "sources": list(map(source, numbers)),
            "setAside": [_source(one, short) for one in finding.excluded_versions],
            "matches": [
                {
                    "whole": piece(match.whole),
                    "pieces": list(map(piece, match.pieces)),
                    "dropped": match.dropped,
                    "needs": new_words_needed(match.whole.kind, match.whole.words),
                    "cutUpTo": cut_up_to(one.words for one in match.pieces),
                }
                for match in _distinct(finding.matches)
            ],
        }


def _distinct(matches: list[DescribedMatch]) -> Iterator[DescribedMatch]:
    """Hundreds may hold one licence. No switch takes stock wording away, so one of them will do."""
    seen = set()
    for match in matches:
        if match.whole.stock:
            place = match.whole.first_word, match.whole.words, match.whole.kind
            if place in seen:
                continue
            seen.add(place)
        yield match


def _source(source: Share, short: Mapping[str, str]) -> Data:
    doubt = " (probably their own)" if source.probably_own else ""
    notes = {"another version": source.is_version, "same author": source.own_reason}
    return {
        "name": short[source.source] + doubt,
        "link": link_to(source),
        "notes": [note for note, is_so in notes.items() if is_so],
        "isVersion": source.is_version,
        "holds": source.holds,
        "common": source.common,
        "isSubmission": source.submission,
    }


def _sections(finding: Finding, units: Callable[[int], int]) -> list[Data]:
    """Each with the words that it spans, so that the page can add up what is counted in it."""
    if not finding.sections:
        return []
    starts = Analysis(finding.text).starts
    return [
        {
            "title": printable(one.title),
            "level": one.level,
            "start": units(one.start),
            "span": starts.searchsorted([one.start, one.end]).tolist(),
            "words": one.words,
            "skipped": one.skipped,
        }
        for one in finding.sections
    ]


def _facts(piece: Excerpt) -> Data:
    languages = f"{piece.source_language} → {piece.query_language}"
    return {
        "first": piece.first_word,
        "words": piece.words,
        "box": [piece.query_start, piece.query_end, piece.source_start, piece.source_end],
        "kind": piece.kind,
        "closeness": piece.closeness,
        "weight": round(word_weight(piece), 4),
        "stock": piece.stock,
        "section": printable(piece.section or ""),
        "languages": languages if piece.kind == "translated" else "",
        "quoted": piece.quoted,
        "cited": piece.cited,
        "excused": piece.excused,
        "miscitedAs": piece.miscited_as,
        "common": piece.common,
        "crowd": piece.crowd,
        "own": piece.same_author,
        "ownSubmission": piece.own_submission,
        "disguises": piece.disguises,
        "here": where(piece.query_page, piece.query_line),
        "there": where(piece.source_page, piece.source_line),
    }


def _comparison(query_text: str, source_text: str, is_verbatim: bool, sentences: Sentences) -> Data:
    """The source's excerpt, each side's edits and row starts, and the runs for the dot plot."""
    if is_verbatim:
        whole = [0, len(query_text), 0, len(source_text)]
        return {"excerpt": source_text, "edits": [[], []], "rows": [[], []], "runs": [whole]}
    if sentences:
        return _by_sentence(query_text, source_text, sentences)
    both = WordDiff(query_text, source_text)
    query, source = both.texts
    runs = [(*characters(query, a, b), *characters(source, c, d)) for a, b, c, d in both.runs]
    edits, rows = [], []
    for side, text in enumerate(both.texts):
        units = _units(text.text)
        edits.append([(units(start), units(end), how) for start, end, how in both.edits(side)])
        rows.append([units(int(text.starts[words[side]])) for words in both.row_starts])
    return {"excerpt": source_text, "edits": edits, "rows": rows, "runs": runs}


def _relative(piece: Excerpt) -> Sentences:
    here, there = piece.query_start, piece.source_start
    return tuple(
        tuple(
            (p.query_start - here, p.query_end - here, p.source_start - there, p.source_end - there)
            for p in (sentence, *sentence.words)
        )
        for sentence in piece.sentences
    )


def _by_sentence(query_text: str, source_text: str, sentences: Sentences) -> Data:
    """A row for each pair. The source's sentences stand in the query's order."""
    excerpt, starts = "", list[int]()
    kept: tuple[list[Span], list[Span]] = [], []
    for (*_, start, end), *words in sentences:
        shift = len(excerpt) - start
        starts.append(len(excerpt))
        excerpt += source_text[start:end] + " "
        kept[0].extend(word[:2] for word in words)
        kept[1].extend((word[2] + shift, word[3] + shift) for word in words)
    edits, rows = [], []
    for text, spans, cuts in (
        (query_text, kept[0], [one[0][0] for one in sentences]),
        (excerpt, kept[1], starts),
    ):
        units, edges = (
            _units(text),
            sorted({0, *cuts, *(at for span in spans for at in span), len(text)}),
        )
        changed = sorted({*pairwise(edges)} - {*spans})
        edits.append([(units(start), units(end), "other") for start, end in changed])
        rows.append(list(map(units, cuts[1:])))
    answers = [
        " · ".join(f"{query_text[a:b]} = {source_text[c:d]}" for a, b, c, d in words)
        for _, *words in sentences
    ]
    runs = [one[0] for one in sentences]
    return {"excerpt": excerpt, "edits": edits, "rows": rows, "runs": runs, "answers": answers}


def _disguised_words(text: str) -> list[str]:
    """With their odd characters spelled out, since the eye cannot tell them."""
    words = [word for word in dict.fromkeys(text.split()) if not word.isascii() and disguises(word)]
    return [
        "".join(c if c.isascii() else f"[U+{ord(c):04X}]" for c in word)
        for word in words[:_SHOWN_DISGUISES]
    ]


def _units(text: str) -> Callable[[int], int]:
    astral = [found.start() for found in _ASTRAL.finditer(text)]
    return lambda at: at + bisect_left(astral, at)
