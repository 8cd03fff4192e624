"""A student's copy: a document with no script, no data, and nothing of any classmate.

assets/student.js writes the same from a report that is open, and a test holds the two together.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..core.wording import counted, percent
from .page import Page, render
from .reviews import Review
from .tally import COMMON, Data, counted_to, figures, numbered, share_of, source_order

KIND = "Similarity report"
_COLOURS = 8
_WRAPPED = re.compile(r"^([^\r\n]{36,130})(\r?\n)(?= ?\S)", re.MULTILINE)
_COMMON_SOURCE = {"name": "A common source", "link": None}


class Stretch(NamedTuple):
    text: str
    owner: Data | None  # the passage that it is marked as
    starting: list[Data]


def students_copy(data: Data, number: int, review: Review) -> Page:
    """`data` is a report's, and `number` that of a view in it."""
    view = data["views"][number]
    own, marked = view["forStudent"], numbered(view, review)
    text = _flowing(data["texts"][view["text"]])
    passages = [one for one in marked if not one["stock"]]
    sources = {
        source: {
            **(_COMMON_SOURCE if source == COMMON else own["sources"][source]),
            "letter": _letter(at),
            "colour": f"c{at % _COLOURS}",
            "share": share_of(view, its),
        }
        for at, source in enumerate(source_order(view))
        if (its := [one for one in passages if counted_to(one) == source])
    }
    for one in passages:
        source = sources[counted_to(one)]
        is_shown = one["comparison"] is not None and not own["sources"][one["source"]]["isPrivate"]
        one |= {
            "from": source,
            "label": f"{one['number']}{source['letter']}",
            "text": text[one["box"][0] : one["box"][1]],
            "excerpt": data["comparisons"][one["comparison"]]["excerpt"] if is_shown else None,
        }
    return render(
        "student.html",
        title=own["name"],
        kind=KIND,
        own=own,
        figures=figures(view, passages),
        adjustments=_adjustments(view, review, passages),
        review=review,
        sources=list(sources.values()),
        passages=passages,
        stretches=list(_stretches(text, marked)),
    )


def unread_copy(name: str, cause: str) -> Page:
    return render("student-unread.html", title=name, kind=KIND, cause=cause)


def _adjustments(view: Data, review: Review, passages: Sequence[Data]) -> str:
    switched, sentences = [], []
    if review["off"]:
        switched.append(counted(len(review["off"]), "source"))
    if not review["quotations"]:
        switched.append("quoted text")
    if review["minWords"] > view["minWords"]:
        switched.append(f"passages under {review['minWords']} words")
    if switched:
        sentences.append(f"Switched off: {', '.join(switched)}.")
    if dismissed := sum(bool(one["dismissals"]) for one in passages):
        sentences.append(f"Dismissed: {counted(dismissed, 'passage')}.")
    if sentences:
        sentences.append(f"With everything on: {percent(view['similarity'])}.")
    return " ".join(sentences)


def _flowing(text: str) -> str:
    """A wrapped line runs on into the next, and every offset holds."""
    return _WRAPPED.sub(lambda line: line[1] + " " * len(line[2]), text)


def _stretches(text: str, passages: Sequence[Data]) -> Iterator[Stretch]:
    cuts = sorted({0, len(text), *(at for one in passages for at in one["box"][:2])})
    for start, end in pairwise(cuts):
        covering = [one for one in passages if one["box"][0] <= start < one["box"][1]]
        starting = [one for one in covering if one["box"][0] == start and not one["stock"]]
        owner = min(covering, key=lambda one: one["rank"], default=None)
        yield Stretch(text[start:end], owner, starting)


def _letter(number: int) -> str:
    return (_letter(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)
