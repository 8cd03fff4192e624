"""A last guard: whether a text, as it was read, could be in any language at all."""

import re
from collections import Counter
from dataclasses import dataclass
from string import ascii_lowercase, digits

from ..core.errors import ResultWarning
from ..core.unicode import normalise


@dataclass(frozen=True)
class PlausibilitySettings:
    block: int = 1500  # characters that are judged together
    blocks: int = 20  # at most, at even steps
    doubtful_share: float = 0.2  # of the blocks, from which the text gets a warning
    fewest_letters: int = 100  # in a block that is judged
    code: float = 0.015  # share of a block that is the punctuation of programs, if it is one
    signs: float = 0.4  # share that is punctuation of all kinds, from which it is implausible
    # Shares of a block's letters, from which it is implausible:
    unknown: float = 0.15  # characters that stand for none
    run_together: float = 0.5
    spaced_out: float = 0.8
    accented: float = 0.75
    # Per syllable. Languages have up to about 2, and shuffled alphabets mostly over 3.
    consonants: float = 2.5


SETTINGS = PlausibilitySettings()

_LETTER = "a-zà-öø-ɏα-ωά-ώа-џ"  # of the alphabets that part words, and write vowels
_LETTERS, _WORD = re.compile(r"[^\W\d_]"), re.compile(rf"\b[{_LETTER}]{{3,30}}\b")
_UNKNOWN = re.compile("[\0-\x08\x0e-\x1a\x80-\x9f\ue000-\uf8ff\ufffd]")
_RUN_TOGETHER = re.compile(f"[{_LETTER}0-9+/]{{36,}}")
_SPACED_OUT = re.compile(rf"(?<!\S)[{_LETTER}](?= {{1,4}}[{_LETTER}]\b)")
_ACCENTED = re.compile("[à-ÿ]")
_LEAD_BYTE = re.compile("[ÐÑÎÏØÙРС](?=[^\0-\x7fА-я])")  # of UTF-8 that was taken for a code page
_SIGN, _CODE = re.compile(r"[!-/:-@\[-`{-~]"), re.compile("[_;{}*]")
_VOWELS = "aeiouyæøœıəαεηιουωаеиоуыэюяъієѣ"
_SYLLABLE, _CONSONANT = re.compile(f"[{_VOWELS}]+"), re.compile(f"[^{_VOWELS} hьъ]")
_LOWER_CASE = ascii_lowercase.encode()
_DOUBLED = re.compile(r"(.)(?=\1)")
_ACCENTS = re.compile("[\u0300-\u036f]")


def warnings(text: str) -> list[ResultWarning]:
    return [ResultWarning("garbled", cause)] if (cause := doubt(text)) else []


def doubt(text: str) -> str | None:
    """Why much of a text is implausible, if it is."""
    if len(text) < SETTINGS.block and _is_usual(text):
        return None
    count = min(SETTINGS.blocks, 1 + len(text) // SETTINGS.block)
    starts = (len(text) * number // count for number in range(count))
    blocks = [text[start : start + SETTINGS.block] for start in starts]
    unusual = [one for one in blocks if not (_is_usual(_middle(one)) or _is_usual(one))]
    enough = SETTINGS.doubtful_share * count
    causes = list[tuple[str, str]]()
    while len(causes) < enough:
        if len(causes) + len(unusual) < enough:
            return None
        causes += filter(None, [_doubt(unusual.pop(0))])
    cause, example = causes[0]
    return f"The text {cause}, so little of it can match: {' '.join(example[:50].split())}"


def _doubt(block: str) -> tuple[str, str] | None:
    lower = block.lower()
    unknown = len(_UNKNOWN.findall(block))
    letters = len(_LETTERS.findall(block)) + unknown
    signs = Counter(_SIGN.findall(block))
    is_spread = len(signs) > 12 and 4 * max(signs.values()) < signs.total()
    if is_spread and signs.total() > max(
        SETTINGS.fewest_letters, SETTINGS.signs * len(block), 2 * letters
    ):
        return "has signs in the place of letters", block
    if letters < SETTINGS.fewest_letters:
        return None
    if unknown > SETTINGS.unknown * letters:
        return "has many characters that stand for no letter", block
    together = [run for run in _RUN_TOGETHER.findall(lower) if len(set(run) - set(digits)) > 8]
    if sum(map(len, together)) > SETTINGS.run_together * letters:
        return "has its words run together", together[0]
    apart = _SPACED_OUT.findall(lower)
    if len(apart) > SETTINGS.spaced_out * letters and len(set(apart)) > 12:
        return "has its letters set apart", block
    if (
        max(len(_ACCENTED.findall(lower)), 2 * len(_LEAD_BYTE.findall(block)))
        > SETTINGS.accented * letters
    ):
        return "seems to be in the wrong encoding", block
    if len(_CODE.findall(block)) > SETTINGS.code * len(block):
        return None
    words = " ".join(set(_WORD.findall(_ACCENTS.sub("", normalise("NFD", lower)))))
    if len(words) < max(letters / 3, SETTINGS.fewest_letters) or len(set(words)) < 12:
        return None
    words = _DOUBLED.sub("", words)
    if len(_CONSONANT.findall(words)) > SETTINGS.consonants * len(_SYLLABLE.findall(words)):
        return "has letters that form no language", block
    return None


def _middle(block: str) -> str:
    return block[2 * len(block) // 5 : 3 * len(block) // 5]


def _is_usual(block: str) -> bool:
    """A quick way out for most prose in the Latin alphabet, by its shares of vowels and spaces."""
    plain = block.encode("ascii", "ignore")
    vowels = len(plain) - len(plain.translate(None, b"aeiou"))
    size, words = len(block), plain.count(b" ")
    if size < 10 * words < 3 * size and 0.26 * size < vowels:
        return True
    # Then the same of its lower-case letters alone, with an indent or a line end as one space.
    words, lower = len(plain.split()), len(plain) - len(plain.translate(None, _LOWER_CASE))
    size += words - len(plain) + len(plain.translate(None, b" \t\r\n"))
    is_plain = len(block) - len(plain) < 0.05 * size and 0.35 * size < lower < 3 * vowels
    return is_plain and size < 10 * words < 3 * size
