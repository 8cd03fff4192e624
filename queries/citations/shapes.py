"""Text as a letter per token, so that a style of citation is a short regular expression.

    Orlov, A. B., & Ñúñez (2020), p. 12    is    N,I.I.,&N(Y),P9

N a name, I initials, w any other word, & a word that joins names, E "et al.", Y a year or "n.d.",
9 another number, P "page", U an address, " any quotation mark, - any dash. Of other marks only
.,;:()/ are kept.
"""

import re
from collections.abc import Mapping

_TOKEN = re.compile(
    r"""(?P<U>(?:https?://|www\.|(?i:doi):\ ?|10\.\d{4,5}/)\S+)
    | (?P<Y>(?:1[5-9]|20)\d\d[a-z]?\b|(?:n\.\ ?d|s\.\ ?[adf]|o\.\ ?J|б\.\ ?г)\.
        |(?:in\ press|forthcoming)\b)
    | (?P<E>(?:et\.?\ al(?:ii)?|i\ (?:sar|dr|in)|и\ (?:др|сар)|u\.\ ?a|κ\.\ ?ά|και\ συν)\b\.?)
    | (?P<P>(?:pp?|pagg?|págs?|paras?|ch|chap|str|стр|σελ|[sSсСσ])\.?\ ?(?=\d{1,3}\b)
        |pp?\.|pages?\b)
    | (?P<number>\d+)
    | (?P<word>[^\W\d_](?:[^\W\d_]|[\u0300-\u036f]|['’-](?=[^\W\d_]))*)
    | [.,;:()/&"“”„«»‘'’–—_-]""",
    re.VERBOSE,
)
_MARKS = str.maketrans("“”„«»‘'’–—_", '""""""""---')
_JOINERS = frozenset(
    "and of for e i y et und en och og и και van von der den de del della di da dos du la le "
    "ter bin".split()
)
_LONGEST_INITIALS = 3  # capitals, as in "Orlov ABC"
_LONGEST_CASELESS_NAME = 4  # letters, in a script that has no capitals


def shape(text: str, roles: Mapping[str, str]) -> str:
    """The shape of a text. `roles` gives further letters to words, which it holds in lower case."""
    return "".join(_letter(token, roles) for token in _TOKEN.finditer(text)).translate(_MARKS)


def _letter(token: re.Match[str], roles: Mapping[str, str]) -> str:
    kind, word = token.lastgroup, token[0]
    if kind != "word":
        return "9" if kind == "number" else kind or word
    if word in _JOINERS:
        return "&"
    if word.isupper() and len(word.replace("-", "")) <= _LONGEST_INITIALS:
        return "I"
    lower = word.lower()
    caseless = lower == word.upper() and len(word) <= _LONGEST_CASELESS_NAME
    return roles.get(lower) or ("N" if word != lower or caseless else "w")
