"""The words that deny what they stand in."""

import re

_NEGATIONS = {
    "en": r"not|no(?!\.? ?\d)|never|cannot|neither|nor|nobody|none|nothing|nowhere|\w+n['’]t",
    "de": r"nicht|nie|niemals|kein\w{0,2}",
    "es": r"no|nunca|jamás",
    "fr": r"ne|pas|jamais",
    "it": r"non|mai",
    "la": r"non|haud|numquam|nec|neque",
    "nl": r"niet|nooit|geen",
    "pt": r"não|nunca|jamais",
    "ru": r"не|никогда",
}


def denies(text: str, language: str) -> bool:
    words = _NEGATIONS.get(language)
    return bool(words and re.search(rf"\b(?:{words})\b", text, re.IGNORECASE))
