"""Text between quotation marks.

Languages disagree on which way a mark faces (“ opens in English and closes in German), so a mark
is read by the side on which it touches text, and answered by any mark of its family.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import groupby

from ...core.intervals import Span, union
from .layout import SETTINGS, Paragraph, paragraphs

_SINGLE = ("'", "‘", "’", "‚", "‛", "`")
_DOUBLE = ('"', "“", "”", "„", "‟", "＂", "¨", "``", "''", ",,")
_FAMILIES = (_SINGLE, _DOUBLE, ("«", "»"), ("‹", "›"), ("「", "」"), ("『", "』"), ("《", "》"))
_FAMILY = {mark: family for family in _FAMILIES for mark in family}
_ONLY_OPEN = frozenset(["„", "‚", "`", "``", ",,", "「", "『", "《"])
_ONLY_CLOSE = frozenset(["’", "」", "』", "》"])
_FACING_RIGHT = frozenset("“«‹")
_FACING_LEFT = frozenset("”»›")

# One leading set of characters lets the search skip ahead. Most apostrophes are passed over too.
_MARK = re.compile(
    r"""['‘’‚‛`"“”„‟＂¨«»‹›「」『』《》,](?!(?<=[a-z]['’])[a-z])"""
    r"""(?:(?<=`)`|(?<=')'(?!')|(?<!\S,)(?<=,),(?=\w)|(?<!,))"""
)
_ELISION = re.compile(r"(?:[Tt](?:is|was|were|will)|em|n|till?|cause|bout|s|t|\d\ds?)\b(?! \d)")
_POSSESSIVE_OR_MEASURE = re.compile(r"(?:(?<=[s\d])|(?<=in))['’]\s+\w|(?<=\d)[\"”']'?[\s-]+\w")
_BEFORE_OPENING = frozenset("([{—–-/*_>")
_AFTER_CLOSING = frozenset(".,;:!?)]}—–")


class _Role(Enum):
    OPENS = auto()
    CLOSES = auto()
    MAY_CLOSE = auto()  # the keepers' log, a 12" pipe
    EITHER = auto()
    NONE = auto()


@dataclass(slots=True)
class _Opening:
    start: int
    renewed: int  # the offset of its latest mark: a long quotation repeats it in each paragraph
    may_have_closed: bool = False


def marked_quotations(
    text: str, paragraphs: list[Paragraph], open_since: int | None = None
) -> Iterator[Span]:
    """The spans between marks that answer each other. They may nest and overlap.

    `open_since` supposes an unanswered mark of each family there, before these paragraphs.
    """
    unanswered: dict[tuple[str, ...], deque[_Opening]] = {
        family: deque(maxlen=SETTINGS.deepest_nesting) for family in _FAMILIES
    }
    if open_since is not None:
        for stack in unanswered.values():
            stack.append(_Opening(open_since, open_since))
    previous_start = 0
    for paragraph in paragraphs:
        for mark in _MARK.finditer(text, paragraph.start, paragraph.end):
            role, at, family = _role(text, mark), mark.start(), _FAMILY[mark[0]]
            if role is _Role.NONE:
                continue
            stack = unanswered[family]
            if stack and stack[-1].may_have_closed and role in (_Role.OPENS, _Role.EITHER):
                stack.pop()
            if stack and stack[-1].renewed < paragraph.start:
                if at == paragraph.start and stack[-1].renewed >= previous_start:
                    stack[-1].renewed = at
                    continue
                # Across a paragraph break, only a mark that can be nothing else is an answer.
                is_nested = role is _Role.OPENS and at > paragraph.start
                if (
                    not (role is _Role.CLOSES or is_nested)
                    or family is _SINGLE
                    or at - stack[-1].renewed > SETTINGS.unrenewed_quotation
                    or stack[-1].may_have_closed
                ):
                    stack.clear()
            if stack and at - stack[-1].renewed > SETTINGS.longest_quotation:
                stack.clear()

            if role is _Role.OPENS or (role is _Role.EITHER and not stack):
                stack.append(_Opening(at, at))
            elif stack and role is not _Role.MAY_CLOSE:
                yield stack.pop().start, mark.end()
            elif stack and not stack[-1].may_have_closed:
                stack[-1].may_have_closed = True
                if at - stack[-1].renewed <= SETTINGS.doubtful_quotation:
                    yield stack[-1].start, mark.end()
        previous_start = paragraph.start


def _role(text: str, found: re.Match[str]) -> _Role:
    mark, (start, end) = found[0], found.span()
    before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
    single = mark in _SINGLE
    if single and before.isalnum() and after.isalpha():
        return _Role.NONE
    if mark in _ONLY_OPEN:
        return _Role.OPENS
    if _POSSESSIVE_OR_MEASURE.match(text, start):
        return _Role.MAY_CLOSE

    # A mark next to another is read by the text beyond that one.
    if before in _FAMILY:
        before = text[max(start - 2, 0) : start - 1] or " "
    free_before = before.isspace() or before in _BEFORE_OPENING
    free_after = after.isspace() or (after in _AFTER_CLOSING and not text.startswith("..", end))
    if before in ":," and after.isalpha():
        free_before = True
    if free_before and not free_after:
        elided = mark in _ONLY_CLOSE or (single and _ELISION.match(text, end))
        return _Role.NONE if elided else _Role.OPENS
    if not free_before and (free_after or not after.isalpha()):
        return _Role.CLOSES

    # Blanks on both sides, as in French, or on neither, as in Chinese: the shape must tell.
    if mark in _FACING_RIGHT:
        return _Role.OPENS
    if mark in _FACING_LEFT or mark in _ONLY_CLOSE or (not before.isspace() and free_after):
        return _Role.CLOSES
    return _Role.NONE if single else _Role.EITHER


_ANGLED_LINES = re.compile(r"^[ \t]{0,8}>.*(?:\n[ \t]{0,8}>.*)*", re.MULTILINE)
_LIST_ITEM = re.compile(
    r"(?:[-*•–◦▪]|(?P<initial>[A-Z])\.|\(?(?:\d{1,3}|[A-Za-zа-яα-ω]|[ivx]{2,6}|[IVX]{2,6})[.)])\s"
)
_SENTENCE_END = re.compile(r"[.!?…:,。][\"'”’»)\]\d⁰¹²³⁴-⁹]{0,4}\Z")


class ListItems:
    """Which paragraphs of a text are items of a list."""

    def __init__(self, text: str) -> None:
        self._text = text

    def has(self, paragraph: Paragraph) -> bool:
        """A capital with a full stop is an initial, unless another item counts on from it."""
        if not (label := _LIST_ITEM.match(self._text, paragraph.start)):
            return False
        if not (letter := label["initial"]):
            return True
        near = {f"{chr(ord(letter) + step)}." for step in (-1, 1)}
        return bool(self._labels & (near | {f"{letter}I.", f"I{letter}."}))

    @cached_property
    def _labels(self) -> set[str]:
        found = (_LIST_ITEM.match(self._text, each.start) for each in paragraphs(self._text))
        return {label[0].strip() for label in found if label}


def angled_quotations(text: str, start: int, end: int) -> list[Span]:
    """Lines that open with `>`, as in a mail."""
    if text.find(">", start, end) < 0:
        return []
    return [lines.span() for lines in _ANGLED_LINES.finditer(text, start, end)]


def block_quotations(
    text: str,
    paragraphs: list[Paragraph],
    margin: int | None = None,
    lists: ListItems | None = None,
) -> Iterator[Span]:
    """Some of a text's paragraphs need the `margin` and the `lists` of the whole."""
    if not any(each.indent for each in paragraphs):
        return
    if margin is None:
        # Headings do not set the margin: they may stand out from a text that is all indented.
        margin = min((each.indent for each in paragraphs if _is_prose(text, each)), default=None)
    if margin is None:
        return
    items = lists or ListItems(text)

    def stands_in(paragraph: Paragraph) -> bool:
        return paragraph.indent >= margin + SETTINGS.block_indent and not items.has(paragraph)

    runs = [list(run) for _, run in groupby(paragraphs, stands_in)]
    for place, run in enumerate(runs):
        before = runs[place - 1][-1] if place else None
        if stands_in(run[0]) and not (before and items.has(before)):
            after = runs[place + 1][0] if place + 1 < len(runs) else None
            block = _block(text, before, run, after)
            if block and block[-1].end - block[0].start <= SETTINGS.longest_quotation:
                yield block[0].start, block[-1].end


def quoted_spans(
    text: str, layout: list[Paragraph], margin: int | None = None, lists: ListItems | None = None
) -> list[Span]:
    """The outermost quotations of every kind in some paragraphs, in order."""
    if not layout:
        return []
    start = text.rfind("\n", 0, layout[0].start) + 1
    return union(
        [
            *marked_quotations(text, layout),
            *angled_quotations(text, start, layout[-1].end),
            *block_quotations(text, layout, margin, lists),
        ]
    )


def _block(
    text: str, before: Paragraph | None, run: list[Paragraph], after: Paragraph | None
) -> list[Paragraph]:
    """The part of a run of indented paragraphs that is a block quote."""
    introduced = before and _is_prose(text, before) and text[before.end - 1] == ":"
    resumed = after and _is_prose(text, after)
    if any(paragraph.lines > 1 for paragraph in run):
        minor = 2 * (run[-1].end - run[0].start) < len(text)
        return run if introduced or resumed or minor else []
    # A paragraph of one line may only have the first-line indent that its neighbours have.
    if not before or run[0].indent < before.first_indent + SETTINGS.block_indent:
        return []
    if introduced:
        return run if resumed else run[:1]
    return run if resumed and len(run) == 1 and _is_prose(text, before) else []


def _is_prose(text: str, paragraph: Paragraph) -> bool:
    start, end = paragraph.start, paragraph.end
    if end - start > SETTINGS.widest_line:
        return True
    return text.find(" ", start, end) >= 0 and bool(_SENTENCE_END.search(text, start, end))
