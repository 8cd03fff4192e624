"""An author's label may name several people."""

import re
from functools import lru_cache
from unicodedata import normalize

SEPARATOR = "; "
_BETWEEN = re.compile(r";|\s(?:and|&)\s")


@lru_cache(maxsize=4096)
def people(label: str | None) -> frozenset[str]:
    """Names come from folders, patterns and tables, which may differ in case and encoding."""
    names = _BETWEEN.split(normalize("NFC", label or ""))
    return frozenset(" ".join(name.casefold().split()) for name in names) - {""}


def same_author(one: str | None, other: str | None) -> bool:
    return bool(people(one) & people(other))
