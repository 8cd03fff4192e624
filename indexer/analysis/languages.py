"""What depends on the language: its code, its stemmer and its stop list."""

from functools import cache
from importlib import resources

from ...core.errors import UsageError
from .normalisation import fold
from .stemmers import OWN_STEMMERS, SNOWBALL, STEMMED_AS

UNDETERMINED = "und"

_UNSTEMMED = "af bg bn cy he is ja ka km ko lo lv mk my sk sl sq sw th tl uk ur vi zh".split()
LANGUAGES = tuple(sorted([*SNOWBALL, *STEMMED_AS, *OWN_STEMMERS, *_UNSTEMMED]))


def language_code(given: str) -> str:
    """The code of a language as a user may write it: `it`, `IT`, `sr-Latn`, `en_GB`."""
    code = given.strip().lower().replace("_", "-").partition("-")[0]
    if not (code.isascii() and code.isalpha() and len(code) == 2) and code not in (
        *LANGUAGES,
        UNDETERMINED,
    ):
        raise UsageError(f"{given!r} is not a language code. Give one such as en, it, sr or grc.")
    return code


@cache
def stop_terms(language: str) -> frozenset[str]:
    """The terms of a language that say nothing of a text's subject."""
    listed = resources.files(__package__) / "stopwords" / f"{language}.txt"
    if not listed.is_file():
        return stop_terms(STEMMED_AS[language]) if language in STEMMED_AS else frozenset()
    return frozenset(map(fold, listed.read_text("utf-8").split()))
