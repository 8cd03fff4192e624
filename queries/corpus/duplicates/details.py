"""What the index folds away, and yet tells two texts apart: signs, numbers, symbols and marks."""

import re
from functools import lru_cache
from typing import Self
from unicodedata import category, normalize

import numpy as np

from ....core.kernel import Hashes
from ...engine.documents import Source
from ...reuse.alignment.bitext import in_shared_runs

_AS_TYPED = str.maketrans("‐‑‒–—−‘’`´“”„", "------''''\"\"\"")
_SIGNS = "#%&*/@\\‰′″"  # which Unicode files under punctuation
_WITH_SIGNS = "()[]{}!-"  # these count beside a sign, and are else a matter of style
_TOKEN = re.compile(r"\w+|\S")
_PIECES = re.compile(r"(\S*)(\s*)(.*)", re.DOTALL)
_ANY_NUMBER = np.uint64(0x9E3779B97F4A7C15)


def as_written(text: str) -> str:
    """All of a text but its case, its spacing, its style of quotes and a closing full stop."""
    return " ".join(_TOKEN.findall(_folded(text))).removesuffix(" .")


class Details:
    """A document's words with their marks, and with the signs that stand by each."""

    def __init__(self, document: Source) -> None:
        text = document.text
        starts, ends = (side.tolist() for side in document.offsets(slice(None)))
        read = [_word(text[start:end]) for start, end in zip(starts, ends, strict=True)]
        words, numbers = [word for word, _ in read], [is_number for _, is_number in read]
        for at, (start, end) in enumerate(zip([0, *ends], [*starts, len(text)], strict=True)):
            if (gap := text[start:end]) != " " and words:
                # What is before the first word or after the last has only one to go with.
                if at == 0:
                    words[0] = _signs(f" {gap}", False, numbers[0])[1] + words[0]
                elif at == len(words):
                    words[-1] += "".join(_signs(f"{gap} ", numbers[-1], False))
                else:
                    closing, opening = _signs(gap, numbers[at - 1], numbers[at])
                    words[at - 1] += closing
                    words[at] = opening + words[at]
        self.words: Hashes = np.fromiter(map(hash, words), np.int64, len(words)).view(np.uint64)

        # 1,000.5 is three words of the index, and stands where 7 could.
        is_number = np.array([not word.isalpha() and _has_digit(word) for word in words], np.bool_)
        opens = ~(is_number & np.append(False, is_number[:-1]))[: len(words)]
        firsts = np.flatnonzero(opens)
        places = (np.arange(len(words)) - firsts[opens.cumsum() - 1]).astype(np.uint64)
        self._exact = np.add.reduceat(self.words * (2 * places + 1), firsts)
        self._wording = np.where(is_number, _ANY_NUMBER, document.terms)[firsts]

    def __len__(self) -> int:
        return len(self.words)

    def differs_from(self, other: Self, run: int) -> bool:
        """Whether they have a run of the same wording, with another detail in it."""
        alike = in_shared_runs(self._wording, other._wording, run)
        return bool((alike & ~in_shared_runs(self._exact, other._exact, run)).any())


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower().replace("`", "'")
    visible = "".join(one for one in text if category(one) != "Cf")
    return normalize("NFC", normalize("NFD", visible).casefold()).translate(_AS_TYPED)


@lru_cache(2**16)
def _word(spelling: str) -> tuple[str, bool]:
    """Without the hyphen that may break it over two lines; and whether it has a digit."""
    word = "".join(_folded(spelling).replace("-", "").split())
    return word, _has_digit(word)


def _has_digit(word: str) -> bool:
    return any(category(one)[0] == "N" for one in word)


@lru_cache(2**12)
def _signs(gap: str, follows_number: bool, precedes_number: bool) -> tuple[str, str]:
    """Of what stands between two words, the signs that touch the first, and the others."""
    gap = _folded(gap)
    if follows_number and precedes_number and len(gap) == 1 and not gap.isspace():
        return "", gap  # 5.2, 5,2 and 5:2
    has_sign = any(map(_is_sign, gap))

    def counted(part: str) -> str:
        return "".join(one for one in part if _is_sign(one) or (has_sign and one in _WITH_SIGNS))

    touching, _, rest = _PIECES.fullmatch(gap).groups()  # type: ignore[union-attr]
    closing, opening = counted(touching), counted(rest)
    if gap.endswith((" -", "(-")) and not has_sign:
        opening = "-"
    if precedes_number and gap.endswith((" .", "-.")):
        opening += gap[-2:].strip()
    return closing, opening


def _is_sign(character: str) -> bool:
    return character in _SIGNS or (category(character)[0] in "SN" and character != "\ufffd")
