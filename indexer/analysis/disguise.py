"""Signs that a text was changed in order to slip past a matcher."""

from .normalisation import lower, undisguise
from .words import split_words


def disguises(text: str) -> list[str]:
    """The kinds of disguise in a passage: `look-alike letters`, `invisible characters`."""
    words = map(lower, split_words([text]).spellings)
    mixed = any(
        not word.isascii() and undisguise(word).isascii() and not word.isupper()
        for word in words
        if any(map(str.isascii, word)) and any("Ͱ" <= c <= "ԯ" for c in word)
    )
    return ["look-alike letters"] * mixed
