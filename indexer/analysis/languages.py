"""What depends on the language: its code, its stemmer and its stop list."""

from functools import cache
from importlib import resources

import Stemmer

from ...warehouse.errors import UsageError
from .endings import greek_stems, latin_stems
from .normalisation import fold

UNDETERMINED = "und"

# ISO 639 codes that Snowball stems. Bosnian and Croatian share Serbian's rules.
_STEMMED = (
    "ar ca cs da de el en eo es et eu fa fi fr ga hi hu hy id it lt ne nl no pl pt ro ru sr sv "
    "ta tr"
).split()
_STEMMED_AS = {"bs": "sr", "hr": "sr"}
_OWN_STEMMERS = {"grc": greek_stems, "la": latin_stems}
_UNSTEMMED = "af bg bn cy he is ja ka km ko lo lv mk my sk sl sq sw th tl uk ur vi zh".split()
LANGUAGES = tuple(sorted([*_STEMMED, *_STEMMED_AS, *_OWN_STEMMERS, *_UNSTEMMED]))


def language_code(given: str) -> str:
    """The code of a language as a user may write it: `it`, `IT`, `sr-Latn`, `en_GB`."""
    code = given.strip().lower().replace("_", "-").partition("-")[0]
    if not (code.isascii() and code.isalpha() and len(code) == 2) and code not in (
        *LANGUAGES,
        UNDETERMINED,
    ):
        raise UsageError(f"{given!r} is not a language code. Give one such as en, it, sr or grc.")
    return code


def stem_words(words: list[str], language: str) -> list[str]:
    """Stem lower-case words. In a language without a stemmer, each is its own stem."""
    if language in _OWN_STEMMERS:
        return _OWN_STEMMERS[language](words)
    language = _STEMMED_AS.get(language, language)
    if language not in _STEMMED:
        return words
    # A stemmer holds state, so threads cannot share one. Its cache is no use on distinct words.
    stems: list[str] = Stemmer.Stemmer(language, 0).stemWords(words)
    return stems if all(stems) else [stem or word for stem, word in zip(stems, words, strict=True)]


@cache
def stop_terms(language: str) -> frozenset[str]:
    """The terms of a language that say nothing of a text's subject."""
    listed = resources.files(__package__) / "stopwords" / f"{language}.txt"
    if not listed.is_file():
        return stop_terms(_STEMMED_AS[language]) if language in _STEMMED_AS else frozenset()
    return frozenset(map(fold, listed.read_text("utf-8").split()))
