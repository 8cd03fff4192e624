"""Of the form that Blackboard adds to each attempt, only one field is the student's work."""

import re
from dataclasses import replace

from ..document import Document
from ..submissions import is_receipt

_FORM = re.compile(r"Name: .*?\nSubmission Field:(.*)\nComments:", re.DOTALL)
_EMPTY = "There is no student submission text"


def without_form(document: Document) -> Document | None:
    """None, if the student typed nothing."""
    form = _FORM.match(document.text)
    if not form or not is_receipt(document.name):
        return document
    from .formats import html  # few runs need its parser

    typed = form[1].strip()
    if not typed or typed.startswith(_EMPTY):
        return None
    return replace(document, text=html.read(typed.encode(), None).text)
