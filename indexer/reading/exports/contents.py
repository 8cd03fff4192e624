"""What a reader makes of a file that was handed in."""

import re
from dataclasses import replace

from ....core.errors import InputError
from ...document import Document
from ...files import Member

_BLACKBOARD_FORM = re.compile(r"Name: .*?\nSubmission Field:(.*)\nComments:", re.DOTALL)
_NOTHING_TYPED = "There is no student submission text"


def within(member: Member, inner: str) -> Member:
    """A part of what was handed in: a file of an archive, or a row of a table."""
    if not inner or not (hand_in := member.hand_in):
        return member
    return Member(hand_in._replace(member=hand_in.member + inner, file=hand_in.file + inner))


def read_as(member: Member, read: Document | InputError) -> Document | InputError | None:
    """None, if there is no work in it."""
    if not member.hand_in:
        return read
    if isinstance(read, InputError):
        return type(read)(read.name, read.cause, member.hand_in)
    if member.role == "form":
        if not (typed := _typed(read.text)).strip():
            return None
        read = replace(read, text=typed)
    return replace(read, hand_in=member.hand_in)


def _typed(text: str) -> str:
    if not (form := _BLACKBOARD_FORM.match(text)):
        return text
    from ..formats import html  # few runs need its parser

    typed = form[1].strip()
    if not typed or typed.startswith(_NOTHING_TYPED):
        return ""
    return html.read(typed.encode(), None).text
