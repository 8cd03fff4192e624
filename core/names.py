"""People's names: how a label lists them, and when two may be the same."""

import re
from functools import lru_cache
from unicodedata import combining, normalize

SEPARATOR = "; "
CONJUNCTION = re.compile(r"\s(?:and|&)\s")
# Words and small numbers that the name of a body or a team has, and a person's has not.
_IMPERSONAL = re.compile(r"(?:^|\s)(?:of|for|the|on|and|&|\d{1,3})(?![^\s-])")
_SYLLABIC = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{2}")  # needs no space in a name
_WORD = re.compile(r"[^\W\d_]+")


@lru_cache(maxsize=4096)
def names_in(label: str | None) -> tuple[str, ...]:
    """A semicolon always parts them. "And" does so only between people."""
    names: list[str] = []
    for listed in (label or "").split(";"):
        parts = CONJUNCTION.split(listed)
        names += parts if all(map(is_personal, parts)) else [listed]
    return tuple(dict.fromkeys(filter(None, map(str.strip, names))))


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """Names come from folders, patterns and tables, which may differ in case and encoding."""
    return " ".join(normalize("NFC", name).casefold().split())


def is_impersonal(name: str) -> bool:
    return bool(_IMPERSONAL.search(name))


def is_personal(name: str) -> bool:
    return not is_impersonal(name) and (len(name.split()) > 1 or bool(_SYLLABIC.search(name)))


@lru_cache(maxsize=4096)
def is_full_name(name: str) -> bool:
    """A given name and a family name, neither cut to its initial."""
    words = [word for word in name.split() if sum(map(str.isalpha, word)) > 1]
    return is_personal(name) and (len(words) > 1 or bool(_SYLLABIC.search(name)))


def are_alike(one: str, other: str) -> bool:
    """Whether they may spell one name: Ann Lee, Ann K. Lee, "Lee, A.", leeann or alee."""
    (ours, our_login), (theirs, their_login) = _spellings(one), _spellings(other)
    return bool(ours & theirs) or our_login in theirs or their_login in ours


@lru_cache(maxsize=4096)
def _spellings(name: str) -> tuple[frozenset[str], str]:
    """Its words run together in each usual order; and its initial with its family name."""
    letters = "".join(c for c in normalize("NFD", name.casefold()) if not combining(c))
    family, _, given = re.sub("(?<=[aou])e", "", letters).partition(",")  # Mueller is Müller
    if not (words := _WORD.findall(f"{given} {family}")):
        return frozenset(), ""
    turns = {"".join(words[at:] + words[:at]) for at in range(len(words))}
    if len(words) == 1:
        return frozenset(turns), ""
    first, last = words[0], words[-1]
    return frozenset({*turns, first + last, last + first}), first[0] + last
