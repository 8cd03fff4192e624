"""Numbers with their signs, which the words of a text lack: -5, $5, 5%, p < 0.05."""

import re

from ....core.intervals import Span

_FIGURES = r"\d+(?:(?:[.,:/]|[ '’\xa0\u2009\u202f](?=\d{3}(?!\d)))\d+)*"
_NUMBER = re.compile(
    rf"""(?:(?P<relation>(?:<|(?:(?<=[^\s>])|(?<=[^\s>][ ]))>)=?|[≤≥≠])\s?)?  # not a block's >
    (?P<sign>(?<![^\s(\[=<>“"‘'«])[-−–+±])?
    (?:(?P<currency>[$£€¥₹])[^\S\n]?)?
    (?P<figures>{_FIGURES})
    (?:\s?(?P<unit>[%‰€]|per\s?cent\b))?""",
    re.VERBOSE,
)
_GROUP = re.compile(r"[^\d:/](?=\d{3}(?!\d))")
_USUAL = {"<=": "≤", ">=": "≥", "−": "-", "–": "-", "+": ""}
_REACH = 40  # characters on either side of a word in which its number is sought


def values(text: str, language: str) -> list[str]:
    """The figures of each number. 1,000 is 1000, and 1.5 is not 15."""
    return [_value(figures, language) for figures in re.findall(_FIGURES, text)]


def number_at(text: str, word: Span, language: str) -> tuple[Span, list[str]] | None:
    """The number that a word is part of, and what it says in any typography."""
    for one in _NUMBER.finditer(text, max(0, word[0] - _REACH), word[1] + _REACH):
        if one.start("figures") < word[1] and word[0] < one.end("figures"):
            signs = (one[name] or "" for name in ("relation", "sign", "currency", "unit"))
            usual = ("%" if "cent" in sign else _USUAL.get(sign, sign) for sign in signs)
            return one.span(), [_value(one["figures"], language), *sorted(filter(None, usual))]
    return None


def _value(figures: str, language: str) -> str:
    # Many languages group thousands by a point, but English never does.
    bare = _GROUP.sub(lambda mark: "." if mark[0] == "." and language == "en" else "", figures)
    return bare.replace(",", ".")
