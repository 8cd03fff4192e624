"""Signs that a text was changed in order to slip past a matcher.

A flag accuses, so what honest writers and their software do is no sign: `TNFα`, a Russian word in
an English sentence, a slip of the keyboard layout, soft hyphens, the joiners of Persian and emoji.
"""

import re
from collections import Counter

from .characters import INVISIBLE_PATTERN
from .normalisation import LATIN, NEAR_TWINS, TWINS, alphabets_in, could_be_in, decomposed

_SLIPS = 2  # words with a doubtful sign that honest writing can have in a passage, and
_SLIP_SHARE = 0.03  # the same as a share of its words

_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏΆ-ϿЀ-ԯἀ-ῼ]"
_WORD = re.compile(f"{_LETTER}+")
_UNSEEN = re.compile(f"[{INVISIBLE_PATTERN}]")
_TWIN_BESIDE_LATIN = re.compile(f"[a-z][{TWINS}]|[{TWINS}][a-z]|[A-Z][{TWINS}]+[A-Z]")
_STYLED = "ａ-ｚ\U0001d400-\U0001d6a3"
_NEAR_TWIN_WITHIN = re.compile(f"[a-z][{NEAR_TWINS}{_STYLED}]+[a-z]")
_FOREIGN = re.compile(f"[Ͱ-ԯἀ-ῼ{TWINS}{NEAR_TWINS}{_STYLED}]")
_ALL_TWINS = re.compile(f"[A-Za-z{TWINS}]+")
_HIDDEN_WITHIN = re.compile(
    # German typesetters part the ligatures of f with a non-joiner.
    f"(?<={_LETTER})(?!(?<=f)\u200c[filt])\xad*(?!\xad)[{INVISIBLE_PATTERN}]+(?={_LETTER})"
    # No language may be hyphenated after every letter.
    f"|(?:\xad{_LETTER}){{3}}\xad"
)


def disguises(text: str) -> list[str]:
    """The kinds of disguise in a passage: `look-alike letters`, `invisible characters`."""
    if text.isascii():
        return []
    signs = {
        "look-alike letters": _has_look_alikes(_UNSEEN.sub("", text)),
        "invisible characters": _UNSEEN.search(text) and _HIDDEN_WITHIN.search(text),
    }
    return [kind for kind, is_seen in signs.items() if is_seen]


def _has_look_alikes(text: str) -> bool:
    if not _FOREIGN.search(text):
        return False
    words = Counter(_WORD.findall(text))
    could_be = {word: could_be_in(decomposed(word)) for word in words}
    votes = Counter[int]()
    for word, alphabets in could_be.items():
        votes[alphabets] += words[word] * (alphabets.bit_count() == 1)
    main = max(votes, key=votes.__getitem__, default=LATIN)
    # These could be in the passage's alphabet, but have letters of another.
    odd = [w for w in words if could_be[w] & main and alphabets_in(decomposed(w)) != main]
    if main == LATIN:
        if any(map(_TWIN_BESIDE_LATIN.search, odd)):
            return True
        # Beside real Russian or Greek, a word of nothing but twins is most likely real too.
        is_alone = not any(count for alphabets, count in votes.items() if alphabets != LATIN)
        doubtful = sum(words[word] for word in odd if is_alone and _is_plain_word(word))
        doubtful += len(_NEAR_TWIN_WITHIN.findall(text))
    else:
        doubtful = sum(words[word] for word in odd if not word.isascii() and _is_no_slip(word))
    return doubtful > max(_SLIPS, _SLIP_SHARE * words.total())


def _is_plain_word(word: str) -> bool:
    """Single capitals label points and list items, in any alphabet."""
    return bool(_ALL_TWINS.fullmatch(word)) and not (len(word) == 1 and word.isupper())


def _is_no_slip(word: str) -> bool:
    """Ukrainian and Serbian are often typed with the Latin i and j, and numerals with X and I."""
    return bool(re.search("[aceopxyABCEHKMOPT]", word))
