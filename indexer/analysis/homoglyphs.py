"""Letters that pass for others: how words of them are read, and when they are a disguise.

A word that is all homoglyphs, as Cyrillic `сор` is of `cop`, takes its neighbours' alphabet. Only
the nearest telling word on each side counts, so a copy reads the same in any surroundings.

A flag accuses, so what honest writers and their software do is no sign: `TNFα`, a Russian word in
an English sentence, a slip of the keyboard layout, soft hyphens, the joiners of Persian and emoji.
"""

import re
from collections import Counter
from functools import lru_cache

import numpy as np

from ...core.kernel import Ints
from .characters import INVISIBLE_PATTERN
from .normalisation import (
    CYRILLIC,
    GREEK,
    LATIN,
    NEAR_TWINS,
    TWINS,
    alphabets_in,
    beyond_ascii,
    could_be_in,
    decomposed,
    fold,
    is_only_latin,
    respelled,
    undisguise,
)

_LATIN, _CYRILLIC, _GREEK, _ACCENTS = "a-zÀ-ɏ", "Ѐ-ԯ", "Ά-Ͽἀ-ῼ", "\u0300-\u036f"
_FOREIGN = re.compile(f"[{_CYRILLIC}{_GREEK}]")
# Words of an alphabet's letters, and of those that could stand for them. A to Z are in lower case.
_COULD_BE = {
    LATIN: f"[{_LATIN}{TWINS}{_ACCENTS}]+|(?=.*[a-z])[{_LATIN}{TWINS}{NEAR_TWINS}{_ACCENTS}]+",
    CYRILLIC: f"[{_CYRILLIC}abcehjkmoptxyοΑΒΕΗΚΜΟΡΤΧ{_ACCENTS}]+",
    # Of the small Latin letters only o looks Greek.
    GREEK: f"(?![a-np-z]+$)[{_GREEK}abehikmoptvxyzаеорхАВЕКМНОРТХ{_ACCENTS}]+",
}
_PATTERNS = [(alphabet, re.compile(pattern)) for alphabet, pattern in _COULD_BE.items()]
# Any word that could be in two of them is like this, in lower case.
DOUBTFUL = f"[abcehijkmoptvxyz{TWINS.lower()}{NEAR_TWINS}{_ACCENTS}]+"
# Roman numerals and the variables of formulas stand in texts of every alphabet.
_SYMBOL = re.compile("[ivx]+|[bhkmtz]")


def respell(spellings: list[str], ids: Ints, bounds: Ints) -> tuple[list[str], Ints]:
    """The distinct spellings, and each word's place among them, as `Words` has them."""
    foreign = [at for at in beyond_ascii(spellings) if _FOREIGN.search(spellings[at])]
    if not foreign:
        return spellings, ids
    could_be = np.full(len(spellings), -1, np.int8)  # worked out only where it is needed
    places, ids = {spelling: at for at, spelling in enumerate(spellings)}, ids.copy()
    is_foreign = np.zeros(len(spellings), np.bool_)
    is_foreign[foreign] = True
    for text in np.unique(np.searchsorted(bounds, np.flatnonzero(is_foreign[ids]), "right")):
        words = ids[bounds[text - 1] : bounds[text]]
        new = np.unique(words[could_be[words] < 0])
        unseen = map(spellings.__getitem__, new.tolist())
        could_be[new] = [LATIN if is_only_latin(one) else _could_be(one) for one in unseen]
        doubtful, alphabets = _between_neighbours(could_be[words])
        cases = zip(words[doubtful].tolist(), alphabets.tolist(), strict=True)
        chosen = (_spelled(spellings[at], alphabet) for at, alphabet in cases)
        words[doubtful] = [places.setdefault(spelling, len(places)) for spelling in chosen]
    return list(places), ids


@lru_cache(maxsize=1 << 16)
def _could_be(spelling: str) -> int:
    if _SYMBOL.fullmatch(spelling):
        return 0
    return sum(alphabet for alphabet, pattern in _PATTERNS if pattern.fullmatch(spelling))


