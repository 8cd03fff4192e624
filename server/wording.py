"""Messages for people who have a page or a request, and no command line."""

from collections.abc import Mapping
from typing import Any

from ..reports.advice import cause_without_flags

_IN_WORDS = {
    "Name one with --text-column.": "Name the column that has the text, and send it again.",
    "Name one with --id-column.": "Name the column that has the ids, and send it again.",
    "The warehouse lacks that index. Run `echoline index --meaning`.": (
        "The library is not indexed by meaning. An administrator can turn that on."
    ),
    "--ocr needs": "Reading pictures needs",
    ", or pass --wait SECONDS": "",
    ", or search words alone with --no-meaning": "",
}
_NOT_VALID = "is not in a form that can be used"
# By pydantic's type of error. Its context fills the gaps.
_FAULTS = {
    "missing": "is missing",
    "extra_forbidden": "is nothing that this request takes",
    "string_too_long": "is over the limit of {max_length:,} characters. Shorten it",
    "string_too_short": "may not be empty",
    "too_long": "has more than the limit of {max_length:,}. Send fewer at once",
    "too_short": "may not be empty",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "may be at most {le:,}",
    "literal_error": "must be {expected}",
    "string_pattern_mismatch": "has a character that it may not have, or lacks one that it needs",
    "json_invalid": "is not valid JSON",
}
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "a text",
    "list": "a list",
    "dict": "a JSON object",
    "model": "a JSON object",
}


def in_words(message: str) -> str:
    """Advice that names a flag is reworded, or else left out."""
    for advice, words in _IN_WORDS.items():
        message = message.replace(advice, words)
    return cause_without_flags(message)


def invalid(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors as a sentence. It names the field, and quotes no value."""
    kind, path = error["type"], [one for one in error["loc"] if isinstance(one, str)]
    path = path[1:] if path and path[0] in ("body", "query", "path") else path
    # A filter's path goes on into the names of the types that its value might have had.
    field = path and (path[0] if path[0].startswith("filter") else path[-1])
    subject = f"“{field[:60]}”" if field else "The request"
    if field == "[key]":
        subject = f"A name in “{path[0][:60]}”"
    if field in ("filter", "filters") and path[1:]:
        return f"{subject} {_NOT_VALID}. A condition is a value, a list, or a range."
    if kind in _FAULTS:
        return f"{subject} {_FAULTS[kind].format_map(error.get('ctx', {}))}."
    wanted = _KINDS.get(kind.partition("_")[0])
    return f"{subject} must be {wanted}." if wanted else f"{subject} {_NOT_VALID}."
