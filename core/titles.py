"""Short names of documents that also say whose each is."""

from collections import Counter
from collections.abc import Mapping

from .byline import NOBODY, Byline
from .wording import printable

_NAMED_AUTHORS = 3


def briefly(byline: Byline) -> str:
    """Its author, or the first of many."""
    return f"{byline.authors[0]} et al." if byline.authors[_NAMED_AUTHORS:] else byline.author or ""


def titles(short: Mapping[str, str], bylines: Mapping[str, Byline]) -> dict[str, str]:
    """No two are alike, if no two of the short names were."""

    def title(name: str, is_full: bool) -> str:
        byline = bylines.get(name, NOBODY)
        if byline.hand_in and not is_full:
            return printable(f"{byline.author}: {byline.hand_in.file}")
        if not byline.author or byline.author.casefold() in short[name].casefold():
            return short[name]
        return f"{printable(briefly(byline))}: {short[name]}"

    plain = {name: title(name, False) for name in short}
    uses = Counter(plain.values())
    return {name: one if uses[one] == 1 else title(name, True) for name, one in plain.items()}