def _between_neighbours(could_be: Ints) -> tuple[Ints, Ints]:
    """The words in doubt whose neighbours agree on an alphabet that they could be in, and that."""
    choices = np.bitwise_count(could_be)
    telling, doubtful = np.flatnonzero(choices == 1), np.flatnonzero(choices > 1)
    if not len(telling):
        return telling, telling
    following = np.searchsorted(telling, doubtful)
    before, after = (telling.take(at, mode="clip") for at in (following - 1, following))
    agreed = could_be[before] & could_be[after] & could_be[doubtful]
    return doubtful[agreed > 0], agreed[agreed > 0]


@lru_cache(maxsize=1 << 16)
def _spelled(spelling: str, alphabet: int) -> str:
    """A word stays as it was written, unless that changes its term."""
    other = respelled(spelling, alphabet)
    return spelling if fold(other) == fold(undisguise(spelling)) else other


_SLIPS = 2  # words with a doubtful sign that honest writing can have in a passage, and
_SLIP_SHARE = 0.03  # the same as a share of its words

_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏΆ-ϿЀ-ԯἀ-ῼ]"
_WORD = re.compile(f"{_LETTER}+")
_UNSEEN = re.compile(f"[{INVISIBLE_PATTERN}]")
_TWIN_BESIDE_LATIN = re.compile(f"[a-z][{TWINS}]|[{TWINS}][a-z]|[A-Z][{TWINS}]+[A-Z]")
_STYLED = "ａ-ｚ\U0001d400-\U0001d6a3"
_NEAR_TWIN_WITHIN = re.compile(f"[a-z][{NEAR_TWINS}{_STYLED}]+[a-z]")
_NOT_PLAIN_LATIN = re.compile(f"[Ͱ-ԯἀ-ῼ{TWINS}{NEAR_TWINS}{_STYLED}]")
_ALL_TWINS = re.compile(f"[A-Za-z{TWINS}]+")
# With a letter past f, so that it is no hexadecimal number.
_DIGIT_AND_LETTER = re.compile("[01][a-z]")  # which is far quicker to rule out
_DIGIT_WITHIN = re.compile(r"\b(?=\w{0,20}[g-z])[A-Za-z][a-z]{0,20}(?:[01]{1,2}[a-z]{1,20})+\b")
_HIDDEN_WITHIN = re.compile(
    # German typesetters part the ligatures of f with a non-joiner.
    f"(?<={_LETTER})(?!(?<=f)\u200c[filt])\xad*(?!\xad)[{INVISIBLE_PATTERN}]+(?={_LETTER})"
    # No language may be hyphenated after every letter.
    f"|(?:\xad{_LETTER}){{3}}\xad"
)


def disguises(text: str) -> list[str]:
    """The kinds of disguise in a passage: `look-alike letters`, `invisible characters`."""
    has_digits = _has_digits_for_letters(text)
    if text.isascii():
        return ["look-alike letters"] if has_digits else []
    signs = {
        "look-alike letters": has_digits or _has_look_alikes(_UNSEEN.sub("", text)),
        "invisible characters": _UNSEEN.search(text) and _HIDDEN_WITHIN.search(text),
    }
    return [kind for kind, is_seen in signs.items() if is_seen]


def _has_digits_for_letters(text: str) -> bool:
    """Names in code and in chemistry have digits too, but are few, and have them at their ends."""
    words = set(_DIGIT_WITHIN.findall(text)) if _DIGIT_AND_LETTER.search(text) else ()
    return len(words) > _SLIPS and len(words) > _SLIP_SHARE * len(text.split())


def _has_look_alikes(text: str) -> bool:
    if not _NOT_PLAIN_LATIN.search(text):
        return False
    words = Counter(_WORD.findall(text))
    could_be = {word: _alphabets_for(word) for word in words}
    votes = Counter[int]()
    for word, alphabets in could_be.items():
        votes[alphabets] += words[word] if alphabets.bit_count() == 1 else 0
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


@lru_cache(maxsize=1 << 16)
def _alphabets_for(word: str) -> int:
    return could_be_in(decomposed(word))


def _is_plain_word(word: str) -> bool:
    """Single capitals label points and list items, in any alphabet."""
    return bool(_ALL_TWINS.fullmatch(word)) and not (len(word) == 1 and word.isupper())


def _is_no_slip(word: str) -> bool:
    """Ukrainian and Serbian are often typed with the Latin i and j, and numerals with X and I."""
    return bool(re.search("[aceopxyABCEHKMOPT]", word))
