"""Text to words, terms, stems and codes. Documents and queries go through the same steps."""

from .languages import detect_language
from .lexicon import Analysed, Analysis, Lexicon, Stems
from .words import Words, split_words, word_offsets

__all__ = [
    "Analysed",
    "Analysis",
    "Lexicon",
    "Stems",
    "Words",
    "detect_language",
    "split_words",
    "word_offsets",
]
