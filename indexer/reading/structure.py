"""Notice data and markup that no reader knows, and that would pass for prose."""

import re

from ...core.errors import ResultWarning

_SAMPLE_CHARS = 20_000
_FEWEST_MARKS, _MOST_CHARS_PER_MARK = 4, 400
# Prose opens its lines with `--` too, so comments prove nothing, and a statement must follow them.
_SQL = (
    r"(?:\s|--.*|/\*(?s:.*?)\*/;?)*+"
    r"(?:(?:CREATE|INSERT|DROP|ALTER|SET|USE|PRAGMA) |BEGIN(?: TRANSACTION)?;|START TRANSACTION)"
)
# How a text of each kind opens, and the marks that it is full of.
_KINDS = {
    "JSON": (r'\s*(?:\[\s*)*\{\s*"', r'"\s*:'),
    "XML or HTML": (r"\s*<[?!a-zA-Z]", r"</[\w:.-]+>|/>"),
    "SQL": (_SQL, r"\),\s*\(|\);|(?m:^--(?: |$))"),
    "BibTeX": (r"(?:%.*\n|\s)*+@\w+\s*\{", r'\w\s*=\s*[{"]'),
    "RDF": (r"\s*(?:@prefix |<https?://)", r"<https?://[^\s<>]*>"),
    "subtitles": (r"\s*(?:WEBVTT|\d+\s+\d\d:\d\d:\d\d)", r"\d --> \d"),
    "tagged records": (r"\s*(?:TY  -|PMID-) ", r"(?m)^[A-Z][A-Z\d ]{3}- "),
    "wikitext": ("", r"\[\[[^\[\]\n]+\]\]|\{\{[^{}\n|]+\|"),
}
_PATTERNS = {kind: (re.compile(start), re.compile(mark)) for kind, (start, mark) in _KINDS.items()}

UNKNOWN_XML = ResultWarning(
    "structured",
    "It is XML of an unknown kind, so the text of every element counts as prose.",
)


def warnings(text: str) -> tuple[ResultWarning, ...]:
    sample = text[:_SAMPLE_CHARS]
    enough = max(_FEWEST_MARKS, len(sample) / _MOST_CHARS_PER_MARK)
    for kind, (start, mark) in _PATTERNS.items():
        if start.match(sample) and len(mark.findall(sample)) >= enough:
            message = f"It looks like {kind}, but was read as plain text, so its markup counts too."
            return (ResultWarning("structured", message),)
    return ()
