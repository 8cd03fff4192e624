"""What a run must know of a text, in order to decide on it and to fill segments evenly."""

import re
from dataclasses import dataclass
from functools import cache

from ..core.errors import ResultWarning
from ..core.limits import DOCUMENT_WORDS
from ..warehouse.schema import digest
from . import plausibility
from .document import Document

_A_WORD = re.compile(r"[^\W_]")
_PIECES, _PIECE_CHARS = 16, 128  # the sample in which a long text's words are counted
_LEAST_STEP = 1024
_IS_IN_WORD = bytes(byte > 127 or chr(byte).isalnum() for byte in range(256))
_SPACED = bytes([*range(0xE0), 0xE2])  # the bytes of alphabets and punctuation in UTF-8


@dataclass(frozen=True)
class Measured(Document):
    """One whose text is on another machine."""

    digest: str = ""
    size: tuple[int, int] = (0, 0)
    is_too_long: bool = False


def digest_of(document: Document) -> str:
    return document.digest if isinstance(document, Measured) else digest(document.text)


def chars_of(document: Document) -> int:
    return document.size[0] if isinstance(document, Measured) else len(document.text)


def size_of(document: Document) -> tuple[int, int]:
    """Its characters, and about how many words."""
    if isinstance(document, Measured):
        return document.size
    return len(document.text), estimate_words(document.text)


def warnings_of(document: Document) -> list[ResultWarning]:
    if isinstance(document, Measured):
        return list(document.warnings)
    found = [*document.warnings, *plausibility.warnings(document.text)]
    if not _A_WORD.search(document.text):
        found.append(ResultWarning("empty", "It has no words."))
    if not document.warnings:
        return found
    told = {one.kind for one in document.warnings}
    return [one for one in found if one in document.warnings or one.kind not in told]


def has_too_many_words(document: Document) -> bool:
    if isinstance(document, Measured):
        return document.is_too_long
    if len(document.text) <= DOCUMENT_WORDS:
        return False
    from .analysis.tokenizer import count_words  # a run with nothing new never imports numba

    return count_words(document.text) > DOCUMENT_WORDS


def estimate_words(text: str) -> int:
    if len(text) <= _LEAST_STEP and text.isascii():
        return _spaced_words(text.encode())
    step = max(_LEAST_STEP, len(text) // _PIECES)
    sample = "".join([text[at : at + _PIECE_CHARS] for at in range(0, len(text), step)])
    utf8 = sample.encode("utf-8", "replace")
    is_spaced = sample.isascii() or not utf8.translate(None, _SPACED)
    words = _spaced_words(utf8) if is_spaced else len(_word().findall(sample))
    return words * len(text) // max(1, len(sample))


def _spaced_words(utf8: bytes) -> int:
    return (b"\0" + utf8.translate(_IS_IN_WORD)).count(b"\0\1")


@cache
def _word() -> re.Pattern[str]:
    """Near enough for a size. A kernel for each document would keep handing over Python's lock."""
    from .analysis.characters import UNSPACED_PATTERN  # a run with nothing new never imports numba

    return re.compile(f"[{UNSPACED_PATTERN}]|[^\\W{UNSPACED_PATTERN}]+")
