"""A text as a shape: a letter per token. On it, a style of citation is a short regular expression:

    Orlov, A. B., & Ñúñez (2020), p. 12    is    N,I.I.,&N(Y),P9

N a name, I initials, w any other word, & a word that joins names, E "et al.", Y a year or "n.d.",
9 another number, P "page", U an address, " any quotation mark, - any dash. Of other marks only
.,;:()/ are kept.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache, partial

from ...indexer.analysis.lengths import UNSPACED_LETTER, length_of

_LETTER = r"[^\W\d_]"
_ACCENT = "[\u0300-\u036f\u064b-\u065f\u0900-\u0963]"
_WORD = rf"{_LETTER}++(?:(?:{_ACCENT}|['’-](?={_LETTER})){_LETTER}*+)*+"
_KINDS = {
    "U": r"(?:https?://|www\.|(?i:doi): ?|10\.\d{4,5}/)\S+",
    "Y": r"c?(?:1[5-9]|20)\d\d[a-z]?\b|(?:[Ii]n [Pp]ress|forthcoming)\b"
    r"|(?:n\. ?d|s\. ?[adf]|o\. ?J|б\. ?г|t\. ?y)\.(?:-?[a-z]\b)?",
    "E": r"(?:et\.? al(?:ii)?|i (?:sar|dr|in)|и (?:др|сар)|u\. ?a|κ\. ?ά|και συν|vd|ve ark|وآخرون)"
    r"\b\.?",
    # Only before a number, or at the end of a token that was found there.
    "P": r"(?:(?:pp?|pagg?|págs?|par|paras?|ch|chap|ss|str|стр|σελ|ص|[sSсСσ])(?:\. ?| )"
    r"|(?i:pages?|paragraphs?) |第)(?=\d{1,3}\b|\Z)|pp?\.|[§¶]",
    "9": r"\d+",
}
_MARK = r"""[.,;:()/&"“”„«»‘'’–—_-]"""
# Most tokens are marks or ordinary words, which are spared the trial of every kind.
_ORDINARY = r"(?![Pp]a|forthc)[A-Za-z][a-z]{3,}+(?=[ ,.])"
_TOKEN = re.compile(rf"(?! )(?:{'|'.join([_MARK, _ORDINARY, *_KINDS.values(), _WORD])})")
_KIND = re.compile("|".join(f"({pattern})" for pattern in _KINDS.values()))
_MARKS = str.maketrans("“”„«»‘'’–—_", '""""""""---')
_PLAIN = str.maketrans(
    "，、،；؛：。．（）［］《》０１２３４５６７８９٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹",
    ',,,;;:..()[]""' + "0123456789" * 3,
)
_UNPLAIN = re.compile(f"[{''.join(map(chr, _PLAIN))}]")
_JOINERS = frozenset(
    "and of for e i y et und en och og ve и και و van von der den de del della di da dos du la le "
    "ter bin".split()
)
_REMEMBERED = 2**14  # tokens
_LONGEST_INITIALS = 3  # capitals, as in "Orlov ABC"
_LONGEST_CASELESS_NAME = 4  # letters, in a script that has no capitals


def plain(text: str) -> str:
    """With the marks and digits of English, each in the place of its like."""
    return text.translate(_PLAIN) if not text.isascii() and _UNPLAIN.search(text) else text


def shaper(
    roles: Mapping[str, str], longest_name: int = _LONGEST_CASELESS_NAME
) -> Callable[[str], str]:
    """What gives a text's shape. `roles` has further letters for words, in lower case."""
    letter = lru_cache(_REMEMBERED)(partial(_letter, roles, longest_name))
    return lambda text: "".join(map(letter, _TOKEN.findall(f"{plain(text)}\n")))


def _letter(roles: Mapping[str, str], longest_name: int, word: str) -> str:
    if kind := _KIND.fullmatch(word):
        return list(_KINDS)[(kind.lastindex or 0) - 1]
    if not word[0].isalnum():
        return word.translate(_MARKS)
    if word in _JOINERS:
        return "&"
    if word.isupper() and len(word.replace("-", "")) <= _LONGEST_INITIALS:
        return "I"
    lower = word.lower()
    if role := roles.get(lower):
        return role
    if word != lower:
        return "N"
    if lower != word.upper():
        return "w"
    if len(word) <= longest_name:
        return "N"
    return "w" * round(length_of(word)) if UNSPACED_LETTER.match(word) else "w"
