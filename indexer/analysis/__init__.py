"""Text to words, terms, stems and codes. Documents and queries go through the same steps."""

from .characters import Utf8
from .language_id import detect_language, detect_languages
from .lexicon import Lexicon, Stems, stems_in
from .text import Analysed, Analysis
from .tokenizer import Words, split_words, word_offsets

__all__ = [
    "Analysed",
    "Analysis",
    "Lexicon",
    "Stems",
    "Utf8",
    "Words",
    "detect_language",
    "detect_languages",
    "split_words",
    "stems_in",
    "word_offsets",
]
