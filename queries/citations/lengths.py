"""Lengths that mean as much text in any script, though in some each letter counts as a word."""

import re

from ...indexer.analysis.characters import UNSPACED_PATTERN
from .layout import SETTINGS

UNSPACED = re.compile(f"[{UNSPACED_PATTERN}]")
_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff]")


def length_of(letters: str) -> float:
    """In words of English, of some letters that each count as a word, or that each open one."""
    han, unspaced = len(_HAN.findall(letters)), len(UNSPACED.findall(letters))
    spaced = len(letters) - unspaced
    return spaced + han * SETTINGS.character_words + (unspaced - han) * SETTINGS.letter_words
