"""Names and headings are compared without their letter case and accents."""

import re

from ...core.unicode import normalise

_ACCENTS = re.compile("[\u0300-\u036f]")


def folded(text: str) -> str:
    return _ACCENTS.sub("", normalise("NFD", text.casefold()))
