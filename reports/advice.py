"""Messages as a page gives them. Its reader may never have seen the command line."""

import re

_IN_WORDS = {
    "Give --ocr to read it.": "It needs text recognition (OCR), which was not used.",
    "Try --language.": "It may be in a language that OCR was not set to read.",
    "which need --meaning.": "since the search by meaning was off.",
}
_WITH_A_FLAG = re.compile(r"(?<=\.) (?:(?!\. ).)*? --[a-z].*?\.(?= |$)")


def without_flags(message: str) -> str:
    for advice, in_words in _IN_WORDS.items():
        message = message.replace(advice, in_words)
    return message


def cause_without_flags(cause: str) -> str:
    """A cause quotes no text, so any other sentence with a flag is advice, and can go."""
    return _WITH_A_FLAG.sub("", without_flags(cause))
