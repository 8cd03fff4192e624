"""Text between quotation marks.

Languages disagree on which way a mark faces (“ opens in English and closes in German), so a mark
is read by the side on which it touches text, and answered by any mark of its family.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from .layout import Paragraph, Span
from .settings import SETTINGS

_SINGLE = ("'", "‘", "’", "‚", "‛", "`")
_DOUBLE = ('"', "“", "”", "„", "‟", "＂", "``", "''", ",,")
_FAMILIES = (_SINGLE, _DOUBLE, ("«", "»"), ("‹", "›"), ("「", "」"), ("『", "』"))
_FAMILY = {mark: family for family in _FAMILIES for mark in family}
_ONLY_OPEN = frozenset(["„", "‚", "`", "``", ",,", "「", "『"])
_ONLY_CLOSE = frozenset(["’", "」", "』"])
_FACING_RIGHT = frozenset("“«‹")
_FACING_LEFT = frozenset("”»›")

# One leading set of characters lets the search skip ahead.
_MARK = re.compile(
    r"""['‘’‚‛`"“”„‟＂«»‹›「」『』,](?:(?<=`)`|(?<=')'(?!')|(?<!\S,)(?<=,),(?=\w)|(?<!,))"""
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


def marked_quotations(text: str, paragraphs: list[Paragraph]) -> Iterator[Span]:
    """The spans between marks that answer each other. They may nest and overlap."""
    unanswered: dict[tuple[str, ...], deque[_Opening]] = {
        family: deque(maxlen=SETTINGS.deepest_nesting) for family in _FAMILIES
    }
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
